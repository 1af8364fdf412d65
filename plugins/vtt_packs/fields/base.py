"""What all types of field have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, ClassVar

import pydantic

from vtt_bridge.api import Audience, Transaction, gms_about, if_shown, owner_of, viewers_of
from vtt_packs import limits
from vtt_packs.compiler import Compiler
from vtt_packs.errors import Mistake, RuleFault
from vtt_packs.expressions.expression import Expression
from vtt_packs.expressions.moment import Moment
from vtt_packs.expressions.names import Names
from vtt_packs.expressions.shapes import ANY, Shape
from vtt_packs.fields.part import PackPart
from vtt_packs.file.format import FieldSpec
from vtt_packs.generated import Generated
from vtt_packs.secrecy import secret_in
from vtt_protocol.values import JsonObject

_SEEN_BY: dict[str, Callable[[str], Audience]] = {
    "all": viewers_of,
    "shown": if_shown,
    "owner": owner_of,
    "gm": gms_about,
}
_COMPILING: ContextVar[tuple["Field", ...]] = ContextVar("compiling", default=())


class Field(ABC):
    """A field of a pack. A sheet that is older than the field has its start.

    Its expressions are compiled when it is first asked for, since they can name fields that come later.
    """

    stored_as: ClassVar[str]
    annotation: ClassVar[Any]
    """The type that is stored. It has no bounds, so stored values outlast a change to the pack."""
    blank: ClassVar[Any]
    keys: ClassVar[set[str]]
    """The keys of a `FieldSpec` that this type has a use for, beside those of every field."""
    is_settable = True

    def __init__(self, compiler: Compiler, name: str, spec: FieldSpec) -> None:
        self.compiler, self.name, self.spec, self.pack = compiler, name, spec, compiler.source.name
        self.title = spec.title or title_of(name)
        self._expressions: list[Expression] | None = None
        about = pydantic.Field(default=self.blank, title=self.title, exclude=not self.is_settable)
        fields: dict[str, Any] = {name: (self.annotation, about)}
        self.part = PackPart(
            f"sheet.pack.{self.pack}.{self.stored_as}.{name}",
            pydantic.create_model("PackField", __base__=Generated, **fields),
            _SEEN_BY[spec.seen_by],
            systems=(spec.system,) if spec.system else (),
            edited_by=spec.edit,
            field=self,
        )

    # Loading

    def cost(self) -> tuple[int, int]:
        """The steps that reading it takes, and the length of the chain of fields behind it."""
        if self._expressions is None:
            self._compile_once()
        own = self._expressions or []
        return sum(each.steps for each in own), 1 + max((each.depth for each in own), default=0)

    def shape(self) -> Shape:
        self.cost()
        return self._shape()

    def _compile_once(self) -> None:
        chain = (*_COMPILING.get(), self)
        with self.compiler.source.at("fields", self.name):
            if self in chain[:-1]:
                raise Mistake(f"{self.name} is worked out from itself: {', '.join(each.name for each in chain)}")
            too_long = Mistake(f"at most {limits.LONGEST_CHAIN} fields can be worked out one from another")
            if len(chain) > limits.LONGEST_CHAIN:
                raise too_long
            outer = _COMPILING.set(chain)
            try:
                self._expressions = self._compile(self.compiler.names("actor", system=self.spec.system))
            finally:
                _COMPILING.reset(outer)
            steps, depth = self.cost()
            if depth > limits.LONGEST_CHAIN:
                raise too_long
            self.compiler.check_steps(steps)

    def _expression(self, written: Any, names: Names, *keys: str, wanted: Shape = ANY) -> Expression:
        """Compile one of the field's expressions, which may read nothing more secret than the field is."""
        expression = self.compiler.expression(written, names, ("fields", self.name, *keys), wanted)
        if secret := secret_in([expression], self.part.audience("actor")):
            with self.compiler.source.at("fields", self.name, *keys):
                raise Mistake(f"{secret} is a secret from some who see {self.name}; narrow its seen_by")
        return expression

    @abstractmethod
    def _compile(self, names: Names) -> list[Expression]:
        """Compile the field's expressions, and return them all."""

    @abstractmethod
    def _shape(self) -> Shape: ...

    # Play

    def read(self, tx: Transaction, character: str) -> Any:
        """Its value, within its bounds. Raises `RuleFault` if one of its expressions fails."""
        stored = tx.get(self.part, character)
        value = self.start(tx, character) if stored is None else getattr(stored, self.name)
        return self._run(self._as_read, tx, character, value)

    def read_or_none(self, tx: Transaction, character: str) -> Any:
        """Like `read`, for showing a sheet, which one bad expression should not shut."""
        try:
            return self.read(tx, character)
        except RuleFault:
            return None

    def start(self, tx: Transaction, character: str) -> Any:
        value = self._run(self._start, tx, character)
        return self.blank if value is None else self.fitted(tx, character, value)

    def write(self, tx: Transaction, character: str, value: Any) -> None:
        """Store the nearest value that it can hold."""
        tx.put(self.part, character, self.part.model(**{self.name: self.fitted(tx, character, value)}))

    def fitted(self, tx: Transaction, character: str, value: Any) -> Any:
        """The nearest value that it can hold."""
        return self._run(self._fitted, tx, character, value)

    def to_spend(self, tx: Transaction, character: str) -> int:
        """How much of it can go to a price."""
        return 0

    def objection(self, tx: Transaction, character: str, value: Any) -> str | None:
        """Why a value that somebody typed cannot stand, or None."""
        return None

    def described(self, tx: Transaction, character: str) -> JsonObject:
        """What a page needs to draw it, beside its value."""
        return {}

    def _run(self, work: Callable[..., Any], tx: Transaction, character: str, *arguments: Any) -> Any:
        return self.compiler.run(f"fields.{self.name}", work, Moment(tx, {}, character), *arguments)

    def _start(self, moment: Moment) -> Any:
        return self.spec.start

    def _as_read(self, moment: Moment, value: Any) -> Any:
        return self._fitted(moment, value)

    @abstractmethod
    def _fitted(self, moment: Moment, value: Any) -> Any: ...


def title_of(name: str) -> str:
    """Such as "Minor charges" for minor_charges."""
    return name.replace("_", " ").capitalize()
