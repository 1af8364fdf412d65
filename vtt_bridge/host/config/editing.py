"""Changing a file that people also edit, without disturbing the rest of it."""

import os
import re
import shutil
import tempfile
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from vtt_bridge.host.config.file import read_config, read_text
from vtt_bridge.host.config.patching import patch_toml
from vtt_bridge.host.data.atomic_file import move_over
from vtt_bridge.kernel.names import name_key

LONGEST_CONFIG = 256_000
"""The characters that `campaign.toml` may grow to through a patch."""


def replace_file(file: Path, text: str, *, keep_mode: bool = False) -> None:
    """Replace a file in one step, so that nobody reads half of it. It is owner-only, unless it keeps its mode."""
    handle, name = tempfile.mkstemp(dir=file.parent, prefix=f".{file.name}.")
    try:
        with os.fdopen(handle, "wb") as new:
            new.write(text.encode())
            new.flush()
            os.fsync(handle)
        # The only mode on Windows is read-only, and a copy that had it could not be removed.
        if keep_mode and os.name != "nt":
            shutil.copymode(file, name)
        move_over(Path(name), file)
    finally:
        Path(name).unlink(missing_ok=True)


def edited_config(file: Path, switches: Mapping[str, bool], settings: Mapping[str, Any]) -> str | None:
    """The text of `campaign.toml` with top-level switches set, and a merge patch laid over `[settings]`.

    Returns None if that would change nothing. Raises `ValueError` for a patch that cannot be written.
    """
    text = saved = read_text(file)
    config = read_config(file, text)
    patch = {key: value for key, value in switches.items() if getattr(config, key) != value}
    for key in patch:
        text = _with_key(text, key)
    text = patch_toml(text, {**patch, "settings": settings} if settings else patch)
    if settings and len(text) > max(LONGEST_CONFIG, len(saved)):
        raise ValueError(f"this would make {file.name} longer than {LONGEST_CONFIG:,} characters; use a pack for it")
    return None if text == saved else text


def write_config(file: Path, text: str) -> None:
    """Save `campaign.toml` with the line endings that it has."""
    ending = "\r\n" if b"\r" in file.read_bytes() else "\n"
    replace_file(file.resolve(), text.replace("\n", ending), keep_mode=True)


def _with_key(text: str, key: str) -> str:
    """Add a key to TOML that lacks it: in place of its commented-out line if that is above every table, or first."""
    commented = re.finditer(rf"^# ?(?={key} *= *(true|false) *(#.*)?$)", text, re.MULTILINE)
    for edited in (text, *(text[: each.start()] + text[each.end() :] for each in commented)):
        try:
            if key in map(name_key, tomllib.loads(edited)):
                return edited
        except tomllib.TOMLDecodeError:
            continue
    return f"{key} = false\n{text}"
