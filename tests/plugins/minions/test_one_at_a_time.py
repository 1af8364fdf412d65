from tests.plugins.helpers import pick, shoot


async def test_a_grenade_leaves_the_survivors_their_armour_and_a_taser_dazes_no_group(table):
    await table.create("mob", "minions", count=10, armor={"lar": 1})
    await table.gm.call("area.blast", caught=["mob"], weapon="hand grenade")
    await shoot(table, "mob", "taser", 2, 7)
    sheet = await table.gm.sheet("mob")
    assert (sheet["count"], sheet["conditions"], [layer["lar"] for layer in sheet["armor"]]) == (7, [], [1])


async def test_a_fall_or_a_threat_removes_a_minion_if_its_harm_would(table):
    await table.create("mob", "minions", count=3)
    gas = {"name": "gas", "interval": "round", "pool": "automatic", "type": "shock", "locations": "all"}
    await table.gm.call("environment.impact", target="mob", yards=4, surface="hard")
    for damage, left in ((1, (2, [])), (2, (0, ["defeated"]))):
        await table.gm.call("environment.threat", targets=["mob"], damage=damage, **gas)
        result = await table.gm.call("clock.advance", rounds=3)
        assert pick(await table.gm.sheet("mob"), "count", "conditions") == left
    assert await table.gm.events(result, "environment.ended") == [{"target": "mob", "name": "gas"}]


async def test_a_groups_ratings_are_not_given_away_by_rolls(table):
    await table.create("hero", "ore", owner="p1")
    await table.create("mob", "minions", quality="professional")
    frighten = await table.p1.call("minions.demoralize", character="hero", target="mob")
    check = await table.gm.call("minions.check", character="mob", rating="command")
    assert (frighten["difficulty"], check["difficulty"]) == (1, 4)
    for result, rating in ((frighten, 6), (check, 4)):
        seen = [(await seat.events(result, "ore.rolled"))[0]["difficulty"] for seat in (table.p1, table.gm)]
        assert seen == [1, rating]
