"""The files in examples/plugins that extend or replace the built-in rules."""

import ast
from pathlib import Path

import pytest

from tests.plugins.combat.arena import Arena, act, hit
from tests.plugins.helpers import conditions, hurt, marks, pick, shoot

FOLDER = Path(__file__).parents[2] / "examples" / "plugins"
ONE_TRACK = 'replace = { wounds = "one_track" }'


def example(name):
    return {name: (FOLDER / f"{name}.py").read_text(encoding="utf-8")}


def reasons(result, plugin):
    return [step["reason"] for step in result["trace"] if step["plugin"] == plugin]


@pytest.mark.parametrize("file", sorted(FOLDER.glob("*.py")), ids=lambda file: file.stem)
def test_an_example_imports_only_what_is_public(file):
    nodes = ast.walk(ast.parse(file.read_text(encoding="utf-8")))
    ours = {node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module.startswith("vtt_")}
    assert {each for each in ours if ".contracts." not in each} <= {"vtt_bridge.api", "vtt_plugins.healing"}


def test_the_house_rule_fits_in_ten_lines():
    assert len(example("high_ground")["high_ground"].splitlines()) <= 10


async def test_the_high_ground_adds_a_die_to_its_holders_attacks_only(host):
    arena = await Arena.open(host, plugins=example("high_ground"))
    await arena.edit("ann", conditions=["high_ground"])
    assert [await arena.pool(id, hit("thug")) for id in ("ann", "bob")] == [5, 4]
    assert len((await arena.p1.call("ore.roll", character="ann", stat="body"))["faces"]) == 4


@pytest.mark.parametrize(("toml", "cap"), [("", 8), ("[settings.willpower_cap]\ntimes_base_will = 3", 12)])
async def test_gains_stop_at_the_cap_and_losses_are_untouched(host, toml, cap):
    table = await host.table(toml, example("willpower_cap"))
    await table.create("ann", "ore", base_will=4, willpower=4)
    assert (await table.gm.call("willpower.gain", character="ann", points=1))["willpower"] == 5
    capped = await table.gm.call("willpower.gain", character="ann", points=20)
    assert (capped["willpower"], reasons(capped, "willpower_cap")) == (cap, [f"Willpower is capped at {cap}"])
    assert (await table.gm.call("willpower.lose", character="ann", points=3))["willpower"] == cap - 3


async def test_a_bought_gobble_die_stops_a_second_attack_and_is_then_gone(host):
    arena = await Arena.open(host, plugins=example("brace"))
    await arena.edit("ann", willpower=1)
    await arena.p2.fails("forbidden", "brace.buy", character="ann")
    await arena.p1.call("brace.buy", character="ann")
    assert "costs 1 Willpower" in await arena.p1.fails("refused", "brace.buy", character="ann")
    # Stopping both attacks takes two gobble dice for each, and the dodge has three.
    round = {"ann": (act("dodge"), (3, 9)), "bob": (hit("ann"), (3, 8)), "thug": (hit("ann"), (3, 7))}
    assert ("thug", "stopped") in await arena.outcomes(await arena.play(**round))
    assert ("thug", "succeeded") in await arena.outcomes(await arena.play(**round))


async def test_a_gift_can_be_earmarked_for_the_new_way_to_spend(host):
    arena = await Arena.open(host, plugins=example("brace"))
    await arena.edit("ann", willpower=0)
    await arena.p2.call("willpower.gift", character="bob", target="ann", only_for="brace")
    await arena.p1.fails("refused", "willpower.inspiration", character="ann")
    assert (await arena.p1.call("brace.buy", character="ann"))["dice"] == 1


async def test_gritty_healing_slows_sleep_and_keeps_first_aid(host):
    table = await host.table('replace = { healing = "gritty" }', example("gritty"))
    await table.create("ann", "ore", skills={"first_aid": 1})
    await hurt(table, "ann", "torso", shock=6)
    rest = await table.gm.call("healing.rest", target="ann", kind="night")
    assert await marks(table, "ann") == {"torso": (5, 0)}
    assert reasons(rest, "gritty") == ["sleep heals at most 1 Shock at each location"]
    await table.gm.call("healing.first_aid", character="ann", target="ann", location="torso", dice=[9, 9, 9])
    assert await marks(table, "ann") == {"torso": (2, 0)}


