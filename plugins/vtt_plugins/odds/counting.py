"""The chance of a set, by counting the ways that dice can fall without one."""

from fractions import Fraction
from functools import lru_cache
from math import comb

from vtt_plugins.contracts.pool_notation import Pool

SIDES = 10


def chance_of_set(pool: Pool, difficulty: int, width: int) -> Fraction:
    """Wiggle dice all join whichever face is best, so each is one die fewer that has to be rolled."""
    needed = width - pool.wiggle
    if needed - pool.hard <= 0:
        return Fraction(1)
    # For each face, the most normal dice that may show it in a roll that still fails.
    limits = [pool.normal] * (difficulty - 1) + [needed - 1] * (SIDES - difficulty) + [needed - pool.hard - 1]
    return 1 - Fraction(_ways(pool.normal, tuple(limits)), SIDES**pool.normal)


@lru_cache(maxsize=8192)
def _ways(dice: int, limits: tuple[int, ...]) -> int:
    if not limits:
        return int(dice == 0)
    return sum(comb(dice, count) * _ways(dice - count, limits[1:]) for count in range(min(dice, limits[0]) + 1))
