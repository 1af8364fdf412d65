"""Treatment that someone rolls for: first aid and medicine."""

from vtt_bridge.api import EVERYONE, Event, Name, Refused, Transaction, Value, command, look_up, step, viewers_of
from vtt_plugins.contracts.characters import DEAD, CharacterId, Characters, has_condition
from vtt_plugins.contracts.clock import Clock, Span
from vtt_plugins.contracts.healing import Cure
from vtt_plugins.contracts.pools import SYSTEM, Attempt, Pools, Roll, RollOptions
from vtt_plugins.contracts.wounds import Boxes, Harm, Wounds
from vtt_plugins.healing import injuries
from vtt_plugins.healing.provider import Healer

_HARDEST = 10
_MEDICINE_HOURS = 5


class MedicineParams(RollOptions):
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
            raise Refused(f"first aid heals only Shock, and the {place} has none")
        if not injuries.use_one(tx, params.target, params.location):
            raise Refused(f"first aid can be tried once for each injury, and every one on the {place} has had it")
        attempt = attempt.but(difficulty=max(params.difficulty, min(boxes.shock + boxes.killing, _HARDEST)))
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
        state = Treatment(target=params.target, location=params.location, doctor=params.character)
        place = params.location.replace("_", " ")
        if not boxes.killing:
            raise Refused(f"medicine treats Killing damage, and the {place} has none")
        if tx.use(Clock).is_scheduled(tx, _timer(state)):
            raise Refused(f"the {place} is already being treated; let the clock run")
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
        characters.check_able(tx, healer, deed)
        attempt = Attempt(
            **params.options(), character=healer.id, stat="mind", skill=skill, action=skill, target=patient.id
        )
        return attempt, boxes


def _timer(state: Treatment) -> str:
    return f"medicine:{state.target}:{state.location}"
