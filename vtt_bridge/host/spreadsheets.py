"""Reading a table's rows from a CSV file, as spreadsheets save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from vtt_bridge.host.config import read_text
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.kernel.names import name_key, quoted, unknown
from vtt_protocol.values import JsonObject

_DELIMITERS = ",;\t|"
_REMARKS = ("notes", "note", "remarks", "comments", "comment")
_TRUE, _FALSE = ("true", "yes", "y", "x", "1", "on"), ("false", "no", "n", "0", "off")
_NUMBER = re.compile(r"[-+]?[0-9]+(?:[.,][0-9]+)?(?:[eE][-+]?[0-9]{1,2})?|[-+]?[0-9]{1,3}(?:[ ,.'][0-9]{3})+")
_AMBIGUOUS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_RANGE = re.compile(r"([0-9]{1,3})\s*(?:-|\u2013|to)\s*([0-9]{1,3})")


class Sheet(NamedTuple):
    rows: JsonObject
    lines: dict[str, int]
    """The spreadsheet row that each of the table's rows came from."""


def read_sheet(file: Path, row_schema: JsonObject, named: JsonObject) -> Sheet:
    """`row_schema` is the JSON schema of a row, and `named` resolves its references."""
    keys, columns = _layout(_resolved(row_schema, named), named)
    sheet = Sheet({}, {})
    for line, cells in _records(file, keys, columns):
        names = [name_key(cells.pop(key, "")) for key in keys]
        if not all(names):
            raise CampaignError(f"{file}, row {line}: {keys[names.index('')]} is empty")
        if (first := sheet.lines.setdefault(".".join(names), line)) != line:
            raise CampaignError(f"{file}, row {line}: {' '.join(names)} is already in row {first}; keep one")
        row = {}
        for column, text in cells.items():
            try:
                row[column] = _cell(text, columns[column], named)
            except ValueError as error:
                raise CampaignError(f"{file}, row {line}, column {column}: {error}") from None
        into = sheet.rows.setdefault(names[0], {}) if len(names) > 1 else sheet.rows
        into[names[-1]] = row.get("value") if list(columns) == ["value"] else row
    return sheet


def _layout(row: JsonObject, named: JsonObject) -> tuple[list[str], JsonObject]:
    """The columns that name a row, and the schemas of the rest."""
    if "properties" in row:
        return ["name"], row["properties"]
    if isinstance(inner := row.get("additionalProperties"), dict) and "properties" in _resolved(inner, named):
        return ["name", "part"], _resolved(inner, named)["properties"]
    return ["name"], {"value": row}


def _records(file: Path, keys: list[str], columns: JsonObject) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row below the heading, without its empty cells. Titles above the heading and blank rows are passed over."""
    text, known = read_text(file, fallback="cp1252"), [*keys, *columns]
    found = []
    for delimiter in _DELIMITERS:
        rows = enumerate(_grid(file, text, delimiter, strict=False))
        found += [(at, delimiter) for at, row in rows if "name" in map(name_key, row) and sum(map(bool, row)) > 1][:1]
    if not found:
        raise CampaignError(f"{file} needs a heading row with name and some of: {', '.join(known[1:])}")
    top, delimiter = min(found, key=lambda each: each[0])
    grid = _grid(file, text, delimiter, strict=True)
    heading = [name_key(cell) for cell in grid[top]]
    for at, column in enumerate(heading):
        if column and column not in (*known, *_REMARKS):
            raise CampaignError(f"{file}, row {top + 1}: {unknown('column', grid[top][at], [*known, 'notes'])}")
        if column and column in heading[:at]:
            raise CampaignError(f"{file}, row {top + 1}: there are two columns named {column}")
    for line, row in enumerate(grid[top + 1 :], start=top + 2):
        if any(cell and (at >= len(heading) or not heading[at]) for at, cell in enumerate(row)):
            raise CampaignError(f"{file}, row {line} has a cell under no heading; quote any text that holds a comma")
        cells = {column: cell for column, cell in zip(heading, row, strict=False) if cell and column in known}
        if cells and [name_key(cell) for cell in row] != heading:
            yield line, cells


def _grid(file: Path, text: str, delimiter: str, *, strict: bool) -> list[list[str]]:
    """Unless it is strict, a quote that is never closed swallows the rows after it."""
    grid: list[list[str]] = []
    try:
        for row in csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict):
            grid.append([cell.strip() for cell in row])
    except csv.Error as error:
        raise CampaignError(f"{file}, row {len(grid) + 1}: {error}; check that its quotes are in pairs") from None
    return grid


def _cell(text: str, schema: JsonObject, named: JsonObject) -> Any:
    """Text that fits none of the column's types is left as it is, for the row's own check to explain."""
    forms = list(_forms(schema, named))
    types = {form.get("type") for form in forms}
    for form in forms:
        for word in form.get("enum") or ([form["const"]] if "const" in form else ()):
            if isinstance(word, str) and name_key(text) == word:
                return word
    if "boolean" in types and text.casefold() in _TRUE + _FALSE:
        return text.casefold() in _TRUE
    if types & {"integer", "number"} and _NUMBER.fullmatch(
        plain := " ".join(unicodedata.normalize("NFKC", text).replace("\u2212", "-").split())
    ):
        return _number(plain)
    if array := next((form for form in forms if form.get("type") == "array"), None):
        items = array.get("items", {})
        if _resolved(items, named).get("type") == "integer":
            text = _RANGE.sub(lambda span: ",".join(map(str, range(int(span[1]), int(span[2]) + 1))), text).replace(
                " ", ","
            )
        return [_cell(piece.strip(), items, named) for piece in re.split("[,;|\n]", text) if piece.strip()]
    return text


def _number(text: str) -> int | float:
    if _AMBIGUOUS.fullmatch(text):
        raise ValueError(f"{quoted(text)} could be thousands or a fraction; write it with no separator or other digits")
    digits = (
        text.replace(",", ".") if re.fullmatch(r"[-+]?[0-9]+[.,][0-9]+([eE].*)?", text) else re.sub("[ ,.']", "", text)
    )
    number = float(digits)
    return int(number) if number.is_integer() else number


def _forms(schema: JsonObject, named: JsonObject) -> Iterator[JsonObject]:
    schema = _resolved(schema, named)
    for form in schema.get("anyOf", ()):
        yield from _forms(form, named)
    if "anyOf" not in schema:
        yield schema


def _resolved(schema: JsonObject, named: JsonObject) -> JsonObject:
    found: JsonObject = named[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    return found
