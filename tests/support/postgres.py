"""A temporary PostgreSQL from the system's binaries, on a loopback port of its own."""

import contextlib
import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psutil
import psycopg

from tests.support.browser import needed


def binaries():
    on_path = shutil.which("initdb")
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    if os.name == "nt":
        # Wine shows Linux's programs too.
        debian = []
    found = needed(on_path or (debian and debian[-1]), "PostgreSQL's server programs, such as initdb")
    return Path(found).resolve().parent


def dump(url, *options):
    """What pg_dump writes of a database, without its comments, its settings and its commands for psql."""
    command = [binaries() / "pg_dump", "--inserts", "--no-owner", *options, url]
    lines = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout.splitlines()
    left_out = "--", "\\", "SET ", "SELECT pg_catalog.set_config"
    return "".join(f"{line}\n" for line in lines if line and not line.startswith(left_out))


def execute(url, statements):
    """Run statements on a connection of their own, and return the rows of the first."""
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statements)
        return cursor.fetchall() if cursor.description else []


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class Postgres:
    def __init__(self, *settings):
        self._binaries, self._settings, self._numbers = binaries(), settings, itertools.count(1)
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="vtt-postgres-"))
        if self._user:
            shutil.chown(self.folder, self._user)
        self._run("initdb", "--username", "test", "--auth", "trust", "--encoding", "UTF8", "--no-locale", "--no-sync")
        self.port = _free_port()
        self.start()
        return self

    def __exit__(self, *_):
        self._run("pg_ctl", "stop", "--mode", "immediate", check=False)
        shutil.rmtree(self.folder)

    def start(self):
        settings = [f"port={self.port}", "listen_addresses=127.0.0.1", "unix_socket_directories=", *self._settings]
        options = " ".join(f"-c {each}" for each in settings)
        self._run("pg_ctl", "start", "--log", self.folder / "log", "--options", options)

    def stop(self, mode="immediate"):
        """An immediate stop is a crash, which the next start recovers from."""
        self._run("pg_ctl", "stop", "--mode", mode)

    @contextlib.contextmanager
    def frozen(self):
        """Every process of the server is stopped until the block ends, with its sockets still open."""
        main = psutil.Process(int((self.folder / "data" / "postmaster.pid").read_text().split()[0]))
        main.suspend()
        processes = [main, *main.children()]
        try:
            for process in processes:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.suspend()
            yield
        finally:
            for process in processes:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.resume()

    def url(self, name="postgres"):
        return f"postgresql://test@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        name = f"test{next(self._numbers)}"
        execute(self.url(), f"CREATE DATABASE {name}")
        return self.url(name)

    @contextlib.contextmanager
    def pooled(self, url, **settings):
        """Put PgBouncer, with these settings, in front of one of the databases. Yields the URL to connect to."""
        program = needed(shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin"), "PgBouncer")
        name, port, file = url.rpartition("/")[2], _free_port(), self.folder / "pgbouncer.ini"
        settings |= {"listen_addr": "127.0.0.1", "listen_port": port, "unix_socket_dir": "", "auth_type": "any"}
        lines = ["[databases]", f"{name} = host=127.0.0.1 port={self.port} user=test", "[pgbouncer]"]
        file.write_text("\n".join([*lines, *(f"{key} = {value}" for key, value in settings.items()), ""]))
        with subprocess.Popen([program, file], user=self._user, stderr=subprocess.PIPE, text=True) as process:
            try:
                assert any("process up" in line for line in process.stderr), "PgBouncer did not start"
                yield f"postgresql://test@127.0.0.1:{port}/{name}"
            finally:
                process.kill()

    def _run(self, program, *words, check=True):
        line = [self._binaries / program, *words, "--pgdata", self.folder / "data"]
        done = subprocess.run(line, user=self._user, cwd=self.folder, capture_output=True, text=True)
        assert not (check and done.returncode), done.stdout + done.stderr
