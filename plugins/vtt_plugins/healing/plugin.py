"""Rest: a night, a week in bed or in hospital, or for as long as the clock runs."""

from typing import Literal

from pydantic import Field

from vtt_bridge.api import GMS, InvalidParams, Refused, Secret, Transaction, Value, command, hook, step, viewers_of
from vtt_plugins.contracts import percentile
from vtt_plugins.contracts.characters import (
    DEAD,
    Character,
    CharacterId,
    Characters,
    SheetEdit,
    has_condition,
    is_down,
)
from vtt_plugins.contracts.clock import Clock, Span
from vtt_plugins.contracts.healing import Cure, Rested
from vtt_plugins.contracts.pool_notation import PoolText
from vtt_plugins.contracts.pools import SYSTEM, Attempt, Pools
from vtt_plugins.contracts.qualities import BURNING
from vtt_plugins.contracts.wounds import Wounds
from vtt_plugins.healing.injuries import UNTREATED
from vtt_plugins.healing.treatment import Treatments

RESTING = "resting"
WEEK = 7


class Care(Value):
    target: CharacterId
    doctor: CharacterId | None = None
    """Makes it a hospital stay: this character rolls Mind and Medicine each week."""
    pool: PoolText | None = None
    """The dice of a hospital doctor who has no sheet."""


class RestParams(Care):
    kind: Literal["night", "week"]


class RestingParams(Care):
    resting: bool = True


class Stay(Care):
    nights: int = 0


class RestoreParams(Value):
    target: CharacterId
    points: int = Field(ge=1, le=10_000)


class HealingPlugin(Treatments):
    requires = (Characters, Clock)
    kinds = (UNTREATED,)

    @command("healing.rest")
    def rest(self, tx: Transaction, params: RestParams) -> None:
        """Give a night's or a week's rest at once, without moving the clock."""
        self._check_care(tx, params)
        if params.kind == "night" and (params.doctor or params.pool):
            raise InvalidParams('a hospital stay takes a week; use kind "week", or leave out the doctor')
        self._sleep(tx, params.target, WEEK if params.kind == "week" else 1)
        if params.kind == "week":
            self._end_week(tx, params)

    @command("healing.resting")
    def resting(self, tx: Transaction, params: RestingParams) -> None:
        """Put a character to bed, or get it up. The clock then heals it each day, and each full week."""
        characters = tx.use(Characters)
        target = characters.target(tx, params.target).id
        if params.resting:
            self._check_care(tx, params)
            characters.change_conditions(tx, target, gain=[RESTING])
            self._stay_a_day(tx, Stay(**params.model_dump(exclude={"resting"})))
        else:
            characters.change_conditions(tx, target, lose=[RESTING])
            tx.use(Clock).cancel(tx, f"resting:{target}")

    @command("healing.restore")
    def restore(self, tx: Transaction, params: RestoreParams) -> None:
        """Give a percentile character wound points back. The result has how many `points` it took."""
        self._patient(tx, params.target, percentile.SYSTEM)
        tx.confide(Secret(GMS, {"points": self._recover(tx, params.target, params.points, "gm")}))

    @hook
    def sheet_changed(self, tx: Transaction, character: Character, edit: SheetEdit) -> None:
        super().sheet_changed(tx, character, edit)
        id, clock = character.id, tx.use(Clock)
        if not has_condition(tx, id, RESTING):
            clock.cancel(tx, f"resting:{id}")
        elif self._can_heal(tx, character) and not clock.is_scheduled(tx, f"resting:{id}"):
            self._stay_a_day(tx, Stay(target=id))

    def _stay_a_day(self, tx: Transaction, stay: Stay) -> None:
        tx.use(Clock).schedule(tx, f"resting:{stay.target}", Span(days=1), tx.later(self.day_in_bed, stay), stay.target)

    @step("healing.day")
    def day_in_bed(self, tx: Transaction, stay: Stay) -> None:
        if has_condition(tx, stay.target, DEAD) or not has_condition(tx, stay.target, RESTING):
            tx.use(Characters).change_conditions(tx, stay.target, lose=[RESTING])
            return
        stay = stay.but(nights=(stay.nights + 1) % WEEK)
        self._sleep(tx, stay.target, 1)
        if stay.nights == 0:
            self._end_week(tx, stay)
        self._stay_a_day(tx, stay)

    def _sleep(self, tx: Transaction, target: str, nights: int) -> None:
        sleeper = tx.use(Characters).get(tx, target)
        text = f"{sleeper.name} rests for {'a night' if nights == 1 else f'{nights} nights'}."
        tx.emit(Rested(target=target, nights=nights), text, to=viewers_of(target))
        if sleeper.system == percentile.SYSTEM:
            self._recover(tx, target, nights * self.settings.points_a_day, "night")
            return
        odd = self.settings.night_rounds == "up"
        for _ in range(nights):
            boxes = tx.use(Wounds).boxes(tx, target)
            self.cure(tx, target, {name: Cure(shock=(at.shock + odd) // 2) for name, at in boxes.items()}, "night")

    def _end_week(self, tx: Transaction, care: Care) -> None:
        if tx.use(Characters).get(tx, care.target).system != SYSTEM:
            return
        points, source, round = 1, "bed_rest", self._doctors_round(tx, care)
        if round:
            with tx.aside(viewers_of(round.character or care.target)):
                if used := tx.use(Pools).roll(tx, round).set:
                    points, source = used.width, "hospital"
        self.cure(tx, care.target, dict.fromkeys(tx.use(Wounds).boxes(tx, care.target), Cure(softened=points)), source)

    def _doctors_round(self, tx: Transaction, care: Care) -> Attempt | None:
        if care.pool:
            return Attempt(pool=care.pool, roller="The doctor", wiggle="best", action="medicine")
        if care.doctor and tx.subject(care.doctor) and not is_down(tx, care.doctor):
            return Attempt(character=care.doctor, stat="mind", skill="medicine", wiggle="best", action="medicine")
        return None

    def _check_care(self, tx: Transaction, care: Care) -> None:
        patient, characters = self._patient(tx, care.target), tx.use(Characters)
        if has_condition(tx, patient.id, BURNING):
            raise Refused(f"{patient.name} is on fire, and cannot rest until it is out (burn.extinguish)")
        if care.doctor and care.pool:
            raise InvalidParams("give either doctor or pool, not both")
        if (care.doctor or care.pool) and patient.system != SYSTEM:
            raise Refused(f"the {patient.system} rules have no hospital roll; use healing.restore")
        if care.pool:
            # A pool that cannot be rolled would otherwise fail a week from now, and hold up the clock.
            tx.use(Pools).plan(tx, Attempt(pool=care.pool))
        if care.doctor:
            characters.check_able(tx, characters.find(tx, care.doctor, SYSTEM), "give treatment")
