"""The resolve phase: which action is next, and what it does."""

from collections.abc import Sequence
from functools import reduce

from vtt_bridge.api import EVERYONE, Audience, InvalidParams, Refused, Transaction, viewers_of
from vtt_plugins.combat import holds, rules
from vtt_plugins.combat.actions import DEFENCES
from vtt_plugins.combat.declaring import check_able, power_for
from vtt_plugins.combat.events import Acted, Gobbled, name_of
from vtt_plugins.combat.maneuvers import MOST_AIM, lose_die, weapon_in_hand
from vtt_plugins.combat.rolling import own_dice
from vtt_plugins.combat.settings import CombatSettings
from vtt_plugins.combat.state import PLAN, Guard, Plan, change_edge, edge_of
from vtt_plugins.contracts.characters import DEAD, UNCONSCIOUS, Characters, has_condition
from vtt_plugins.contracts.combat import combat_maneuver
from vtt_plugins.contracts.damage import Blow, Damage, Wielded, ore_missed
from vtt_plugins.contracts.pools import DiceSet, Pools
from vtt_plugins.contracts.powers import Powers
from vtt_plugins.contracts.stats import Stats
from vtt_plugins.contracts.wounds import Wounds, location_at


def resolve_next(tx: Transaction, fighters: Sequence[str], settings: CombatSettings) -> bool:
    """Resolve one action, or return False if none is left. Fighters come in the order that breaks full ties."""
    plans = {id: plan for id in fighters if (plan := tx.get(PLAN, id))}
    waiting = [(id, at) for id, plan in plans.items() for at, move in enumerate(plan.moves) if not move.done]
    if not waiting:
        return False
    given = {id: rules.assignments(plan) for id, plan in plans.items()}

    def urgency(pair: tuple[str, int]) -> tuple[int, ...]:
        """What needs no set comes first, then suppressing fire, then the sets, and last what has none."""
        plan, at = plans[pair[0]], pair[1]
        move, dice = plan.moves[at], given[pair[0]].get(at)
        if not plan.needs_dice(move):
            return (3,)
        if move.action.action == "suppress":
            return (2,)
        return (1, *rules.precedence(move, dice)) if dice else (0,)

    id, at = max(waiting, key=urgency)
    Turn(tx, id, plans[id], at, given[id].get(at), settings).resolve()
    return True


