"""Running one of the bridge's modules in a process of its own, from an installation or from the single-file app."""

import os
import sys
from typing import Any

IS_APP: bool = getattr(sys, "frozen", False)
"""Whether this is the single-file app, in which `sys.executable` is the app and not a Python."""
MODULE_VARIABLE = "_VTT_BRIDGE_MODULE"
"""The environment variable that has the app run a module in place of the command."""

_app_variables: dict[str, str] = {}


def python_running(module: str) -> dict[str, Any]:
    """The `args` and `env` for `subprocess`. The process imports what this one would, whatever folder it is in."""
    if IS_APP:
        return {"args": [sys.executable], "env": os.environ | _app_variables | {MODULE_VARIABLE: module}}
    path = os.pathsep.join(filter(None, sys.path))
    return {"args": [sys.executable, "-P", "-m", module], "env": os.environ | {"PYTHONPATH": path}}


def hide_app_libraries() -> None:
    """Keep the programs that the app starts, such as a browser, from loading its libraries in place of their own.

    Only `python_running` still passes on PyInstaller's variables, so that its processes use the files that are
    already unpacked.
    """
    unpacked = vars(sys)["_MEIPASS"]
    for name, value in [*os.environ.items()]:
        if name.startswith("_PYI_") or (name == "LD_LIBRARY_PATH" and value.startswith(unpacked)):
            _app_variables[name] = os.environ.pop(name)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = _app_variables["LD_LIBRARY_PATH_ORIG"] = original
    if sys.platform == "win32":
        import ctypes

        # Programs inherit a folder that was set, but not one that was added.
        os.add_dll_directory(unpacked)
        ctypes.windll.kernel32.SetDllDirectoryW(None)
