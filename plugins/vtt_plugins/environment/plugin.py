"""Hazards that last: standing threats and cold, each a timer on the clock."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from vtt_bridge.api import (
    Event,
    InvalidParams,
    Kind,
    Name,
    Refused,
    Transaction,
    Value,
    check,
    command,
    gms_about,
    look_up,
    step,
    unknown,
    viewers_of,
)
from vtt_plugins.contracts.characters import (
    DEAD,
    DEFEATED,
    DESTROYED,
    CharacterId,
    CharacterIds,
    Characters,
    has_condition,
)
from vtt_plugins.contracts.clock import Clock
from vtt_plugins.contracts.damage import Blow, Damage
from vtt_plugins.contracts.pools import SYSTEM, Attempt, DiceSet, Pools
from vtt_plugins.contracts.stats import Stats
from vtt_plugins.contracts.wounds import Harm, Location, Wounds, location_at, with_role
from vtt_plugins.environment.impacts import Impacts, exposed
from vtt_plugins.environment.settings import Threat, Unit, in_plain_words, span

COLD = "cold"


class ThreatParams(Value):
    targets: CharacterIds = Field(min_length=1)
    name: Name
    """A row of the threats table, or a name of your own if you give the five columns."""


class ColdParams(Value):
    targets: CharacterIds = Field(min_length=1)
    temperature: Annotated[Literal["freezing", "sub_zero"], in_plain_words(subzero="sub_zero")]
    shelter: Name = "ordinary_clothes"
    """A row of the shelters table."""
    wet: bool = False


class EndParams(Value):
    targets: CharacterIds = Field(min_length=1)
    name: Name | None = None
    """A threat's name, or "cold". By default, all of them."""


class Exposure(Value):
    target: CharacterId
    name: str
    threat: Threat | None = None
    unit: Unit = "round"
    sub_zero: bool = False


class Hazards(Value):
    names: list[str] = Field(default_factory=list)


HAZARDS = Kind("environment.hazards", Hazards, gms_about)


class Began(Event):
    """A character is exposed to a threat or to cold."""

    type = "environment.began"
    target: str
    name: str


class Ended(Event):
    """A character is out of a hazard."""

    type = "environment.ended"
    target: str
    name: str


