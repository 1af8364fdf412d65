"""Checking a draft of a pack and playing a command under it, with `pack.try`, and the vocabulary for building one."""

import base64
import gc
import threading
import weakref

import pytest

from vtt_bridge.server.campaigns.runner import Loader

HEAD = """title = "Gritty"
[[rules]]
name = "Head wounds are worse"
on = "ore_wound"
when = "hit.location == 'head'"
set = { killing = "damage.killing + 1" }
"""
LUCK = """
[fields.luck]
type = "counter"
start = 2
[[offers]]
name = "Push your luck"
on = "ore"
when = "!roll.success"
effect = "reroll"
spend = { luck = 1 }
"""
SHOT = {"method": "ore.attack", "params": {"character": "ann", "target": "bob", "weapon": "pistol"}}
ROLL = {"method": "ore.roll", "params": {"character": "ann", "stat": "body"}}
MOOD = '''
from vtt_bridge.api import Plugin, Transaction, Value

class Mood(Value):
    cheer: int

def tavern_mood(tx: Transaction, mood: Mood, character: str) -> None:
    """Stage: how the room takes a song."""

class Tavern(Plugin):
    hooks = (tavern_mood,)
'''


def data(played, type):
    return [event["data"] for event in played["events"] if event["type"] == type]


@pytest.mark.both_stores
async def test_a_command_is_played_with_and_without_the_draft_and_nothing_is_kept(table):
    await table.create("ann", "ore")
    await table.create("bob", "ore")
    before = await table.gm.call("state.snapshot")
    tried = await table.gm.call("pack.try", name="ours", text=HEAD, command=SHOT, faces=[10, 10])
    # A pistol deals its width in Shock and in Killing.
    assert [data(tried[side], "ore.damaged")[0]["killing"] for side in ("before", "after")] == [2, 3]
    assert [step["reason"] for step in tried["after"]["trace"] if step["plugin"] == "ours"] == ["Head wounds are worse"]
    assert await table.gm.call("state.snapshot") == before
    assert (await table.gm.call("pack.list"))["packs"] == []


async def test_both_plays_roll_the_same_dice_and_wiggle_dice_set_themselves(table):
    roll = {"method": "ore.roll", "params": {"pool": "8d+1wd"}}
    tried = await table.gm.call("pack.try", name="ours", text=HEAD, command=roll, seed=7)
    assert tried["before"] == tried["after"]
    assert (tried["after"]["question"], tried["after"]["error"]) == (None, None)
    assert len(tried["after"]["events"][-1]["data"]["faces"]) == 9


async def test_a_trial_stops_at_an_offer_until_it_is_answered(table):
    await table.create("ann", "ore", owner="p1")
    trial = {"name": "ours", "text": LUCK, "command": ROLL, "faces": [1, 2, 6, 6]}
    asked = (await table.gm.call("pack.try", **trial))["after"]["question"]
    assert {option["value"] for option in asked["options"]} == {"Push your luck", "keep"}
    tried = await table.gm.call("pack.try", **trial, answers=["Push your luck"])
    assert [data(tried[side], "ore.rolled")[-1]["success"] for side in ("before", "after")] == [False, True]


async def test_a_refusal_or_a_fault_is_part_of_the_answer(table):
    await table.create("ann", "ore")

    async def error(text, command=ROLL):
        return (await table.gm.call("pack.try", name="ours", text=text, command=command))["after"]["error"]

    forbidden = await error('[[rules]]\nname = "No"\non = "ore_roll"\nforbid = "Not {{now}}, {actor.name}"')
    assert (forbidden["message"], forbidden["rule"]) == ("Not {now}, Ann", "No")
    broken = '[[rules]]\nname = "Oops"\non = "ore_pool"\nset = { bonus = "1 / pool.hard" }'
    assert "divides by zero" in (await error(broken))["message"]
    for method, params in (("log.undo", {"seq": 1}), ("character.list", {})):
        assert "cannot be tried" in (await error("", {"method": method, "params": params}))["message"]


@pytest.mark.parametrize(
    ("text", "line"),
    [(HEAD.replace("hit.location", "hit.place"), 5), (HEAD.replace('worse"', "worse"), 3), ("#" * 2001, 1)],
)
async def test_a_mistake_comes_with_its_line(host, table, text, line):
    tried = await table.gm.call("pack.try", name="ours", text=text, command=ROLL, vocabulary=True)
    assert (tried["line"], tried["after"]) == (line, None)
    assert str(host.folder.path) not in tried["pack"]["mistake"]
    assert tried["vocabulary"]["moments"]


