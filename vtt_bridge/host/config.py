"""Reading `campaign.toml`."""

import codecs
import tomllib
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from vtt_bridge.host.errors import CampaignError
from vtt_bridge.kernel.checking import explain
from vtt_bridge.kernel.names import Name, name_key
from vtt_bridge.kernel.values import Value


class Config(Value):
    disable: list[Name] = Field(default_factory=list)
    plugins: list[Name] = Field(default_factory=list)
    player_dice: bool = False
    open_methods: list[str] = Field(default_factory=list)
    settings: dict[Name, dict[Name, Any]] = Field(default_factory=dict)


def read_config(file: Path) -> Config:
    """Raise `CampaignError`, naming the line or the key, if the file cannot be used."""
    try:
        table = {name_key(key): value for key, value in tomllib.loads(read_text(file)).items()}
    except tomllib.TOMLDecodeError as error:
        raise CampaignError(f"{file} is not valid TOML: {error}") from None
    try:
        return Config.model_validate(table)
    except ValidationError as error:
        raise CampaignError(f"{file}: {explain(error, Config, table, noun='key')}") from None


def read_text(file: Path) -> str:
    """Read a file as editors save it: UTF-8 or UTF-16, with any line endings."""
    try:
        stored = file.read_bytes()
        wide = stored.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return stored.decode("utf-16" if wide else "utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except OSError as error:
        raise CampaignError(f"cannot read {file}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise CampaignError(f"{file}, line {line}, is not UTF-8 text; save the file as UTF-8") from None
