import itertools
from collections import Counter
from fractions import Fraction

import icepool
import pytest

from tests.plugins.helpers import hurt, victim
from tests.support.unchanged import refused
from vtt_plugins.contracts.pool_notation import Pool
from vtt_plugins.odds.counting import chance_of_set

FACES = range(1, 11)
MATCH = [0, 0.1, 0.28, 0.496, 0.6976, 0.8488, 0.93952, 0.981856, 0.9963712, 0.99963712]


async def odds(peer, pool=None, **params):
    return (await peer.call("ore.odds", **({"pool": pool} if pool else {}), **params))["success"]


async def test_any_seat_gets_the_exact_chance_of_a_match_and_no_entry_is_made(table):
    for peer in table.everyone:
        assert [await odds(peer, dice) for dice in range(1, 11)] == MATCH
    assert await table.gm.catch_up() == []


@pytest.mark.parametrize(("normal", "hard", "wiggle"), list(itertools.product(range(4), range(3), range(3))))
def test_small_pools_agree_with_trying_every_roll_and_every_wiggle(normal, hard, wiggle):
    wins = Counter()
    for rolled, ways in Counter(tuple(sorted(each)) for each in itertools.product(FACES, repeat=normal)).items():
        reached = set()
        for placed in itertools.combinations_with_replacement(FACES, wiggle):
            reached.update(Counter(rolled + placed + (10,) * hard).items())
        for difficulty, width in itertools.product(FACES, range(2, 6)):
            wins[difficulty, width] += ways * any(face >= difficulty and n >= width for face, n in reached)
    for (difficulty, width), count in wins.items():
        assert chance_of_set(Pool(normal, hard, wiggle), difficulty, width) == Fraction(count, 10**normal)


@pytest.mark.parametrize(("normal", "hard", "wiggle"), [(10, 0, 0), (6, 1, 0), (7, 2, 1), (8, 0, 2), (9, 1, 0)])
def test_large_pools_agree_with_icepool(normal, hard, wiggle):
    dice = icepool.Pool([icepool.d10] * normal + [icepool.Die([10])] * hard)
    for difficulty in (1, 5, 10):
        widest = dice.keep_outcomes(list(range(difficulty, 11))).largest_count()
        for width in range(2, 8):
            expected = widest.probability(">=", width - wiggle)
            assert chance_of_set(Pool(normal, hard, wiggle), difficulty, width) == expected


async def test_penalties_bonuses_and_the_cap_come_first(table):
    assert await odds(table.p1, "3d+2hd", penalty=2) == 0.28
    assert await odds(table.p1, "3d+2hd-1d") == pytest.approx(1 - 9 * 8 * 7 / 1000)
    assert await odds(table.p1, "1d+1wd", penalty=1) == 0
    assert await odds(table.p1, 2, bonus=1, extra_time=2) == 0.6976
    assert await odds(table.p1, 14, penalty=4) == 0.99963712
    assert await odds(table.p1, 2, penalty=5) == 0


async def test_difficulty_and_width_narrow_it_and_the_chart_shows_both(table):
    assert await odds(table.p1, 2, difficulty=7) == await odds(table.p1, 2, difficulty="Extremely Hard") == 0.04
    assert await odds(table.p1, 3, width=3) == 0.01
    chart = (await table.p1.call("ore.odds", pool=2))["chart"]
    assert [bar["probability"] for bar in chart] == [0.1, *(n / 100 for n in range(10, 0, -1))]
    for params in (
        {"pool": "2d6"},
        {"pool": 0},
        {"pool": 2, "difficulty": 11},
        {"pool": 2, "difficulty": "tricky"},
        {},
    ):
        await refused(table, table.p1, "ore.odds", kind="invalid_params", **params)


async def test_a_characters_odds_count_its_wounds_and_are_for_its_owner(table):
    id = await victim(table, owner="p1", stats={"body": 6})
    await hurt(table, id, "torso", shock=10)
    assert await odds(table.p1, character=id, stat="body") == 0.1
    for peer in (table.p2, table.overlay):
        await refused(table, peer, "ore.odds", kind="forbidden", character=id, stat="body")
    await refused(
        table, table.p1, "ore.odds", kind="not_found", character=await victim(table, hidden=True), stat="body"
    )