async def test_built_in_healing_works_over_replaced_wounds(host):
    table = await host.table(ONE_TRACK, example("one_track"))
    await table.create("ann", "ore", skills={"first_aid": 1})
    assert (await table.gm.sheet("ann"))["wounds"] == {"torso": {"boxes": 12, "shock": 0, "killing": 0}}
    await shoot(table, "ann", "large_knife", 2, 10)
    await shoot(table, "ann", "fists", 11, 1)
    assert (await marks(table, "ann"), await conditions(table, "ann")) == ({"torso": (10, 2)}, {"unconscious"})
    await table.gm.call("healing.rest", target="ann", kind="night")
    assert (await marks(table, "ann"), await conditions(table, "ann")) == ({"torso": (5, 2)}, set())
    await table.gm.call("healing.first_aid", character="ann", target="ann", location="torso", dice=[8, 8, 1])
    assert await marks(table, "ann") == {"torso": (3, 2)}


async def test_a_track_full_of_killing_kills(host):
    table = await host.table(ONE_TRACK, example("one_track"))
    await table.create("ann", "ore")
    await hurt(table, "ann", "torso", shock=3, killing=13)
    assert (await marks(table, "ann"), await conditions(table, "ann")) == ({"torso": (0, 12)}, {"dead"})


async def lucky(host):
    arena = await Arena.open(host, plugins=example("luck"))
    await arena.p1.fails("forbidden", "luck.award", character="ann")
    await arena.gm.call("luck.award", character="ann")
    return arena


async def choices(peer):
    return [id for kind, id in await peer.documents() if kind == "choice"]


@pytest.mark.parametrize(("answer", "luck", "wounds"), [(True, 0, {}), (False, 1, {"torso": (2, 0)})])
async def test_the_targets_owner_decides_before_the_damage_is_marked(host, answer, luck, wounds):
    arena = await lucky(host)
    host.dice.script = [8, 8, 1, 2]
    await arena.p2.call("ore.attack", character="bob", target="ann", weapon="fists")
    [choice] = await choices(arena.p1)
    assert (await choices(arena.p2), await marks(arena.table, "ann")) == ([], {})
    await arena.p1.call("choice.answer", choice=choice, answer=answer)
    assert ((await arena.p1.sheet("ann"))["luck"], await marks(arena.table, "ann")) == (luck, wounds)
    assert "luck" not in await arena.p2.sheet("ann")


async def test_one_point_of_luck_escapes_one_hit(host):
    arena = await lucky(host)
    for _ in range(2):
        await hurt(arena.table, "ann", "torso", shock=1)
    first, second = await choices(arena.p1)
    await arena.p1.call("choice.answer", choice=first, answer=True)
    assert "out of Luck" in await arena.p1.fails("refused", "choice.answer", choice=second, answer=True)
    await arena.p1.call("choice.answer", choice=second, answer=False)
    await hurt(arena.table, "ann", "torso", shock=2)
    assert (await choices(arena.p1), await marks(arena.table, "ann")) == ([], {"torso": (3, 0)})


async def test_thrown_sand_costs_a_die_does_no_damage_and_blinds(host):
    arena = await Arena.open(host, plugins=example("dirty_tricks"))
    await arena.alone("ann", hit("thug", "throw_sand"), dice=[7, 7, 1])
    assert (await conditions(arena.table, "thug"), await marks(arena.table, "thug")) == ({"blinded"}, {})
    assert await arena.pool("thug", hit("ann")) == 2


@pytest.mark.parametrize(("reckless", "dice", "width"), [(True, 2, 3), (False, 3, 2)])
async def test_a_reckless_roll_is_still_reckless_after_its_wiggle_choice(host, reckless, dice, width):
    table = await host.table(plugins=example("dirty_tricks"))
    host.dice.script = [7, 3, 1]
    asked = await table.p1.call("ore.roll", pool="3d+1wd", reckless=reckless)
    done = await table.p1.call("choice.answer", choice=asked["choice"], answer=[7])
    assert (len(done["natural"]), pick(done["set"], "width", "height")) == (dice, (width, 7))


async def test_two_campaigns_read_the_same_dice_differently_and_their_traces_say_why(host):
    outcomes = {}
    for name, plugins in {"plain": {}, "hilly": example("high_ground")}.items():
        outcomes[name] = await host.table(plugins=plugins, name=name)
    for name, table in outcomes.items():
        await table.create("ann", "ore", conditions=["high_ground"])
        await table.create("thug", "ore")
        host.dice.script = [8, 3, 8]
        result = await table.gm.call("ore.attack", character="ann", target="thug", weapon="fists")
        outcomes[name] = (result["faces"], await marks(table, "thug"), reasons(result, "high_ground"))
    assert outcomes == {"plain": ([8, 3], {}, []), "hilly": ([8, 8, 3], {"torso": (2, 0)}, ["the high ground"])}
