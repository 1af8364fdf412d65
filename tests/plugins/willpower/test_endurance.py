import pytest

from tests.plugins.helpers import conditions, hurt, marks, shoot
from tests.support.recovery import party, refused, undoes, will

NOVA = {"character": "nova"}


@pytest.mark.parametrize(
    ("params", "torso", "left"), [({"shock": 2}, (0, 2), 2), ({"soften": 1}, (3, 1), 3), ({"killing": 2}, (2, 0), 0)]
)
async def test_shaking_off_costs_one_for_shock_or_softening_and_two_for_killing(host, params, torso, left):
    table = await party(host)
    await hurt(table, "nova", "torso", shock=2, killing=2)
    await table.p1.call("willpower.shake_off", **NOVA, location="torso", **params)
    assert (await marks(table, "nova"), await will(table)) == ({"torso": torso}, (left, 4))


@pytest.mark.parametrize(
    ("method", "params"), [("clock.advance", {"rounds": 1}), ("healing.rest", {"target": "nova", "kind": "night"})]
)
async def test_older_damage_cannot_be_shaken_off(host, method, params):
    table = await party(host)
    await hurt(table, "nova", "torso", shock=4, killing=1)
    await table.gm.call(method, **params)
    await hurt(table, "nova", "torso", shock=1)
    for much in ({"shock": 2}, {"soften": 1}, {"killing": 1}):
        assert "this round" in await refused(table, table.p1, "willpower.shake_off", **NOVA, location="torso", **much)
    await refused(table, table.p1, "willpower.shake_off", "invalid_params", **NOVA, location="torso")
    assert (await table.p1.call("willpower.shake_off", **NOVA, location="torso", shock=1))["willpower"] == 3


async def test_shaking_off_reverses_a_death_if_there_is_willpower_for_it(host):
    table = await party(host)
    await hurt(table, "nova", "head", killing=4)
    assert "costs 6" in await refused(table, table.p1, "willpower.shake_off", **NOVA, location="head", killing=3)
    await undoes(table, table.p1, "willpower.shake_off", **NOVA, location="head", killing=1)
    for params, expected in [({"soften": 1}, {"unconscious"}), ({"shock": 1}, set())]:
        await table.p1.call("willpower.shake_off", **NOVA, location="head", **params)
        assert await conditions(table, "nova") == expected


async def test_a_campaign_can_make_a_knockout_final(host):
    table = await party(host, "[settings.willpower]\nshake_off_revives = false")
    await hurt(table, "nova", "head", shock=4)
    assert "unconscious" in await refused(table, table.p1, "willpower.shake_off", **NOVA, location="head", shock=1)


async def test_each_point_holds_off_death_for_a_round(host):
    table = await party(host)
    assert "not dying" in await refused(table, table.p1, "willpower.stay_alive", **NOVA)
    await hurt(table, "nova", "torso", killing=10)
    for points in (2, 1):
        for _ in range(points):
            await table.p1.call("willpower.stay_alive", **NOVA)
        assert await conditions(table, "nova") == {"unconscious", "clinging_to_life"}
        await refused(table, table.p1, "willpower.wake_up", **NOVA)
        assert (await table.gm.call("clock.advance", minutes=1))["passed"] == 2 * points
        assert await conditions(table, "nova") == {"dead"}
    await table.gm.call("clock.advance", rounds=1)
    assert "past that" in await refused(table, table.p1, "willpower.stay_alive", **NOVA)
    assert await will(table) == (1, 4)


async def test_a_point_paid_as_a_round_resolves_covers_the_whole_next_round(host):
    table = await party(host)

    async def phases(count):
        for _ in range(count):
            await table.gm.call("combat.next")

    await table.gm.call("combat.start", characters=["nova", "doc"])
    await phases(2)
    await hurt(table, "nova", "torso", killing=10)
    await table.p1.call("willpower.stay_alive", **NOVA)
    await phases(3)
    assert "dead" not in await conditions(table, "nova")
    await phases(1)
    assert await conditions(table, "nova") == {"dead"}


async def test_a_miracle_in_time_saves_one_who_clings_on(host):
    table = await party(host)
    await table.create("saint", "ore", powers={"mend": {"dice": "2hd", "heals": True}})
    await hurt(table, "nova", "torso", killing=10)
    await table.p1.call("willpower.stay_alive", **NOVA)
    await table.gm.call("miracle.use", character="saint", power="mend", target="nova", location="torso")
    await table.gm.call("clock.advance", rounds=2)
    assert await conditions(table, "nova") == set()


@pytest.mark.parametrize("cause", [{"wounds": {"head": {"shock": 4}}}, {"conditions": ["unconscious"]}])
async def test_waking_up_costs_a_point_and_lasts_width_rounds(host, cause):
    table = await party(host, skills={"endurance": 1})
    await refused(table, table.p1, "willpower.wake_up", **NOVA)
    await table.gm.call("character.update", **NOVA, **cause)
    await table.gm.call("willpower.wake_up", **NOVA, dice=[4, 4, 4])
    await hurt(table, "nova", "torso", shock=1)
    await table.gm.call("clock.advance", rounds=2)
    assert (await conditions(table, "nova"), await will(table)) == ({"roused"}, (3, 4))
    await table.gm.call("clock.advance", rounds=1)
    assert await conditions(table, "nova") == {"unconscious"}


async def test_failing_to_wake_costs_half_until_there_is_nothing_to_risk(host):
    table = await party(host)
    await hurt(table, "nova", "head", shock=4)
    for left in (2, 1, 0):
        await table.gm.call("willpower.wake_up", **NOVA, dice=[1, 2])
        assert (await conditions(table, "nova"), await will(table)) == ({"unconscious"}, (left, 4))
    assert "none to spend" in await refused(table, table.p1, "willpower.wake_up", **NOVA)


async def test_one_undo_restores_a_wrong_targets_wounds_conditions_and_willpower_for_everyone(host):
    dread = """
    from vtt_bridge.api import reaction
    from vtt_plugins.contracts.willpower import Willpower
    from vtt_plugins.contracts.wounds import Marked

    @reaction(Marked)
    def dread(tx, event):
        tx.use(Willpower).lose(tx, event.target, "half", "dread")
    """
    table = await party(host, plugins={"dread": dread})
    before = [await peer.documents() for peer in table.everyone]
    shot = await shoot(table, "nova", "rifle", 3, 10)
    assert (await conditions(table, "nova"), await will(table)) == ({"dead"}, (2, 4))
    undone = await table.gm.call("log.undo", seq=shot["seq"])
    assert [await peer.documents() for peer in table.everyone] == before
    for peer in table.everyone:
        corrected = {change["kind"] for change in (await peer.entry(undone))["changes"]}
        assert corrected >= {"sheet.wounds", "sheet.conditions", "sheet.willpower"}
