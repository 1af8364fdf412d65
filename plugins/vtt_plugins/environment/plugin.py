"""The environment plugin's methods and steps, with a timer on the clock for each hazard that lasts."""

from typing import Annotated, Literal

from pydantic import Field

from vtt_bridge.api import (
    Button,
    Event,
    InvalidParams,
    Name,
    Plugin,
    Refused,
    Transaction,
    Value,
    command,
    step,
    viewers_of,
)
from vtt_plugins.contracts._parts import PERSON, with_parts
from vtt_plugins.contracts.characters import DEAD, DEFEATED, DESTROYED, CharacterIds, Characters, has_condition
from vtt_plugins.contracts.clock import Clock
from vtt_plugins.contracts.damage import Damage
from vtt_plugins.contracts.environment import Environment, Impact
from vtt_plugins.contracts.pools import ABILITIES, Attempt, Pools, Roll, height_of
from vtt_plugins.contracts.stats import Stats
from vtt_plugins.contracts.wording import spoken
from vtt_plugins.contracts.wounds import Wounds
from vtt_plugins.environment import hazards, impacts
from vtt_plugins.environment.hazards import COLD, HAZARDS, Began, Exposure, Hazards
from vtt_plugins.environment.impacts import Fall, Impacted, ImpactParams, Landing, exposed
from vtt_plugins.environment.settings import EnvironmentSettings, Threat, cold_unit, in_plain_words, span


class ThreatParams(Value):
    targets: CharacterIds = Field(min_length=1)
    name: Name
    """A known threat, or a name of your own if you describe it in full.

    That is a row of the threats table, or else all five of its columns.
    """


class ColdParams(Value):
    targets: CharacterIds = Field(min_length=1)
    temperature: Annotated[Literal["freezing", "sub_zero"], in_plain_words(subzero="sub_zero")]
    shelter: Name = "ordinary_clothes"
    """What keeps the cold off them. It names a row of the shelters table."""
    wet: bool = False


class EndParams(Value):
    targets: CharacterIds = Field(min_length=1)
    name: Name | None = None
    """A threat's name, or "cold". By default, all of them."""


class Ended(Event):
    """A character is out of a hazard."""

    type = "environment.ended"
    target: str
    name: str


