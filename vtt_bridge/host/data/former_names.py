"""The names that a campaign had before it was renamed. Tabletops tie their tokens to a name, and need them."""

from pathlib import Path

from vtt_bridge.host.config.editing import replace_file
from vtt_bridge.host.data.names import NAME

_FILE, _MOST = ".former-names", 100


def former_names(home: Path) -> list[str]:
    """Those of the campaign in this folder, the latest first."""
    try:
        words = (home / _FILE).read_text(encoding="ascii", errors="ignore").split()
    except OSError:
        return []
    return [*filter(NAME.fullmatch, words)][:_MOST]


def set_former_names(home: Path, names: list[str]) -> None:
    if names:
        replace_file(home / _FILE, "\n".join(dict.fromkeys(names)))
    else:
        (home / _FILE).unlink(missing_ok=True)
