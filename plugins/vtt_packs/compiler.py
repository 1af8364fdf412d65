"""What every section of a pack is compiled with: its text, the campaign's rules, and its expressions' limits."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

from vtt_bridge.api import GMS, name_key
from vtt_bridge.kernel.dice import WrongDice
from vtt_bridge.kernel.plugins.faults import PluginFault, describe
from vtt_bridge.kernel.plugins.rules import PACK, Implementation, Owned, Rules
from vtt_packs import limits
from vtt_packs.errors import Mistake, PassOver, RuleFault, no_such
from vtt_packs.expressions.expression import Expression, Sentence
from vtt_packs.expressions.names import Names, Root, constant_root
from vtt_packs.expressions.shapes import ANY, TRUTH, Shape
from vtt_packs.file.format import PackFile
from vtt_packs.file.lines import Path
from vtt_packs.file.source import Source
from vtt_packs.sheets import Sheets
from vtt_plugins.tables import TableSettings, TablesPlugin
from vtt_protocol.errors import BridgeError

T = TypeVar("T")

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_BRACES = re.compile(r"(\{\{|\}\}|\{[^{}]*\})")
_NAME = re.compile(r"[a-z][a-z0-9_]*")
_KEPT_NAMES = ("actor", "target", "event", "input", "entry", "true", "false", "null", "in")


class Compiler:
    """Compiles one pack into one campaign's rules.

    Attributes:
        plugin: the name that the pack goes by among the plugins, and in the trace.
        builds_on: the packs that it needs, or whose fields or actions it uses.
        inputs: the name `input`, once the pack has added any.
    """

    def __init__(self, source: Source, file: PackFile, rules: Rules) -> None:
        self.source, self.file, self.rules = source, file, rules
        self.plugin = f"pack:{source.name}" if source.name in rules.sources else source.name
        rules.sources[self.plugin] = PACK
        self.builds_on = rules.builds_on[source.name] = {*file.needs}
        self.inputs: dict[str, Root] = {}
        self._constants = {name: constant_root(value) for name, value in file.constants.items()}
        self._expressions = 0
        for name in file.constants:
            with source.at("constants", name):
                check_plain_name(name)

    @cached_property
    def sheets(self) -> Sheets:
        """The fields of sheets. Ask only once every pack has added its own."""
        return Sheets(self.rules, self.builds_on)

    @cached_property
    def _public_tables(self) -> list[str]:
        """The tables that players may read, as the plugin that serves them has it."""
        method = self.rules.methods.get("table.list")
        plugin = getattr(method and method.code.function, "__self__", None)
        return (plugin.settings if isinstance(plugin, TablesPlugin) else TableSettings()).public

    def names(self, *characters: str, system: str | None = None) -> Names:
        """The pack's constants, and "actor" or "target". Their fields are checked as those of `system`, if given."""
        return Names(self._constants | {who: self.sheets.root(who, system) for who in characters})

    def expression(self, written: Any, names: Names, path: Path, wanted: Shape = ANY) -> Expression:
        """Compile what is written at a path of the pack."""
        with self.source.at(*path):
            self._expressions += isinstance(written, str)
            if self._expressions > limits.MOST_EXPRESSIONS:
                raise Mistake(f"a pack takes at most {limits.MOST_EXPRESSIONS:,} expressions; split it in two")
            expression = Expression(written, names)
            expression.shape.check_is(wanted, str(path[-1]))
            for table in expression.tables:
                if name_key(table) not in self.rules.tables:
                    raise Mistake(no_such("table", table, self.rules.tables))
                if name_key(table) not in self._public_tables:
                    expression.readers = GMS
            self.check_steps(expression.steps)
            return expression

    def condition(self, written: Any, names: Names, path: Path) -> Expression:
        """Compile the `when` of what is at a path."""
        return self.expression(written, names._replace(may_roll=False), (*path, "when"), TRUTH)

    def sentence(self, written: str, names: Names, path: Path) -> Sentence:
        """Compile words in which each {expression} is filled in, and {{ and }} stand for the braces themselves."""
        words, expressions = [""], []
        for at, piece in enumerate(_BRACES.split(written)):
            if at % 2 and piece not in ("{{", "}}"):
                expressions.append(self.expression(piece[1:-1], names, path))
                words.append("")
            else:
                words[-1] += piece[0] if at % 2 else piece
        return Sentence(words, expressions)

    @staticmethod
    def check_steps(steps: int) -> None:
        if steps > limits.MOST_STEPS_IN_A_RULE:
            raise Mistake(f"this would take over {limits.MOST_STEPS_IN_A_RULE:,} steps of work; make it simpler")

    def owned(self, function: Callable[..., Any]) -> Owned:
        return Owned(self.plugin, function)

    def add_hook(self, hook: str, function: Callable[[Any], Any]) -> None:
        """Implement a hook, after all that do so far, with a function of all its arguments by name."""
        self.rules.hooks[hook].append(Implementation(self.owned(function), lambda arguments: (arguments,)))

    def run(self, rule: str, work: Callable[..., T], *arguments: Any) -> T | None:
        """Do a rule's work in play. Returns None if it is passed over, and raises `RuleFault` if it fails."""
        try:
            return work(*arguments)
        except PassOver:
            return None
        except (PluginFault, WrongDice):
            raise
        except (Mistake, BridgeError) as error:
            # Even a refusal, since effects have a GM's rights and its words could hold a secret.
            raise RuleFault(self.source.name, rule, str(error)) from None
        except Exception as error:
            raise RuleFault(self.source.name, rule, describe(error)) from error


def check_plain_name(name: str, taken: Iterable[str] = ()) -> None:
    """Raise `Mistake` unless expressions could use this as a name."""
    if not _NAME.fullmatch(name):
        raise Mistake(f"{name!r} cannot be used in expressions; use the letters a to z, digits and underscores")
    if name in _KEPT_NAMES or name in taken or name.startswith("model_"):
        raise Mistake(f"the name {name} is taken; choose another")


def check_named_once(source: Source, section: str, names: Sequence[str]) -> None:
    """Refuse two entries of a section whose names would be taken for the same."""
    keys = [name_key(name) for name in names]
    for index, key in enumerate(keys):
        with source.at(section, index, "name"):
            if key in keys[:index]:
                raise Mistake(f"two {section} are named {names[index]!r}; give each its own name")


def by_path(written: Mapping[str, Any], under: tuple[str, ...] = ()) -> dict[tuple[str, ...], Any]:
    """Flatten a table of new values, so that `a.b = 1` and `a = { b = 1 }` are both under the keys (a, b)."""
    flat: dict[tuple[str, ...], Any] = {}
    for key, value in written.items():
        flat |= by_path(value, (*under, key)) if isinstance(value, dict) else {(*under, key): value}
    return flat


def split_at_dots(keys: Sequence[str]) -> list[str]:
    """The names in keys such as "skills.{input.skill}.value"."""
    return [name for key in keys for name in re.findall(r"(?:\{[^{}]*\}|[^.])+", key)] or [""]
