import pytest


@pytest.mark.parametrize("reported", [True, False])
async def test_a_campaign_can_do_without_botches_and_near_misses(host, reported):
    table = await host.table(f"[settings.ore]\nreports_mishaps = {str(reported).lower()}")
    assert (await table.gm.call("ore.roll", pool=2, dice=[1, 2]))["botch"] == reported
    assert (await table.gm.call("ore.roll", pool=2, dice=[2, 2], difficulty=3))["near_miss"] == reported
