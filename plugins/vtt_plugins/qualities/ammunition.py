"""Ammunition, for weapons whose row gives a capacity."""

from typing import Annotated

from pydantic import Field

from vtt_bridge.api import Event, Name, Refused, Transaction, Value, owner_of, viewers_of
from vtt_plugins.contracts._parts import has_parts, with_parts
from vtt_plugins.contracts.characters import CharacterId, Characters, SheetPart
from vtt_plugins.contracts.damage import GEAR, Damage
from vtt_plugins.contracts.pool_notation import Pool
from vtt_plugins.contracts.pools import ABILITIES, SYSTEM, Attempt
from vtt_plugins.contracts.wording import spoken


class Ammunition(Value):
    ammunition: dict[Name, Annotated[int, Field(ge=0)]] = Field(default_factory=dict, max_length=100)
    """The rounds left in each weapon. One that is not listed is full."""


AMMUNITION = SheetPart("sheet.ammunition", Ammunition, owner_of, systems=(SYSTEM,))


class ReloadParams(Value):
    character: CharacterId
    weapon: Name


class Reloaded(Event):
    """A character reloaded."""

    type = "weapon.reloaded"
    character: str
    weapon: str


def reload(tx: Transaction, params: ReloadParams) -> None:
    characters = tx.use(Characters)
    character = with_parts(tx, characters.actor(tx, params.character), ABILITIES, GEAR)
    arms = tx.use(Damage).weapon(tx, params.weapon, character.id)
    characters.take_action(tx, character, "reload")
    left = AMMUNITION.of(tx, character.id).ammunition
    if arms.name not in left:
        raise Refused(f"{character.name}'s {spoken(arms.name)} is full, or has no capacity and never runs dry")
    tx.put(AMMUNITION, character.id, Ammunition(ammunition={n: r for n, r in left.items() if n != arms.name}))
    text = f"{character.name} reloads the {arms.name.replace('_', ' ')}."
    tx.emit(Reloaded(character=character.id, weapon=arms.name), text, to=viewers_of(character.id))


def after_firing(tx: Transaction, who: str | None, actions: list[Attempt], pool: Pool) -> Ammunition | None:
    """Work out the rounds left after some actions, or None if none counts them. Refuses if there are too few."""
    capacities = {action.weapon: action.capacity for action in actions if action.weapon and action.capacity}
    if who is None or not capacities or not has_parts(tx, tx.use(Characters).get(tx, who), ABILITIES, GEAR):
        return None
    rounds = dict(AMMUNITION.of(tx, who).ammunition)
    for weapon, capacity in capacities.items():
        left = rounds.get(weapon, capacity)
        needed = sum(pool.size if action.burst else 1 for action in actions if action.weapon == weapon)
        if needed > left:
            raise Refused(f"that takes {needed} of the {spoken(weapon)}'s rounds, and it has {left}; reload it first")
        rounds[weapon] = left - needed
    return Ammunition(ammunition=rounds)