class EnvironmentPlugin(Impacts):
    requires = (Characters, Clock, Pools, Wounds, Damage, Stats)
    kinds = (HAZARDS,)
    events = (Began, Ended)

    @command("environment.threat", more_params=lambda _: [Threat])
    def threat(self, tx: Transaction, params: ThreatParams) -> None:
        """Expose characters to a threat, which strikes after each interval on the clock, or once if immediate."""
        if params.name == COLD:
            raise InvalidParams("cold has rules of its own; use environment.cold")
        row = self.settings.threats.get(params.name)
        if row is None and not tx.more_params:
            raise InvalidParams(f"{unknown('threat', params.name, self.settings.threats)} (or give the five columns)")
        threat = check(Threat, {**(row.model_dump() if row else {}), **tx.more_params})
        for id in dict.fromkeys(params.targets):
            exposure = Exposure(target=exposed(tx, id).id, name=params.name, threat=threat)
            with tx.aside(viewers_of(id)):
                if threat.interval == "immediate":
                    self._strike(tx, exposure, threat)
                else:
                    self._begin(tx, exposure.but(unit=threat.interval), 1)

    @command("environment.cold")
    def cold(self, tx: Transaction, params: ColdParams) -> None:
        """Expose characters to cold. Each rolls Endurance after each of its intervals on the clock."""
        units: tuple[Unit, ...] = get_args(Unit)
        unit = look_up("shelter", params.shelter, self.settings.shelters)[1].unit
        unit = units[max(units.index(unit) - params.wet, 0)]
        for id in dict.fromkeys(params.targets):
            tx.use(Characters).find(tx, id, SYSTEM)
            exposure = Exposure(target=id, name=COLD, unit=unit, sub_zero=params.temperature == "sub_zero")
            with tx.aside(viewers_of(id)):
                self._begin(tx, exposure, _cold_interval(tx, exposure, None))

    @command("environment.end")
    def end(self, tx: Transaction, params: EndParams) -> None:
        """Take characters out of a threat or the cold."""
        for id in dict.fromkeys(params.targets):
            character, names = tx.use(Characters).find(tx, id), (tx.get(HAZARDS, id) or Hazards()).names
            if not names or params.name not in (None, *names):
                raise Refused(f"{character.name} is exposed to {', '.join(names) or 'nothing'}")
            for name in [params.name] if params.name else names:
                self._end(tx, id, name)

    def _begin(self, tx: Transaction, exposure: Exposure, count: int) -> None:
        id, name = exposure.target, exposure.name
        tx.put(HAZARDS, id, Hazards(names=sorted({*(tx.get(HAZARDS, id) or Hazards()).names, name})))
        text = f"{tx.use(Characters).get(tx, id).name} is exposed to {name.replace('_', ' ')}."
        tx.emit(Began(target=id, name=name), text, to=viewers_of(id))
        self._again(tx, exposure, count)

    def _again(self, tx: Transaction, exposure: Exposure, count: int) -> None:
        timer = f"hazard:{exposure.target}:{exposure.name}"
        tx.use(Clock).schedule(
            tx, timer, span(count, exposure.unit), tx.later(self.interval, exposure), exposure.target
        )

    def _end(self, tx: Transaction, id: str, name: str) -> None:
        tx.use(Clock).cancel(tx, f"hazard:{id}:{name}")
        if left := [other for other in (tx.get(HAZARDS, id) or Hazards()).names if other != name]:
            tx.put(HAZARDS, id, Hazards(names=left))
        else:
            tx.delete(HAZARDS, id)
        text = f"{tx.use(Characters).get(tx, id).name} is no longer exposed to {name.replace('_', ' ')}."
        tx.emit(Ended(target=id, name=name), text, to=viewers_of(id))

    @step("environment.interval")
    def interval(self, tx: Transaction, exposure: Exposure) -> None:
        if has_condition(tx, exposure.target, DEAD, DEFEATED, DESTROYED):
            self._end(tx, exposure.target, exposure.name)
        elif exposure.threat:
            self._strike(tx, exposure, exposure.threat)
            self._again(tx, exposure, 1)
        else:
            self._again(tx, exposure, _cold_interval(tx, exposure, self._endure_cold(tx, exposure.target)))

    def _strike(self, tx: Transaction, exposure: Exposure, threat: Threat) -> None:
        body, name = tx.use(Wounds).locations(tx, exposure.target), exposure.name.replace("_", " ")
        if threat.pool != "automatic":
            attempt = Attempt(
                pool=threat.pool, roller=f"The {name}", wiggle="best", action="threat", target=exposure.target
            )
            dice = tx.use(Pools).roll(tx, attempt).set
        else:
            dice = DiceSet(
                width=self.settings.automatic_width, height=1 if threat.locations == "all" else tx.roll(1, 10)[0]
            )
        if dice is None:
            return
        hit = list(body) if threat.locations == "all" else [location_at(body, dice.height)]
        if threat.locations == "two" and len(body) > 1:
            hit.append(self._adjacent(tx, body, hit[0]))
        points = threat.points(dice.width)
        harm = Harm(shock=0 if threat.type == "killing" else points, killing=0 if threat.type == "shock" else points)
        tx.use(Damage).spread(
            tx, Blow(target=exposure.target, cause=name, ignore_armor=not threat.armor), dict.fromkeys(hit, harm)
        )

    def _adjacent(self, tx: Transaction, body: dict[str, Location], first: str) -> str:
        torsos = with_role(body, "torso")
        if torsos and first not in torsos and self.settings.second_location == "torso":
            return torsos[0]
        [face] = tx.roll(1, 10)
        if face not in body[first].faces:
            return location_at(body, face)
        # The first location's own faces are dealt out among the limbs, so that one die always settles it.
        others = [name for name in body if name != first]
        limbs = [name for name in others if body[name].role not in ("head", "torso")] or others
        return limbs[body[first].faces.index(face) % len(limbs)]

    def _endure_cold(self, tx: Transaction, id: str) -> DiceSet | None:
        dice = tx.use(Pools).roll(tx, Attempt(character=id, skill="endurance", wiggle="best", action="the cold")).set
        if dice is None:
            body, boxes = tx.use(Wounds).locations(tx, id), tx.use(Wounds).boxes(tx, id)
            is_chilled = any(boxes[torso].filled for torso in with_role(body, "torso"))
            hit = with_role(body, "arm", "leg", *(["head"] if is_chilled else []))
            blow = Blow(target=id, cause=COLD, ignore_armor=True)
            tx.use(Damage).spread(tx, blow, dict.fromkeys(hit, Harm(shock=self.settings.cold_shock)))
        return dice


def _cold_interval(tx: Transaction, exposure: Exposure, last: DiceSet | None) -> int:
    if exposure.sub_zero:
        return last.width if last else 1
    return max(tx.use(Pools).dice(tx, exposure.target, "body").size, 1)
