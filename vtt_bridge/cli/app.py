"""The script that the single-file app runs: the `vtt-bridge` command or, with no arguments, `serve --open`."""

import contextlib
import os
import runpy
import sys
import traceback

from vtt_bridge.cli.output.terminal import can_ask
from vtt_bridge.host.processes import MODULE_VARIABLE, hide_app_libraries

_STOPPED = (None, 0, 130)


def main() -> None:
    hide_app_libraries()
    module = os.environ.pop(MODULE_VARIABLE, None)
    if module or sys.argv[1:]:
        runpy.run_module(module or "vtt_bridge", run_name="__main__", alter_sys=bool(module))
        return
    sys.argv += ["serve", "--open"]
    try:
        runpy.run_module("vtt_bridge", run_name="__main__")
    except SystemExit as stop:
        if stop.code not in _STOPPED:
            _wait_for_reader()
        raise
    except Exception:
        traceback.print_exc()
        _wait_for_reader()
        sys.exit(1)


def _wait_for_reader() -> None:
    """Keep the window open, since one that a double click opened closes with the program."""
    if can_ask():
        with contextlib.suppress(EOFError, KeyboardInterrupt):
            input("Press Enter to close.\n")


if __name__ == "__main__":
    main()
