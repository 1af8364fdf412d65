"""The healing plugin's methods, steps and hooks."""

from collections.abc import Mapping

from pydantic import Field

from vtt_bridge.api import (
    EVERYONE,
    GMS,
    Button,
    Plugin,
    Secret,
    Transaction,
    Value,
    command,
    hook,
    reaction,
    step,
    viewers_of,
)
from vtt_plugins.contracts import percentile
from vtt_plugins.contracts._parts import PERSON, has_parts
from vtt_plugins.contracts.characters import DEAD, Character, CharacterId, Characters, SheetEdit, has_condition
from vtt_plugins.contracts.clock import Advanced, Clock, Span
from vtt_plugins.contracts.healing import Cure, Healing
from vtt_plugins.contracts.pools import Pools, Roll
from vtt_plugins.contracts.wounds import INJURIES, Boxes, Harm, Wounds
from vtt_plugins.healing import injuries, nights, treatment
from vtt_plugins.healing.cures import HealingSettings, can_heal, find_patient, mend_wounds, recover_points
from vtt_plugins.healing.injuries import UNTREATED
from vtt_plugins.healing.nights import bed_timer
from vtt_plugins.healing.rest import (
    RESTING,
    WEEK,
    Care,
    RestParams,
    Stay,
    check_care,
    end_week,
    rest_at_once,
    sleep,
    soften,
)
from vtt_plugins.healing.treatment import FirstAidParams, MedicineParams, Treating, Treatment, Worsened


class RestingParams(Care):
    resting: bool = True


class RestoreParams(Value):
    target: CharacterId
    points: int = Field(ge=1, le=10_000)


class HealingPlugin(Plugin, Healing):
    requires = (Characters, Clock)
    kinds = (UNTREATED, nights.TALLY)
    events = (
        Treating,
        Worsened,
    )
    settings: HealingSettings

    def cure(self, tx: Transaction, target: str, cures: Mapping[str, Cure], source: str) -> None:
        mend_wounds(tx, target, cures, source)

    @command(
        "healing.first_aid",
        role="player",
        button=Button("First aid", PERSON, rolls=True, lead=["target", "location", "equipment"]),
    )
    def first_aid(self, tx: Transaction, params: FirstAidParams) -> Roll:
        """Roll Mind and First Aid against a location's damage, once for each hit that it took."""
        attempt = treatment.begin_first_aid(tx, params, self.settings)
        state = Treatment(target=params.target, location=params.location)
        return tx.use(Pools).roll(tx, attempt, tx.later(self.bandage, state))

    @step("healing.bandage")
    def bandage(self, tx: Transaction, state: Treatment, roll: Roll) -> None:
        if roll.set:
            treatment.treat(tx, state, Cure(shock=roll.set.width), "first_aid")
        elif state.location in tx.use(Wounds).locations(tx, state.target):
            event = Worsened(target=state.target, location=state.location)
            tx.emit(event, "The first aid goes wrong, and adds 1 Shock.", to=viewers_of(state.target))
            tx.use(Wounds).mark(tx, state.target, {state.location: Harm(shock=1)}, hit=False)

    @command(
        "healing.medicine", role="player", button=Button("Medicine", PERSON, rolls=True, lead=["target", "location"])
    )
    def medicine(self, tx: Transaction, params: MedicineParams) -> Roll:
        """Roll Mind and Medicine to turn Killing into Shock. It takes 5 minus width hours, and turns height points."""
        attempt, state = treatment.begin_medicine(tx, params)
        return tx.use(Pools).roll(tx, attempt, tx.later(self.operate, state))

    @step("healing.operate")
    def operate(self, tx: Transaction, state: Treatment, roll: Roll) -> None:
        if dice := roll.set:
            treatment.schedule_cure(tx, state, dice.width, tx.later(self.close_up, state.but(points=dice.height)))

    @step("healing.close_up")
    def close_up(self, tx: Transaction, state: Treatment) -> None:
        with tx.aside(viewers_of(state.doctor) if state.doctor and tx.subject(state.doctor) else EVERYONE):
            treatment.treat(tx, state, Cure(softened=state.points), "medicine")

    @command("healing.rest", button=Button("Heal by rest", PERSON, rolls=True, lead=["kind"]))
    def rest(self, tx: Transaction, params: RestParams) -> None:
        """Give a night's or a week's rest at once, without moving the clock."""
        rest_at_once(tx, params, self.settings)

    _soften = staticmethod(soften)

    @command("healing.resting")
    def resting(self, tx: Transaction, params: RestingParams) -> None:
        """Put a character to bed, or get it up. The clock then heals it each day, and each full week."""
        characters = tx.use(Characters)
        target = characters.target(tx, params.target).id
        if params.resting:
            check_care(tx, params)
            characters.change_conditions(tx, target, gain=[RESTING])
            self._stay_a_day(tx, Stay(**params.model_dump(exclude={"resting"})))
        else:
            characters.change_conditions(tx, target, lose=[RESTING])
            tx.use(Clock).cancel(tx, bed_timer(target))

    @step("healing.day")
    def day_in_bed(self, tx: Transaction, stay: Stay) -> None:
        if has_condition(tx, stay.target, DEAD) or not has_condition(tx, stay.target, RESTING):
            tx.use(Characters).change_conditions(tx, stay.target, lose=[RESTING])
            return
        stay = stay.but(nights=(stay.nights + 1) % WEEK)
        self._stay_a_day(tx, stay)
        nights.announce_or_tally(tx, stay.target)
        sleep(tx, stay.target, 1, self.settings)
        if stay.nights == 0:
            end_week(tx, stay)

    def _stay_a_day(self, tx: Transaction, stay: Stay) -> None:
        tx.use(Clock).schedule(tx, bed_timer(stay.target), Span(days=1), tx.later(self.day_in_bed, stay), stay.target)

    @reaction(Advanced)
    def _announce_long_rests(self, tx: Transaction, event: Advanced) -> None:
        nights.announce_tallies(tx)

    @command("healing.restore", button=Button("Heal", [percentile.WOUND_POINTS]))
    def restore(self, tx: Transaction, params: RestoreParams) -> None:
        """Give wound points back to an Unknown Armies character. The result has how many `points` it took."""
        find_patient(tx, params.target, percentile.WOUND_POINTS)
        tx.confide(Secret(GMS, {"points": recover_points(tx, params.target, params.points, "gm")}))

    @hook(optionalhook=True)
    def wounds_marked(
        self, tx: Transaction, target: str, before: dict[str, Boxes], after: dict[str, Boxes], hit: bool
    ) -> None:
        if hit and has_parts(tx, tx.use(Characters).get(tx, target), *PERSON):
            injuries.recount(tx, target, before, after)

    @hook
    def sheet_changed(self, tx: Transaction, character: Character, edit: SheetEdit) -> None:
        if "wounds" in edit.given and "untreated" not in edit.given and has_parts(tx, character, *PERSON):
            former = edit.before(INJURIES)
            injuries.recount(tx, character.id, former.wounds if former else {}, INJURIES.of(tx, character.id).wounds)
        id, clock = character.id, tx.use(Clock)
        if not has_condition(tx, id, RESTING):
            clock.cancel(tx, bed_timer(id))
        elif can_heal(tx, character) and not clock.is_scheduled(tx, bed_timer(id)):
            self._stay_a_day(tx, Stay(target=id))
