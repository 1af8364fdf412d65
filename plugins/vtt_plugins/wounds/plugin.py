"""The wounds contract, and what wounds do to later rolls."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field

from vtt_bridge.api import (
    Adjustment,
    InvalidParams,
    Plugin,
    Settings,
    Transaction,
    adjust,
    hook,
    if_shown,
    look_up,
    name_key,
    rows,
    unknown,
)
from vtt_plugins.contracts.characters import (
    CONDITIONS,
    Character,
    Characters,
    Conditions,
    SheetEdit,
    SheetPart,
)
from vtt_plugins.contracts.pools import SYSTEM, Attempt, PoolPlan, Pools
from vtt_plugins.contracts.wounds import (
    BUILD,
    INJURIES,
    Boxes,
    Harm,
    Injuries,
    Location,
    Marked,
    Wounds,
    wounds_aftermath,
)
from vtt_plugins.wounds import rules


def _every_height_once(body: dict[str, Location]) -> dict[str, Location]:
    faces = [face for location in body.values() for face in location.faces]
    if wrong := [height for height in range(1, 11) if faces.count(height) != 1]:
        raise ValueError(f"each height from 1 to 10 must be in one location's faces, and {wrong[0]} is not")
    return body


Body = Annotated[dict[str, Location], AfterValidator(_every_height_once)]


class WoundSettings(Settings):
    displaced_shock_stays: bool = True
    """When Killing takes a box that held Shock, that Shock is marked again."""
    legs_overflow: bool = True
    """Damage to a leg that is all Killing goes to the torso, as an arm's does."""
    bodies: Annotated[dict[str, Body], rows(__package__, "bodies.toml")] = Field(default_factory=dict)


class WoundsPlugin(Plugin, Wounds):
    requires = (Characters, Pools)
    settings_table = "ore"
    settings: WoundSettings

    def locations(self, tx: Transaction, target: str) -> dict[str, Location]:
        return look_up("body plan", BUILD.of(tx, target).body_plan, self.settings.bodies)[1]

    def boxes(self, tx: Transaction, target: str) -> dict[str, Boxes]:
        return _on_body(self.locations(tx, target), INJURIES.of(tx, target).wounds)

    def mark(self, tx: Transaction, target: str, location: str, harm: Harm) -> None:
        body, stored = self.locations(tx, target), INJURIES.of(tx, target).wounds
        before = _on_body(body, stored)
        after, stays = dict(before), self.settings.displaced_shock_stays
        after[location], spare = rules.mark(before[location], harm, stays)
        torso = next((name for name, each in body.items() if each.role == "torso"), None)
        role = body[location].role
        if spare != Harm() and torso and (role == "arm" or (role == "leg" and self.settings.legs_overflow)):
            reason = f"the {location} is all Killing, so the rest goes to the {torso}".replace("_", " ")
            tx.note("wounds", reason, to=if_shown(target), **dict(spare))
            after[torso], _ = rules.mark(before[torso], spare, stays)
        tx.put(INJURIES, target, Injuries(wounds={**stored, **after}))
        if changed := {name: boxes for name, boxes in after.items() if boxes != before[name]}:
            tally = "; ".join(f"{n.replace('_', ' ')} has {b} in {b.boxes} boxes" for n, b in changed.items())
            name = tx.use(Characters).get(tx, target).name
            tx.emit(Marked(target=target, wounds=changed), f"{name}'s {tally}.", to=if_shown(target))
            self._bring_results(tx, target, after, self._former_results(tx, target, body, before))

    @hook
    def ore_pool(self, tx: Transaction, pool: PoolPlan, attempt: Attempt) -> Adjustment | None:
        if attempt.character is None or attempt.stat not in ("body", "coordination"):
            return None
        if rules.TORSO_FILLED not in CONDITIONS.of(tx, attempt.character).conditions:
            return None
        return adjust("the torso is filled", penalty=pool.penalty + rules.TORSO_PENALTY)

    @hook
    def sheet_start(self, tx: Transaction, character: Character, part: SheetPart[Any]) -> Injuries | None:
        return Injuries(wounds=self.boxes(tx, character.id)) if part is INJURIES else None

    @hook
    def sheet_changed(self, tx: Transaction, character: Character, edit: SheetEdit) -> None:
        if character.system != SYSTEM or not edit.given.keys() & {"wounds", "body_plan"}:
            return
        body = self.locations(tx, character.id)
        for name in edit.given.get("wounds") or ():
            if name_key(name) not in body:
                raise InvalidParams(f"in wounds, {unknown('location', name, body)}")
        wounds, lifted = self.boxes(tx, character.id), []
        if (build := edit.before(BUILD)) and (injuries := edit.before(INJURIES)):
            old_body = self.settings.bodies.get(build.body_plan, body)
            lifted = self._former_results(tx, character.id, old_body, _on_body(old_body, injuries.wounds))
            if old_body != body and "wounds" not in edit.given:
                wounds = {name: _resized(boxes, body[name].boxes) for name, boxes in wounds.items()}
        tx.put(INJURIES, character.id, Injuries(wounds=wounds))
        if "conditions" not in edit.given:
            self._bring_results(tx, character.id, wounds, lifted)

    def _bring_results(self, tx: Transaction, target: str, wounds: dict[str, Boxes], lifted: list[str]) -> None:
        results = self._results(tx, target, self.locations(tx, target), wounds)
        tx.use(Characters).change_conditions(tx, target, gain=results, lose=lifted)

    def _former_results(self, tx: Transaction, target: str, body: Body, wounds: dict[str, Boxes]) -> list[str]:
        """What the old wounds brought on. Only these may be lifted, so that conditions set by a GM stay."""
        with tx.untraced():
            return self._results(tx, target, body, wounds)

    def _results(self, tx: Transaction, target: str, body: Body, wounds: dict[str, Boxes]) -> list[str]:
        results = Conditions(conditions=rules.results(body, wounds))
        return tx.stage(wounds_aftermath, results, to=if_shown(target), target=target, wounds={**wounds}).conditions


def _on_body(body: Body, stored: dict[str, Boxes]) -> dict[str, Boxes]:
    """The body's locations, unhurt where the sheet has no such one."""
    return {name: stored.get(name) or Boxes(boxes=location.boxes) for name, location in body.items()}


def _resized(at: Boxes, boxes: int) -> Boxes:
    killing = min(at.killing, boxes)
    return Boxes(boxes=boxes, killing=killing, shock=min(at.shock, boxes - killing))
