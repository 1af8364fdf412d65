"""Reading a plugin's marked functions into the rules: methods, steps, reactions and notations."""

import inspect
import re
from collections.abc import Callable, Collection, Mapping
from functools import wraps
from typing import Any, get_type_hints

from pydantic import TypeAdapter

from vtt_bridge.host.caches import cache_built_ins
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.host.loader.guards import behind_guard
from vtt_bridge.host.loader.released import Sort, gives_way, is_new
from vtt_bridge.host.loader.source_lines import written_at
from vtt_bridge.kernel.names import unknown
from vtt_bridge.kernel.plugins.declarations import MARK, MethodMark, NotationMark, Plugin, ReactionMark, StepMark
from vtt_bridge.kernel.plugins.rules import KERNEL, Method, Owned, Rules, Signature, Step, is_built_in
from vtt_bridge.kernel.request import NoParams, Options
from vtt_bridge.kernel.values import Value

_METHOD_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*(\.[A-Za-z][A-Za-z0-9_-]*)+")
_RESERVED = re.compile(r"(rpc|log|state|choice|token|campaign)\..*|hello|overlay\.cue")


def is_reserved(method: str) -> bool:
    """Whether a name is kept for the kernel and the server."""
    return bool(_RESERVED.fullmatch(method))


def add_marked(
    rules: Rules, name: str, plugin: Plugin, opened: Collection[str], own: Mapping[tuple[Sort, str], str]
) -> None:
    """Add what one plugin marks.

    Args:
        opened: the GM methods that this campaign lets players call.
        own: the plugin of each method and step that is not built in. A new built-in one gives way to it.
    """
    for attribute, (mark, built_in) in _marks(type(plugin)).items():
        code = Owned(name, getattr(plugin, attribute))
        if inspect.iscoroutinefunction(code.function) or inspect.isasyncgenfunction(code.function):
            raise CampaignError(
                f"in the plugin {name}{written_at(code.function)}, {attribute} cannot be async; use a plain def"
            )
        if inspect.isgeneratorfunction(code.function):
            raise CampaignError(
                f"in the plugin {name}{written_at(code.function)}, {attribute} cannot use yield; use tx.emit, or return"
            )
        if built_in and (named := _named(mark)) and named in own and is_new(*named):
            rules.warnings.append(gives_way(*named, own[named]))
            if isinstance(mark, StepMark):
                _add_under_another_name(rules, plugin, attribute, code, mark)
            continue
        match mark:
            case MethodMark():
                _check_free("method", mark.name, code, rules.methods)
                method = _method(rules, code, mark, opened=mark.name in opened, inherited=built_in)
                guard = getattr(plugin, "_player_guards", {}).get(mark.name) if built_in else None
                rules.methods[mark.name] = behind_guard(method, guard, mark.name in opened) if guard else method
            case StepMark():
                _check_free("step", mark.name, code, rules.steps)
                rules.steps[mark.name] = _step(code, mark)
            case ReactionMark():
                for event in mark.types:
                    rules.reactions.setdefault(event, []).append(code)
            case NotationMark():
                rules.notations.append((mark.example, code))


def method_names(plugin: type[Plugin]) -> list[str]:
    """The names of the commands and queries that a plugin class defines."""
    return sorted(mark.name for mark, _ in _marks(plugin).values() if isinstance(mark, MethodMark))


def marked_names(plugin: type[Plugin], *, built_in: bool) -> list[tuple[Sort, str]]:
    """A plugin's methods and steps: either those that the bridge has marked, or those that its own author has."""
    return [named for mark, origin in _marks(plugin).values() if origin == built_in and (named := _named(mark))]


def _named(mark: object) -> tuple[Sort, str] | None:
    if isinstance(mark, MethodMark):
        return "method", mark.name
    return ("step", mark.name) if isinstance(mark, StepMark) else None


def _add_under_another_name(rules: Rules, plugin: Plugin, attribute: str, code: Owned, mark: StepMark) -> None:
    """Add a built-in step whose name is taken. It loses its mark, so `tx.later` finds the new name by the function."""

    @wraps(code.function, updated=())
    def unmarked(*arguments: Any, **named: Any) -> Any:
        return code.function(*arguments, **named)

    setattr(plugin, attribute, unmarked)
    rules.steps[f"{mark.name}.built_in"] = _step(code, mark)._replace(code=Owned(code.plugin, unmarked))


