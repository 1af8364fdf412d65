"""The commands that only read, on a data folder that they cannot write to."""

import contextlib
import os
import shutil
import sqlite3
import subprocess
import zipfile

import pytest

from tests.support.browser import needed
from tests.support.command import PROGRAM, Command, posix_only
from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.store import FILE, Store, StoreError


def bound_by_permissions():
    """The words to put before a command. Root obeys file modes once it has lost the right to override them."""
    if os.geteuid():
        return []
    return [needed(shutil.which("setpriv"), "setpriv"), "--bounding-set=-dac_override", "--inh-caps=-dac_override"]


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@contextlib.contextmanager
def read_only(data):
    """Yield the command, on a folder that it cannot change. It must leave no temporary copy behind."""
    scratch, before = data.with_name("scratch"), contents(data)
    scratch.mkdir()
    subprocess.run(["chmod", "-R", "a-w", data], check=True)
    try:
        assert subprocess.run([*bound_by_permissions(), "touch", data / "new"], capture_output=True).returncode
        yield Command(data, ("env", f"TMPDIR={scratch}", *bound_by_permissions(), *PROGRAM))
    finally:
        subprocess.run(["chmod", "-R", "u+w", data], check=True)
    assert (contents(data), contents(scratch)) == (before, {})


@pytest.fixture(scope="module")
def killed(tmp_path_factory):
    """The folder of a server that was killed, whose last roll is only in the WAL, and that roll's number."""
    bridge = Command(tmp_path_factory.mktemp("killed") / "data")
    with bridge.serving() as server:
        server.stop()
    with bridge.serving():
        seq = bridge.json("roll", "3d", "--label", "the last roll")["seq"]
    assert b"the last roll" not in (bridge.data / FILE).read_bytes()
    return bridge.data, seq


def run_sql(data, script):
    with contextlib.closing(sqlite3.connect(data / FILE)) as connection:
        connection.executescript(script)


STATES = {
    "killed": lambda data: None,
    "killed, and copied without -shm": lambda data: (data / f"{FILE}-shm").unlink(),
    "stopped": lambda data: run_sql(data, "PRAGMA wal_checkpoint"),
    "older format": lambda data: run_sql(data, "ALTER TABLE tokens DROP COLUMN operator; PRAGMA user_version = 1"),
}


@posix_only
@pytest.mark.parametrize("state", STATES)
def test_an_export_has_every_entry(killed, state, tmp_path):
    data = shutil.copytree(killed[0], tmp_path / "data")
    STATES[state](data)
    with read_only(data) as bridge:
        bridge("campaign", "export", "demo", tmp_path / "demo.zip")
    with zipfile.ZipFile(tmp_path / "demo.zip") as archive:
        lines = archive.read("log.jsonl").splitlines()
    assert (len(lines), b"the last roll" in lines[-1]) == (killed[1], True)


@posix_only
def test_every_command_that_only_reads_works(killed, tmp_path):
    data = shutil.copytree(killed[0], tmp_path / "data")
    STATES["older format"](data)
    DataFolder(data).create_campaign("never-served")
    with read_only(data) as bridge:
        assert "the last roll" in bridge("campaign", "log", "demo")
        assert [each["entries"] for each in bridge.json("campaign", "list")] == [killed[1], 0]
        assert "No damage" in bridge("check")
        assert [each["seat"] for each in bridge.json("token", "list", "demo")] == ["gm"]
        assert "never-served loads" in bridge("plugin", "check", "--campaign", "never-served")
        assert "ore_pools" in bridge("plugin", "list", "--campaign", "demo")
        assert bridge.json("odds", "45%", "--campaign", "demo")["success"] == pytest.approx(0.45)
        assert FILE in bridge.fails("token", "create", "demo", "--role", "gm", "--seat", "gm")


@pytest.mark.parametrize("state", ["stopped", "older format"])
def test_reading_changes_nothing_in_a_folder_that_could_be_written(killed, state, tmp_path):
    data = shutil.copytree(killed[0], tmp_path / "data")
    STATES[state](data)
    before = contents(data)
    Command(data)("campaign", "list")
    with Store(data, read_only=True) as store, pytest.raises(StoreError, match="readonly"):
        store.tokens.create("demo", "gm", "gm")
    assert contents(data) == before
