"""The `vtt-bridge` command in real processes, always on a data folder and a port of the test's own."""

import contextlib
import json
import os
import re
import shlex
import signal
import subprocess
import sys
from dataclasses import dataclass
from urllib.parse import urlsplit

import psutil
import pytest

from tests.support import warm, windows
from vtt_bridge.host.data.atomic_file import read_when_free

WINDOWS = os.name == "nt"
posix_only = pytest.mark.skipif(WINDOWS, reason="needs POSIX signals, file modes or symbolic links")
windows_only = pytest.mark.skipif(not WINDOWS, reason="needs Windows; scripts/wine.py runs it")

ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith("VTT_BRIDGE_")
    and name not in ("FORCE_COLOR", "PYTHONIOENCODING", "PYTHONPATH", "PYTHONUTF8")
}
PROGRAM = (sys.executable, "-m", "vtt_bridge")
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", "env": ENVIRONMENT}


@dataclass
class Server:
    process: subprocess.Popen
    banner: str
    url: str

    @property
    def port(self):
        return urlsplit(self.url).port

    @property
    def links(self):
        return re.findall(r"^https?://\S+#token=\S+$", self.banner, re.MULTILINE)

    def stop(self):
        """Return everything that it printed."""
        ask_to_stop(self.process)
        return self.banner + self.process.stdout.read() + self.process.stderr.read()


def ask_to_stop(process, how=None):
    """Ask a process to stop, in the system's usual way or by "Ctrl-C". Windows also has "Ctrl-Break" and "closing"."""
    if WINDOWS:
        # In a virtual environment, python.exe only starts the real one.
        [*_, python] = [process, *(psutil.Process(process.pid).children() if sys.prefix != sys.base_prefix else ())]
        windows.send_event(python.pid, how or "Ctrl-C")
    else:
        process.send_signal({"Ctrl-C": signal.SIGINT, None: signal.SIGTERM}[how])


def words_of(line):
    """Split a printed command as this system's shell would."""
    return [word.strip('"') for word in shlex.split(line, posix=False)] if WINDOWS else shlex.split(line)


def start(program, words, *, cwd=None, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE):
    """A `Popen`, or the like of one. The project's own command is spared its imports, where that is possible."""
    if program == PROGRAM and warm.IS_POSSIBLE:
        return warm.Process(words, env=PIPES["env"], cwd=cwd, stdin=stdin, stderr=stderr)
    return subprocess.Popen([*program, *words], cwd=cwd, stdin=stdin, **PIPES | {"stderr": stderr})


class Command:
    def __init__(self, data, program=PROGRAM, cwd=None):
        self.data, self.program, self.cwd = data, program, cwd

    @contextlib.contextmanager
    def started(self, *words, stdin=subprocess.DEVNULL):
        with start(self.program, [*words, "--data", self.data], cwd=self.cwd, stdin=stdin) as process:
            try:
                yield process
            finally:
                process.kill()

    def __call__(self, *words):
        code, output, errors = self._finished(words)
        assert (code, errors) == (0, ""), errors
        return output

    def _finished(self, words, stdin=subprocess.DEVNULL):
        with self.started(*words, stdin=stdin) as process:
            output, errors = process.communicate()
        return process.returncode, output, errors

    def at_terminal(self, typed, *words):
        """Run it with a terminal as its input, at which this is typed. Return its exit code, output and errors."""
        if WINDOWS:
            line = [sys.executable, "-P", windows.__file__, typed, *self.program, *words, "--data", self.data]
            hidden_console = {"creationflags": subprocess.CREATE_NO_WINDOW, "stdin": subprocess.DEVNULL}
            done = subprocess.run(line, cwd=self.cwd, **hidden_console, **PIPES)
            return done.returncode, done.stdout, done.stderr
        keyboard, terminal = os.openpty()
        try:
            os.write(keyboard, typed.encode())
            return self._finished(words, terminal)
        finally:
            os.close(keyboard)
            os.close(terminal)

    def json(self, *words):
        return json.loads(self(*words, "--json"))

    def fails(self, *words, exit_code=None):
        """Assert that it fails with a single line, and return that."""
        code, output, errors = self._finished(words)
        assert code > 0
        assert exit_code in (None, code)
        assert (output, len(errors.splitlines())) == ("", 1), errors
        return errors

    @contextlib.contextmanager
    def serving(self, *words):
        with self.started("serve", "--port", "0", *words) as process:
            banner = read_until(process, "Ctrl-C stops the server.")
            yield Server(process, banner, re.search(r"wss?://127\.0\.0\.1:\d+/ws", banner)[0])

    def local(self):
        return json.loads(read_when_free(self.data / "local.json"))


def read_until(process, text):
    """Read a process's output, up to the end of the first line that has this text."""
    seen = ""
    while text not in seen:
        line = process.stdout.readline()
        assert line, f"it ended before printing {text!r}:\n{seen}{process.stderr.read()}"
        seen += line
    return seen
