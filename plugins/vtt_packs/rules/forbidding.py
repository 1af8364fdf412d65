"""A rule that forbids something."""

from collections.abc import Mapping
from typing import Any

from vtt_bridge.api import Refused, Transaction, name_key, viewers_of
from vtt_packs.compiler import Compiler
from vtt_packs.errors import Mistake, no_such
from vtt_packs.expressions.moment import Moment
from vtt_packs.file.format import Rule
from vtt_packs.file.lines import Path
from vtt_packs.triggers import command_trigger, hook_trigger, is_unblockable

_COMMAND = "before_command"
_CAN_REFUSE = (_COMMAND, "before_action", "action_taken", "before_declaration", "ore_allowed", "percentile_chance")
SHORT_NAMES = {
    "command": _COMMAND,
    "declaration": "before_declaration",
    "ore_roll": "ore_allowed",
    "percentile_roll": "percentile_chance",
}


class Forbidding:
    """A rule that refuses a roll, a declaration, a deed or a command."""

    def __init__(self, compiler: Compiler, rule: Rule, path: Path) -> None:
        self._compiler, self._name = compiler, rule.name
        rules, on = compiler.rules, rule.on.strip()
        commands = {name: each.signature for name, each in rules.methods.items() if each.signature.makes_entry}
        self._method = on if on in commands else on.lower() if on.lower() in commands else None
        hooks = [each for each in _CAN_REFUSE if each in rules.specs]
        self._hook = _COMMAND if self._method else SHORT_NAMES.get(name_key(on), name_key(on))
        with compiler.source.at(*path, "on"):
            if on.lower().startswith(("log.", "pack.")) or self._method == "choice.cancel":
                raise Mistake(f"no pack can forbid {on}")
            if self._hook not in hooks:
                short = [name for name, hook in SHORT_NAMES.items() if hook in hooks]
                raise Mistake(no_such("thing to forbid", on, [*short, *hooks, *commands]))
        if self._method and self._method.startswith("action."):
            compiler.builds_on |= {self._method.split(".")[1]} & rules.builds_on.keys()
        self._trigger = (
            command_trigger(self._method, commands[self._method].params)
            if self._method
            else hook_trigger(rules.specs[self._hook])
        )
        names = self._trigger.names(compiler)
        self._when = compiler.condition(rule.when, names, path)
        self._reason = compiler.sentence(rule.forbid or "", names, (*path, "forbid"))
        self._trigger.warn_of_missing(compiler, rule.name, [self._when, *self._reason.expressions])
        compiler.add_hook(self._hook, self._implementation)

    def _implementation(self, arguments: Mapping[str, Any]) -> None:
        tx: Transaction = arguments["tx"]
        if is_unblockable(tx) or self._method not in (None, arguments.get("method")):
            return
        moment = self._trigger.moment(tx, arguments)
        if self._hook == _COMMAND:
            # Params are not yet checked, and a refusal must not tell a hidden character from none.
            moment.actor, moment.target = (
                id if id and tx.may_see(viewers_of(id)) else None for id in (moment.actor, moment.target)
            )
        if (reason := self._compiler.run(self._name, self._reason_to_refuse, moment)) is not None:
            raise Refused(reason, pack=self._compiler.source.name, rule=self._name)

    def _reason_to_refuse(self, moment: Moment) -> str | None:
        return self._reason.text(moment, for_sender=True) if self._when.is_true(moment) else None
