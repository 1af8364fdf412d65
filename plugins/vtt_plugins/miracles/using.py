"""Using a power: what it can be used for, and what a success does."""

from vtt_bridge.api import EVERYONE, InvalidParams, Refused, Transaction, look_up
from vtt_plugins.contracts._parts import PERSON, has_parts
from vtt_plugins.contracts.characters import DEAD, Characters, has_condition
from vtt_plugins.contracts.healing import Cure, Healing
from vtt_plugins.contracts.pools import DiceSet
from vtt_plugins.contracts.powers import Power, Use, Used
from vtt_plugins.contracts.wording import spoken
from vtt_plugins.contracts.wounds import Wounds
from vtt_plugins.miracles import influence
from vtt_plugins.miracles.effects import check_stands_alone
from vtt_plugins.miracles.measures import MiracleSettings, check_within, measure


def check_use(tx: Transaction, use: Use, power: Power, settings: MiracleSettings) -> None:
    """Refuse a use that the power has no level for, or that is beyond its measures."""
    check_stands_alone(use.power, power)
    if not (power.useful or power.heals or power.influences):
        raise Refused(
            f"{spoken(use.power)} has no Useful level; attack with it as a weapon, or defend with it in a round"
        )
    check_within(use.power, measure(power, settings), use.yards, use.pounds, use.mph)
    if use.location:
        _check_healing(tx, use, power)
    elif power.heals and not power.useful:
        raise InvalidParams(f"{spoken(use.power)} heals, so give the location to heal")


def _check_healing(tx: Transaction, use: Use, power: Power) -> None:
    if not power.heals or not tx.has(Healing):
        raise Refused(
            f"{spoken(use.power)} cannot heal" + (": this campaign has turned healing off" if power.heals else "")
        )
    patient = tx.use(Characters).get(tx, use.target or use.character)
    if not has_parts(tx, patient, *PERSON) or has_condition(tx, patient.id, DEAD):
        raise Refused(f"only a living person with hit locations can be healed, and {patient.name} is not one")
    look_up("location", str(use.location), tx.use(Wounds).locations(tx, patient.id))


def take_effect(tx: Transaction, use: Use, power: Power, dice: DiceSet, settings: MiracleSettings) -> None:
    """Announce a successful use, heal its width, and leave any influence for the target to resist."""
    characters = tx.use(Characters)
    on = f" on {characters.get(tx, use.target).name}" if use.target else ""
    text = f"{characters.get(tx, use.character).name} uses {use.power.replace('_', ' ')}{on}, at {dice}."
    tx.emit(Used(character=use.character, power=use.power, target=use.target, set=dice), text, to=EVERYONE)
    patient = use.target or use.character
    if use.location and not has_condition(tx, patient, DEAD):
        cure = Cure(shock=dice.width, killing=dice.width if settings.powers_heal_killing else 0)
        tx.use(Healing).cure(tx, patient, {use.location: cure}, "miracle")
    if power.influences and use.target:
        influence.begin(tx, use.character, use.target, dice.width)
