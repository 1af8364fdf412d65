"""Hearing each way in which a person or the system asks a server to stop."""

import signal
import sys
import threading
from collections.abc import Callable

_CTRL_C, _CTRL_BREAK = 0, 1
_console_handlers: list[object] = []
"""Windows holds only a handler's address, so this keeps it from being freed."""


def call_on_stop(stop: Callable[[], object]) -> None:
    """Call `stop` on Ctrl-C and SIGTERM, and on Windows also on Ctrl-Break and when the console's window is closed.

    It may be called from another thread, and more than once.
    """
    # Not loop.add_signal_handler, which Windows lacks.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop())
    if sys.platform == "win32":
        import ctypes

        def on_event(event: int) -> bool:
            if event == _CTRL_C:
                return False
            stop()
            if event != _CTRL_BREAK:
                # Once this returns from a closing window, Windows ends the process. Until then it allows five seconds.
                threading.Event().wait()
            return True

        _console_handlers.append(handler := ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)(on_event))
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
