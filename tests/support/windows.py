"""What a Windows console does to a process: it passes on typing, Ctrl-C and Ctrl-Break, and says when it is closed.

As a program, `python windows.py TEXT COMMAND...` types the text at its own console, for the command to read.
"""

import ctypes
import os
import struct
import subprocess
import sys

EVENTS = {"Ctrl-C": 0, "Ctrl-Break": 1, "closing": 2}
_ALL_ACCESS, _KEY_EVENT, _ENTER = 0x1FFFFF, 1, 13


def send_event(pid, name):
    """Deliver an event as a console does, in a new thread of the process. The tests' own console hears nothing."""
    kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    process = ctypes.c_void_p(kernel.OpenProcess(_ALL_ACCESS, False, pid))
    thread = kernel.CreateRemoteThread(process, None, None, kernel.CtrlRoutine, ctypes.c_void_p(EVENTS[name]), 0, None)
    assert thread, ctypes.WinError(ctypes.get_last_error())
    if name == "closing":
        # Windows ends the process as soon as its handler has returned, and Wine does not.
        kernel.WaitForSingleObject(ctypes.c_void_p(thread), -1)
        kernel.TerminateProcess(process, 0)
    for handle in (ctypes.c_void_p(thread), process):
        kernel.CloseHandle(handle)


def _type(keyboard, text):
    import msvcrt

    keys = [(_ENTER, _ENTER) if letter == "\n" else (0, ord(letter)) for letter in text]
    # Each is an INPUT_RECORD of one key going down.
    records = b"".join(struct.pack("HiHHHHI", _KEY_EVENT, True, 1, key, 0, letter, 0) for key, letter in keys)
    handle = ctypes.c_void_p(msvcrt.get_osfhandle(keyboard))
    assert ctypes.windll.kernel32.WriteConsoleInputW(handle, records, len(keys), ctypes.byref(ctypes.c_ulong()))


if __name__ == "__main__":
    keyboard = os.open("CONIN$", os.O_RDWR)
    _type(keyboard, sys.argv[1])
    sys.exit(subprocess.call(sys.argv[2:], stdin=keyboard, stdout=sys.stdout, stderr=sys.stderr))
