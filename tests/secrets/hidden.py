"""Hidden characters that exist, and act, in the second game only."""

import json

from tests.secrets.secret import Secret
from tests.support.random_fight import WEAPONS

_LISTS = ("characters", "targets", "caught")
_ONE_AT_A_TIME = ("turns.next", "turns.delay", "combat.resolve", "combat.next")


def _is_ghostly(value):
    return "ghost" in json.dumps(value).lower()


def _haunted(value):
    """The same params, aimed at a ghost."""
    if isinstance(value, list):
        return [_haunted(each) for each in value]
    if not isinstance(value, dict):
        return value
    aims = {"target": "ghost-one", "more_targets": ["ghost-one"]}
    return {name: aims[name] if name in aims else _haunted(each) for name, each in value.items()}


def _ghost(d):
    return d.choice(["ghost", "ghost-one"])


class Hidden(Secret):
    name = "hidden characters"
    favourites = (
        lambda d: ("gm", "ore.attack", {"character": _ghost(d), "target": _ghost(d), "weapon": d.choice(WEAPONS)}),
        lambda d: ("gm", "environment.threat", {"targets": [_ghost(d)], "name": d.choice(["smoke", "house fire"])}),
        lambda d: ("gm", "madness.check", {"character": "ghost-two", "gauge": "self", "rank": 9}),
        lambda d: ("gm", "character.update", {"character": _ghost(d), "owner": "p1", "conditions": []}),
        lambda d: ("gm", "combat.join", {"characters": [_ghost(d)]}),
        lambda d: ("gm", "combat.leave", {"characters": [_ghost(d) if d.random() < 0.7 else "mob"]}),
        lambda d: ("gm", "turns.start", {"characters": ["bob", "ghost-two", "dan"]}),
        lambda d: ("gm", "turns.join", {"characters": [d.choice(["cop", "ghost-two"])]}),
        lambda d: ("gm", "turns.next", {}),
        lambda d: ("gm", "turns.next", {}),
    )

    def aim(self, command, random):
        """Mostly at one another, since what they do to anyone else shows on that sheet."""
        if command.seat == "gm" and command.params.get("character") == "ghost" and random.random() < 0.8:
            return command._replace(params=_haunted(command.params))
        return command

    def vary(self, step):
        seat, method, params = step.command
        if seat != "gm" or step.commands[0] is None:
            return
        for name in _LISTS:
            if isinstance(params.get(name), list) and (rest := [id for id in params[name] if not _is_ghostly(id)]):
                step.change(0, **{name: rest})
        if method == "healing.rest" and _is_ghostly(params.get("doctor")):
            step.change(0, doctor=None)
        if isinstance(params.get("answer"), list):
            step.change(0, answer=[each for each in params["answer"] if not _is_ghostly(each)])
        is_a_ghosts_turn = method in _ONE_AT_A_TIME and step.rehearsals[1] and not self._others_changed(step)
        if is_a_ghosts_turn or _is_ghostly(step.commands[0].params):
            step.commands[0] = None
            step.rehearse_again()

    def _others_changed(self, step):
        """A ghost's own documents have its id in theirs, apart from the GM's choices."""
        return [key for key in step.rehearsals[1].changes if not _is_ghostly(key) and not key[1].startswith("gm.")]

    def _has_an_effect(self, step):
        """Merely moving others in the order is no excuse."""
        kinds = {kind for kind, _ in self._others_changed(step)}
        return bool(
            kinds if step.command.method in ("log.undo", "log.rewind") else kinds - {"combat.fighter", "turns.fighter"}
        )

    def why_it_matters(self, step):
        second = step.rehearsals[1]
        if step.commands[0] is None and self._has_an_effect(step):
            return "a hidden character changes what is not its own"
        blows = second.events("ore.damaged", "ore.harmed", "percentile.wounded")
        if step.commands[0] is None and not all(_is_ghostly(each["target"]) for each in blows):
            return "a hidden character hits someone in view, who is told so"
        if step.commands[0] is None and step.command.method in ("character.update", "log.undo", "log.rewind"):
            subjects = [value for (kind, _), value in second.changes.items() if kind == "subject" and value]
            if not all(each["hidden"] for each in subjects):
                return "the GM reveals it"
        if step.commands[0] is None and step.command.method == "combat.declare":
            targets = [id for each in second.events("combat.declared") for a in each["actions"] for id in a["targets"]]
            if not all(map(_is_ghostly, targets)):
                return "a hidden fighter declares an action on someone in view"
        is_busy = any(kind == "clock.timer" and _is_ghostly(id) for kind, id in second.changes)
        if is_busy and any(each["reason"].endswith("timers have run") for each in second.events("clock.stopped")):
            return "a hidden character's timers count towards the most that one command runs"
        if second.events("turns.round_began") and _is_ghostly(second.events("turns.turn_began")):
            return "a hidden fighter has the first turn of a round"
        if _is_ghostly(second.events("turns.turn_began")) and "turns.ended_turn" in dict(list(second.changes)):
            return "a player is told that their turn is over, and a hidden fighter's follows"
        if second.events("turns.delayed") and _is_ghostly(second.events("turns.turn_began")):
            return "a fighter delays, and a hidden one's turn follows"
        if step.commands[0] and second.events("turns.left") and self._ends_one_round_only(step):
            return "the last fighter in view leaves, and a hidden one has a turn to come"
        if step.command.method == "turns.join" and step.commands[0] and self._has_had_a_turn(step.games[1].documents):
            return "a hidden fighter's turn can put a newcomer's off until the next round"
        return None

    def _ends_one_round_only(self, step):
        first, second = step.rehearsals
        is_fighting = ("turns.fighter", "ghost-two") in step.games[1].documents
        return is_fighting and first and first.events("turns.round_began") and not second.events("turns.round_began")

    def _has_had_a_turn(self, documents):
        ghost = documents.get(("turns.fighter", "ghost-two"))
        return ghost and ghost["last_turn"] == documents["turns.fight", "current"]["round"]
