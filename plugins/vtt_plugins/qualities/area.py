"""Area: damage to everyone within the radius."""

from collections import Counter

from pydantic import Field

from vtt_bridge.api import Event, InvalidParams, Name, Transaction, Value, viewers_of
from vtt_plugins.contracts.characters import CharacterIds, Characters
from vtt_plugins.contracts.damage import Blow, Damage, Layers, Rating
from vtt_plugins.contracts.pool_notation import PoolText, read_pool
from vtt_plugins.contracts.pools import HARD_FACE
from vtt_plugins.contracts.wounds import Harm, Wounds, location_at
from vtt_plugins.qualities.explosives import destroy_armor

SHOCK_EVERYWHERE = 2


class BlastParams(Value):
    caught: CharacterIds = Field(min_length=1)
    """Everyone within the radius. Each rolls the Area dice, in this order."""
    weapon: Name | None = None
    """A weapon that has Area dice. It names a row of the weapons table."""
    area: PoolText | None = None
    """The Area dice, in place of a weapon."""
    penetration: Rating = 0
    """Penetration on top of the weapon's own."""
    cover: Layers = Field(default_factory=list)
    """What they are all behind."""


class AreaRolled(Event):
    """The Area dice for one character in a blast."""

    type = "area.rolled"
    target: str
    faces: list[int]


def blast(tx: Transaction, blow: Blow, area: str, penetration: int) -> bool:
    """Deal Area damage to the blow's target, and return whether any got through."""
    body, pool = tx.use(Wounds).locations(tx, blow.target), read_pool(area).pool
    # Area dice are outside the cap, and nobody picks their faces, so a wiggle die is simply rolled.
    faces = [HARD_FACE] * pool.hard + sorted(tx.roll(pool.normal + pool.wiggle, 10), reverse=True)
    name = tx.use(Characters).get(tx, blow.target).name
    text = f"Area dice for {name}: {' '.join(map(str, faces))}."
    tx.emit(AreaRolled(target=blow.target, faces=faces), text, to=viewers_of(blow.target))
    killing = Counter(location_at(body, face) for face in faces)
    harms = {location: Harm(shock=SHOCK_EVERYWHERE, killing=killing[location]) for location in body}
    wave = blow.but(cause="area", area_dice=pool.size, penetration=penetration, maneuvers=[])
    dealt = tx.use(Damage).spread(tx, wave, harms)
    if blow.arms and blow.arms.explosive and not blow.ignore_armor:
        destroy_armor(tx, blow, list(body), penetration)
    return bool(dealt)


def blast_each(tx: Transaction, blow: Blow, ids: list[str], area: str, penetration: int) -> None:
    for id in dict.fromkeys(ids):
        # Someone may have been deleted while the roll waited for a choice.
        if tx.subject(id):
            with tx.aside(viewers_of(id)):
                blast(tx, blow.but(target=id, follow_up=False), area, penetration)


def set_off(tx: Transaction, params: BlastParams) -> None:
    arms = tx.use(Damage).weapon(tx, params.weapon) if params.weapon else None
    area = arms.area if arms else params.area
    if area is None or (arms and params.area):
        raise InvalidParams("give either a weapon that has Area dice, or the Area dice themselves, such as 3d")
    check_caught(tx, params.caught)
    blow = Blow(target=params.caught[0], weapon=arms.name if arms else None, arms=arms, cover=params.cover)
    blast_each(tx, blow, params.caught, area, params.penetration + (arms.penetration if arms else 0))


def check_caught(tx: Transaction, ids: list[str]) -> None:
    for id in ids:
        tx.use(Damage).check_target(tx, tx.use(Characters).find(tx, id))
