"""A new game that borrows the built-in sheet parts gets the rules that need them."""

import re
from base64 import b64encode
from pathlib import Path

import pytest

from tests.plugins.helpers import conditions, d100, hurt, marks, pick, points

MANUAL = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text(encoding="utf-8")
[KNIGHTS] = [each for each in re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL) if "borrows" in each]
OTHERS = """
from vtt_bridge.api import Value, owner_of
from vtt_plugins.contracts import damage, madness, percentile, pools, powers, wounds
from vtt_plugins.contracts.characters import SheetPart

class Nothing(Value):
    pass

def game(name, *parts):
    return SheetPart(f"sheet.{name}", Nothing, owner_of, systems=(name,), borrows=parts)

NOIR = game("noir", percentile.ABILITIES, percentile.WOUND_POINTS, percentile.CONDITION, madness.GAUGES)
TALK = game("talk", percentile.ABILITIES)
DUMMY = game("dummy", percentile.WOUND_POINTS)
WITCH = game("witch", pools.ABILITIES, wounds.INJURIES, damage.GEAR, powers.POWERS)
"""


@pytest.fixture
async def table(host):
    table = await host.table("player_dice = true", plugins={"knights": KNIGHTS, "others": OTHERS})
    stats = {"body": 3, "charm": 3, "command": 4}
    await table.create("kay", "knights", owner="p1", stats=stats, skills={"brawling": 1, "first_aid": 2})
    await table.create("guard", "ore")
    await table.create("sam", "noir", owner="p2", stats={"body": 60, "mind": 40}, skills={"struggle": 45})
    await table.create("thug", "percentile")
    return table


async def test_ore_rolls_attacks_and_a_round(table):
    gm, p1 = table.gm, table.p1
    roll = await p1.call("dice.roll", params={"character": "kay"}, notation="brawling", dice=[7, 7, 1, 2])
    assert roll["set"] == {"width": 2, "height": 7}
    await p1.call("ore.attack", character="kay", target="guard", dice=[8, 8, 8, 1])
    assert await marks(table, "guard") == {"torso": (3, 0)}
    contest = await gm.call("contest.roll", character="kay", target="guard", stat="body", dice=[5, 5, 1, 2, 3])
    assert contest["winner"] == "kay"

    await gm.call("combat.start", characters=["kay", "guard"])
    await gm.call("combat.declare", character="guard", target="kay")
    await gm.call("combat.declare", character="kay", action="block")
    await gm.call("combat.next")
    await gm.call("combat.roll", character="guard", dice=[7, 7])
    await p1.call("combat.roll", character="kay", dice=[9, 9, 1])
    await gm.call("combat.next")
    await gm.call("combat.next")
    assert await marks(table, "kay") == {}
    await gm.call("combat.end")
    await gm.call("character.update", character="guard", stats={"body": 3})
    await gm.call("combat.act", character="guard", target="kay", maneuvers=["knockdown"], dice=[7, 7])
    assert "prone" in await conditions(table, "kay")


async def test_ore_healing_and_willpower(table):
    gm, p1 = table.gm, table.p1
    await hurt(table, "kay", "torso", shock=6, killing=1)
    aid = {"character": "kay", "target": "kay", "location": "torso"}
    await p1.call("healing.first_aid", **aid, dice=[9, 9, 1, 2])
    assert await marks(table, "kay") == {"torso": (4, 1)}
    await p1.fails("refused", "healing.first_aid", **aid)
    await gm.call("healing.rest", target="kay", kind="week")
    assert await marks(table, "kay") == {"torso": (1, 0)}

    assert (await gm.call("willpower.gain", character="kay", points=2))["willpower"] == 9
    assert (await gm.call("willpower.lose", character="kay", points="half"))["willpower"] == 5
    asked = await gm.call("call.roll", check="trauma")
    assert [each["character"] for each in await gm.events(asked, "call.made")] == ["kay"]
    assert (await p1.call("willpower.trauma", character="kay", dice=[4, 4, 1, 2]))["success"]


async def test_percentile_rolls_turns_attacks_healing_and_madness(table):
    gm, p2 = table.gm, table.p2
    roll = await p2.call("dice.roll", params={"character": "sam"}, notation="struggle", dice=d100(44))
    assert pick(roll, "chance", "success") == (45, True)
    await gm.call("character.update", character="sam", skills={"initiative": 60})
    order = await gm.call("turns.start", characters=["thug", "sam"])
    assert order["order"] == ["sam", "thug"]
    await p2.call("percentile.attack", character="sam", target="thug", skill="struggle", dice=d100(34))
    await gm.call("turns.next")
    await gm.call("percentile.attack", character="thug", target="sam", skill="struggle", dice=d100(14))
    assert (await points(table, "thug"), await points(table, "sam")) == (43, 55)
    await gm.call("healing.rest", target="sam", kind="night")
    await gm.call("healing.restore", target="sam", points=1)
    await gm.call("character.update", character="sam", stats={"body": 70})
    assert await points(table, "sam") == 68
    check = await p2.call("madness.check", character="sam", gauge="violence", rank=3, dice=d100(40))
    assert pick(check, "hardened", "failed") == (1, 0)


async def test_a_game_gets_only_the_rules_of_the_parts_that_it_borrows(table):
    gm = table.gm
    await table.create("tess", "talk", owner="p1", skills={"gossip": 30})
    await table.create("sack", "dummy")
    await table.create("door", "object")
    assert (await gm.call("percentile.roll", character="tess", skill="gossip", dice=d100(30)))["success"]
    assert "the madness of an Unknown Armies sheet" in await gm.fails(
        "refused", "madness.check", character="tess", gauge="self", rank=1
    )
    assert "wound points" in await gm.fails("refused", "percentile.damage", target="tess", points=1)
    asked = await gm.call("call.roll", check="madness", params={"gauge": "self", "rank": 1})
    assert [each["character"] for each in await gm.events(asked, "call.made")] == ["sam"]
    await gm.call("percentile.damage", target="sack", points=8)
    assert (await gm.call("character.update", character="sack", name="Bag"))["wound_points"]["current"] == 42
    assert "Sam has a noir sheet" in await gm.fails("refused", "ore.roll", character="sam", stat="body")
    await gm.fails("refused", "miracle.use", character="kay", power="fly")
    await gm.fails("refused", "healing.rest", target="door", kind="night")


async def test_powers_and_wounds_without_willpower_or_a_build(table):
    gm = table.gm
    await table.create("meg", "witch", powers={"mend": {"dice": "3d", "useful": 1, "heals": True}})
    await hurt(table, "kay", "torso", shock=3)
    await gm.call("miracle.use", character="meg", power="mend", target="kay", location="torso", dice=[5, 5, 1])
    assert await marks(table, "kay") == {"torso": (1, 0)}
    await gm.call("character.update", character="meg", wounds={"head": {"shock": 4}})
    assert "unconscious" in await conditions(table, "meg")
    await gm.fails("refused", "willpower.gain", character="meg", points=1)


async def test_a_spreadsheet_fills_the_borrowed_parts(table):
    rows = "name,system,body,skills\nBors,knights,4,Dodge 3d\nVera,noir,65,Struggle 30"
    await table.gm.call("character.import", file=b64encode(rows.encode()).decode())
    bors, vera = await table.gm.sheet("bors"), await table.gm.sheet("vera")
    assert (bors["stats"]["body"], bors["skills"]["dodge"]["dice"]) == ("4d", "3d")
    assert (vera["wound_points"]["max"], vera["skills"]["struggle"]["value"]) == (65, 30)
