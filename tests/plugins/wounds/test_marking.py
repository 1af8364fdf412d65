import pytest

from tests.plugins.helpers import conditions, hurt, marks, shoot, victim


@pytest.mark.parametrize(
    ("location", "hits", "expected", "results"),
    [
        ("head", [(3, 0)], {"head": (3, 0)}, set()),
        ("head", [(4, 0)], {"head": (4, 0)}, {"unconscious"}),
        ("head", [(2, 2)], {"head": (2, 2)}, {"unconscious"}),
        ("head", [(5, 0)], {"head": (3, 1)}, {"unconscious"}),
        ("head", [(4, 0), (0, 1)], {"head": (2, 2)}, {"unconscious"}),
        ("head", [(4, 0), (0, 9)], {"head": (0, 4)}, {"dead"}),
        ("torso", [(9, 0)], {"torso": (9, 0)}, set()),
        ("torso", [(5, 5)], {"torso": (5, 5)}, {"torso_filled"}),
        ("torso", [(0, 10)], {"torso": (0, 10)}, {"dead"}),
        ("right_leg", [(5, 0)], {"right_leg": (5, 0)}, {"right_leg_useless"}),
        ("left_arm", [(0, 7)], {"left_arm": (0, 5), "torso": (0, 2)}, {"left_arm_useless", "left_arm_ruined"}),
        ("left_arm", [(13, 0)], {"left_arm": (0, 5), "torso": (3, 0)}, {"left_arm_useless", "left_arm_ruined"}),
    ],
)
async def test_damage_fills_boxes_and_brings_its_results(table, location, hits, expected, results):
    id = await victim(table)
    for shock, killing in hits:
        await hurt(table, id, location, shock, killing)
    assert (await marks(table, id), await conditions(table, id)) == (expected, results)


async def test_overflow_can_kill_and_does_not_meet_the_torsos_armour(table):
    id = await victim(table, armor="kevlar vest class iv")
    await hurt(table, id, "right_arm", killing=15)
    assert "dead" in await conditions(table, id)


@pytest.mark.parametrize(("setting", "head"), [("", (2, 2)), ("displaced_shock_stays = false", (3, 1))])
async def test_displaced_shock_is_marked_again_unless_the_campaign_drops_it(host, setting, head):
    table = await host.table(f"[settings.ore]\n{setting}")
    id = await victim(table, wounds={"head": {"shock": 4}})
    await hurt(table, id, "head", killing=1)
    assert await marks(table, id) == {"head": head}


@pytest.mark.parametrize(("setting", "killing"), [("", 3), ("legs_overflow = false", 1)])
async def test_arms_always_overflow_and_legs_do_unless_turned_off(host, setting, killing):
    table = await host.table(f"[settings.ore]\n{setting}")
    id = await victim(table)
    await hurt(table, id, "left_leg", killing=7)
    await hurt(table, id, "left_arm", killing=6)
    assert (await marks(table, id))["torso"] == (0, killing)


async def test_a_filled_torso_costs_body_and_coordination_four_dice_until_a_box_is_free(table):
    id = await victim(table, stats={"body": 5, "coordination": 5, "mind": 5}, skills={"dodge": 2})

    async def sizes():
        rolls = ({"stat": "body"}, {"skill": "dodge"}, {"stat": "mind"})
        return [len((await table.gm.call("ore.roll", character=id, **each))["faces"]) for each in rolls]

    await hurt(table, id, "torso", shock=10)
    assert await sizes() == [1, 3, 5]
    await table.gm.call("character.update", character=id, wounds={"torso": {"shock": 9}})
    assert await sizes() == [5, 7, 5]


@pytest.mark.parametrize("harm", [{"shock": 4}, {"killing": 4}])
async def test_the_unconscious_and_the_dead_cannot_attack(table, harm):
    id, other = await victim(table), await victim(table)
    await hurt(table, id, "head", **harm)
    await table.gm.fails("refused", "ore.attack", character=id, target=other, weapon="fists")


async def test_a_campaign_can_add_a_body(host):
    table = await host.table("""
        [settings.ore.bodies.snake]
        head = { role = "head", faces = [9, 10], boxes = 2 }
        coils = { role = "torso", faces = [1, 2, 3, 4, 5, 6, 7, 8], boxes = 12 }
    """)
    id = await victim(table, body_plan="snake")
    await shoot(table, id, "fists", 3, 1)
    await shoot(table, id, "fists", 2, 9)
    assert await marks(table, id) == {"coils": (3, 0), "head": (2, 0)}
    assert await conditions(table, id) == {"unconscious"}
