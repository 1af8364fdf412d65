"""The moments that a rule can be on, and the commands that it can be tried with."""

import inspect
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from vtt_bridge.api import Value
from vtt_bridge.host.loader.sources import declared
from vtt_bridge.kernel.plugins.rules import KERNEL, Rules, Signature, is_built_in
from vtt_packs.expressions.shapes import shape_of
from vtt_packs.rules.adjusting import WITH_EFFECTS, is_stage
from vtt_packs.rules.forbidding import SHORT_NAMES
from vtt_packs.triggers import CALLED, Trigger, command_trigger, hook_trigger
from vtt_packs.vocabulary.things import Thing, Things, titled
from vtt_plugins.characters.sheets import parts_among
from vtt_plugins.contracts.characters import SheetPart

_CHARACTERS = {name for names in CALLED.values() for name in names}
_USUALLY_ASKED = ("target", "weapon")


class RuleMoment(Value):
    on: str
    title: str
    system: str | None
    """The game that it belongs to, if only one."""
    things: list[Thing]
    """What a rule can test there, beside sheets."""
    who: list[str]
    """Which of "actor" and "target" it has."""
    values: list[Thing]
    """What a rule can set there. With none, a rule there forbids."""
    has_effects: bool


class Command(Value):
    method: str
    title: str
    asks: list[Thing]
    """Its main params, but for `character`."""


def moments(rules: Rules, systems: Sequence[str]) -> Iterator[RuleMoment]:
    """Each stage that has a simple value to set, and then each thing to forbid."""
    for name, spec in rules.specs.items():
        if is_stage(spec):
            system, trigger = _system_of_hook(rules, spec, systems), hook_trigger(spec)
            argument, shape = next(iter(trigger.shapes.items()))
            values = [each for each in Things(rules, system).inside([argument], shape, 2) if each.type != "names"]
            if values:
                moment = _moment(rules, name, _stage_title(spec, system), system, trigger, inspect.getdoc(spec) or "")
                yield moment.but(values=values, has_effects=name in WITH_EFFECTS)
    for short, hook in SHORT_NAMES.items():
        if hook in rules.specs and is_built_in(spec := rules.specs[hook]):
            system = _system_of_hook(rules, spec, systems)
            yield _moment(rules, short, f"Any {short.removeprefix(f'{system}_')}", system, hook_trigger(spec))
    for name, method in rules.methods.items():
        if method.signature.makes_entry and (button := method.signature.button) and method.code.plugin != KERNEL:
            system = _main_system(button.needs) or next((each for each in systems if name.startswith(each)), None)
            yield _moment(rules, name, button.title, system, command_trigger(name, method.signature.params))


def commands_to_try(rules: Rules, system: str) -> Iterator[Command]:
    """The commands with which a character of this system rolls. Those named after the system come first."""
    parts = parts_among([*rules.kinds.values()], system)
    for name, method in sorted(rules.methods.items(), key=lambda each: not each[0].startswith(f"{system}.")):
        signature, button = method.signature, method.signature.button
        is_for_them = button and button.rolls and all(part in parts for part in button.needs)
        if button and is_for_them and "character" in signature.params.model_fields:
            yield Command(method=name, title=button.title, asks=[*_asks(Things(rules, system), signature)])


def _asks(things: Things, signature: Signature) -> Iterator[Thing]:
    shape, fields = shape_of(signature.params), signature.params.model_fields
    required = (name for name, field in fields.items() if field.is_required())
    lead = signature.button.lead if signature.button else ()
    for name in dict.fromkeys([*lead, *required, *_USUALLY_ASKED]):
        if name in fields and name != "character":
            # A param that has several forms is asked for in the simplest.
            simple = shape.member(name, "").without("object")
            simple = simple.without("string") if "number" in simple.types else simple
            yield from things.inside([name], simple, 0) if simple.forms else ()
    for model in signature.extra_params:
        if not is_built_in(model):
            yield from things.inside(["input"], shape_of(model), 1)


def _moment(rules: Rules, on: str, title: str, system: str | None, trigger: Trigger, doc: str = "") -> RuleMoment:
    finder = Things(rules, system)
    # The smaller a value is, the nearer it is to the point, as a hit is beside the whole blow.
    shapes = sorted(trigger.shapes.items(), key=lambda each: len(each[1].members))
    things = [
        thing
        for name, shape in shapes
        if name not in _CHARACTERS and not (name == "method" and on in rules.methods)
        for thing in finder.inside([name], shape, 2)
        if thing.path[-1] not in _CHARACTERS
    ]
    # A hook's docstring gives examples for its first plain text.
    if bare := next(
        (each for each in things if len(each.path) == 1 and each.type == "text" and not each.choices), None
    ):
        things[things.index(bare)] = bare.but(choices=re.findall(r'"([a-z_]+)"', doc))
    who = [each for each in CALLED if trigger.has(each)]
    return RuleMoment(on=on, title=title, system=system, things=things, who=who, values=[], has_effects=False)


def _stage_title(spec: Callable[..., None], system: str | None) -> str:
    """The first sentence of a stage's docstring. Its topic goes in front, unless that is just its game."""
    doc = " ".join((inspect.getdoc(spec) or "").split())
    words = doc.removeprefix("Stage: ").partition(". ")[0].rstrip(".") or spec.__name__
    words = words.replace('"', "").replace("`", "").replace("_", " ")
    topic = spec.__name__.partition("_")[0]
    if is_built_in(spec) and topic != system and topic not in words.lower():
        return f"{titled(topic)}: {words}"
    return words[0].upper() + words[1:]


def _system_of_hook(rules: Rules, spec: Callable[..., None], systems: Sequence[str]) -> str | None:
    """The game that a hook's name or docstring names, or else that of the sheets which its plugin works on."""
    named = {spec.__name__.partition("_")[0], *(inspect.getdoc(spec) or "").split()}
    if found := next((system for system in systems if system in named), None):
        return found
    for plugin in (type(each) for each in rules.plugins.values()):
        if spec in declared(plugin, "hooks"):
            needed = (kind for contract in plugin.requires for kind in contract.kinds)
            return _main_system([*declared(plugin, "kinds"), *needed])
    return None


def _main_system(kinds: Sequence[object]) -> str | None:
    counts = Counter(system for kind in kinds if isinstance(kind, SheetPart) for system in kind.systems)
    return max(counts, key=counts.__getitem__, default=None)
