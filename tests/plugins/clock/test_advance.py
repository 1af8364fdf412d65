import pytest

from tests.plugins.helpers import attack, brawl


@pytest.mark.parametrize(("setting", "seconds"), [("", 2), ("round_seconds = 6", 6)])
async def test_the_units_add_up_and_the_time_accumulates(host, setting, seconds):
    table = await host.table(f"[settings.clock]\n{setting}")
    assert (await table.gm.call("clock.advance", rounds=3))["seconds"] == 3 * seconds
    result = await table.gm.call("clock.advance", minutes=2, hours=1, days=1)
    [advanced] = await table.overlay.events(result, "clock.advanced")
    assert (advanced["seconds"], advanced["now"]) == (90_120, 90_120 + 3 * seconds)


async def test_only_a_gm_moves_the_clock_and_only_forward(table):
    await table.p1.fails("forbidden", "clock.advance", rounds=1)
    await table.gm.fails("invalid_params", "clock.advance", rounds=-1)
    await table.gm.fails("invalid_params", "clock.advance")


async def test_a_timer_outlasts_a_restart_and_runs_just_when_it_is_due(host):
    await attack(await brawl(host, "[settings.clock]\nround_seconds = 120"), 99, shift=30)
    await host.restart()
    table = await host.seat()
    for chance in (55, 25):
        await table.gm.call("clock.advance", minutes=1)
        assert (await attack(table, 99))["chance"] == chance