class Turn:
    """One action of one fighter, with the set that it uses."""

    def __init__(
        self, tx: Transaction, id: str, plan: Plan, at: int, dice: DiceSet | None, settings: CombatSettings
    ) -> None:
        self.tx, self.id, self.plan, self.at, self.dice, self.settings = tx, id, plan, at, dice, settings
        self.move = plan.moves[at]
        self.action = self.move.action
        targets = self.action.targets
        # Suppressing fire takes up its targets one at a time, since any of them may be hidden.
        self.target = targets[self.move.hits % len(targets)] if targets and self.action.action != "suppress" else None
        self.name = name_of(tx, id)

    def resolve(self) -> None:
        tx, kind = self.tx, self.action.action
        sets = [each for each in self.plan.sets if each != self.dice]
        goes_on = self.move.every_set and self.dice is not None and kind == "attack"
        tx.put(PLAN, self.id, self.plan.but(sets=sets).with_move(self.at, done=not goes_on, hits=self.move.hits + 1))
        if kind not in ("aim", "attack"):
            change_edge(tx, self.id, aiming_at=None, aimed=0)
        if self.move.hits and self.dice is None:
            return
        with tx.aside(witnesses(tx, self.id, self.target)):
            if obstacle := self._obstacle():
                self._update(done=True)
                self._tell("lapsed", f"{self.name}'s action is lost: {obstacle}.")
            elif kind == "suppress":
                self._suppress()
            elif not self.plan.needs_dice(self.move):
                self._tell("succeeded", f"{self.name} {self._without_dice()}.")
            elif self.dice is None:
                self._fail()
            else:
                self._succeed(self.dice)

    def _obstacle(self) -> str | None:
        """Why the action can no longer be done."""
        tx, action = self.tx, self.action
        if self.target and not tx.subject(self.target):
            return "its target is gone"
        if action.weapon in edge_of(tx, self.id).dropped and has_condition(tx, self.id, holds.DISARMED):
            return "the weapon is on the ground"
        try:
            check_able(tx, tx.use(Characters).get(tx, self.id), action)
            if action.weapon:
                self._arms()
            if action.power:
                power_for(tx, self.id, action)
        except (Refused, InvalidParams) as refusal:
            return refusal.message if isinstance(refusal, Refused) else "its weapon or power is gone"
        return None

    def _without_dice(self) -> str:
        tx, characters = self.tx, self.tx.use(Characters)
        match self.action.action:
            case "cover":
                return "takes cover"
            case "aim":
                edge = edge_of(tx, self.id)
                rounds = min((edge.aimed if edge.aiming_at == self.target else 0) + 1, MOST_AIM)
                change_edge(tx, self.id, aiming_at=self.target, aimed=rounds)
                return f"aims at {name_of(tx, str(self.target))}, for +{rounds}d"
            case "stand":
                characters.change_conditions(tx, self.id, lose=[holds.PRONE])
                return "gets up"
            case "pick_up":
                change_edge(tx, self.id, dropped=[])
                characters.change_conditions(tx, self.id, lose=[holds.DISARMED])
                return "picks up what was dropped"
            case "move":
                by_power = self.action.power and tx.use(Powers).top_speed(tx, self.id, self.action.power)
                return f"moves up to {by_power or tx.use(Stats).body(tx, self.id).sprint:g} yards"
        return "does nothing"

    def _fail(self) -> None:
        is_attack = self.action.action == "attack"
        self._tell("failed", f"{self.name} misses." if is_attack else f"{self.name}'s {self._deed()} fails.")
        if is_attack:
            self.tx.collect(ore_missed, blow=self._blow(self._arms(), str(self.target), None))

    def _succeed(self, dice: DiceSet) -> None:
        tx, kind = self.tx, self.action.action
        if kind == "attack":
            self._attack(dice, str(self.target))
        elif kind in DEFENCES:
            self._defend(dice)
        elif kind == "feint":
            self._feint(dice, str(self.target))
        elif kind == "escape":
            self._escape(dice)
        else:
            self._tell("succeeded", f"{self.name}'s {self._deed()} succeeds with {dice}.", dice)
            if kind == "stand":
                tx.use(Characters).change_conditions(tx, self.id, lose=[holds.PRONE])
            elif kind == "power":
                tx.use(Powers).take_effect(tx, self.action.use(self.id), dice)

    def _defend(self, dice: DiceSet) -> None:
        tx, by_power = self.tx, self.action.action == "defend"
        guard = Guard(
            protects=self.target or self.id,
            gobble=dice.width + (power_for(tx, self.id, self.action).defends - 1 if by_power else 0),
            width=rules.speed(self.move, dice),
            height=dice.height,
            stops_gunfire=by_power
            or not self.settings.gunfire_needs_speed
            or tx.use(Stats).has_gift(tx, self.id, "dodges_gunfire"),
        )
        plan = tx.get(PLAN, self.id) or self.plan
        tx.put(PLAN, self.id, plan.but(guards=[*plan.guards, guard]))
        self._tell("succeeded", f"{self.name} is ready to {self._deed()}, with {dice}.", dice)

    def _attack(self, rolled: DiceSet, target: str) -> None:
        tx, action, arms = self.tx, self.action, self._arms()
        dice = self._past_guards(rolled, target, arms)
        if dice is None:
            # The action stays open if another of the fighter's sets can still make it.
            plan = (tx.get(PLAN, self.id) or self.plan).with_move(self.at, done=False)
            self._update(done=self.at not in rules.assignments(plan))
            self._tell("stopped", f"{self.name}'s {rolled} is stopped.", rolled)
            if arms.area and (tx.get(PLAN, self.id) or self.plan).moves[self.at].done:
                tx.collect(ore_missed, blow=self._blow(arms, target, None))
            return
        needs_its_spot = action.location and {"disarm", "choke"} & set(action.maneuvers)
        if needs_its_spot and location_at(tx.use(Wounds).locations(tx, target), dice.height) != action.location:
            self._tell("failed", f"{self.name}'s {dice} misses the {str(action.location).replace('_', ' ')}.", dice)
            return
        self._tell("succeeded", f"{self.name} hits {name_of(tx, target)} with {dice}.", dice)
        blow = self._blow(arms, target, dice)
        if not any(self.settings.maneuvers[name].replaces_damage for name in action.maneuvers):
            tx.use(Damage).strike(tx, blow)
        for maneuver in action.maneuvers:
            tx.collect(combat_maneuver, maneuver=maneuver, blow=blow)

    def _past_guards(self, dice: DiceSet, target: str, arms: Wielded) -> DiceSet | None:
        tx, speed = self.tx, rules.speed(self.move, dice)
        for id, plan in tx.all(PLAN).items():
            guards = list(plan.guards)
            for index, guard in enumerate(guards):
                can_try = guard.protects == target and (guard.stops_gunfire or arms.reach != "gunfire")
                taken = rules.gobbles(guard, dice, speed) if can_try else 0
                if not taken or has_condition(tx, id, DEAD, UNCONSCIOUS):
                    continue
                guards[index] = guard.but(gobble=guard.gobble - taken)
                tx.put(PLAN, id, plan.but(guards=guards))
                text = f"{name_of(tx, id)} gobbles {taken} from {self.name}'s {dice}."
                tx.emit(Gobbled(character=id, attacker=self.id, dice=taken), text, to=viewers_of(id))
                if dice.width - taken < rules.LEAST_WIDTH:
                    return None
                dice = dice.but(width=dice.width - taken)
        return dice

    def _suppress(self) -> None:
        tx, arms = self.tx, self._arms()
        self._tell("succeeded", f"{self.name} lays down suppressing fire.")
        for target in dict.fromkeys(self.action.targets):
            theirs = tx.get(PLAN, target)
            if theirs is None or theirs.doing("cover", "pass") or has_condition(tx, target, DEAD, UNCONSCIOUS):
                continue
            with tx.aside(viewers_of(target)):
                self.target, [face] = target, tx.roll(1, 10)
                dice = DiceSet(width=self.settings.suppression_width, height=face) if face in self.plan.faces else None
                text = f"{name_of(tx, target)} is in the open, rolls {face}, and is {'hit' if dice else 'missed'}."
                self._tell("succeeded" if dice else "failed", text, dice)
                if dice:
                    tx.use(Damage).strike(tx, self._blow(arms, target, dice))

    def _feint(self, dice: DiceSet, target: str) -> None:
        if self._wins(dice, target, weapon_in_hand(self.tx, target)):
            self._tell("succeeded", f"{self.name}'s feint takes {name_of(self.tx, target)} in.", dice)
            lose_die(self.tx, target)
            change_edge(self.tx, self.id, feinted=target)
        else:
            self._tell("failed", f"{self.name}'s feint is seen through.", dice)

    def _escape(self, dice: DiceSet) -> None:
        holder = holds.holder_of(self.tx, self.id)
        if holder is None or self._wins(dice, holder, "fists"):
            self._tell("succeeded", f"{self.name} breaks loose.", dice)
            holds.release(self.tx, self.id)
        else:
            self._tell("failed", f"{self.name} is still held.", dice)

    def _wins(self, dice: DiceSet, opponent: str, weapon: str | None) -> bool:
        tx = self.tx
        if has_condition(tx, opponent, DEAD, UNCONSCIOUS):
            return True
        with tx.aside(viewers_of(opponent)):
            try:
                attempt = own_dice(tx, tx.use(Characters).get(tx, opponent), "the contest", weapon)
            except Refused:
                return True
            sets = tx.use(Pools).roll(tx, attempt.but(wiggle="best")).sets
        return all(rules.beats(dice, theirs, self.settings.contests_by) for theirs in sets)

    def _blow(self, arms: Wielded, target: str, dice: DiceSet | None) -> Blow:
        theirs = self.tx.get(PLAN, target) if arms.reach != "melee" else None
        taken = [layer for action in (theirs.doing("cover") if theirs else ()) for layer in action.cover]
        return Blow(
            target=target,
            attacker=self.id,
            weapon=arms.name,
            arms=arms,
            set=dice,
            # The same cover, named by both sides, is there only once.
            cover=taken or self.action.cover,
            maneuvers=self.action.maneuvers,
            caught=self.action.caught,
        )

    def _arms(self) -> Wielded:
        with self.tx.untraced():
            return self.tx.use(Damage).weapon(self.tx, self.action.weapon, self.id)

    def _deed(self) -> str:
        return {"skill": "action", "stand": "try to get up"}.get(self.action.action, self.action.action)

    def _update(self, **changes: object) -> None:
        self.tx.put(PLAN, self.id, (self.tx.get(PLAN, self.id) or self.plan).with_move(self.at, **changes))

    def _tell(self, outcome: str, text: str, dice: DiceSet | None = None) -> None:
        target = self.target if self.target and self.tx.subject(self.target) else None
        event = Acted(character=self.id, action=self.action.action, target=target, outcome=outcome, set=dice)
        self.tx.emit(event, text, to=EVERYONE)


def witnesses(tx: Transaction, *ids: str | None) -> Audience:
    return reduce(Audience.__and__, (viewers_of(id) for id in ids if id and tx.subject(id)), EVERYONE)
