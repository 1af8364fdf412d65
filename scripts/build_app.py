"""Build the single-file app for this system, as dist/vtt-bridge or dist/vtt-bridge.exe.

    python3 scripts/build_app.py [options of PyInstaller, such as --distpath DIR]

The script needs only Python 3.11 or newer, and sets up the checkout's virtual environment as run.py does. A Python that
already has PyInstaller and this checkout installed is used as it is. app.spec says what goes into the app.
"""

import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from run import ROOT, VENV, run, set_up, tool


def main(options: list[str]) -> int:
    if options in (["-h"], ["--help"]):
        print(__doc__.strip())
        return 0
    command = [python_to_build_with(), "-m", "PyInstaller", "--log-level", "WARN", "--distpath", ROOT / "dist"]
    with tempfile.TemporaryDirectory(prefix="vtt-bridge-") as work:
        return run([*command, "--workpath", work, *options, ROOT / "scripts" / "app.spec"])


def python_to_build_with() -> Path:
    bridge = find_spec("vtt_bridge")
    if find_spec("PyInstaller") and bridge and Path(bridge.origin).resolve().parent.parent == ROOT:
        return Path(sys.executable)
    # A contributor's environment has PyInstaller from the extra `dev`, and keeps that.
    set_up(VENV, None if tool(VENV, "pyinstaller").exists() else "app")
    return tool(VENV, "python")


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
