"""From a typed pool or a sheet to the dice that are picked up."""

from typing import Annotated, NamedTuple

from pydantic import Field

from vtt_bridge.api import Audience, InvalidParams, Settings, Transaction, nearest, rows, unknown
from vtt_plugins.contracts.pool_notation import MOST_DICE, Pool, read_pool, read_pool_to_roll
from vtt_plugins.contracts.pools import ABILITIES, Abilities, Attempt, PoolPlan, StatName, ore_pool
from vtt_plugins.ore_pools import rules


class PoolSettings(Settings):
    cap: int = Field(default=10, ge=1, le=MOST_DICE)
    """The most dice that are ever rolled."""
    trimming_cancels_penalties: bool = True
    """Each die lost to the cap cancels a penalty die."""
    skills: Annotated[dict[str, StatName], rows(__package__, "skills.toml")] = Field(default_factory=dict)


class Built(NamedTuple):
    attempt: Attempt
    """With the stat and the difficulty as they turned out."""
    pool: Pool
    source: str


def build(tx: Transaction, attempt: Attempt, settings: PoolSettings, private: Audience) -> Built:
    penalty = attempt.penalty
    if attempt.pool is None:
        attempt, base, source = _from_sheet(tx, attempt, settings)
    elif attempt.stat or attempt.skill:
        raise InvalidParams("give either pool, or a stat and skill, not both")
    else:
        try:
            base, typed_penalty, label = read_pool_to_roll(attempt.pool)
        except ValueError as error:
            raise InvalidParams(str(error)) from None
        penalty, source = penalty + typed_penalty, "as typed"
        if label:
            tx.label(label)
    tx.note("ore_pool", source, to=private, pool=str(base))
    plan = PoolPlan(**base._asdict(), bonus=attempt.bonus, penalty=penalty, difficulty=attempt.difficulty)
    plan = tx.stage(ore_pool, plan, to=private, attempt=attempt)
    pool = rules.pool_to_roll(plan, settings.cap, settings.trimming_cancels_penalties)
    if pool != base:
        reason = f"+{plan.bonus}d bonus, -{plan.penalty}d penalty, and the cap of {settings.cap}"
        tx.note("ore_pool", reason, to=private, pool=str(pool))
    if plan.difficulty != attempt.difficulty:
        attempt = attempt.but(difficulty=plan.difficulty)
    return Built(attempt, pool, source)


def stat_for(abilities: Abilities, skill: str, settings: PoolSettings) -> StatName | None:
    own = abilities.skills.get(skill)
    return own.stat if own and own.stat else settings.skills.get(skill)


def _from_sheet(tx: Transaction, attempt: Attempt, settings: PoolSettings) -> tuple[Attempt, Pool, str]:
    if attempt.character is None or not (attempt.stat or attempt.skill):
        raise InvalidParams('give a pool, as in {"pool": "6d+1hd"}, or a character with a stat or a skill')
    abilities, name = ABILITIES.of(tx, attempt.character), attempt.skill or ""
    skill = abilities.skills.get(name)
    stat = attempt.stat or stat_for(abilities, name, settings)
    if stat is None:
        cause = f"{name} has no stat" if skill else unknown("skill", name, [*abilities.skills, *settings.skills])
        raise InvalidParams(f"{cause} (to roll it anyway, give stat as well)")
    pool, source = read_pool(getattr(abilities.stats, stat)).pool, str(stat)
    if skill:
        pool, source = pool.plus(read_pool(skill.dice).pool), f"{stat} + {name}"
    elif name:
        # Skills are free-form, so a misspelt one can only be pointed out, not refused.
        guess = None if name in settings.skills else nearest(name, abilities.skills)
        source = f"{stat}, untrained in {name}" + (f", though the sheet has {guess}" if guess else "")
    return attempt.but(stat=stat), pool, source.replace("_", " ")
