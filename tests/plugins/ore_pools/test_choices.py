import itertools
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from tests.plugins.helpers import pick, seeded, sets


async def test_wiggle_dice_are_asked_for_once_the_others_are_seen(host, table):
    host.dice.script = [3, 8, 5]
    asked = await table.p1.call("ore.roll", pool="3d+2wd")
    assert sorted(asked["faces"]) == [3, 5, 8]
    assert await table.p2.events(asked, "ore.rolled") == []
    for wrong in ([3], [3, 3, 3], [3, 11], "worst"):
        await table.p1.fails("invalid_params", "choice.answer", choice=asked["choice"], answer=wrong)
    result = await table.p1.call("choice.answer", choice=asked["choice"], answer=[3, 8])
    assert sets(result) == sets((await table.p2.events(result, "ore.rolled"))[0]) == [(2, 8), (2, 3)]


def best_set(faces, difficulty):
    return max(((n, face) for face, n in Counter(faces).items() if n > 1 and face >= difficulty), default=(0, 0))


@seeded
@given(
    dice=st.lists(st.integers(1, 10), max_size=5),
    hard=st.integers(0, 2),
    wiggle=st.integers(1, 3),
    difficulty=st.integers(1, 10),
)
def test_no_placing_of_wiggle_dice_beats_best(live_table, dice, hard, wiggle, difficulty):
    table, run = live_table
    placings = itertools.combinations_with_replacement(range(1, 11), wiggle)
    expected = max(best_set([*dice, *[10] * hard, *placed], difficulty) for placed in placings)
    pool = f"{len(dice)}d+{hard}hd+{wiggle}wd"
    result = run(table.gm.call("ore.roll", pool=pool, dice=dice, difficulty=difficulty, wiggle="best"))
    assert (pick(result["set"], "width", "height") if result["success"] else (0, 0)) == expected


async def test_the_roller_can_pick_any_set_that_meets_the_difficulty(host, table):
    host.dice.script = [2, 2, 5, 5, 5, 9, 9]
    asked = await table.p1.call("ore.roll", pool=7, difficulty=3, choose_set=True)
    for wrong in (2, 7):
        await table.p1.fails("invalid_params", "choice.answer", choice=asked["choice"], answer=wrong)
    result = await table.p1.call("choice.answer", choice=asked["choice"], answer=9)
    assert result["set"] == {"width": 2, "height": 9}
    assert sets(result) == [(3, 5), (2, 9), (2, 2)]


async def test_one_usable_set_needs_no_choice(table):
    result = await table.gm.call("ore.roll", pool=4, dice=[2, 2, 5, 5], difficulty=3, choose_set=True)
    assert not result.get("choices")
    assert result["set"] == {"width": 2, "height": 5}
