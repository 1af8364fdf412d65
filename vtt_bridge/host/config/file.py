"""Reading `campaign.toml`, and listing the files that make up a campaign's rules."""

import contextlib
import os
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from vtt_bridge.host.config.saved_text import decode_text
from vtt_bridge.host.data.atomic_file import read_when_free
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.kernel.checking import explain
from vtt_bridge.kernel.names import Name, name_key, quoted
from vtt_bridge.kernel.values import Value

CONFIG, PACKS, PLUGINS, TABLES = "campaign.toml", "packs", "plugins", "tables"
TABLE_ENDINGS = (".csv", ".xlsx", ".xlsm", ".xls", ".ods")

FENCE = re.compile(r"^[ \t\ufeff]*(?:`{3,}|~{3,}) ?\w*[ \t\r]*$", re.MULTILINE)
"""A line that opens or closes a block of code in Markdown."""

_LOOKALIKES = re.compile("[\u00a0\u2000-\u200b\u2018-\u201e\u202f\u3000]")


class Config(Value):
    """The contents of `campaign.toml`."""

    disable: list[Name] = Field(default_factory=list)
    """Built-in plugins to turn off."""
    plugins: list[Name] = Field(default_factory=list)
    """Installed plugins to turn on, and the order of those and the files in plugins/."""
    replace: dict[Name, Name] = Field(default_factory=dict)
    """Plugins of your own in place of built-in ones, as in { healing = "gritty" }."""
    player_dice: bool = Field(default=False, title="Players use real dice")
    """Let players type in the faces of real dice."""
    players_edit: bool = Field(default=False, title="Players edit their sheets")
    """Let players change the stats, skills, powers and gear on their own sheets."""
    open_methods: list[str] = Field(default_factory=list)
    """GM methods that players may call too."""
    settings: dict[Name, dict[Name, Any]] = Field(default_factory=dict)


def read_config(file: Path, draft: str | None = None) -> Config:
    """Read and check `campaign.toml`, or a draft of it.

    Raises:
        CampaignError: naming the line or the key, if the file cannot be used.
    """
    written = read_toml(file, read_text(file) if draft is None else draft)
    table = {name_key(key): value for key, value in written.items()}
    try:
        return Config.model_validate(table)
    except ValidationError as error:
        raise CampaignError(f"{file}: {explain(error, Config, table, noun='key')}") from None


def read_toml(file: Path | str, text: str) -> dict[str, Any]:
    """Parse TOML that a person wrote. `file` names it in the `CampaignError` for a mistake."""
    try:
        written = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise CampaignError(f"{file} is not valid TOML: {error}{_syntax_hint(text, error)}") from None
    _check_spelt_once(file, written)
    return written


def _syntax_hint(text: str, error: tomllib.TOMLDecodeError) -> str:
    """A hint for a TOML error that is a capital in true or false, or a fence, space or quote from pasted text."""
    if fence := FENCE.search(text):
        number = text.count("\n", 0, fence.start()) + 1
        return f"; line {number} is a Markdown fence, so keep only what lies between the fences"
    place = re.search(r"at line (\d+), column (\d+)", str(error))
    if place and text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :].startswith(("True", "False")):
        return "; write true and false in lower case"
    if place and (line := text.split("\n")[int(place[1]) - 1]).count("{") > line.count("}"):
        return "; a { ... } has to be closed on the line that it starts on"
    found = place and _LOOKALIKES.match(text.split("\n")[int(place[1]) - 1], int(place[2]) - 1)
    return f"; that is a {unicodedata.name(found[0]).lower()}, so type a plain one in its place" if found else ""


def _check_spelt_once(file: Path | str, table: dict[str, Any], under: str = "") -> None:
    """Refuse two spellings of one key. TOML allows them, and the second would silently win."""
    spellings: dict[str, str] = {}
    for key, value in table.items():
        if (first := spellings.setdefault(name_key(key), key)) != key:
            raise CampaignError(f"{file}: {quoted(under + first)} and {quoted(under + key)} are one key; keep one")
        if isinstance(value, dict):
            _check_spelt_once(file, value, f"{under}{key}.")


def read_text(file: Path) -> str:
    """Read a file as editors save it: UTF-8 or UTF-16, with any line endings."""
    try:
        return decode_text(read_when_free(file), fallback=None)
    except OSError as error:
        raise CampaignError(f"cannot read {file}: {error.strerror}") from None
    except ValueError as error:
        raise CampaignError(f"{file}, {error}") from None


def rule_files(folder: Path) -> list[os.DirEntry[str]]:
    """The files in a campaign's folder that make up its rules."""
    found: list[os.DirEntry[str]] = []
    # A server calls this for every campaign all the time, and joining a Path takes longer than listing a folder.
    for inner, ending in (("", CONFIG), (PACKS, ".toml"), (PLUGINS, ".py"), (TABLES, TABLE_ENDINGS)):
        with contextlib.suppress(OSError), os.scandir(f"{folder}{os.sep}{inner}") as entries:
            found += (
                entry
                for entry in entries
                if entry.name.lower().endswith(ending)
                and not entry.name.startswith((".", "~") if inner == PACKS else (".", "~", "test_"))
            )
    return found
