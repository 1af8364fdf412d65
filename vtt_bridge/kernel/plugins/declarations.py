"""How a plugin says what it is: its base class, contracts, and the marks on its functions."""

from abc import ABC
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias, TypeVar

import pluggy
from pydantic import ConfigDict

from vtt_bridge.kernel.state.documents import Kind
from vtt_bridge.kernel.values import Event, Value
from vtt_protocol.messages import Role

F = TypeVar("F", bound=Callable[..., Any])
Declared: TypeAlias = Sequence[Any]
HookSpec: TypeAlias = Callable[..., None]
MoreParams: TypeAlias = Callable[[Sequence[Kind[Any]]], Iterable[type[Value]]]

PROJECT = "vtt_bridge"
MARK = "_vtt_bridge_mark"

hook = pluggy.HookimplMarker(PROJECT)
"""Marks a function as an implementation of the hook that has its name."""


class Settings(Value):
    """The base of a plugin's settings. Every field needs a default."""

    model_config = ConfigDict(validate_default=True)


class ExtraParams(Value):
    """More params for methods that other plugins define. Set `methods`, and give every field a default."""

    methods: ClassVar[Sequence[str]]


@dataclass(frozen=True)
class Rows:
    """Rows that a plugin adds to a table such as "combat.maneuvers". The campaign's own rows go on top."""

    table: str
    rows: Mapping[str, Any]


@dataclass(frozen=True)
class Button:
    """How a page offers a command: on sheets if it has a `character` or a `target` param, and else among the tools.

    Attributes:
        title: the words on the button.
        needs: the sheet parts that a character must have for it. These keep it off other games' sheets.
        rolls: whether it rolls dice, and so takes the page's choice of secrecy and any real dice.
        lead: the few params to ask for first. The rest are folded away.
    """

    title: str
    needs: Sequence[Kind[Any]] = ()
    rolls: bool = False
    lead: Sequence[str] = ()

    def __post_init__(self) -> None:
        if isinstance(self.lead, str) or not all(isinstance(each, Kind) for each in self.needs):
            raise TypeError('a Button takes lists, as in Button("Attack", needs=[SHEET], lead=["target"])')


class Declarer:
    """What plugins and contracts can both bring to a campaign. A subclass adds to what its bases declare.

    Attributes:
        kinds: the `Kind`s of document that it writes.
        events: the `Event` classes that it emits.
        hooks: the specs of the hooks that it calls: plain functions with a docstring and no body.
        extra_params: its `ExtraParams` classes.
        table_rows: its `Rows`.
    """

    kinds: Declared = ()
    events: Declared = ()
    hooks: Declared = ()
    extra_params: Declared = ()
    table_rows: Declared = ()


class Contract(Declarer, ABC):
    """An interface between plugins. A direct subclass defines one; a plugin provides it by inheriting it.

    Each of its methods takes the transaction first.
    """


class Plugin(Declarer):
    """The base of a plugin. Each campaign makes its own instance, which keeps no state but its settings.

    Annotate `settings` with a `Settings` subclass to declare some. They are read from the table
    `[settings.NAME]`, where NAME is `settings_table` or else the plugin's name.
    """

    requires: ClassVar[Sequence[type[Contract]]] = ()
    settings_table: ClassVar[str | None] = None
    settings: Settings

    def __init__(self, settings: Settings) -> None:
        self.settings = settings


@dataclass(frozen=True)
class MethodMark:
    name: str
    role: Role
    makes_entry: bool
    more_params: MoreParams | None = None
    button: Button | None = None


@dataclass(frozen=True)
class StepMark:
    name: str
    version: int


@dataclass(frozen=True)
class ReactionMark:
    types: tuple[str, ...]


@dataclass(frozen=True)
class NotationMark:
    example: str


def command(
    name: str, *, role: Role = "gm", more_params: MoreParams | None = None, button: Button | None = None
) -> Callable[[F], F]:
    """Offer `function(tx, params)` as a method that makes an entry.

    Args:
        role: `"player"` opens it to players. Overlays can never call a command.
        more_params: given the campaign's kinds, returns types whose fields the method also takes and
            checks by itself. They arrive in `tx.more_params`.
        button: how the table page offers it.
    """
    return _decorator_for(MethodMark(name, role, True, more_params, button))


def query(name: str, *, role: Role = "gm") -> Callable[[F], F]:
    """Offer `function(tx, params)` as a method that only reads. `role="overlay"` opens it to everyone."""
    return _decorator_for(MethodMark(name, role, False))


def step(name: str, *, version: int = 1) -> Callable[[F], F]:
    """Name `function(tx, state, answer)` so that a choice, a timer or a roll can run it later.

    `answer` may be left out. Raise `version` when states that are already stored would no longer fit.
    """
    return _decorator_for(StepMark(name, version))


def reaction(*events: type[Event] | str) -> Callable[[F], F]:
    """Run `function(tx, event)` after each such event, in the same command, and no more publicly."""
    return _decorator_for(ReactionMark(tuple(each if isinstance(each, str) else each.type for each in events)))


def notation(example: str) -> Callable[[F], F]:
    """Let `function(text)` read dice notation: it returns a `Call`, or None for text that is not its own."""
    return _decorator_for(NotationMark(example))


def _decorator_for(mark: object) -> Callable[[F], F]:
    if any(callable(field) for name, field in vars(mark).items() if name != "more_params"):
        raise TypeError('this mark needs a name in brackets, as in @command("luck.spend")')

    def decorate(function: F) -> F:
        if hasattr(function, MARK):
            raise TypeError(f"{function.__name__} has two marks; @reaction takes several events in one")
        setattr(function, MARK, mark)
        return function

    return decorate
