"""One percentile roll, from the chance to the announcement."""

from typing import NamedTuple

from vtt_bridge.api import (
    EVERYONE,
    Audience,
    InvalidParams,
    Secret,
    Transaction,
    nearest,
    owner_of,
    viewers_of,
)
from vtt_plugins.contracts.characters import Characters
from vtt_plugins.contracts.percentile import (
    ABILITIES,
    Abilities,
    Chance,
    Check,
    Dice,
    Roll,
    Rolled,
    percentile_chance,
    percentile_dice,
    percentile_reading,
)
from vtt_plugins.percentile import rules
from vtt_plugins.percentile.settings import PercentileSettings


class Basis(NamedTuple):
    """Where a chance came from."""

    chance: int
    reason: str
    stat: str | None = None
    untrained: bool = False
    strong_up_to: int = 0


def roll(tx: Transaction, check: Check, settings: PercentileSettings) -> Roll:
    chance, basis = chance_of(tx, check, settings)
    result = read(tx, check, rules.number(*tx.roll(2, 10)), chance, basis, settings)
    purpose = check.model_dump(include={"character", "action", "target", "stressed"})
    details = {"chance": chance, "skill": check.skill, "stat": basis.stat, "untrained": basis.untrained}
    aside = f"(chance {chance})" if check.chance is not None else f"(chance {chance}: {basis.reason})"
    tx.emit(
        Rolled(**result.model_dump(exclude={"chance"}), **purpose),
        _sentence(tx, check, result),
        to=viewers_of(check.character) if check.character else EVERYONE,
        secrets=[Secret(_private(tx, check), details, aside)],
    )
    return result


def read(tx: Transaction, check: Check, fell: int, chance: int, basis: Basis, settings: PercentileSettings) -> Roll:
    number, private, who = fell, _private(tx, check), check.character
    if settings.flip_flop and who and check.skill and check.skill == ABILITIES.of(tx, who).obsession:
        number = rules.flip_flop(fell, chance, basis.strong_up_to)
        if number != fell:
            tx.note("percentile_dice", f"an obsession skill flip-flops {fell:02}", to=private, roll=number)
    number = tx.stage(percentile_dice, Dice(roll=number), to=private, check=check).roll
    reading = rules.read(number, chance, basis.strong_up_to)
    return Roll(
        roll=number, chance=chance, **dict(tx.stage(percentile_reading, reading, to=private, check=check, roll=number))
    )


def _private(tx: Transaction, check: Check) -> Audience:
    return owner_of(check.character) if check.character else tx.sender


def chance_of(tx: Transaction, check: Check, settings: PercentileSettings) -> tuple[int, Basis]:
    private = _private(tx, check)
    abilities = ABILITIES.of(tx, check.character) if check.character else None
    basis = _basis(check, abilities, settings)
    tx.note("percentile_chance", basis.reason, to=private, chance=basis.chance)
    chance = basis.chance + check.modifier
    if check.modifier:
        tx.note("percentile_chance", f"a modifier of {check.modifier:+}", to=private, chance=chance)
    chance = max(0, min(100, tx.stage(percentile_chance, Chance(chance=chance), to=private, check=check).chance))
    return chance, basis


def _basis(check: Check, abilities: Abilities | None, settings: PercentileSettings) -> Basis:
    if check.chance is not None:
        if check.skill or check.stat:
            raise InvalidParams("give either chance, or a skill or stat, not both")
        return Basis(check.chance, "the chance that was asked for")
    if abilities is None or not (check.skill or check.stat):
        raise InvalidParams('give a chance, as in {"chance": 45}, or a character with a skill or a stat')
    stats = dict(abilities.stats)
    if check.skill is None:
        return Basis(stats[str(check.stat)], f"{check.stat} alone", check.stat)

    skill = abilities.skills.get(check.skill)
    stat = check.stat or (skill.stat if skill else settings.skills.get(check.skill))
    name = check.skill.replace("_", " ")
    if skill is None:
        # Skills are free-form, so a misspelt one can only be pointed out, not refused.
        guess = None if check.skill in settings.skills else nearest(check.skill, abilities.skills)
        name = f"untrained {name}" + (f", though the sheet has {guess}" if guess else "")
    if check.stressed:
        if skill and (skill.value >= settings.untrained or not settings.untrained_is_least):
            return Basis(skill.value, f"{name}, stressed", stat)
        return Basis(settings.untrained, f"{name}, at the untrained chance" if skill else name, stat, not skill)
    if stat is None:
        raise InvalidParams(f"an unstressed roll of {name} needs a stat: one of {', '.join(stats)}")
    value = skill.value if skill else 0
    return Basis(max(stats[stat], value), f"{name}, unstressed, on {stat}", stat, not skill, value)


def _sentence(tx: Transaction, check: Check, reading: Roll) -> str:
    characters = tx.use(Characters)
    who = characters.get(tx, check.character).name if check.character else tx.seat.name
    deed = f"attacks {characters.get(tx, check.target).name} and rolls" if check.target else "rolls"
    if reading.critical:
        outcome = f"{reading.critical.upper()}, the {'best' if reading.success else 'worst'} result"
    else:
        kinds = [kind for kind, applies in (("strong", reading.strong), ("matched", reading.match)) if applies]
        outcome = " ".join([*kinds, "success" if reading.success else "failure"])
    return f"{who} {deed} {reading.roll % 100:02}: {outcome}."
