"""What a table is told when a plugin breaks."""

import traceback

from pydantic import ValidationError

from vtt_bridge.kernel.checking import explain
from vtt_protocol.errors import PluginFailed

_LIBRARIES = ("vtt_bridge", "vtt_protocol", "pydantic", "importlib")


class PluginFault(PluginFailed):
    """A failure with its details, which are for GMs and the server's log."""

    def __init__(self, plugin: str, error: BaseException) -> None:
        super().__init__(f"plugin {plugin} failed, and nothing changed: {describe(error)}", plugin=plugin)

    @staticmethod
    def for_players() -> PluginFailed:
        return PluginFailed("a plugin failed, and nothing changed; the server's log has the details")


def describe(error: BaseException) -> str:
    """One line with the error, and the last place in a plugin's own code that it passed through."""
    if isinstance(error, ValidationError):
        given = {fault["loc"][0]: fault["input"] for fault in error.errors() if fault["loc"]}
        words = f"in {error.title}, {explain(error, None, given)}"
    else:
        words = f"{type(error).__name__}: {error}"
    place = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        if frame.f_globals.get("__name__", "").partition(".")[0] not in _LIBRARIES:
            file = frame.f_code.co_filename.replace("\\", "/").rpartition("/")[2]
            place = f" ({file}, line {line})"
    return " ".join(f"{words}{place}".encode(errors="replace").decode().split())
