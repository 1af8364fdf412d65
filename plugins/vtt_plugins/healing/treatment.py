"""Treatment that someone rolls for: first aid and medicine."""

from vtt_bridge.api import EVERYONE, Event, Later, Name, Refused, Transaction, Value, if_shown, look_up, viewers_of
from vtt_plugins.contracts._parts import PERSON, with_parts
from vtt_plugins.contracts.characters import DEAD, CharacterId, Characters, has_condition
from vtt_plugins.contracts.clock import TIMER, Clock, Span
from vtt_plugins.contracts.healing import Cure, Healing
from vtt_plugins.contracts.pools import ABILITIES, Attempt, NamedOptions, Pools
from vtt_plugins.contracts.wounds import Boxes, Wounds
from vtt_plugins.healing import injuries
from vtt_plugins.healing.cures import HealingSettings, find_patient

_HARDEST = 10
_MEDICINE_HOURS = 5


class MedicineParams(NamedOptions):
    character: CharacterId
    """Who gives the treatment."""
    target: CharacterId
    location: Name


class FirstAidParams(MedicineParams):
    equipment: bool = True
    """Whether a kit is at hand."""


class Treatment(Value):
    target: str
    location: str
    points: int = 0
    doctor: str | None = None
    confidant: str | None = None
    """The seat that rolled in private."""


class Treating(Event):
    """Medical treatment has begun, and will take effect after `hours` on the clock."""

    type = "healing.treating"
    target: str
    location: str
    hours: int


class Worsened(Event):
    """First aid failed, and adds a point of Shock."""

    type = "healing.worsened"
    target: str
    location: str


def begin_first_aid(tx: Transaction, params: FirstAidParams, settings: HealingSettings) -> Attempt:
    """Use up one of a location's tries, and return the roll. Its difficulty is the damage there."""
    attempt, boxes = _begin(tx, params, "first_aid", "give first aid")
    place = params.location.replace("_", " ")
    if settings.first_aid_needs_skill and not tx.use(Pools).dice(tx, params.character, "first_aid").size:
        raise Refused("first aid takes at least one die in the First Aid skill")
    if not params.equipment:
        raise Refused("first aid takes equipment")
    if not boxes.shock:
        raise _no_use(tx, params, f"first aid heals only Shock, and the {place} has none")
    if not injuries.use_one(tx, params.target, params.location):
        raise _no_use(
            tx, params, f"first aid can be tried once for each injury, and every one on the {place} has had it"
        )
    return attempt.at_least(min(boxes.shock + boxes.killing, _HARDEST), params.target, "if_shown")


def begin_medicine(tx: Transaction, params: MedicineParams) -> tuple[Attempt, Treatment]:
    """Check that medicine can help a location, and return the roll and the treatment that it is for."""
    attempt, boxes = _begin(tx, params, "medicine", "give treatment")
    confidant = tx.seat.name if tx.visibility == "private" else None
    state = Treatment(target=params.target, location=params.location, doctor=params.character, confidant=confidant)
    place = params.location.replace("_", " ")
    if not boxes.killing:
        raise _no_use(tx, params, f"medicine treats Killing damage, and the {place} has none")
    if _is_known_to_be_under_way(tx, state):
        raise _no_use(tx, params, f"the {place} is already being treated; let the clock run")
    return attempt, state


def schedule_cure(tx: Transaction, state: Treatment, width: int, cure: Later) -> None:
    """Have a successful medicine roll take effect after 5 minus width hours."""
    hours = max(_MEDICINE_HOURS - width, 1)
    tx.use(Clock).schedule(tx, _timer(state), Span(hours=hours), cure, state.target)
    event = Treating(target=state.target, location=state.location, hours=hours)
    tx.emit(event, f"The treatment will take {hours} hour{'s' if hours > 1 else ''}.", to=EVERYONE)


def treat(tx: Transaction, state: Treatment, cure: Cure, source: str) -> None:
    if not has_condition(tx, state.target, DEAD) and state.location in tx.use(Wounds).locations(tx, state.target):
        tx.use(Healing).cure(tx, state.target, {state.location: cure}, source)


def _begin(tx: Transaction, params: MedicineParams, skill: str, deed: str) -> tuple[Attempt, Boxes]:
    characters = tx.use(Characters)
    healer = with_parts(tx, characters.actor(tx, params.character), ABILITIES)
    patient = find_patient(tx, params.target, *PERSON)
    _, boxes = look_up("location", params.location, tx.use(Wounds).boxes(tx, patient.id))
    characters.take_action(tx, healer, deed)
    attempt = Attempt(
        **params.options_in(tx), character=healer.id, stat="mind", skill=skill, action=skill, target=patient.id
    )
    return attempt, boxes


def _no_use(tx: Transaction, params: MedicineParams, reason: str) -> Refused:
    """Build the refusal of a treatment. Its reason describes the wounds, so only those who may see them get it."""
    return Refused(reason if tx.may_see(if_shown(params.target)) else "that treatment would do no good there now")


def _is_known_to_be_under_way(tx: Transaction, state: Treatment) -> bool:
    """Whether the sender knows of a treatment there. An unseen one is replaced, since a refusal would reveal it."""
    timer = tx.get(TIMER, _timer(state))
    if timer is None or tx.seat.role == "gm":
        return timer is not None
    begun = Treatment.model_validate(timer.then.state)
    is_unseen = begun.doctor and tx.subject(begun.doctor) and not tx.may_see(viewers_of(begun.doctor))
    return not is_unseen and (not timer.secret or begun.confidant == tx.seat.name)


def _timer(state: Treatment) -> str:
    return f"medicine:{state.target}:{state.location}"
