"""The sheet part that stores one field of a pack."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from vtt_bridge.api import Transaction
from vtt_bridge.kernel.state.documents import Document
from vtt_packs.expressions.shapes import Shape
from vtt_packs.file.format import FieldSpec
from vtt_plugins.contracts.characters import SheetPart


class Stored(Protocol):
    """What other rules use of a `Field`."""

    name: str
    title: str
    pack: str
    spec: FieldSpec
    is_settable: bool

    def cost(self) -> tuple[int, int]: ...
    def shape(self) -> Shape: ...
    def read(self, tx: Transaction, character: str) -> Any: ...
    def read_or_none(self, tx: Transaction, character: str) -> Any: ...
    def write(self, tx: Transaction, character: str, value: Any) -> None: ...
    def to_spend(self, tx: Transaction, character: str) -> int: ...


@dataclass(frozen=True, eq=False)
class PackPart(SheetPart[Any]):
    """A part whose name has the field's pack and type, so no other pack gets its values, and a new type spoils none."""

    field: Stored = field(kw_only=True)

    def _fields(self, tx: Transaction, character: str) -> dict[str, Any]:
        return {self.field.name: self.field.read_or_none(tx, character)}

    def _refitted(self, id: str, stored: Document) -> Document:
        """Give a document the audience that the field has now, since an author can change `seen_by`."""
        clauses = self.audience(id)._clauses
        return stored if stored.audience == clauses else Document(stored.value, stored.version, clauses)
