from tests.plugins.helpers import marks, pick, victim
from tests.support.unchanged import refused

TON = 2000
# Lift, throw, sprint, long jump, high jump, and the Shock and Killing of a punch of width 2.
ROWS = [
    (50, 6.2, 8, 2, 0.5, (2, 0)),
    (100, 12.5, 10, 3, 1, (2, 0)),
    (200, 25, 12, 4, 1, (2, 0)),
    (400, 50, 15, 5, 1, (2, 0)),
    (800, 100, 20, 6, 1.5, (2, 0)),
    (1600, 200, 25, 8, 2, (0, 2)),
    (1.6 * TON, 400, 30, 10, 2.5, (0, 2)),
    (3.2 * TON, 800, 40, 12, 3, (2, 2)),
    (6.4 * TON, 1600, 50, 15, 4, (2, 2)),
    (12.8 * TON, 1.6 * TON, 60, 20, 5, (2, 2)),
]


async def test_each_row_of_the_body_table_has_its_effects(table):
    for dice, (*feats, punch) in enumerate(ROWS, 1):
        id, target = await victim(table, stats={"body": dice}), await victim(table)
        profile = await table.gm.call("stats.get", character=id)
        assert pick(profile, "lift", "throw", "sprint", "long_jump", "high_jump") == tuple(feats)
        await table.gm.call("ore.attack", character=id, target=target, pool=2, dice=[8, 8])
        assert await marks(table, target) == {"torso": punch}


async def test_a_campaign_changes_the_table_and_the_body_that_knocks_back(host):
    table = await host.table("""
        [settings.ore]
        knockback_body = 2
        stat_levels.body = ["Weak.", "Sturdy."]
        body_effects.2 = {lift = 1, throw = 1, damage = "W in K", sprint = 3, long_jump = 1, high_jump = 1}
    """)
    id, target = await victim(table), await victim(table)
    profile = await table.gm.call("stats.get", character=id)
    assert (profile["sprint"], profile["stats"]["body"]) == (3, {"dice": "2d", "description": "Sturdy."})
    result = await table.gm.call("ore.attack", character=id, target=target, dice=[8, 8])
    assert await marks(table, target) == {"torso": (0, 2)}
    assert "knocks back" in str(await table.gm.entry(result))


async def test_stats_are_for_the_owner_and_gms(table):
    id = await victim(table, owner="p1")
    assert (await table.p1.call("stats.get", character=id))["lift"] == 100
    for peer in (table.p2, table.overlay):
        await refused(table, peer, "stats.get", kind="forbidden", character=id)
    await refused(table, table.p1, "stats.get", kind="not_found", character=await victim(table, hidden=True))
