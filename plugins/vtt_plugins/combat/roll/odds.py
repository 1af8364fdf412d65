"""The pool that a declaration would roll, and its exact chance of giving every action a set."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from math import comb
from typing import NamedTuple

from pydantic import Field

from vtt_bridge.api import Transaction, Value, viewers_of
from vtt_plugins.combat.actions import DEFENCES
from vtt_plugins.combat.roll.pool import MOVING_TARGET, attempt_for
from vtt_plugins.combat.secrecy import privy_to
from vtt_plugins.combat.settings import CombatSettings
from vtt_plugins.combat.state import PLAN, Plan
from vtt_plugins.contracts.characters import Character
from vtt_plugins.contracts.pools import HARD_FACE, LEAST_WIDTH, Attempt, Modifier, Planned, Pools
from vtt_plugins.contracts.stats import Stats
from vtt_plugins.contracts.wording import spoken

# Past these, counting would hold up the table. Steps run out with several wiggle dice and several unlike actions.
_MOST_DICE, _MOST_ACTIONS, _MOST_GOBBLE, _MOST_STEPS = 15, 4, 4, 6_000
_SIDES = 10

Heights = frozenset[int]


class Outlook(Value):
    pool: str | None = None
    """Null if the declaration takes no dice."""
    gobble: int = 0
    modifiers: list[Modifier] = Field(default_factory=list)
    """Those that the declaration brings. The pool also counts what plugins and packs do."""
    notes: list[str] = Field(default_factory=list)
    """Sentences on what the fighter might not expect, such as that it is untrained."""
    success: float | None = None
    """The chance that every action gets the set that it needs, before any defence. Null if that is slow to count."""
    any_set: float | None = None
    """The chance of at least one set that counts."""


class _Way(NamedTuple):
    """One way to have used the faces so far, from the tallest down."""

    wiggle: int
    gobble: int
    unserved: tuple[Heights, ...]


def outlook(tx: Transaction, fighter: Character, plan: Plan, settings: CombatSettings) -> Outlook:
    """Work out what a plan would roll, from only what the sender may know."""
    with tx.untraced():
        whole = attempt_for(tx, fighter, plan, settings)
    if whole is None:
        return Outlook()
    moves = [move for move in plan.moves if plan.needs_dice(move)]
    first, *also = (
        attempt if move.action.target_moving else _without_secret_running(tx, attempt)
        for move, attempt in zip(moves, [whole, *whole.also], strict=True)
    )
    planned = tx.use(Pools).plan(tx, first.but(also=also))
    found = Outlook(
        pool=str(planned.pool),
        gobble=planned.gobble,
        modifiers=first.modifiers,
        notes=_notes(tx, fighter.id, whole, planned, settings),
    )
    if (
        whole.faces_only
        or planned.pool.size > _MOST_DICE
        or len(moves) > _MOST_ACTIONS
        or planned.gobble > _MOST_GOBBLE
    ):
        return found
    # A disarm's grip is left out, since it is the target's Body.
    needs = [
        _from(max(move.difficulty, planned.difficulty), move.prefers if move.action.location else []) for move in moves
    ]
    return found.but(
        success=chance_of_sets(planned, whole.fixed, needs),
        any_set=chance_of_sets(planned, whole.fixed, [_from(planned.difficulty, [])]),
    )


def _notes(tx: Transaction, id: str, whole: Attempt, planned: Planned, settings: CombatSettings) -> list[str]:
    attempts = [whole, *whole.also]
    used = dict.fromkeys(each.skill for each in attempts if each.skill and each.action == "attack")
    notes = [f"Untrained in {spoken(skill)}." for skill in used if not tx.use(Pools).dice(tx, id, skill).size]
    if any(each.action in DEFENCES for each in attempts):
        notes.append("It gobbles dice from attacks that are no wider and no taller.")
    is_too_slow = settings.gunfire_needs_speed and not tx.use(Stats).has_gift(tx, id, "dodges_gunfire")
    if is_too_slow and any(each.action in ("dodge", "block") for each in attempts):
        notes.append("It cannot stop gunfire.")
    if whole.fixed:
        left = max(planned.pool.normal - len(whole.fixed), 0)
        notes.append(f"Set in advance: {', '.join(map(str, whole.fixed))}. That leaves {left} to roll.")
    return notes


def _without_secret_running(tx: Transaction, attempt: Attempt) -> Attempt:
    """Drop the penalty for a target that runs, if the sender was not told that it does."""
    theirs = tx.get(PLAN, attempt.target or "")
    if theirs is None or all(map(tx.may_see, [privy_to(theirs), *map(viewers_of, theirs.targets)])):
        return attempt
    return attempt.but(modifiers=[each for each in attempt.modifiers if each != MOVING_TARGET])


def _from(difficulty: int, wanted: Sequence[int]) -> Heights:
    return frozenset(face for face in wanted or range(1, _SIDES + 1) if face >= difficulty)


def chance_of_sets(planned: Planned, fixed: Sequence[int], needs: Sequence[Heights]) -> float | None:
    """The chance of a separate set for each need, at one of its heights, with wiggle dice set at their best.

    Returns None if it would take too long to count.
    """
    pool = planned.pool
    standing = Counter(fixed[: pool.normal + pool.hard])
    rolled = max(pool.normal - len(fixed), 0)
    standing[HARD_FACE] += pool.normal + pool.hard - rolled - standing.total()
    start = _Way(min(pool.wiggle, LEAST_WIDTH * len(needs) + planned.gobble), planned.gobble, tuple(needs))
    # How many of the rolled dice's outcomes leave this many dice for the lower faces, and these ways open.
    outcomes = {(rolled, frozenset([start])): 1}
    steps = 0
    for face in range(_SIDES, 0, -1):
        before, outcomes = outcomes, defaultdict(int)
        steps += (start.wiggle + 1) * sum(map(len, {ways for _, ways in before})) * (LEAST_WIDTH + planned.gobble + 1)
        if steps > _MOST_STEPS:
            return None
        for (left, ways), count in before.items():
            for shown in range(left + 1) if face > 1 else [left]:
                width = min(shown + standing[face], LEAST_WIDTH + planned.gobble)
                outcomes[left - shown, _after(ways, face, width)] += count * comb(left, shown)
    served = sum(count for (_, ways), count in outcomes.items() if any(not way.unserved for way in ways))
    return float(served / _SIDES**rolled)


@lru_cache(maxsize=4096)
def _after(ways: frozenset[_Way], face: int, width: int) -> frozenset[_Way]:
    """The ways that are open once `width` dice show this face. One that another beats outright is dropped."""
    found = set()
    for wiggle, gobble, unserved in ways:
        for added in range(wiggle + 1):
            gobbled = min(gobble, max(width + added - 1, 0))
            way = _Way(wiggle - added, gobble - gobbled, unserved)
            found.add(way)
            if width + added - gobbled >= LEAST_WIDTH:
                found.update(
                    way._replace(unserved=unserved[:at] + unserved[at + 1 :])
                    for at, heights in enumerate(unserved)
                    if face in heights
                )
    if any(not way.unserved for way in found):
        return frozenset([_Way(0, 0, ())])
    return frozenset(way for way in found if way._replace(wiggle=way.wiggle + 1) not in found)
