"""Replacing a file that another program, such as a virus scanner, is reading. Windows refuses that."""

import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from vtt_bridge.cli.local_json import read_local
from vtt_bridge.host.config.editing import replace_file
from vtt_bridge.host.config.file import read_text
from vtt_bridge.host.data import atomic_file as atomic
from vtt_bridge.host.data.folder import DataFolder


def export(file, text):
    with atomic.atomic_file(file, overwrite=True) as new:
        new.write(text.encode())


@pytest.fixture
def reader(tmp_path, monkeypatch):
    """An open file. Other systems are made to refuse its replacement, as Windows does."""
    (tmp_path / "file").write_text("old")
    replace = Path.replace

    def replace_unless_open(new, file):
        if not opened.closed:
            error = PermissionError(13, "Access is denied")
            error.winerror = 5
            raise error
        return replace(new, file)

    if os.name != "nt":
        monkeypatch.setattr(Path, "replace", replace_unless_open)
    with (tmp_path / "file").open() as opened:
        yield opened


@pytest.mark.parametrize("write", [replace_file, export])
def test_a_reader_is_waited_for(write, reader, tmp_path, monkeypatch):
    monkeypatch.setattr(atomic, "time", SimpleNamespace(sleep=lambda _: reader.close()))
    write(tmp_path / "file", "new")
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == {"file": "new"}


@pytest.mark.parametrize("write", [replace_file, export])
def test_a_reader_that_stays_leaves_the_old_file_and_no_other(write, reader, tmp_path, monkeypatch):
    monkeypatch.setattr(atomic, "time", SimpleNamespace(sleep=lambda _: None))
    with pytest.raises(PermissionError):
        write(tmp_path / "file", "new")
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == {"file": "old"}


def test_a_file_that_is_being_replaced_is_read_once_it_is_there(tmp_path, monkeypatch):
    def refuse_once(file):
        monkeypatch.setattr(Path, "read_bytes", read)
        raise PermissionError(13, "Permission denied")

    read = Path.read_bytes
    (tmp_path / "local.json").write_text('{"url": "there"}')
    monkeypatch.setattr(atomic, "_IS_WINDOWS", True)
    monkeypatch.setattr(Path, "read_bytes", refuse_once)
    assert read_local(DataFolder(tmp_path)).url == "there"
    monkeypatch.setattr(Path, "read_bytes", refuse_once)
    assert read_text(tmp_path / "local.json") == '{"url": "there"}'
