from tests.plugins.helpers import brawl
from tests.support.unchanged import refused


async def test_the_chance_is_the_odds_except_for_01_and_00(table):
    for chance, success in ((0, 0.01), (1, 0.01), (45, 0.45), (99, 0.99), (100, 0.99)):
        assert (await table.overlay.call("percentile.odds", chance=chance))["success"] == success
    chart = (await table.p1.call("percentile.odds", chance=45))["chart"]
    assert [bar["probability"] for bar in chart] == [0.01, 0.04, 0.40, 0.49, 0.05, 0.01]


async def test_a_characters_odds_follow_its_sheet_and_are_for_its_owner(host):
    table = await brawl(host)
    roll = {"character": "ann", "skill": "struggle"}
    assert (await table.p1.call("percentile.odds", **roll))["success"] == 0.25
    assert (await table.p1.call("percentile.odds", **roll, stressed=False))["success"] == 0.5
    await refused(table, table.p2, "percentile.odds", kind="forbidden", **roll)


async def test_typed_dice_go_to_their_own_game(table):
    assert (await table.overlay.call("dice.odds", notation="45%"))["success"] == 0.45
    assert (await table.p1.call("dice.odds", notation="2d # climb", params={"difficulty": 7}))["success"] == 0.04
    await refused(table, table.p1, "dice.odds", kind="invalid_params", notation="soup")
