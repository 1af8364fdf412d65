"""Noticing that a server's files are on a network drive or in a synced folder, where SQLite is not safe."""

import re
import sys
from pathlib import Path, PurePath

from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.store import Store

_SYNCED_FOLDERS = {
    "OneDrive": r"OneDrive( ?- ?.+)?",
    "Dropbox": r"Dropbox( \(.+\)|-Personal)?|.+ Dropbox",
    "iCloud": r"iCloud ?Drive|Mobile Documents",
    "Google Drive": r"Google ?Drive(-.+@.+)?|My Drive|Shared drives",
    "Nextcloud": r"Nextcloud",
    "a cloud service": r"CloudStorage",
}
_NETWORK_FILE_SYSTEMS = re.compile(r"nfs4?|cifs|smb(3|fs)|afpfs|webdav|davfs|9p|vboxsf|fuse\.(sshfs|rclone|gvfsd-fuse)")
_UNC = re.compile(r"\\\\(\?\\UNC\\|[^?.])", re.IGNORECASE)
_DRIVE_REMOTE = 4


def drive_warnings(folder: DataFolder, store: Store) -> list[str]:
    """A warning about the SQLite file, or else about the data folder, if it is on a network drive or is synced."""
    if not store.peers and (place := _unsafe_place(store.path)):
        option = "--data" if store.path.is_relative_to(folder.path.resolve()) else "--database"
        return [
            f"{store.path} is {place}, where it can be damaged or lose entries; stop the server, move it to a folder "
            f"that only this computer uses, and name that with {option}"
        ]
    if place := _unsafe_place(folder.path.resolve()):
        return [
            f"{folder.path} is {place}, so the GM's tokens in it leave this computer; "
            "--data chooses a folder that only this computer uses"
        ]
    return []


def _unsafe_place(path: PurePath) -> str | None:
    """In words, where a resolved path is, if that is unsafe. A synced folder is known only by its usual name."""
    for service, pattern in _SYNCED_FOLDERS.items():
        if any(re.fullmatch(pattern, part, re.IGNORECASE) for part in path.parts):
            return f"in a folder that {service} syncs"
    return "on a network drive" if _UNC.match(path.drive) or _is_on_network_mount(path) else None


def _is_on_network_mount(path: PurePath) -> bool:
    if sys.platform == "win32":
        import ctypes

        # Listing every drive, as psutil does, would wait for those that are disconnected.
        return bool(ctypes.windll.kernel32.GetDriveTypeW(path.anchor) == _DRIVE_REMOTE)
    import psutil  # type: ignore[import-untyped]

    try:
        kinds = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    except OSError:
        return False
    nearest = next((kinds[each] for each in (Path(path), *Path(path).parents) if each in kinds), "")
    return bool(_NETWORK_FILE_SYSTEMS.fullmatch(nearest))
