"""Reading and writing a sheet, which is the fields of all its parts together, without knowing any of them."""

from collections.abc import Mapping, Sequence
from typing import Any

from vtt_bridge.api import Forbidden, InvalidParams, Kind, Transaction, Value, check, merge_patch, nearest, unknown
from vtt_plugins.characters.notes import WRITINGS
from vtt_plugins.contracts._parts import a_sheet
from vtt_plugins.contracts.characters import CONDITIONS, Character, SheetEdit, SheetPart, sheet_changed, sheet_start
from vtt_plugins.contracts.wording import spoken


def sheet_models(kinds: Sequence[Kind[Any]]) -> list[type[Value]]:
    return [kind.model for kind in kinds if isinstance(kind, SheetPart)]


def systems(tx: Transaction) -> list[str]:
    return systems_among(tx.kinds)


def systems_among(kinds: Sequence[Kind[Any]]) -> list[str]:
    return sorted({system for kind in kinds if isinstance(kind, SheetPart) for system in kind.systems})


def parts(tx: Transaction, system: str) -> list[SheetPart[Any]]:
    return parts_among(tx.kinds, system)


def parts_among(kinds: Sequence[Kind[Any]], system: str) -> list[SheetPart[Any]]:
    """List the parts of a system's sheet: its own, and then those that they borrow."""
    own = [kind for kind in kinds if isinstance(kind, SheetPart) and system in (kind.systems or [system])]
    every = dict.fromkeys([*own, *(borrowed for part in own for borrowed in part.borrows)])
    taken = {name for part in every if part not in WRITINGS for name in part.model.__pydantic_fields__}
    return [part for part in every if part not in WRITINGS or taken.isdisjoint(part.model.__pydantic_fields__)]


def is_open_to_owner(tx: Transaction, part: SheetPart[Any]) -> bool:
    """Whether a character's owner may set this part's fields."""
    return part.edited_by == "owner" or (part.edited_by == "players_edit" and tx.players_edit)


def read_sheet(tx: Transaction, character: Character) -> dict[str, Any]:
    """Read a sheet as one object, from the parts that the sender may see."""
    subject = tx.subject(character.id)
    sheet = {**character.model_dump(), **(subject._asdict() if subject else {})}
    for part in parts(tx, character.system):
        if tx.may_see(part.audience(character.id)):
            sheet.update(part._fields(tx, character.id))
    return sheet


def write_sheet(tx: Transaction, character: Character, given: Mapping[str, Any], *, by_owner: bool = False) -> None:
    """Lay the given fields over the sheet, start any part that it lacks, and let the plugins follow up."""
    own = parts(tx, character.system)
    fields = [name for part in own for name in part.model.model_fields]
    for name in given:
        if name not in fields:
            raise InvalidParams(f"on {a_sheet(tx, character.system)}, {unknown('field', name, fields)}")
    before = {part: tx.get(part, character.id) for part in own}
    for part in own:
        patch = {name: value for name, value in given.items() if name in part.model.model_fields}
        if patch and not tx.may_see(part.audience(character.id)):
            raise Forbidden(f"you may not see this sheet's {spoken(min(patch))}, and so may not set that; ask a GM")
        if patch or (before[part] is None and part not in WRITINGS):
            base = before[part] or _start(tx, character, part, given)
            tx.put(part, character.id, _patched(base, patch))
    tx.collect(sheet_changed, character=character, edit=SheetEdit(given, before.get, by_owner))


def copy_sheet(tx: Transaction, source: Character, copy: Character) -> None:
    """Copy a sheet, but for its conditions, which may run on the original's timers, and any notes of its player's."""
    left_out = [CONDITIONS, *(part for part in WRITINGS if source.owner and part.edited_by == "owner")]
    values = [tx.get(part, source.id) for part in parts(tx, source.system) if part not in left_out]
    write_sheet(tx, copy, {name: field for value in values if value for name, field in value.model_dump().items()})


def _patched(base: Value, patch: Mapping[str, Any]) -> Value:
    old = base.model_dump()
    new = merge_patch(old, patch)
    try:
        return check(type(base), new)
    except InvalidParams as error:
        # A misspelt key starts a new row, which is then faulted for what the real row already has.
        for field, rows in new.items():
            if isinstance(rows, dict) and isinstance(old.get(field), dict):
                for key in rows.keys() - old[field].keys():
                    if f"{field}.{key}." in error.message and (guess := nearest(key, old[field])):
                        raise InvalidParams(f"{error.message}; for {key!r}, did you mean {guess!r}?") from None
        raise


def _start(tx: Transaction, character: Character, part: SheetPart[Any], given: Mapping[str, Any]) -> Any:
    answers = tx.collect(sheet_start, character=character, part=part, given=given)
    return answers[-1] if answers else part.model()
