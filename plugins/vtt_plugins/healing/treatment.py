"""Treatment that someone rolls for: first aid and medicine."""

from vtt_bridge.api import (
    EVERYONE,
    Event,
    Name,
    Refused,
    Transaction,
    Value,
    command,
    if_shown,
    look_up,
    step,
    viewers_of,
)
from vtt_plugins.contracts.characters import DEAD, CharacterId, Characters, has_condition
from vtt_plugins.contracts.clock import TIMER, Clock, Span
from vtt_plugins.contracts.healing import Cure
from vtt_plugins.contracts.pools import SYSTEM, Attempt, NamedOptions, Pools, Roll
from vtt_plugins.contracts.wounds import Boxes, Harm, Wounds
from vtt_plugins.healing import injuries
from vtt_plugins.healing.provider import Healer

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


class Treatments(Healer):
    events = (Treating,)

    @command("healing.first_aid", role="player")
    def first_aid(self, tx: Transaction, params: FirstAidParams) -> Roll:
        """Roll Mind and First Aid against a location's damage, once for each hit that it took."""
        attempt, boxes = self._treating(tx, params, "first_aid", "give first aid")
        place = params.location.replace("_", " ")
        if self.settings.first_aid_needs_skill and not tx.use(Pools).dice(tx, params.character, "first_aid").size:
            raise Refused("first aid takes at least one die in the First Aid skill")
        if not params.equipment:
            raise Refused("first aid takes equipment")
        if not boxes.shock:
            raise _no_use(tx, params, f"first aid heals only Shock, and the {place} has none")
        if not injuries.use_one(tx, params.target, params.location):
            raise _no_use(
                tx, params, f"first aid can be tried once for each injury, and every one on the {place} has had it"
            )
        attempt = attempt.at_least(min(boxes.shock + boxes.killing, _HARDEST), params.target, "if_shown")
        return tx.use(Pools).roll(
            tx, attempt, tx.later(self.bandage, Treatment(target=params.target, location=params.location))
        )

    @step("healing.bandage")
    def bandage(self, tx: Transaction, state: Treatment, roll: Roll) -> None:
        if roll.set:
            self._treat(tx, state, Cure(shock=roll.set.width), "first_aid")
        elif state.location in tx.use(Wounds).locations(tx, state.target):
            tx.use(Wounds).mark(tx, state.target, {state.location: Harm(shock=1)}, hit=False)

    @command("healing.medicine", role="player")
    def medicine(self, tx: Transaction, params: MedicineParams) -> Roll:
        """Roll Mind and Medicine. After 5 minus width hours, height Killing at one location turns to Shock."""
        attempt, boxes = self._treating(tx, params, "medicine", "give treatment")
        confidant = tx.seat.name if tx.visibility == "private" else None
        state = Treatment(target=params.target, location=params.location, doctor=params.character, confidant=confidant)
        place = params.location.replace("_", " ")
        if not boxes.killing:
            raise _no_use(tx, params, f"medicine treats Killing damage, and the {place} has none")
        if _is_known_to_be_under_way(tx, state):
            raise _no_use(tx, params, f"the {place} is already being treated; let the clock run")
        return tx.use(Pools).roll(tx, attempt, tx.later(self.operate, state))

    @step("healing.operate")
    def operate(self, tx: Transaction, state: Treatment, roll: Roll) -> None:
        if roll.set:
            hours, done = (
                max(_MEDICINE_HOURS - roll.set.width, 1),
                tx.later(self.close_up, state.but(points=roll.set.height)),
            )
            tx.use(Clock).schedule(tx, _timer(state), Span(hours=hours), done, state.target)
            event = Treating(target=state.target, location=state.location, hours=hours)
            tx.emit(event, f"The treatment will take {hours} hour{'s' if hours > 1 else ''}.", to=EVERYONE)

    @step("healing.close_up")
    def close_up(self, tx: Transaction, state: Treatment) -> None:
        with tx.aside(viewers_of(state.doctor) if state.doctor and tx.subject(state.doctor) else EVERYONE):
            self._treat(tx, state, Cure(softened=state.points), "medicine")

    def _treat(self, tx: Transaction, state: Treatment, cure: Cure, source: str) -> None:
        if not has_condition(tx, state.target, DEAD) and state.location in tx.use(Wounds).locations(tx, state.target):
            self.cure(tx, state.target, {state.location: cure}, source)

    def _treating(self, tx: Transaction, params: MedicineParams, skill: str, deed: str) -> tuple[Attempt, Boxes]:
        characters = tx.use(Characters)
        healer = characters.actor(tx, params.character, SYSTEM)
        patient = self._patient(tx, params.target, SYSTEM)
        _, boxes = look_up("location", params.location, tx.use(Wounds).boxes(tx, patient.id))
        characters.take_action(tx, healer, deed)
        attempt = Attempt(
            **params.options_in(tx), character=healer.id, stat="mind", skill=skill, action=skill, target=patient.id
        )
        return attempt, boxes


def _no_use(tx: Transaction, params: MedicineParams, reason: str) -> Refused:
    """The reason would describe the wounds, so only those who may see them are given it."""
    return Refused(reason if tx.may_see(if_shown(params.target)) else "that treatment would do no good there now")


def _is_known_to_be_under_way(tx: Transaction, state: Treatment) -> bool:
    """A treatment that the sender did not see cannot be grounds for refusing. A new one takes its place."""
    timer = tx.get(TIMER, _timer(state))
    if timer is None or tx.seat.role == "gm":
        return timer is not None
    begun = Treatment.model_validate(timer.then.state)
    is_unseen = begun.doctor and tx.subject(begun.doctor) and not tx.may_see(viewers_of(begun.doctor))
    return not is_unseen and (not timer.secret or begun.confidant == tx.seat.name)


def _timer(state: Treatment) -> str:
    return f"medicine:{state.target}:{state.location}"
