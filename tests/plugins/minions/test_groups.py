import json

from tests.plugins.helpers import conditions, hurt, marks, pick, shoot, victim
from tests.support.unchanged import refused, undoes

TIERS = {"rabble": (8, 10, 2), "trained": (6, 8, 4), "professional": (4, 6, 6), "expert": (2, 3, 8)}
# Ratings, LAR, Mastery, and the Shock and Killing of a hit of width 2.
SAMPLES = {
    "typical thugs": ((8, 10, 2), 0, [], (2, 0)),
    "trained soldiers": ((6, 8, 4), 2, [], (2, 2)),
    "police": ((4, 6, 6), 1, [], (2, 2)),
    "special forces": ((2, 4, 8), 0, ["stealth"], (2, 2)),
    "ninjas": ((2, 4, 8), 0, ["stealth"], (0, 2)),
}


async def count(table, id="mob"):
    return (await table.gm.sheet(id))["count"]


def ratings(sheet):
    return pick(sheet["ratings"], "command", "skill", "demoralization")


async def test_the_ratings_of_each_tier_are_difficulties(table):
    scarer = await victim(table)
    for tier, (command, skill, demoralization) in TIERS.items():
        await table.create(tier, "minions", quality=tier, count=2)
        for method, params, height in (
            ("minions.check", {"character": tier, "rating": "command"}, command),
            ("minions.check", {"character": tier}, skill),
            ("minions.demoralize", {"character": scarer, "target": tier}, demoralization),
        ):
            for face in (height - 1, height):
                assert (await table.gm.call(method, **params, dice=[face] * 2))["success"] == (face == height)
        assert await conditions(table, tier) == {"defeated"}


async def test_each_sample_is_as_printed(table):
    for number, (sample, (rated, lar, mastery, damage)) in enumerate(SAMPLES.items()):
        await table.create(f"g{number}", "minions", sample=sample, count=2)
        sheet, target = await table.gm.sheet(f"g{number}"), await victim(table)
        assert (ratings(sheet), sum(each["lar"] for each in sheet["armor"]), sheet["mastery"]) == (rated, lar, mastery)
        await table.gm.call("ore.attack", character=f"g{number}", target=target, dice=[8, 8])
        assert await marks(table, target) == {"torso": damage}


async def test_a_group_rolls_up_to_ten_dice_and_each_set_hits(table):
    await table.create("mob", "minions", count=14)
    target = await victim(table)
    await table.gm.call("ore.attack", character="mob", target=target, dice=[1, 1, 7, 7, 7, 2, 3, 4, 5, 6])
    assert await marks(table, target) == {"torso": (3, 0), "left_leg": (2, 0)}


async def test_any_killing_or_two_shock_after_armour_removes_one(table):
    await table.create("mob", "minions", count=9)
    for shock, killing, left in ((1, 0, 9), (2, 0, 8), (0, 1, 7), (9, 9, 6)):
        await hurt(table, "mob", "group", shock, killing)
        assert await count(table) == left
    await table.gm.call("character.update", character="mob", armor={"lar": 1})
    await shoot(table, "mob", "baseball bat", 4, 7)
    assert await count(table) == 6
    result = await shoot(table, "mob", "pistol", 2, 7)
    removed = {"target": "mob", "removed": 1, "demoralized": False}
    assert await table.p1.events(result, "minions.removed") == [removed]
    assert await table.gm.events(result, "minions.removed") == [{**removed, "count": 5}]
    await undoes(table, "ore.damage", target="mob", weapon="rifle", width=2, height=2)


async def test_area_removes_one_for_each_die_unless_har_stops_it(table):
    await table.create("mob", "minions", count=9, armor={"lar": 5})
    await table.create("tanks", "minions", count=9, armor={"har": 3})
    await table.gm.call("area.blast", weapon="grenade", caught=["mob", "tanks"])
    assert (await count(table), await count(table, "tanks")) == (6, 9)


async def test_demoralizing_removes_its_width_and_a_beaten_group_does_nothing(host, table):
    await table.create("mob", "minions", count=4)
    id = await victim(table, owner="p1", skills={"intimidation": 1})
    for left in (1, 0):
        host.dice.script += [5, 5, 5]
        await table.p1.call("minions.demoralize", character=id, target="mob")
        assert await count(table) == left
    assert "left" in await refused(table, table.p1, "minions.demoralize", character=id, target="mob")
    assert "left" in await refused(table, table.gm, "ore.attack", character="mob", target=id)
    assert "left" in await refused(table, table.gm, "minions.check", character="mob")
    await table.gm.call("character.update", character="mob", count=3)
    assert await conditions(table, "mob") == set()


async def test_mastery_is_a_set_that_shrinks_with_every_five_members(table):
    for members, height in ((4, 6), (5, 5), (14, 4), (99, 1)):
        await table.create(f"n{members}", "minions", sample="ninjas", count=members)
        result = await table.gm.call("minions.check", character=f"n{members}", task="Stealth")
        [event] = await table.gm.events(result, "minions.mastered")
        assert (result["success"], event["set"]) == (True, {"width": 2, "height": height})


async def test_a_new_quality_brings_its_ratings_except_those_given(table):
    await table.create("mob", "minions", sample="thugs")
    sheet = await table.gm.call("character.update", character="mob", quality="expert", ratings={"skill": 5})
    assert ratings(sheet) == (2, 5, 8)
    for change in ({"quality": "epic", "ratings": {"skill": 4}}, {"sample": "ninjas"}):
        await refused(table, table.gm, "character.update", kind="invalid_params", character="mob", **change)


async def test_every_house_rule_is_a_setting(host):
    table = await host.table("""
        [settings.minions]
        most_dice = 4
        every_set_hits = false
        shock_to_remove = 1
        area_removes = 2
        demoralizing_removes = 3
        mastery_height = 9
        mastery_step = 10
        qualities.green = {command = 9, skill = 9, demoralization = 1}
        samples.cadets = {quality = "green", mastery = ["drill"]}
    """)
    await table.create("mob", "minions", sample="cadets", count=20)
    id = await victim(table)
    assert (await table.gm.call("minions.check", character="mob", task="drill"))["set"]["height"] == 7
    await table.gm.call("ore.attack", character="mob", target=id, dice=[1, 1, 7, 7])
    assert await marks(table, id) == {"torso": (2, 0)}
    await hurt(table, "mob", "group", shock=1)
    await table.gm.call("area.blast", area=2, caught=["mob"])
    await table.gm.call("minions.demoralize", character=id, target="mob", dice=[1, 1])
    assert await count(table) == 20 - 1 - 4 - 6


async def test_players_see_no_ratings_and_nothing_of_a_hidden_group(table):
    await table.create("mob", "minions", sample="police")
    await table.create("lurkers", "minions", sample="ninjas", hidden=True)
    await table.gm.call("minions.check", character="lurkers", task="stealth")
    await table.gm.call("area.blast", area=9, caught=["mob", "lurkers"])
    await refused(table, table.p1, "minions.check", kind="forbidden", character="mob")
    for peer in (table.p1, table.overlay):
        assert not (await peer.sheet("mob")).keys() & {"ratings", "quality", "armor"}
        assert "lurkers" not in json.dumps(peer.received).lower()


async def test_removing_a_group_withdraws_a_roll_that_waits_to_scare_it(table):
    await table.create("mob", "minions")
    id = await victim(table, stats={"command": "2wd"})
    result = await table.gm.call("minions.demoralize", character=id, target="mob")
    await table.gm.call("character.delete", character="mob")
    await refused(table, table.gm, "choice.answer", kind="conflict", choice=result["choice"], answer="best")
