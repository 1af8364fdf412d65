"""The rules of pools and sets, as pure functions."""

from collections.abc import Sequence
from functools import lru_cache

from vtt_plugins.contracts.pool_notation import Pool
from vtt_plugins.contracts.pools import DiceSet, PoolPlan

HARD_FACE = 10
_BOTCH_UP_TO = 5


def pool_to_roll(plan: PoolPlan, cap: int, trimming_cancels: bool) -> Pool:
    net = plan.bonus - plan.penalty
    normal = plan.normal + max(net, 0)
    if net >= 0 and normal + plan.hard + plan.wiggle <= cap:
        return Pool(normal, plan.hard, plan.wiggle)
    trimmed = max(normal + plan.hard + plan.wiggle - cap, 0)
    normal, hard, wiggle = _take(trimmed, normal, plan.hard, plan.wiggle)
    penalty = max(-net - (trimmed if trimming_cancels else 0), 0)
    hard, normal, wiggle = _take(penalty, hard, normal, wiggle)
    return Pool(normal, hard, wiggle)


def _take(dice: int, first: int, second: int, third: int) -> tuple[int, int, int]:
    return (
        max(first - dice, 0),
        max(second - max(dice - first, 0), 0),
        max(third - max(dice - first - second, 0), 0),
    )


def sets_in(faces: Sequence[int]) -> list[DiceSet]:
    """Widest, then tallest, first."""
    groups = sorted(((faces.count(face), face) for face in set(faces)), reverse=True)
    return [_dice_set(width, height) for width, height in groups if width > 1]


@lru_cache(maxsize=1024)
def _dice_set(width: int, height: int) -> DiceSet:
    return DiceSet(width=width, height=height)


def loose_in(faces: Sequence[int]) -> list[int]:
    return [face for face in faces if faces.count(face) == 1]


def usable(sets: Sequence[DiceSet], difficulty: int) -> list[DiceSet]:
    return [each for each in sets if each.height >= difficulty]


def best_wiggle(faces: Sequence[int], count: int, difficulty: int) -> list[int]:
    """All on one face: the commonest that meets the difficulty, and of those the tallest."""
    return [max(range(difficulty, 11), key=lambda height: (faces.count(height), height))] * count


def is_botch(faces: Sequence[int]) -> bool:
    return bool(faces) and len(set(faces)) == len(faces) and max(faces) <= _BOTCH_UP_TO