async def test_a_file_is_read_as_editors_save_it(table):
    text = 'title = "Café"\n'
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        file = base64.b64encode(text.replace("\n", "\r\n").encode(encoding)).decode()
        assert (await table.gm.call("pack.try", name="ours", file=file))["pack"]["text"] == text
    for params in ({"file": "?"}, {"file": base64.b64encode(b"\x89PNG\0\0").decode()}, {}, {"file": "", "text": ""}):
        await table.gm.fails("invalid_params", "pack.try", name="ours", **params)
    assert "cannot name a pack" in (await table.gm.call("pack.try", name="../ours", text=""))["pack"]["mistake"]


async def test_the_vocabulary_has_plugins_stages_and_the_drafts_fields(host):
    table = await host.table(plugins={"tavern": MOOD})
    vocabulary = (await table.gm.call("pack.try", name="ours", text=LUCK, vocabulary=True))["vocabulary"]
    moments = {moment["on"]: moment for moment in vocabulary["moments"]}
    mood = moments["tavern_mood"]
    assert (mood["title"], mood["who"]) == ("How the room takes a song", ["actor"])
    assert [value["read"] for value in mood["values"]] == ["mood.cheer"]
    assert (moments["madness_stress"]["system"], moments["willpower_change"]["system"]) == ("percentile", "ore")
    known = {thing["read"]: thing["choices"] for thing in moments["ore_wound"]["things"]}
    assert "head" in known["hit.location"]
    assert "pistol" in known["blow.weapon"]
    assert {"WHO.luck", "dice(WHO.stats.body)"} <= {thing["read"] for thing in vocabulary["sheets"]["ore"]}


async def test_all_that_the_vocabulary_offers_compiles_and_plays(table):
    for id, system in (("ann", "ore"), ("bob", "ore")):
        await table.create(id, system)
    vocabulary = (await table.gm.call("pack.try", name="ours", text="", vocabulary=True))["vocabulary"]
    tests = {"number": "{} >= 0", "truth": "{}", "text": "{} == '{}'", "names": "'{1}' in {0}"}
    text = ""
    for moment in vocabulary["moments"]:
        sheet = vocabulary["sheets"].get(moment["system"], []) if moment["values"] else []
        things = [*moment["things"], *(sheet if moment["who"] else [])]
        reads = [tests[each["type"]].format(each["read"], [*each["choices"], "x"][0]) for each in things]
        for at in range(0, len(reads), 16):
            # Each is worked out, and the whole is never true.
            when = f"size([{', '.join(reads[at : at + 16])}]) == 0".replace("WHO", [*moment["who"], ""][0])
            values = ", ".join(f'"{".".join(each["path"][1:])}" = "{each["read"]}"' for each in moment["values"][:1])
            then = f"set = {{ {values} }}" if values else 'forbid = "No"'
            text += f'[[rules]]\nname = "A"\non = "{moment["on"]}"\nwhen = "{when}"\n{then}\n'
    tried = await table.gm.call("pack.try", name="ours", text=text, command=SHOT, faces=[7, 7])
    assert (tried["pack"]["mistake"], tried["warnings"]) == (None, [])
    assert tried["after"] == tried["before"]


async def test_checking_again_and_again_keeps_no_rules_and_no_threads(table, monkeypatch):
    await table.create("ann", "ore")
    loaded, load = [], Loader.load

    async def noting(*arguments):
        runner = await load(*arguments)
        loaded.append(weakref.ref(runner.rules))
        return runner

    monkeypatch.setattr(Loader, "load", noting)
    threads = threading.active_count()
    for number in range(8):
        text = f"{LUCK}# {number}" + "\nwrong" * (number % 2)
        await table.gm.call("pack.try", name="ours", text=text, command=ROLL, vocabulary=True)
    await table.gm.call("rpc.ping")
    gc.collect()
    assert sum(rules() is not None for rules in loaded) <= 1
    assert threading.active_count() <= threads + 3


async def test_a_removed_pack_is_listed_until_it_is_added_again(table):
    await table.gm.call("pack.save", name="ours", text=HEAD)
    await table.gm.call("pack.remove", name="ours")
    assert [(each["name"], each["text"]) for each in (await table.gm.call("pack.list"))["removed"]] == [("ours", HEAD)]
    await table.gm.call("pack.save", name="ours", text=HEAD)
    assert (await table.gm.call("pack.list"))["removed"] == []
