from tests.plugins.helpers import conditions, hurt, marks, victim
from tests.support.unchanged import refused, undoes

GIFTS = {
    "dodges_gunfire": ("coordination", 6),
    "catches_missiles": ("coordination", 8),
    "ignores_injury": ("command", 6),
    "endures_by_will": ("command", 7),
    "ignores_pain": ("command", 8),
    "no_trauma": ("command", 9),
    "gives_orders": ("command", 10),
}


async def count(table, id, **params):
    return len((await table.gm.call("ore.roll", character=id, **params))["faces"])


async def test_each_gift_starts_at_its_level(table):
    for gift, (stat, least) in GIFTS.items():
        for dice in (least - 1, least):
            profile = await table.gm.call("stats.get", character=await victim(table, stats={stat: dice}))
            assert (gift in profile["gifts"]) == (dice == least)


async def test_command_7_stands_in_for_a_lower_body_in_endurance(table):
    for body, command, dice in ((2, 6, 3), (2, 7, 8), (8, 7, 9)):
        id = await victim(table, stats={"body": body, "command": command}, skills={"endurance": 1})
        assert await count(table, id, skill="endurance") == dice


async def test_command_8_feels_no_filled_torso(table):
    for command, dice in ((7, 2), (8, 6)):
        id = await victim(table, stats={"body": 6, "command": command})
        await hurt(table, id, "torso", shock=10)
        assert await count(table, id, stat="body") == dice


async def test_command_9_rolls_no_trauma_check(table):
    for command, rolls in ((8, 1), (9, 0)):
        result = await table.gm.call("willpower.trauma", character=await victim(table, stats={"command": command}))
        assert len(await table.gm.events(result, "ore.rolled")) == rolls


async def test_an_order_at_command_10_takes_up_a_round(table):
    leader, id = await victim(table, stats={"command": "8d+2hd"}), await victim(table, owner="p1")
    assert "command 10d" in await refused(table, table.p1, "stats.order", character=id, target=leader)
    await undoes(table, "stats.order", character=leader, target=id)
    result = await table.gm.call("stats.order", character=leader, target=id)
    assert await table.p2.events(result, "stats.obeyed") == [{"character": leader, "target": id}]
    assert "obeying" in await refused(table, table.p1, "ore.attack", character=id, target=leader)
    await table.gm.call("clock.advance", rounds=1)
    assert await conditions(table, id) == set()
    await hurt(table, id, "head", shock=4)
    assert "unconscious" in await refused(table, table.gm, "stats.order", character=leader, target=id)


async def test_a_campaign_moves_a_gift_and_a_failed_order_does_nothing(host):
    table = await host.table('[settings.ore.gifts]\ngives_orders = {stat = "charm", dice = 2}')
    leader, id = await victim(table), await victim(table)
    for dice, after in (([1, 9], set()), ([9, 9], {"obeying"})):
        await table.gm.call("stats.order", character=leader, target=id, dice=dice)
        assert await conditions(table, id) == after


async def duel(table, id, dice, action):
    """A round in which a gunman's 2x7 meets this action. Returns the gunman's id."""
    gunman = await victim(table)
    await table.gm.call("combat.start", characters=[gunman, id])
    await table.gm.call("combat.declare", character=gunman, action="attack", target=id, weapon="pistol")
    await table.gm.call(
        "combat.declare", character=id, action=action, **({"target": gunman} if action == "attack" else {})
    )
    await table.gm.call("combat.next")
    await table.gm.call("combat.roll", character=gunman, dice=[7, 7])
    await table.gm.call("combat.roll", character=id, dice=dice)
    await table.gm.call("combat.next")
    await table.gm.call("combat.next")
    await table.gm.call("combat.end")
    return gunman


async def test_coordination_6_dodges_gunfire(table):
    for coordination, wounds in ((5, {"torso": (2, 2)}), (6, {})):
        id = await victim(table, stats={"coordination": coordination})
        await duel(table, id, [9, 9, 1, 2, 3, 4][:coordination], action="dodge")
        assert await marks(table, id) == wounds


async def test_command_6_loses_no_die_to_a_wound(table):
    for command, wounds in ((5, {}), (6, {"left_leg": (2, 0)})):
        gunman = await duel(table, await victim(table, stats={"command": command}), [1, 1], action="attack")
        assert await marks(table, gunman) == wounds
