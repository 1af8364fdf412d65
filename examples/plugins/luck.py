"""A new resource: when a character with Luck is about to be wounded, its owner may spend a point to escape.

vtt-bridge call luck.award character=nova
"""

from vtt_bridge.api import Event, Refused, Value, command, hook, owner_of, step, viewers_of
from vtt_plugins.contracts.characters import Characters, SheetPart
from vtt_plugins.contracts.wounds import Harm, Wounds


class Luck(Value):
    luck: int = 0
    """Each point can undo the damage of one hit."""


LUCK = SheetPart("sheet.luck", Luck, owner_of, systems=("ore",))


class AwardParams(Value):
    character: str


class HeldDamage(Value):
    target: str
    harms: dict[str, Harm]


class Escaped(Event):
    """A point of Luck was spent."""

    type = "luck.escaped"
    character: str


@command("luck.award")
def award(tx, params: AwardParams) -> Luck:
    """Give a character a point of Luck."""
    character = tx.use(Characters).target(tx, params.character, "ore")
    more = Luck(luck=LUCK.of(tx, character.id).luck + 1)
    tx.put(LUCK, character.id, more)
    return more


@hook
def ore_absorb(tx, blow, harms):
    """Returning True keeps the damage off the sheet. It waits in the choice, even through a restart."""
    if LUCK.of(tx, blow.target).luck < 1:
        return None
    tx.ask(
        f"Spend a point of Luck to escape {', '.join(map(str, harms.values()))}?",
        tx.later(decide, HeldDamage(target=blow.target, harms=harms)),
        to=owner_of(blow.target),
        options=[(True, "Spend it"), (False, "Take the damage")],
    )
    return True


@step("luck.decide")
def decide(tx, held: HeldDamage, answer: bool):
    if not answer:
        tx.use(Wounds).mark(tx, held.target, held.harms)
        return
    name, luck = tx.use(Characters).get(tx, held.target).name, LUCK.of(tx, held.target).luck
    # Two hits can be waiting on the same last point.
    if luck < 1:
        raise Refused(f"{name} is out of Luck")
    tx.put(LUCK, held.target, Luck(luck=luck - 1))
    tx.emit(Escaped(character=held.target), f"{name} has a lucky escape.", to=viewers_of(held.target))
