import pytest

from tests.plugins.helpers import pick
from tests.support.recovery import party, refused, types, will

POWERS = {
    "blast": {"dice": "4d+2hd+1wd", "attacks": 5, "useful": 1, "lar": 4},
    "lift": {"dice": "3d", "useful": 1},
    "might": {"dice": "2hd", "stat": "body"},
    "spark": {"dice": "2d", "attacks": 1},
}


@pytest.mark.parametrize(
    ("start", "params", "after"),
    [
        (7, {"points": 3}, (4, 4)),
        (7, {"points": "half"}, (4, 4)),
        (1, {"points": "half"}, (0, 4)),
        (0, {"points": "half"}, (0, 3)),
        (0, {"points": 2}, (0, 2)),
        (2, {"points": 5}, (0, 1)),
        (2, {"points": 50}, (0, 0)),
        (8, {"reason": "tragedy"}, (4, 4)),
        (5, {"reason": "defeat"}, (3, 4)),
        (9, {"victim": "doc"}, (5, 4)),
    ],
)
async def test_a_loss_comes_off_willpower_and_then_base_will(host, start, params, after):
    table = await party(host, willpower=start)
    result = await table.gm.call("willpower.lose", character="nova", **params)
    assert pick(result, "willpower", "base_will") == await will(table) == after


async def test_a_loss_is_the_gms_to_give_and_needs_one_clear_amount(host):
    table = await party(host)
    await table.create("ann", "percentile")
    await refused(table, table.p1, "willpower.lose", "forbidden", character="nova", points=1)
    await refused(table, table.gm, "willpower.lose", character="ann", points=1)
    for params in ({}, {"points": -1}, {"points": "all"}, {"points": True}, {"points": 1, "victim": "doc"}):
        await refused(table, table.gm, "willpower.lose", "invalid_params", character="nova", **params)


async def test_only_the_partys_public_losses_are_announced(host):
    table = await party(host)
    await table.create("thug", "ore")
    await table.create("lurker", "ore", owner="p1", hidden=True)
    for id in ("thug", "lurker"):
        assert await table.p1.entry(await table.gm.call("willpower.lose", character=id, points=1)) is None
    result = await table.gm.call("willpower.lose", character="nova", points=1, visibility="private")
    assert (await types(table.p1, result), (await table.p1.sheet("nova"))["willpower"]) == ([], 3)


@pytest.mark.parametrize(
    ("method", "params", "loss"),
    [
        ("miracle.use", {"power": "lift", "dice": [1, 2, 3]}, 1),
        ("miracle.use", {"power": "lift", "dice": [2, 2, 3], "difficulty": 3}, 1),
        ("miracle.use", {"power": "lift", "dice": [2, 2, 3]}, 0),
        ("ore.attack", {"weapon": "spark", "target": "doc", "dice": [1, 2]}, 1),
        ("ore.roll", {"stat": "body", "penalty": 2, "dice": [1, 2]}, 0),
    ],
)
async def test_a_miracle_with_no_usable_set_costs_a_point_but_a_hyperstat_does_not(host, method, params, loss):
    table = await party(host, powers=POWERS)
    await table.gm.call(method, character="nova", **params)
    assert await will(table) == (4 - loss, 4)


async def test_a_gobbled_set_is_no_failure_of_the_power(host):
    wind = """
    from vtt_bridge.api import adjust, hook

    @hook
    def ore_pool():
        return adjust("wind", gobble=1)
    """
    table = await party(host, plugins={"wind": wind}, powers=POWERS)
    result = await table.gm.call("miracle.use", character="nova", power="lift", dice=[5, 5, 1])
    assert (result["success"], await will(table)) == (False, (4, 4))


@pytest.mark.parametrize("empty", [{"willpower": 0}, {"base_will": 0, "willpower": 3}, {"base_will": 0}])
async def test_at_zero_powers_are_halved_and_roll_only_normal_dice(host, empty):
    table = await party(host, powers=POWERS, **empty)
    power = await table.p1.call("miracle.get", character="nova", power="blast")
    assert pick(power, "dice", "attacks", "useful", "defends", "lar") == ("3d", 2, 1, 0, 2)
    used = await table.gm.call("miracle.use", character="nova", power="blast", dice=[4, 4, 1])
    lifted = await table.gm.call("ore.roll", character="nova", stat="body", dice=[3, 2, 1])
    assert (used["faces"], lifted["faces"]) == ([4, 4, 1], [3, 2, 1])


async def test_a_point_regained_brings_powers_back(host):
    table = await party(host, powers=POWERS, willpower=0)
    await table.gm.call("willpower.gain", character="nova")
    assert (await table.p1.call("miracle.get", character="nova", power="blast"))["dice"] == "4d+2hd+1wd"


@pytest.mark.parametrize("stat", ["charm", "command"])
@pytest.mark.parametrize(("loss", "dice"), [(4, 5), (8, 3)])
async def test_with_no_base_will_charm_and_command_skills_roll_only_their_own_dice(host, stat, loss, dice):
    table = await party(host, skills={"oratory": {"stat": stat, "dice": 3}})
    await table.gm.call("willpower.lose", character="nova", points=loss)
    assert len((await table.p1.call("ore.roll", character="nova", skill="oratory"))["faces"]) == dice
