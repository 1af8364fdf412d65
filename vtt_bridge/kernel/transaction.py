"""The transaction: a plugin's whole view of its campaign while one command runs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import orjson

from vtt_bridge.kernel.audience import EVERYONE, GMS, Audience, Subject, only_seat, settle, viewers_of
from vtt_bridge.kernel.dice import MOST_DICE, DiceSource
from vtt_bridge.kernel.documents import SUBJECT, Document, Kind, State
from vtt_bridge.kernel.draft import Draft
from vtt_bridge.kernel.faults import PluginFault
from vtt_bridge.kernel.names import check_id
from vtt_bridge.kernel.plugin import MARK, Contract, HookSpec
from vtt_bridge.kernel.record import Question, Record, Said, Scope
from vtt_bridge.kernel.request import LONGEST_LABEL, Request
from vtt_bridge.kernel.rules import KERNEL, Implementation, Owned, Rules
from vtt_bridge.kernel.values import Adjustment, Event, Later, Secret, Value, to_wire
from vtt_protocol.errors import BridgeError, Conflict
from vtt_protocol.values import JsonObject, wire_copy

V = TypeVar("V", bound=Value)
C = TypeVar("C", bound=Contract)


class Transaction:
    """Everything done through this takes effect together, or not at all if anything raises.

    Attributes:
        seat: who sent the command.
        more_params: the params that the method's `more_params` allows, still unchecked.
    """

    def __init__(self, rules: Rules, state: State, request: Request, dice: DiceSource) -> None:
        self.seat = request.seat
        self.more_params = request.more_params
        self._rules = rules
        self._dice = dice
        self._draft = Draft(state)
        self._record = Record()
        self._scope = Scope()
        self._plugin = KERNEL
        # An answer to a choice overwrites these with those of the command that asked.
        self._method = request.method.signature.name
        self._visibility = request.options.visibility
        self._ceiling = {"public": EVERYONE, "blind": GMS}.get(self._visibility) or self.sender
        self._caller = self.seat.name if self.seat.role == "player" else None
        self._label = request.options.label
        self._by_hand = bool(request.options.dice)
        self._follows: int | None = None

    # Documents

    @property
    def kinds(self) -> list[Kind[Any]]:
        """Every kind that the campaign's plugins declare, in their order."""
        return list(self._rules.kinds.values())

    def get(self, kind: Kind[V], id: str) -> V | None:
        """Read a document, whoever may see it."""
        document = self._draft.get((kind.name, id))
        if document is None:
            return None
        if document.version != kind.version:
            raise ValueError(f"{kind.name} is stored at version {document.version}, not {kind.version}")
        # Through JSON, so that the plugin gets a copy even of fields that are typed as Any.
        return kind.model.model_validate(orjson.loads(orjson.dumps(document.value)))

    def all(self, kind: Kind[V]) -> dict[str, V]:
        """Read every document of a kind, in order of id."""
        return {id: value for id in self._draft.ids(kind.name) if (value := self.get(kind, id)) is not None}

    def put(self, kind: Kind[V], id: str, value: V, *, to: Audience = EVERYONE) -> None:
        """Write a document. `to` narrows the audience that its kind gives it."""
        self._check_declared(kind)
        if not isinstance(value, kind.model) or not isinstance(id, str):
            raise TypeError(f"a {kind.name} document takes a text id and a {kind.model.__name__}")
        audience = kind.audience(id) & to
        self._draft.set((kind.name, wire_copy(id)), Document(to_wire(value), kind.version, audience._clauses))

    def delete(self, kind: Kind[Any], id: str) -> None:
        """Remove a document, if it is there."""
        self._check_declared(kind)
        self._draft.set((kind.name, id), None)

    def _check_declared(self, kind: Kind[Any]) -> None:
        if kind.name not in self._rules.kinds:
            raise ValueError(f"the kind {kind.name} is not listed in any plugin's `kinds`")

    # Subjects and secrecy

    def subject(self, id: str) -> Subject | None:
        """A subject's owner and flags, even if it is hidden."""
        return self._draft.subject(id)

    def set_subject(self, id: str, subject: Subject | None) -> None:
        """Add or change a subject. None removes it, with every document whose audience names it."""
        document = subject and Document(wire_copy(subject._asdict()), 1, viewers_of(id)._clauses)
        self._draft.set((SUBJECT, check_id(id)), document)

    @property
    def sender(self) -> Audience:
        """The seat that sent the command, as an audience."""
        return only_seat(self.seat.name) if self.seat.role == "player" else GMS

    def may_see(self, audience: Audience) -> bool:
        """Whether the sender is in this audience now."""
        return self.seat.is_within(settle(audience._clauses, self._draft.subject))

    def narrow(self, audience: Audience) -> None:
        """Keep this command's events, trace and result, earlier ones too, within an audience.

        In a reaction or under `aside`, it narrows only that part of the command.
        """
        self._scope.own &= audience

    @contextmanager
    def aside(self, audience: Audience = EVERYONE) -> Iterator[None]:
        """Run part of a command for a narrower audience, without making the rest of it secret."""
        outer = self._scope
        self._scope = Scope(audience, outer)
        try:
            yield
        finally:
            self._scope = outer

    # Dice, events and results

    def roll(self, count: int, sides: int) -> list[int]:
        """Roll dice, or take their faces from the request.

        Raises:
            InvalidParams: if the request's `dice` do not fit.
        """
        if not (0 <= count <= MOST_DICE and 1 <= sides <= 1_000_000):
            raise ValueError(f"cannot roll {count}d{sides}")
        return self._dice(count, sides) if count else []

    def emit(self, event: Event, text: str, *, to: Audience = GMS, secrets: Sequence[Secret] = ()) -> None:
        """Tell `to` that something happened. `text` is its sentence, and must hold no more than they may know."""
        parts = [Said(self._scope, to, to_wire(event), _text(text))]
        parts += [Said(self._scope, to & each.to, to_wire(each.data), _text(each.text)) for each in secrets]
        self._record.events.append((_text(event.type), parts))
        if event.type in self._rules.reactions:
            self._record.unheard.append((Scope(to, self._scope), event))

    def confide(self, secret: Secret) -> None:
        """Add fields to the result, for those who may see them."""
        self._record.result.append(Said(self._scope, secret.to, to_wire(secret.data)))

    def label(self, text: str) -> None:
        """Label the entry, unless the request already has."""
        if self._label is None:
            self._label = _text(text)[:LONGEST_LABEL]

    def note(self, stage: str, reason: str, /, *, to: Audience = GMS, **values: Any) -> None:
        """Add a step of this plugin's own working to the trace."""
        self._trace(stage, self._plugin, reason, to, {"after": to_wire(values)})

    @contextmanager
    def untraced(self) -> Iterator[None]:
        """Leave some working out of the trace, such as asking a stage about a value that is not used."""
        kept = len(self._record.trace)
        yield
        del self._record.trace[kept:]

    def _trace(self, stage: str, plugin: str, reason: str, to: Audience, values: JsonObject) -> None:
        step = {"stage": _text(stage), "plugin": plugin, "reason": _text(reason), **values}
        self._record.trace.append(Said(self._scope, to, step))

    # Other plugins

    def use(self, contract: type[C]) -> C:
        """The campaign's provider of a contract. List the contract in `requires`, or ask `has` first."""
        if contract not in self._rules.providers:
            raise LookupError(f"no plugin provides the contract {contract.__name__}")
        return cast(C, self._rules.providers[contract])

    def has(self, contract: type[Contract]) -> bool:
        """Whether some plugin provides a contract."""
        return contract in self._rules.providers

    def stage(self, spec: HookSpec, value: V, /, *, to: Audience = GMS, **context: Any) -> V:
        """Pass a value through a stage hook, one plugin at a time, tracing each adjustment for `to`.

        The value goes by the name of the spec's second argument.
        """
        for each in self._rules.hooks[spec.__name__]:
            context[spec.__code__.co_varnames[1]] = value
            if (returned := self._invoke(each, context)) is not None:
                value = self._run(Owned(each.code.plugin, self._adjusted), spec.__name__, value, to, returned)
        return value

    def _adjusted(self, stage: str, value: V, to: Audience, returned: Any) -> V:
        for each in returned if isinstance(returned, list | tuple) else [returned]:
            if each is None:
                continue
            if not isinstance(each, Adjustment):
                raise TypeError(f"{stage} must return adjust(...), a list of those, or None, not {each!r}")
            if strange := each.changes.keys() - type(value).model_fields:
                raise TypeError(f"{stage} can adjust {', '.join(type(value).model_fields)}, not {min(strange)}")
            adjusted = value.but(**each.changes)
            old, new = to_wire(value), to_wire(adjusted)
            if changed := [name for name in new if old[name] != new[name]]:
                values = {"before": {n: old[n] for n in changed}, "after": {n: new[n] for n in changed}}
                self._trace(stage, self._plugin, each.reason, to & each.to, values)
            value = adjusted
        return value

    def collect(self, spec: HookSpec, /, **arguments: Any) -> list[Any]:
        """Call each implementation of a hook in order, and return the answers that are not None."""
        hooks = self._rules.hooks[spec.__name__]
        return [answer for each in hooks if (answer := self._invoke(each, arguments)) is not None] if hooks else []

    def _invoke(self, implementation: Implementation, arguments: Mapping[str, Any]) -> Any:
        wanted = [self if name == "tx" else arguments[name] for name in implementation.arguments]
        return self._run(implementation.code, *wanted)

    def _run(self, code: Owned, /, *arguments: Any, **named: Any) -> Any:
        """Run a plugin's code under its name, so that the trace and any failure point to it."""
        outer, self._plugin = self._plugin, code.plugin
        try:
            return code.function(*arguments, **named)
        except BridgeError:
            raise
        except (Exception, SystemExit) as error:
            raise PluginFault(code.plugin, error) from error
        finally:
            self._plugin = outer

    # Work for later

    def later(self, step: Callable[..., Any], state: Value) -> Later:
        """Pack a `@step` function and its state as data that outlives a restart."""
        mark = getattr(step, MARK)
        return Later(step=mark.name, version=mark.version, state=to_wire(state))

    def can_resume(self, later: Later) -> bool:
        """Whether the campaign still has this step, at the version that packed it."""
        return later.step in self._rules.steps and self._rules.steps[later.step].version == later.version

    def resume(self, later: Later, answer: Any = None) -> Any:
        """Run a packed step now, and return what it returns.

        Raises:
            Conflict: if its plugin has gone or changed since it was packed.
        """
        if not self.can_resume(later):
            raise Conflict(f"the plugin that began {later.step} has changed or gone, so it cannot go on")
        step = self._rules.steps[later.step]
        state = self._run(Owned(step.code.plugin, step.state.model_validate), later.state)
        return self._run(step.code, self, state, *([answer] if step.answer else []))

    def ask(
        self,
        prompt: str,
        then: Later,
        *,
        of: str | None = None,
        options: Sequence[tuple[Any, str]] = (),
        data: Mapping[str, Any] | None = None,
    ) -> None:
        """Store a choice. Answering it is a new command, which runs `then` with the answer.

        Args:
            of: a subject whose owner decides (GMs, if it has none). Otherwise the sender does.
            options: the only answers allowed, each with words for it.
            data: anything else that helps a client to ask.
        """
        answer = self._rules.steps[then.step].answer
        if answer is None:
            raise TypeError(f"the step {then.step} takes no answer")
        shown = {
            "type": then.step,
            "prompt": _text(prompt),
            "options": [{"value": value, "text": text} for value, text in options],
            "schema": answer.json_schema(),
            "data": to_wire(data or {}),
        }
        self._record.questions.append(Question(self._scope, of, then, wire_copy(shown)))


def _text(text: str) -> str:
    if type(text) is not str:
        raise TypeError(f"expected text, not {text!r}")
    return text if text.isascii() else cast(str, wire_copy(text))
