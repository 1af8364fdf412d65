"""A data folder or a database on a network drive, or in a synced folder."""

import contextlib
import ctypes
import sqlite3
from pathlib import Path, PurePosixPath, PureWindowsPath
from types import SimpleNamespace

import psutil
import pytest

from tests.support.command import WINDOWS, Command, windows_only
from vtt_bridge.cli.drives import _unsafe_place, drive_warnings
from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.store import FILE, Store
from vtt_bridge.store.exporting import StoredCampaign
from vtt_bridge.store.sqlite.connection import _uri

NETWORK = "on a network drive"


def warnings(data, database=None):
    data.mkdir(parents=True, exist_ok=True)
    with Store(data, database and f"sqlite:///{database}") as store:
        return drive_warnings(DataFolder(data), store)


@pytest.mark.parametrize(
    ("path", "service"),
    [
        (PureWindowsPath(r"C:\Users\Ana\OneDrive\Documents\games"), "OneDrive"),
        (PureWindowsPath(r"C:\Users\Ana\OneDrive - Night School\games"), "OneDrive"),
        (PureWindowsPath(r"C:\Users\Ana\Dropbox (Personal)\games"), "Dropbox"),
        (PureWindowsPath(r"C:\Users\Ana\iCloudDrive\games"), "iCloud"),
        (PureWindowsPath(r"G:\My Drive\games"), "Google Drive"),
        (PurePosixPath("/Users/ana/Library/Mobile Documents/com~apple~CloudDocs/games"), "iCloud"),
        (PurePosixPath("/Users/ana/Library/CloudStorage/GoogleDrive-ana@example.com/games"), "Google Drive"),
        (PurePosixPath("/Users/ana/Library/CloudStorage/Box-Box/games"), "a cloud service"),
        (PurePosixPath("/home/ana/Dropbox/games"), "Dropbox"),
    ],
)
def test_a_synced_folder_is_known_by_its_name(path, service):
    assert _unsafe_place(path) == f"in a folder that {service} syncs"


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (r"\\nas\games\vtt", NETWORK),
        (r"\\?\UNC\nas\games\vtt", NETWORK),
        (r"\\?\C:\games", None),
        (r"C:\games\dropbox-heist", None),
    ],
)
def test_a_unc_path_is_on_the_network(path, expected, monkeypatch):
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: [])
    assert _unsafe_place(PureWindowsPath(path)) == expected


@pytest.mark.skipif(WINDOWS, reason="Windows has drives in place of mounts")
def test_the_nearest_mount_decides(monkeypatch):
    kinds = {"/": "ext4", "/home": "nfs4", "/home/ana/disk": "ext4", "/Volumes/My Games": "smbfs"}
    mounts = [SimpleNamespace(mountpoint=folder, fstype=kind) for folder, kind in kinds.items()]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts if all else mounts[:1])
    paths = ["/home/ana/vtt", "/Volumes/My Games/vtt", "/home/ana/disk/vtt", "/homely/vtt"]
    assert [_unsafe_place(Path(each)) for each in paths] == [NETWORK, NETWORK, None, None]


@windows_only
def test_a_mapped_drive_is_on_the_network(monkeypatch):
    monkeypatch.setattr(ctypes.windll.kernel32, "GetDriveTypeW", {"N:\\": 4, "C:\\": 3}.get)
    assert [_unsafe_place(Path(each)) for each in ("N:/vtt", "C:/vtt")] == [NETWORK, None]


def test_the_warning_names_what_is_at_risk_and_the_option_that_moves_it(tmp_path):
    synced, local = tmp_path / "Dropbox", tmp_path / "local"
    assert warnings(local) == []
    [both], [database], [folder] = warnings(synced), warnings(local, synced / "a"), warnings(synced, local / "a")
    assert both.startswith(f"{synced / FILE} is in a folder that Dropbox syncs, where it can be damaged")
    assert (both.split()[-1], database.split()[-1]) == ("--data", "--database")
    assert folder.startswith(f"{synced} is in a folder that Dropbox syncs, so the GM's tokens")


def test_serve_warns_and_serves(tmp_path):
    bridge = Command(tmp_path / "OneDrive" / "games")
    with bridge.serving() as server:
        assert bridge.json("roll", "2hd")["faces"] == [10, 10]
        assert f"{bridge.data / FILE} is in a folder that OneDrive syncs" in server.stop()


@pytest.mark.skipif(WINDOWS, reason="only elsewhere is a UNC path the name of a local file")
def test_sqlite_is_given_a_unc_path_whole(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with contextlib.closing(sqlite3.connect(_uri(PureWindowsPath(r"\\nas\games\火 #1%20")), uri=True)):
        assert [each.name for each in tmp_path.iterdir()] == [r"\\nas\games\火 #1%20"]


@windows_only
def test_a_folder_with_a_unc_path_is_served_and_read(tmp_path, monkeypatch):
    shared = Path(rf"\\localhost\{tmp_path.drive[0]}$", *tmp_path.parts[1:])
    if not shared.exists():
        pytest.skip("needs this computer to share its drive with itself")
    bridge = Command(shared / "火 data")
    with bridge.serving():
        seq = bridge.json("roll", "2d")["seq"]
    # Wine resolves a share to the drive behind it, and Windows does not.
    monkeypatch.setattr(Path, "resolve", Path.absolute)
    with Store(bridge.data, read_only=True) as store:
        assert (store.path.drive, StoredCampaign(store.sql, "demo").length) == (shared.drive, seq)
    assert NETWORK in warnings(bridge.data)[0]


def test_serve_gives_the_warning_and_goes_on(tmp_path):
    with Command(tmp_path / "OneDrive" / "games").serving() as server:
        assert "in a folder that OneDrive syncs" in server.stop()
