"""Starting the bridge and its peers as processes of their own, and reading what they use."""

import contextlib
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.load import Fault

ROOT = Path(__file__).parents[1]
_NODE_PEER = ROOT / "benchmarks" / "peers" / "node"


class Missing(Exception):
    """Something is not installed. The message says what would install it."""


class Server(NamedTuple):
    pid: int
    port: int

    @property
    def url(self) -> str:
        return f"ws://127.0.0.1:{self.port}/ws"

    def resident_bytes(self) -> int:
        return psutil.Process(self.pid).memory_info().rss


Starting = contextlib.AbstractContextManager[Server]


@contextlib.contextmanager
def started(*command: str | Path, root: Path = ROOT, environment: dict[str, str] | None = None) -> Iterator[Server]:
    """Run a server until the block ends. The first line that it prints must have its address."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=root, env=environment) as process:
        try:
            assert process.stdout
            address = re.search(r"ws://127\.0\.0\.1:(\d+)", process.stdout.readline())
            if address is None:
                raise Fault(f"this did not start: {' '.join(map(str, command))}")
            yield Server(process.pid, int(address[1]))
        finally:
            process.terminate()
            process.communicate()


def bridge(
    data: Path, database: str | None = None, *, root: Path = ROOT, environment: dict[str, str] | None = None
) -> Starting:
    options = ["--port", "0", "--rate-limit", "0", "--data", data, *(["--database", database] if database else [])]
    # A backup would fall in one sample and not in the next. It is timed as a neighbour, and older commits make none.
    options += ["--backup-minutes", "0"] if (root / "vtt_bridge" / "server" / "backups.py").exists() else []
    return started(sys.executable, "-m", "vtt_bridge", "serve", *options, root=root, environment=environment)


def relay(entry_bytes: int = 0) -> Starting:
    return started(sys.executable, "-m", "benchmarks.peers.relay", str(entry_bytes))


def echo(entry_bytes: int = 0) -> Starting:
    return started(sys.executable, "-m", "benchmarks.peers.echo", str(entry_bytes))


def python_socketio() -> Starting:
    if not (find_spec("socketio") and find_spec("aiohttp")):
        raise Missing('it needs the extra `bench`; in the checkout, run pip install -e ".[bench]"')
    return started(sys.executable, "-m", "benchmarks.peers.python_socketio")


def node_socketio() -> Starting:
    node, npm = shutil.which("node"), shutil.which("npm")
    if not (node and npm):
        raise Missing("it needs Node, with npm")
    installed, lock = _NODE_PEER / "node_modules" / ".package-lock.json", _NODE_PEER / "package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < lock.stat().st_mtime:
        install = [npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
        if subprocess.run(install, cwd=_NODE_PEER, stdout=subprocess.DEVNULL).returncode:
            raise Missing(f"`npm ci` failed in {_NODE_PEER}")
    return started(node, _NODE_PEER / "relay.mjs")


def cpu_seconds(pids: Iterable[int]) -> float:
    """Every thread of these processes, and of their children, which is where PostgreSQL does its work."""
    total = 0.0
    for parent in map(psutil.Process, pids):
        for process in (parent, *parent.children(recursive=True)):
            with contextlib.suppress(psutil.NoSuchProcess):
                used = process.cpu_times()
                total += used.user + used.system + used.children_user + used.children_system
    return total
