"""`madness.check`, and the choice that follows a failure."""

from typing import Any

from pydantic import Field

from vtt_bridge.api import (
    Button,
    InvalidParams,
    Name,
    Plugin,
    Secret,
    Settings,
    Transaction,
    Value,
    command,
    hook,
    if_shown,
    owner_of,
    step,
    unknown,
    viewers_of,
)
from vtt_plugins.contracts._parts import has_parts, with_parts
from vtt_plugins.contracts.characters import Character, CharacterId, Characters, SheetEdit, SheetPart
from vtt_plugins.contracts.madness import (
    GAUGES,
    Checked,
    Gauges,
    Madness,
    Notches,
    Outcome,
    Reacted,
    Stress,
    madness_notches,
    madness_stress,
)
from vtt_plugins.contracts.percentile import ABILITIES, Check, Percentile, Roll, Waiting
from vtt_plugins.madness import rules

_REACTIONS = {"panic": "flees in panic", "paralysis": "freezes", "frenzy": "lashes out in a frenzy"}


class MadnessSettings(Settings, title="Unknown Armies"):
    gauges: list[Name] = Field(
        default=["violence", "helplessness", "unnatural", "self", "isolation"], title="Madness gauges"
    )
    """The gauges on a sheet."""


class CheckParams(Value):
    character: CharacterId
    gauge: Name
    rank: int = Field(ge=1, le=10)
    """How bad the shock is. As many hardened notches shrug it off."""


class Shock(Value):
    """A check whose roll is under way."""

    character: str
    gauge: str
    rank: int


class Failure(Value):
    character: str
    gauge: str
    outcome: Outcome


class MadnessPlugin(Plugin, Madness):
    requires = (Characters, Percentile)
    settings: MadnessSettings

    @command("madness.check", role="player", button=Button("Madness check", [GAUGES], rolls=True))
    def check_command(self, tx: Transaction, params: CheckParams) -> Outcome:
        """Face a shock: a success hardens the gauge, while a failure marks it and the owner chooses a reaction."""
        characters = tx.use(Characters)
        characters.check_able(
            tx, with_parts(tx, characters.actor(tx, params.character), ABILITIES, GAUGES), "make a check", awake=False
        )
        return self.check(tx, params.character, params.gauge, params.rank)

    def check(self, tx: Transaction, character: str, gauge: str, rank: int) -> Outcome:
        gauge = self._gauge(gauge)
        notches = GAUGES.of(tx, character).madness.get(gauge, Notches())
        rank = tx.stage(
            madness_stress, Stress(rank=rank), to=if_shown(character), character=character, gauge=gauge
        ).rank
        shock = Shock(character=character, gauge=gauge, rank=rank)
        if rules.is_unmoved(notches, rank) or rules.is_broken(notches):
            return self._mark(tx, shock, None)
        mind = Check(character=character, stat="mind", action="madness")
        after: Outcome | Waiting = tx.use(Percentile).roll_then(tx, mind, tx.later(self._mark, shock))
        return Outcome(**dict(notches), rolled=True, success=after.success) if isinstance(after, Waiting) else after

    def check_gauge(self, tx: Transaction, gauge: str) -> None:
        self._gauge(gauge)

    @step("madness.mark")
    def _mark(self, tx: Transaction, shock: Shock, roll: Roll | None) -> Outcome:
        character, gauge, rank, seen = shock.character, shock.gauge, shock.rank, if_shown(shock.character)
        gauges, rolled = GAUGES.of(tx, character).madness, roll is not None
        notches = gauges.get(gauge, Notches())
        if not rolled and rules.is_unmoved(notches, rank):
            success, words = True, "is too hardened to care"
        else:
            success = bool(roll and roll.success)
            notches, words = rules.notched(notches, success), "hardens" if success else "cracks"
        tx.note("madness_notches", f"rank {rank}: {words}", to=seen, **dict(notches))
        notches = tx.stage(madness_notches, notches, to=seen, character=character, gauge=gauge, success=success)
        sociopath = self._write(tx, character, {**gauges, gauge: notches})

        name = tx.use(Characters).get(tx, character).name
        tally = f"({notches.hardened} hardened, {notches.failed} failed{', a sociopath' if sociopath else ''})"
        tx.emit(
            Checked(character=character, gauge=gauge, rank=rank, rolled=rolled, success=success),
            f"{name} faces {gauge} at rank {rank}, and {words}.",
            to=viewers_of(character),
            secrets=[Secret(seen, {**dict(notches), "sociopath": sociopath}, tally)],
        )
        outcome = Outcome(**dict(notches), rolled=rolled, success=success)
        if not success:
            then = tx.later(self.react, Failure(character=character, gauge=gauge, outcome=outcome))
            options = [(reaction, f"{name} {words}") for reaction, words in _REACTIONS.items()]
            tx.ask(
                f"How does {name} react?", then, to=owner_of(character), options=options, data={"character": character}
            )
        return outcome

    @step("madness.reaction")
    def react(self, tx: Transaction, state: Failure, answer: str) -> Outcome:
        name = tx.use(Characters).get(tx, state.character).name
        event = Reacted(character=state.character, gauge=state.gauge, reaction=answer)
        tx.emit(event, f"{name} {_REACTIONS[answer]}.", to=viewers_of(state.character))
        return state.outcome

    @hook
    def sheet_start(self, part: SheetPart[Any]) -> Gauges | None:
        return Gauges(madness=dict.fromkeys(self.settings.gauges, Notches())) if part is GAUGES else None

    @hook
    def sheet_changed(self, tx: Transaction, character: Character, edit: SheetEdit) -> None:
        if "madness" in edit.given and has_parts(tx, character, GAUGES):
            former = (edit.before(GAUGES) or Gauges()).madness
            gauges = dict.fromkeys(self.settings.gauges, Notches())
            for name, notches in GAUGES.of(tx, character.id).madness.items():
                gauges[name if name in former else self._gauge(name)] = notches
            self._write(tx, character.id, gauges, edit.given.get("sociopath"))

    def _gauge(self, name: str) -> str:
        for spelling in (name, name.removeprefix("the_")):
            if spelling in self.settings.gauges:
                return spelling
        raise InvalidParams(unknown("gauge", name, self.settings.gauges))

    def _write(self, tx: Transaction, id: str, gauges: dict[str, Notches], sociopath: bool | None = None) -> bool:
        if sociopath is None:
            sociopath = rules.is_sociopath(gauges.values())
        tx.put(GAUGES, id, Gauges(madness=gauges, sociopath=sociopath))
        return sociopath