@cache_built_ins
def _marks(plugin: type[Plugin]) -> dict[str, tuple[object, bool]]:
    """Each mark on a class, and whether it is built in, by attribute. An override keeps the mark that it overrides."""
    marks = {}
    for base in reversed(plugin.__mro__):
        for attribute, member in vars(base).items():
            function = getattr(member, "__func__", member)
            if mark := getattr(function, MARK, None):
                marks[attribute] = mark, is_built_in(function)
    return marks


def _check_free(what: str, name: str, code: Owned, taken: dict[str, Method] | dict[str, Step]) -> None:
    if name in taken:
        other, plugin = (f"{each.plugin}{written_at(each.function)}" for each in (taken[name].code, code))
        raise CampaignError(f"the plugins {other} and {plugin} both define the {what} {name}; rename or disable one")


def _method(rules: Rules, code: Owned, mark: MethodMark, *, opened: bool, inherited: bool) -> Method:
    where = f"in the plugin {code.plugin}{written_at(code.function)}, the method {mark.name}"
    if is_reserved(mark.name) and code.plugin != KERNEL:
        raise CampaignError(f"{where} has a name that the server keeps; it needs a name of its own, such as luck.spend")
    if not _METHOD_NAME.fullmatch(mark.name):
        raise CampaignError(f"{where} needs a name of its own with a dot, such as luck.spend")
    types, result = _annotations(*_unbound(code.function))
    params = _value_type(types[0], f"{where} must annotate its params") if types else NoParams
    if mark.makes_entry and (clash := params.model_fields.keys() & Options.model_fields):
        raise CampaignError(f"{where} cannot have a param {min(clash)}, since every command has one")
    signature = Signature(
        name=mark.name,
        doc=inspect.getdoc(code.function) or "",
        role="player" if opened and mark.role == "gm" else mark.role,
        params=params,
        result=result,
        makes_entry=mark.makes_entry,
        more_params=tuple(mark.more_params(list(rules.kinds.values()))) if mark.more_params else (),
        button=mark.button,
    )
    # A subclass of a built-in plugin may have given the method other params.
    for param in mark.button.lead if mark.button and not inherited else ():
        if param not in (known := [*params.model_fields, *signature.more_names]):
            raise CampaignError(f"{where} has a button whose lead names an {unknown('param', param, known)}")
    return Method(signature, code, bool(types), mark.makes_entry and mark.role == "player")


def _step(code: Owned, mark: StepMark) -> Step:
    types, _ = _annotations(*_unbound(code.function))
    advice = f"in the plugin {code.plugin}{written_at(code.function)}, the step {mark.name} must annotate its state"
    state = _value_type(types[0] if types else None, advice)
    return Step(code, mark.version, state, _answer_reader(*_unbound(code.function)))


def _unbound(function: Callable[..., Any]) -> tuple[Callable[..., Any], int]:
    """The function under a method, which every campaign's instance shares, and how many arguments end with `tx`."""
    return (function.__func__, 2) if inspect.ismethod(function) else (function, 1)


@cache_built_ins
def _answer_reader(function: Callable[..., Any], skipped: int) -> TypeAdapter[Any] | None:
    """What checks the answer that a step takes, if it takes one."""
    types, _ = _annotations(function, skipped)
    return TypeAdapter(types[1]) if len(types) > 1 else None


@cache_built_ins
def _annotations(function: Callable[..., Any], skipped: int) -> tuple[list[Any], Any]:
    """The types of a function's arguments after the first `skipped`, and of its result."""
    hints = get_type_hints(function, include_extras=True)
    names = list(inspect.signature(function).parameters)[skipped:]
    return [hints.get(name, Any) for name in names], hints.get("return")


def _value_type(annotation: Any, advice: str) -> type[Value]:
    if not (isinstance(annotation, type) and issubclass(annotation, Value)):
        raise CampaignError(f"{advice} (the argument after tx) with a subclass of Value")
    return annotation
