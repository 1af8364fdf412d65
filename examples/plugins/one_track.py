"""Wounds without hit locations, written from the contract alone: everything lands on one track of 12 boxes.

A full track knocks a character out, and a track full of Killing kills. Attacks and healing work as before, since
they know only the contract. A GM who edits the wounds on a sheet sets the conditions too.

In campaign.toml: replace = { wounds = "one_track" }
"""

from vtt_bridge.api import Plugin, hook, if_shown
from vtt_plugins.contracts.characters import DEAD, UNCONSCIOUS, Characters, Conditions, has_condition
from vtt_plugins.contracts.wounds import (
    INJURIES,
    Boxes,
    Injuries,
    Location,
    Marked,
    Wounds,
    body_of,
    wounds_aftermath,
    wounds_marked,
)

BODY = {"torso": Location(role="torso", faces=list(range(1, 11)), boxes=12)}


def hurt(at, harm):
    """Killing pushes Shock off the track, and Shock that finds no box is lost."""
    killing = min(at.killing + harm.killing, at.boxes)
    return Boxes(boxes=at.boxes, killing=killing, shock=min(at.shock + harm.shock, at.boxes - killing))


def results(tx, target, wounds):
    found = [DEAD if at.all_killing else UNCONSCIOUS for at in wounds.values() if at.filled]
    # Other plugins have their say here: this is how Willpower keeps a character alive.
    return tx.stage(wounds_aftermath, Conditions(conditions=found), target=target, wounds=wounds).conditions


class OneTrack(Plugin, Wounds):
    requires = (Characters,)

    def locations(self, tx, target):
        # Objects bring bodies of their own.
        return [BODY, *tx.collect(body_of, target=target)][-1]

    def boxes(self, tx, target):
        stored = INJURIES.of(tx, target).wounds
        return {name: stored.get(name) or Boxes(boxes=at.boxes) for name, at in self.locations(tx, target).items()}

    def mark(self, tx, target, harms, *, hit=True):
        before, was_dead = self.boxes(tx, target), has_condition(tx, target, DEAD)
        after = {name: hurt(at, harms[name]) if name in harms else at for name, at in before.items()}
        if changed := {name: at for name, at in after.items() if at != before[name]}:
            text = f"{tx.use(Characters).get(tx, target).name} now has {', '.join(map(str, changed.values()))}."
            tx.emit(Marked(target=target, wounds=changed), text, to=if_shown(target))
            self._write(tx, target, changed)
            tx.collect(wounds_marked, target=target, before=before, after=after, hit=hit, was_dead=was_dead)

    def mend(self, tx, target, boxes):
        self._write(tx, target, boxes)

    def reassess(self, tx, target):
        tx.use(Characters).change_conditions(tx, target, gain=results(tx, target, self.boxes(tx, target)))

    def _write(self, tx, target, changed):
        before = self.boxes(tx, target)
        after = {**before, **changed}
        tx.put(INJURIES, target, Injuries(wounds={**INJURIES.of(tx, target).wounds, **after}))
        # Only what the old wounds brought on is lifted, so a condition that a GM set stays.
        with tx.untraced():
            former = results(tx, target, before)
        tx.use(Characters).change_conditions(tx, target, gain=results(tx, target, after), lose=former)

    @hook
    def sheet_start(self, tx, character, part):
        return Injuries(wounds=self.boxes(tx, character.id)) if part is INJURIES else None
