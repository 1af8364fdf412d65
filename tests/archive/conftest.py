import contextlib
import sqlite3
import sys
import zipfile
from typing import NamedTuple

import pytest

from tests.compatibility.make_samples import SAMPLES
from vtt_bridge.cli import main


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


class Campaigns:
    """`vtt-bridge campaign`, in this process, which saves starting Python for each of many files."""

    def __init__(self, data, database, monkeypatch, capsys):
        self.data, self.database, self._monkeypatch, self._capsys = data, database, monkeypatch, capsys

    def at(self, data, database=None):
        return Campaigns(data, database, self._monkeypatch, self._capsys)

    def run(self, *words):
        where = ["--data", self.data, *(["--database", self.database] if self.database else [])]
        self._monkeypatch.setattr(sys, "argv", ["vtt-bridge", "campaign", *map(str, [*words, *where])])
        self._capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        return Outcome(ended.value.code or 0, *self._capsys.readouterr())

    def __call__(self, *words):
        outcome = self.run(*words)
        assert outcome.code == 0, outcome.err
        return outcome

    def fails(self, *words):
        """Assert that it fails with a single line and changes nothing, and return the line."""
        before, outcome = self.contents(), self.run(*words)
        assert (outcome.code > 0, outcome.out, len(outcome.err.splitlines())) == (True, "", 1), outcome
        assert self.contents() == before
        return outcome.err

    def contents(self):
        files = {path: path.is_file() and path.read_bytes() for path in (self.data / "campaigns").rglob("*")}
        if not (self.data / "bridge.sqlite3").exists():
            return files, []
        with contextlib.closing(sqlite3.connect(self.data / "bridge.sqlite3")) as database:
            return files, [line for line in database.iterdump() if line.startswith("INSERT")]


@pytest.fixture
def campaign(tmp_path, database, monkeypatch, capsys):
    """It works on the data folder and the database of the `host` fixture."""
    for name in ("VTT_BRIDGE_DATABASE", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    return Campaigns(tmp_path / "data", database, monkeypatch, capsys)


@pytest.fixture
def sample():
    return SAMPLES / "archive-1.zip"


@pytest.fixture
def altered(sample, tmp_path):
    """Copy the sample with some members changed: to bytes, by a function of their bytes, or to None for gone."""

    def alter(changes, rename=lambda name: name):
        with zipfile.ZipFile(sample) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        members |= {name: new(members[name]) if callable(new) else new for name, new in changes.items()}
        with zipfile.ZipFile(tmp_path / "altered.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                if content is not None:
                    archive.writestr(rename(name), content)
        return tmp_path / "altered.zip"

    return alter


@pytest.fixture
async def operator(host, table):
    return await (await host.connect()).hello(host.operator_token())
