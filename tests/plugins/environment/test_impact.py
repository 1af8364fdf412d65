import pytest

from tests.plugins.helpers import conditions, marks, victim
from tests.support.recovery import BODY, party, refused, types, undoes

FALL = {"target": "nova", "yards": 4, "surface": "hard"}
ROWS = {"mph": [2, 5, 10, 20, 40, 80, 160, 320, 640, 1280], "yards": [1, 2, 4, 8, 15, 50, 80, 100]}


@pytest.mark.parametrize("measure", ROWS)
async def test_each_row_starts_at_its_speed_or_height_and_the_last_has_no_end(table, measure):
    id, rows = await victim(table), ROWS[measure]
    cases = [case for row, least in enumerate(rows, 1) for case in ((least - 0.5, row - 1), (least, row))]
    for amount, damage in [*cases, (99_999, len(rows))]:
        result = await table.gm.call("environment.impact", target=id, surface="soft", **{measure: amount})
        [event] = await table.gm.events(result, "environment.impacted")
        assert (event["damage"], len(event["faces"]), bool(await marks(table, id))) == (damage, damage, damage > 0)


@pytest.mark.parametrize(
    ("how", "elsewhere", "leg", "torso"),
    [
        ({}, (2, 0), (2, 1), (2, 2)),
        ({"surface": "soft"}, (2, 0), (3, 0), (4, 0)),
        ({"strapped": True}, (2, 0), (3, 0), (4, 0)),
        ({"surface": "soft", "strapped": True}, (1, 0), (1, 0), (2, 0)),
    ],
)
async def test_four_yards_with_dice_of_one_seven_and_seven_whatever_the_armour(host, how, elsewhere, leg, torso):
    table = await party(host, armor={"lar": 3, "har": 1})
    await table.gm.call("environment.impact", **{**FALL, **how}, dice=[1, 7, 7])
    assert await marks(table, "nova") == {**dict.fromkeys(BODY, elsewhere), "left_leg": leg, "torso": torso}


@pytest.mark.parametrize(("setting", "params"), [("impact_every_location = true", {}), ("", {"every_location": True})])
async def test_every_location_can_take_the_whole_number(host, setting, params):
    table = await party(host, f"[settings.environment]\n{setting}")
    await table.gm.call("environment.impact", **FALL, **params)
    expected = {**dict.fromkeys(BODY, (2, 3)), "head": (0, 4)}
    assert (await marks(table, "nova"), "dead" in await conditions(table, "nova")) == (expected, True)


async def test_a_campaign_can_let_armour_help(host):
    table = await party(host, "[settings.environment]\narmor_softens_impact = true", armor={"lar": 1})
    await table.gm.call("environment.impact", **FALL, dice=[1, 7, 7])
    assert await marks(table, "nova") == {**dict.fromkeys(BODY, (1, 0)), "left_leg": (2, 0), "torso": (2, 1)}


async def test_a_campaign_adds_a_row_and_a_plugin_adjusts_its_number(host):
    moon = """
    from vtt_bridge.api import adjust, hook

    @hook
    def environment_impact(severity):
        return adjust("low gravity", damage=severity.damage // 2)
    """
    table = await party(host, "[settings.environment.impacts.12]\nmph = 5000", {"moon": moon})
    result = await table.gm.call("environment.impact", target="nova", mph=5000, surface="soft")
    assert [each["damage"] for each in await table.overlay.events(result, "environment.impacted")] == [6]


async def test_an_impact_can_be_undone_and_a_bad_one_changes_nothing(host):
    table = await party(host)
    await table.create("ann", "percentile")
    await undoes(table, table.gm, "environment.impact", **FALL)
    await refused(table, table.p1, "environment.impact", "forbidden", **FALL)
    assert "Unknown Armies" in await refused(table, table.gm, "environment.impact", **{**FALL, "target": "ann"})
    for wrong in ({"mph": 5}, {"yards": None}, {"yards": -1}, {"surface": "jelly"}, {"dice": [1]}, {"landing": {}}):
        await refused(table, table.gm, "environment.impact", "invalid_params", **{**FALL, **wrong})


async def test_others_see_a_stranger_fall_but_not_its_wounds_and_nothing_of_the_hidden(table):
    seen, unseen = [
        await table.gm.call(
            "environment.impact", **{**FALL, "target": await victim(table, hidden=hidden)}, dice=[1, 7, 7]
        )
        for hidden in (False, True)
    ]
    assert "environment.impacted" in await types(table.p1, seen)
    assert "killing" not in str(await table.p1.entry(seen)).lower()
    assert await table.p1.entry(unseen) is None
