from tests.support.unchanged import refused

NAMED = {"Challenging": 1, "Difficult": 3, "Hard": 5, "Extremely Hard": 7, "almost-impossible": 9}


async def test_a_difficulty_can_be_named(table):
    for name, height in NAMED.items():
        result = await table.gm.call("ore.roll", pool=2, difficulty=name, dice=[5, 5])
        assert (result["difficulty"], result["success"]) == (height, height <= 5)
    await refused(table, table.p1, "ore.roll", kind="invalid_params", pool=2, difficulty="tricky")


async def test_extra_time_adds_up_to_two_dice(table):
    assert len((await table.p1.call("ore.roll", pool=3, extra_time=2, bonus=1))["faces"]) == 6
    await refused(table, table.p1, "ore.roll", kind="invalid_params", pool=3, extra_time=3)


async def test_a_campaign_sets_the_names_and_the_limit(host):
    table = await host.table("[settings.ore]\nmost_aid = 1\ndifficulties.tricky = 4")
    result = await table.p1.call("ore.roll", pool=3, extra_time=2, difficulty="tricky")
    assert (len(result["faces"]), result["difficulty"]) == (4, 4)
