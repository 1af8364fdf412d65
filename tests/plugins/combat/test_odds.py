"""The odds of a declaration, against counting every roll, and the order in which a round will resolve."""

from collections import Counter
from itertools import combinations_with_replacement, permutations, product

import pytest

from tests.plugins.combat.arena import act, hit

ANY, HEAD, TORSO = range(1, 11), [10], [7, 8, 9]


def serves(faces, gobble, needs):
    widths = {face: width for face, width in Counter(faces).items() if width > 1}
    for _ in range(gobble if widths else 0):
        widths = {face: left for face, width in widths.items() if (left := width - (face == max(widths))) > 1}
    return any(
        all(face in need for face, need in zip(order, needs, strict=True)) for order in permutations(widths, len(needs))
    )


def counted(rolled, standing, wiggle, gobble, needs):
    rolls = Counter(tuple(sorted(roll)) for roll in product(ANY, repeat=rolled))
    settings = list(combinations_with_replacement(ANY, wiggle))
    good = (
        ways for roll, ways in rolls.items() if any(serves([*roll, *standing, *w], gobble, needs) for w in settings)
    )
    return sum(good) / 10**rolled


SHOT = {"target": "thug", "weapon": "pistol"}


# Each maneuver, and each action after the first, costs a die: a hard one if there is one. A called shot fixes a die.
@pytest.mark.parametrize(
    ("coordination", "declared", "pool", "dice", "needs"),
    [
        ("4d", SHOT, "4d", (4, [], 0, 0), [ANY]),
        ("3d+1hd", {**SHOT, "difficulty": 7}, "3d+1hd", (3, [10], 0, 0), [range(7, 11)]),
        ("5d", {**SHOT, "location": "head"}, "4d", (3, [10], 0, 0), [HEAD]),
        ("5d", {**SHOT, "location": "torso"}, "4d", (3, [9], 0, 0), [TORSO]),
        ("5d", {**SHOT, "also": [SHOT]}, "4d", (4, [], 0, 0), [ANY, ANY]),
        ("6d+1wd", {**SHOT, "location": "head", "also": [SHOT]}, "4d+1wd", (3, [10], 1, 0), [HEAD, ANY]),
        ("3d+1wd", {**SHOT, "running": True}, "3d+1wd", (3, [], 1, 1), [ANY]),
        ("4d+2wd", {**SHOT, "running": True, "also": [SHOT]}, "3d+2wd", (3, [], 2, 1), [ANY, ANY]),
        ("2d+2hd", {**SHOT, "range": "extreme"}, "2d+2hd", (2, [10, 10], 0, 1), [ANY]),
    ],
)
async def test_the_odds_are_those_of_every_roll_counted(arena, coordination, declared, pool, dice, needs):
    await arena.edit("ann", stats={"coordination": coordination})
    odds = await arena.p1.call("combat.odds", character="ann", **declared)
    assert (odds["pool"], odds["success"]) == (pool, pytest.approx(counted(*dice, needs)))
    assert odds["any_set"] == pytest.approx(counted(*dice, [range(declared.get("difficulty", 1), 11)]))


async def test_what_takes_no_dice_or_is_slow_to_count_has_no_odds(arena):
    assert (await arena.p1.call("combat.odds", character="ann", **act("aim", "thug")))["pool"] is None
    await arena.edit("ann", stats={"coordination": 10})
    odds = await arena.p1.call("combat.odds", character="ann", **SHOT, also=[SHOT] * 4)
    assert (odds["pool"], odds["success"]) == ("6d", None)
    await arena.edit("ann", stats={"coordination": "9d+4wd"})
    also = [{**SHOT, "difficulty": difficulty} for difficulty in (3, 5, 7)]
    odds = await arena.p1.call("combat.odds", character="ann", **SHOT, also=also, running=True, range="extreme")
    assert (odds["pool"], odds["success"], odds["any_set"]) == ("6d+4wd", None, 1)


@pytest.mark.parametrize(("visibility", "pool"), [("public", "3d"), ("blind", "4d")])
async def test_the_odds_count_a_running_target_only_for_those_who_were_told(arena, visibility, pool):
    await arena.start()
    await arena.gm.call("combat.declare", character="thug", action="move", visibility=visibility)
    assert (await arena.p1.call("combat.odds", character="ann", **SHOT))["pool"] == pool
    assert (await arena.gm.call("combat.odds", character="ann", **SHOT))["pool"] == "3d"


async def test_the_queue_is_the_order_that_actions_then_resolve_in(arena):
    await arena.edit("bob", armor={"har": 9})
    await arena.ready(ann=(hit("bob"), (2, 9)), bob=(act("move"),), thug=(hit("bob", "fast"), (2, 3)))
    queue = (await arena.gm.call("combat.queue"))["actions"]
    # What needs no set goes first, and a fast action counts as a die wider.
    sets = [None, {"width": 2, "height": 3}, {"width": 2, "height": 9}]
    assert [(each["character"], each["set"]) for each in queue] == list(zip(["bob", "thug", "ann"], sets, strict=True))
    assert [who for who, _ in await arena.outcomes(await arena.next())] == ["bob", "thug", "ann"]


async def test_only_the_owner_gets_a_whole_declaration_and_it_names_nobody_hidden(arena):
    await arena.table.create("lurker", "ore", hidden=True)
    await arena.start()
    blast = {"target": "thug", "weapon": "hand_grenade", "bonus": 1}
    result = await arena.gm.call("combat.declare", character="ann", **blast, caught=["bob", "lurker"])
    [own], [other] = [await seat.events(result, "combat.declared") for seat in (arena.p1, arena.p2)]
    assert own["params"] == {**blast, "caught": ["bob"]}
    assert "params" not in other
    assert (await arena.gm.events(result, "combat.declared"))[0]["params"]["caught"] == ["bob", "lurker"]


async def test_a_dodge_names_no_weapon(arena):
    await arena.start()
    result = await arena.p1.call("combat.declare", character="ann", action="dodge", weapon="baseball bat")
    assert (await arena.p2.entry(result))["events"][0]["text"] == "Ann will dodge."


async def test_the_notes_say_what_a_fighter_might_not_expect(arena):
    async def notes(**declared):
        return " ".join((await arena.p1.call("combat.odds", character="ann", **declared))["notes"])

    assert (
        await notes(**SHOT, location="head") == "Untrained in ranged weapon. Set in advance: 10. That leaves 2 to roll."
    )
    assert "cannot stop gunfire" in await notes(action="dodge")
    await arena.edit("ann", stats={"coordination": 6}, skills={"ranged_weapon": 1})
    assert "gunfire" not in await notes(action="dodge")
    assert await notes(**SHOT) == ""
