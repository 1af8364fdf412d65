"""Marking damage and reading its results, as pure functions."""

from collections.abc import Mapping

from vtt_plugins.contracts.characters import DEAD, UNCONSCIOUS
from vtt_plugins.contracts.wounds import MOST_HARM, TORSO_FILLED, Boxes, Harm, Location

TORSO_PENALTY = 4


def mark(at: Boxes, harm: Harm, displaced_shock_stays: bool = True) -> tuple[Boxes, Harm]:
    """Return the boxes after the harm, and the harm that found them all Killing."""
    empty = at.boxes - at.shock - at.killing
    on_empty = min(harm.killing, empty)
    spare_killing = spare_shock = 0
    shock, killing = at.shock, at.killing + on_empty
    # A point at a time, because each displaced Shock may use up the box that the next point would take.
    for _ in range(harm.killing - on_empty):
        if not shock:
            spare_killing += 1
            continue
        shock, killing = shock - 1, killing + 1
        if displaced_shock_stays and shock:
            shock, killing = shock - 1, killing + 1
        elif displaced_shock_stays:
            spare_shock += 1
    new_shock = min(harm.shock, empty - on_empty)
    on_shock = min(harm.shock - new_shock, shock + new_shock)
    marked = Boxes(boxes=at.boxes, shock=shock + new_shock - on_shock, killing=killing + on_shock)
    spare_shock += harm.shock - new_shock - on_shock
    return marked, Harm(shock=min(spare_shock, MOST_HARM), killing=spare_killing)


def results(body: Mapping[str, Location], wounds: Mapping[str, Boxes]) -> list[str]:
    found = []
    for name, location in body.items():
        if not wounds[name].filled:
            continue
        if location.role in ("arm", "leg", "part"):
            found += [f"{name}_useless", *([f"{name}_ruined"] if wounds[name].all_killing else [])]
        elif wounds[name].all_killing:
            found.append(DEAD)
        else:
            found.append(UNCONSCIOUS if location.role == "head" else TORSO_FILLED)
    return [each for each in dict.fromkeys(found) if each != UNCONSCIOUS or DEAD not in found]
