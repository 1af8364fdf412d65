"""A rule that adjusts a stage."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from vtt_bridge.api import EVERYONE, Adjustment, adjust, name_key
from vtt_bridge.kernel.plugins.rules import is_built_in
from vtt_packs.compiler import Compiler, by_path, split_at_dots
from vtt_packs.effects.lists import Effects
from vtt_packs.errors import Mistake, PassOver, RuleFault, no_such
from vtt_packs.expressions.expression import Expression, audience_of
from vtt_packs.expressions.moment import Moment
from vtt_packs.expressions.shapes import Shape
from vtt_packs.expressions.values import members_of
from vtt_packs.fields.part import PackPart
from vtt_packs.file.format import Rule
from vtt_packs.file.lines import Path
from vtt_packs.locations import check_location
from vtt_packs.secrecy import secret_in
from vtt_packs.triggers import hook_trigger, is_unblockable
from vtt_plugins.contracts.damage import Hit
from vtt_plugins.contracts.pools import LEAST_WIDTH, Reading
from vtt_plugins.contracts.wounds import Wounds

# The stages that run once, for real. The others are also asked for odds, for previews, or several times over.
WITH_EFFECTS = (
    *("ore_hard_dice", "ore_damage", "ore_wound", "percentile_damage", "percentile_wound", "willpower_change"),
    *("healing_cure", "healing_recovery", "madness_stress", "madness_notches", "combat_defense", "environment_impact"),
)
_SEEN_BY = "who may see the value so far"
"""A key among a stage's arguments, which all its implementations share."""


def is_stage(spec: Callable[..., None]) -> bool:
    """The bridge's own stages say so. Another plugin's hook is taken for one if it has a value to adjust."""
    if is_built_in(spec):
        return (inspect.getdoc(spec) or "").startswith("Stage")
    return any(shape.members for shape in list(hook_trigger(spec).shapes.values())[:1])


class Adjusting:
    """A rule that gives fields of a stage's value new values. Numbers are rounded down, and held within bounds."""

    def __init__(self, compiler: Compiler, rule: Rule, path: Path) -> None:
        self._compiler, self._name = compiler, rule.name
        specs = compiler.rules.specs
        hook = rule.on if rule.on in specs else name_key(rule.on)
        with compiler.source.at(*path, "on"):
            if hook not in specs or not is_stage(specs[hook]):
                raise Mistake(no_such("stage", rule.on, (name for name, spec in specs.items() if is_stage(spec))))
        self._trigger = hook_trigger(specs[hook])
        self._value, self._shape = next(iter(self._trigger.shapes.items()))
        names = self._trigger.names(compiler, stage_value=self._value)
        self._when = compiler.condition(rule.when, names, path)
        self._effects = self._compile_effects(rule, hook, path) if rule.do else None
        if self._effects:
            names = self._effects.names.plus(**{self._value: names.roots[self._value]})
        names = names._replace(may_roll=hook in WITH_EFFECTS)
        self._changes: list[tuple[list[str], list[Shape], Expression]] = []
        for keys, written in by_path(rule.set).items():
            members, shapes = [name_key(each) for each in split_at_dots(keys)], [self._shape]
            with compiler.source.at(*path, "set", *keys):
                for at, name in enumerate(members):
                    shapes.append(shapes[-1].member(name, ".".join([self._value, *members[:at]])))
            self._changes.append(
                (members, shapes, compiler.expression(written, names, (*path, "set", *keys), shapes[-1]))
            )
            with compiler.source.at(*path, "set", *keys):
                _check_shows_no_secret(self._changes[-1][2], shapes[-1])
        self._shown = [expression for *_, expression in self._changes]
        with compiler.source.at(*path):
            compiler.check_steps(sum(each.steps for each in (self._when, *self._shown)))
        self._trigger.warn_of_missing(compiler, rule.name, [self._when, *self._shown])
        compiler.add_hook(hook, self._implementation)

    def _compile_effects(self, rule: Rule, hook: str, path: Path) -> Effects:
        """The stage's value is still on its way to a sheet, so these may change only conditions and packs' fields."""
        compiler = self._compiler
        with compiler.source.at(*path, "do"):
            if hook not in WITH_EFFECTS:
                raise Mistake(
                    f"{hook} is also worked out for odds; a rule can have effects on {', '.join(WITH_EFFECTS)}"
                )
        for index, each in enumerate(rule.do):
            names = [name_key(split_at_dots(keys)[0]) for keys in by_path(each.add | each.set)]
            with compiler.source.at(*path, "do", index):
                parts = [part for name in names for part in compiler.sheets.holders(name).values()]
                if (
                    each.damage
                    or each.heal
                    or each.call
                    or each.draw
                    or not all(isinstance(p, PackPart) for p in parts)
                ):
                    raise Mistake(
                        "a rule can only let, say, give, lift and change packs' fields; a reaction can do more"
                    )
        usual = "actor" if self._trigger.has("actor") else "target"
        return Effects(compiler, rule.name, path, rule.do, self._trigger.names(compiler), {}, usual)

    def _implementation(self, arguments: dict[str, Any]) -> Adjustment | None:
        tx = arguments["tx"]
        if self._effects and is_unblockable(tx):
            return None
        try:
            return self._compiler.run(self._name, self._adjustment, self._trigger.moment(tx, arguments), arguments)
        except RuleFault:
            if not is_unblockable(tx):
                raise
            return None

    def _adjustment(self, moment: Moment, arguments: dict[str, Any]) -> Adjustment | None:
        if not self._when.is_true(moment):
            return None
        moment = self._effects.do(moment, as_one=True) if self._effects else moment
        old, changes = moment.values[self._value], dict[str, Any]()
        built: list[tuple[dict[str, Any], Shape]] = []
        for members, shapes, expression in self._changes:
            into, was = changes, old
            for name, shape in zip(members[:-1], shapes[1:], strict=False):
                was = (members_of(was) or {}).get(name)
                into = into.setdefault(name, dict(members_of(was) or {}))
                built.append((into, shape))
            into[members[-1]] = shapes[-1].fit(expression.value(moment))
        # Such as a new width for a roll that has no set.
        if any(shape.required - members.keys() for members, shape in built):
            raise PassOver
        # Checked here, so that a value which does not fit is laid to this rule. Whole numbers have been fitted.
        if any(type(changes[name]) is not int or type(getattr(old, name)) is not int for name in changes):
            adjusted = old.but(**changes)
            if isinstance(adjusted, Hit) and adjusted.location not in _body_of(moment):
                check_location(self._compiler.rules, adjusted.location)
                raise PassOver
            if isinstance(adjusted, Reading) and adjusted.set and adjusted.set.width < LEAST_WIDTH:
                changes = {"set": None}
        # Each later step of the trace starts from this value, and so shows it too.
        seen_by = arguments[_SEEN_BY] = arguments.get(_SEEN_BY, EVERYONE) & audience_of(self._shown, moment)
        return adjust(self._name, to=seen_by, **changes)


def _body_of(moment: Moment) -> Mapping[str, Any]:
    return moment.tx.use(Wounds).locations(moment.tx, moment.character("target").id)


def _check_shows_no_secret(expression: Expression, shape: Shape) -> None:
    """Refuse text that is made from a secret, since a stage's text can end up in any sentence."""
    is_text = "string" in shape.types | shape.item.types
    if is_text and (secret := secret_in([expression], EVERYONE, but_for_tests=True)):
        raise Mistake(f"{secret} is a secret, and this could show it to everyone; test it in `when`, or before a ?")
