"""The chance of an attack, before it is made."""


async def test_it_counts_a_shift_to_come_and_only_those_that_the_seat_may_see(table):
    await table.create("uma", "percentile", owner="p1", skills={"firearms": 40})
    await table.create("cop", "percentile")
    await table.gm.call("percentile.shift", character="cop", shift=30)
    shot = {"character": "uma", "target": "cop", "weapon": "pistol", "shift": 10, "modifier": -5}
    assert await table.p1.call("percentile.attack_odds", **shot) == {"chance": 45, "success": 0.45}
    assert await table.gm.call("percentile.attack_odds", **shot) == {"chance": 75, "success": 0.75}
    assert (await table.gm.call("percentile.attack", **shot, dice=[9, 9]))["chance"] == 75


async def test_a_hidden_shift_leaves_no_trace_at_the_bounds_of_a_modifier(table):
    await table.create("uma", "percentile", owner="p1", skills={"struggle": 80})
    await table.create("cop", "percentile")
    await table.gm.call("percentile.shift", character="cop", shift=30, visibility="blind")
    assert (await table.p1.call("percentile.attack_odds", character="uma", target="cop", modifier=-100))["chance"] == 0