class EnvironmentPlugin(Plugin, Environment):
    requires = (Characters, Clock, Pools, Wounds, Damage, Stats)
    kinds = (HAZARDS,)
    events = (Impacted, Began, Ended)
    settings: EnvironmentSettings

    def impact(self, tx: Transaction, impact: Impact) -> None:
        fall = impacts.begin_fall(tx, impact, None, self.settings)
        impacts.land(tx, impacts.roll_locations(tx, fall, self.settings), Landing(), self.settings)

    @command(
        "environment.impact",
        button=Button("Fall or crash", PERSON, rolls=True, lead=["yards", "mph", "surface", "skill"]),
    )
    def impact_command(self, tx: Transaction, params: ImpactParams) -> Roll | None:
        """Deal the damage of a fall or a crash. With `skill`, the target first rolls to break it."""
        characters = tx.use(Characters)
        target = exposed(tx, characters.target(tx, params.target).id)
        if (params.yards is None) == (params.mph is None):
            raise InvalidParams("give either the yards of a fall or the speed of a crash")
        impact = Impact(**params.model_dump(include=set(Impact.model_fields)))
        if params.skill is None:
            if params.landing:
                raise InvalidParams("a landing needs a roll; choose a skill too, such as athletics")
            self.impact(tx, impact)
            return None
        characters.check_awake(tx, with_parts(tx, characters.find(tx, target.id), ABILITIES), "break a fall")
        fall = impacts.begin_fall(tx, impact, params.landing, self.settings)
        impacts.check_landing(tx, fall, params.landing or Landing())
        difficulty = height_of(tx, params.difficulty)
        attempt = Attempt(character=target.id, skill=params.skill, difficulty=difficulty, action="breaking a fall")
        return tx.use(Pools).roll(tx, attempt, tx.later(self.braced, fall))

    @step("environment.braced")
    def braced(self, tx: Transaction, fall: Fall, roll: Roll) -> None:
        fall = impacts.roll_locations(tx, fall.but(width=roll.set.width if roll.set else 0), self.settings)
        impacts.land_or_ask(tx, fall, self.landed, self.settings)

    @step("environment.landing")
    def landed(self, tx: Transaction, fall: Fall, answer: Landing) -> None:
        impacts.check_landing(tx, fall, answer)
        impacts.land(tx, fall, answer, self.settings)

    @command(
        "environment.threat",
        more_params=lambda _: [Threat],
        button=Button("Hazard", PERSON, rolls=True, lead=["name", "targets"]),
    )
    def threat(self, tx: Transaction, params: ThreatParams) -> None:
        """Expose characters to a threat, which strikes after each interval on the clock, or once if immediate."""
        threat = hazards.threat_named(params.name, tx.more_params, self.settings)
        for id in dict.fromkeys(params.targets):
            exposure = Exposure(target=exposed(tx, id).id, name=params.name, threat=threat)
            with tx.aside(viewers_of(id)):
                if threat.interval == "immediate":
                    hazards.strike(tx, exposure, threat, tx.later(self._struck, exposure), self.settings)
                else:
                    hazards.begin(tx, id, params.name)
                    self._schedule(tx, exposure.but(unit=threat.interval), 1)

    @command("environment.cold", button=Button("Cold", PERSON))
    def cold(self, tx: Transaction, params: ColdParams) -> None:
        """Expose characters to cold, so that each rolls Endurance at intervals as the clock runs."""
        unit = cold_unit(params.shelter, params.wet, self.settings)
        for id in dict.fromkeys(params.targets):
            with_parts(tx, tx.use(Characters).find(tx, id), *PERSON)
            exposure = Exposure(target=id, name=COLD, unit=unit, sub_zero=params.temperature == "sub_zero")
            with tx.aside(viewers_of(id)):
                hazards.begin(tx, id, COLD)
                self._schedule(tx, exposure, hazards.cold_interval(tx, exposure, None))

    @command("environment.end")
    def end(self, tx: Transaction, params: EndParams) -> None:
        """Take characters out of a threat or the cold."""
        for id in dict.fromkeys(params.targets):
            character, names = tx.use(Characters).find(tx, id), hazards.exposed_to(tx, id)
            if not names or params.name not in (None, *names):
                raise Refused(f"{character.name} is exposed to {spoken(', '.join(names)) or 'nothing'}")
            for name in [params.name] if params.name else names:
                _end(tx, id, name)

    @step("environment.interval")
    def interval(self, tx: Transaction, exposure: Exposure) -> None:
        if has_condition(tx, exposure.target, DEAD, DEFEATED, DESTROYED):
            _end(tx, exposure.target, exposure.name)
        elif exposure.threat:
            hazards.strike(tx, exposure, exposure.threat, tx.later(self._struck, exposure), self.settings)
            self._schedule(tx, exposure, 1)
        else:
            endurance = Attempt(character=exposure.target, skill="endurance", wiggle="best", action="the cold")
            if tx.use(Pools).roll(tx, endurance, tx.later(self._endured, exposure)).success is None:
                # The cold goes on even if the roll's choice is never answered.
                self._schedule(tx, exposure, hazards.cold_interval(tx, exposure, None))

    @step("environment.struck")
    def _struck(self, tx: Transaction, exposure: Exposure, roll: Roll) -> None:
        hazards.deal(tx, exposure, roll.set, self.settings)

    @step("environment.endured")
    def _endured(self, tx: Transaction, exposure: Exposure, roll: Roll) -> None:
        id = exposure.target
        if roll.set is None:
            hazards.chill(tx, id, self.settings)
        units = hazards.cold_interval(tx, exposure, roll.set)
        more = span(units - hazards.cold_interval(tx, exposure, None), exposure.unit)
        if not tx.use(Clock).postpone(tx, f"hazard:{id}:{COLD}", more) and COLD in hazards.exposed_to(tx, id):
            self._schedule(tx, exposure, units)

    def _schedule(self, tx: Transaction, exposure: Exposure, count: int) -> None:
        id, then = exposure.target, tx.later(self.interval, exposure)
        tx.use(Clock).schedule(tx, f"hazard:{id}:{exposure.name}", span(count, exposure.unit), then, id)


def _end(tx: Transaction, id: str, name: str) -> None:
    tx.use(Clock).cancel(tx, f"hazard:{id}:{name}")
    if left := [other for other in hazards.exposed_to(tx, id) if other != name]:
        tx.put(HAZARDS, id, Hazards(names=left))
    else:
        tx.delete(HAZARDS, id)
    text = f"{tx.use(Characters).get(tx, id).name} is no longer exposed to {name.replace('_', ' ')}."
    tx.emit(Ended(target=id, name=name), text, to=viewers_of(id))
