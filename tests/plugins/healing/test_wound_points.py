import pytest

from tests.plugins.helpers import brawl, conditions, points
from tests.support.recovery import refused, types


async def battered(host, current, toml=""):
    table = await brawl(host, toml)
    await table.gm.call("character.update", character="ann", wound_points={"current": current})
    return table


@pytest.mark.parametrize(("setting", "daily"), [("", 2), ("points_a_day = 3", 3)])
async def test_each_day_of_rest_restores_points(host, setting, daily):
    table = await battered(host, 10, f"[settings.healing]\n{setting}")
    for kind, days in (("night", 1), ("week", 8)):
        await table.gm.call("healing.rest", target="ann", kind=kind)
        assert await points(table, "ann") == 10 + days * daily
    await table.gm.call("healing.resting", target="ann")
    await table.gm.call("clock.advance", days=3)
    assert await points(table, "ann") == 10 + 11 * daily


async def test_the_gm_restores_points_up_to_the_most_and_only_gms_learn_how_many(host):
    table = await battered(host, 5)
    assert await conditions(table, "ann") == {"unconscious"}
    result = await table.gm.call("healing.restore", target="ann", points=99)
    assert (result["points"], await points(table, "ann"), await conditions(table, "ann")) == (45, 50, set())
    assert [each["points"] for each in await table.gm.events(result, "healing.healed")] == [45]
    assert "healing.healed" not in await types(table.p1, result)


async def test_points_are_not_for_the_dead_or_the_other_game_and_it_has_no_hospital(host):
    table = await battered(host, 0)
    await table.create("nova", "ore")
    await refused(table, table.p1, "healing.restore", "forbidden", target="ann", points=1)
    assert "dead" in await refused(table, table.gm, "healing.restore", target="ann", points=1)
    assert "Wild Talents" in await refused(table, table.gm, "healing.restore", target="nova", points=1)
    assert "hospital" in await refused(table, table.gm, "healing.rest", target="thug", kind="week", pool=4)
