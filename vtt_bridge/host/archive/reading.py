"""Reading an archive, which may come from anyone. Every fault in it is a `CampaignError`."""

import io
import os
import shutil
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

import orjson

from vtt_bridge.host.archive import layout, records
from vtt_bridge.host.archive.layout import Manifest
from vtt_bridge.host.config.file import CONFIG, PLUGINS, TABLES
from vtt_bridge.host.config.saved_text import decode_text
from vtt_bridge.host.data.atomic_file import sync_folder
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.kernel.names import quoted
from vtt_bridge.kernel.state.documents import Document, Key

_CHUNK = 2**20
_MALFORMED = (ValueError, LookupError, TypeError)
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, OverflowError, UnicodeError)
_ADVICE = "give a file that `vtt-bridge campaign export` made"


class Archive:
    """An archive that is open for reading. Making one checks the whole file, and writes nothing.

    `advice` is what to tell someone who gave another kind of file, if they are not at the command line.

    Attributes:
        files: the members of the campaign's folder, by their paths in it.
        size: the bytes that it takes once unpacked.
    """

    def __init__(self, opened: IO[bytes], file: Path, advice: str = _ADVICE) -> None:
        self._file, self._advice = file, advice
        self._zip = self._open(opened)
        self.size = sum(member.file_size for member in self._zip.infolist())
        if self.size > _CHUNK + layout.MOST_EXPANSION * opened.seek(0, os.SEEK_END):
            raise self._refusal(f"would unpack to {self.size // 2**20} MiB, which is absurd for its size")
        self._members = self._safe_members()
        self.manifest = self._read_manifest()
        inside = {
            name.removeprefix(layout.FOLDER): m for name, m in self._members.items() if name.startswith(layout.FOLDER)
        }
        self.files = {path: member for path, member in inside.items() if path and not layout.is_cache(path)}
        self._check_contents()

    @property
    def log_size(self) -> int:
        """The bytes of the log's entries, without their line ends."""
        return self._members[layout.LOG].file_size - self.manifest.entries

    def entries(self) -> Iterator[bytes]:
        """The log's entries, each as a line of JSON."""
        return self._lines(layout.LOG)

    def documents(self) -> Iterator[tuple[Key, Document]]:
        for number, line in enumerate(self._lines(layout.STATE), 1):
            try:
                yield records.read_document(line)
            except _MALFORMED:
                raise self._damage(f"line {number} of {layout.STATE} is not a document") from None

    def code(self) -> list[str]:
        """The paths of the Python files, in any folder: where case is ignored, `PLUGINS/` is `plugins/`."""
        return sorted(path for path in self.files if path.casefold().endswith(".py"))

    def unpack(self, folder: Path) -> None:
        """Write the campaign's files into an empty folder, and sync them to the disk."""
        if self.size > (free := shutil.disk_usage(folder).free):
            raise self._refusal(f"needs {self.size // 2**20} MiB, and the disk has {free // 2**20} MiB free")
        for path, member in self.files.items():
            target = folder / path
            (target if path.endswith("/") else target.parent).mkdir(parents=True, exist_ok=True)
            if not path.endswith("/"):
                with target.open("xb") as new:
                    new.writelines(self._chunks(member))
                    new.flush()
                    os.fsync(new.fileno())
        for name in (PLUGINS, TABLES):
            (folder / name).mkdir(exist_ok=True)
        for each in {folder, folder.parent, *((folder / path).parent for path in self.files)}:
            sync_folder(each)

    def _open(self, opened: IO[bytes]) -> zipfile.ZipFile:
        if not opened.seekable():
            raise self._refusal("is a pipe; save the archive as a file first")
        start = opened.read(2)
        try:
            return zipfile.ZipFile(opened)
        except (*_UNREADABLE, ValueError):
            if start == b"PK":
                raise self._damage("it is cut short, or its list of contents is broken") from None
            is_json_for_a_command = start[:1] in (b"{", b"[") and self._advice == _ADVICE
            hint = "for characters, use `vtt-bridge character import`" if is_json_for_a_command else self._advice
            raise self._refusal(f"is {'not a zip file' if start else 'empty'}; {hint}") from None

    def _safe_members(self) -> dict[str, zipfile.ZipInfo]:
        """The zip file's members by path, once each is known to be safe to unpack."""
        if len(self._zip.infolist()) > 2 * layout.MOST_FILES:
            raise self._refusal(f"has over {layout.MOST_FILES} files")
        members: dict[str, zipfile.ZipInfo] = {}
        for member in self._zip.infolist():
            # Some of Windows' tools write backslashes.
            name = member.orig_filename.replace("\\", "/")
            if not layout.is_safe(name):
                raise self._refusal(f"has an unsafe path, {quoted(name)}")
            if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
                raise self._refusal(f"has a link or a device, {quoted(name)}, where only files may be")
            if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise self._refusal(f"is encrypted, or packed in an unusual way; {self._advice}")
            if members.setdefault(name, member) is not member:
                raise self._damage(f"it has {quoted(name)} twice")
        folders = {str(parent) for name in members for parent in PurePosixPath(f"{name}x").parents}
        if both := folders.intersection(members):
            raise self._damage(f"{quoted(min(both))} is both a file and a folder")
        # Unpacking an archive and zipping the result puts everything in one more folder.
        tops = [name.removesuffix(layout.MANIFEST) for name in members if name.split("/")[1:] == [layout.MANIFEST]]
        top = tops[0] if len(tops) == 1 and layout.MANIFEST not in members else ""
        return {name.removeprefix(top): member for name, member in members.items() if name.startswith(top)}

    def _read_manifest(self) -> Manifest:
        member = self._members.get(layout.MANIFEST)
        if not member or member.file_size > layout.LONGEST_LINE:
            raise self._refusal(
                f"is not a campaign's archive, since it has no {layout.MANIFEST} of one; {self._advice}"
            )
        try:
            fields = orjson.loads(decode_text(b"".join(self._chunks(member))))
            if not isinstance(fields, dict) or fields.get("format") != layout.MARK:
                raise self._refusal(f"is not a campaign's archive; {self._advice}")
            if fields["version"] > layout.VERSION:
                raise self._refusal(
                    f"has format version {fields['version']}, and this vtt-bridge reads up to version "
                    f"{layout.VERSION}; upgrade vtt-bridge"
                )
            manifest = Manifest.model_validate(fields)
            records.check_seats(manifest.seats)
        except _MALFORMED:
            raise self._damage(f"its {layout.MANIFEST} cannot be read") from None
        return manifest

    def _check_contents(self) -> None:
        needed = [layout.LOG, layout.STATE, *(layout.FOLDER + path for path in (CONFIG, *self.manifest.files))]
        if missing := [name for name in needed if name not in self._members]:
            raise self._damage(f"it lacks {quoted(missing[0])}")
        for member in self.files.values():
            for _ in self._chunks(member):
                pass
        seq = 0
        for seq, line in enumerate(self.entries(), 1):
            try:
                records.check_entry(line, seq)
            except _MALFORMED:
                raise self._damage(f"line {seq} of {layout.LOG} is not entry {seq}") from None
        keys = [key for key, _ in self.documents()]
        if seq != self.manifest.entries or not len(keys) == len(set(keys)) == self.manifest.documents:
            raise self._damage(f"its log or its state is not as long as its {layout.MANIFEST} says")

    def _chunks(self, member: zipfile.ZipInfo) -> Iterator[bytes]:
        with self._reading(member) as opened:
            yield from iter(lambda: opened.read(_CHUNK), b"")

    def _lines(self, name: str) -> Iterator[bytes]:
        with self._reading(self._members[name]) as opened:
            buffered = io.BufferedReader(opened, _CHUNK)  # type: ignore[type-var]
            while line := buffered.readline(layout.LONGEST_LINE):
                if len(line) == layout.LONGEST_LINE and not line.endswith(b"\n"):
                    raise self._damage(f"{name} has a line of over {layout.LONGEST_LINE // 2**20} MiB")
                if line := line.removeprefix(b"\xef\xbb\xbf").strip():
                    yield line

    @contextmanager
    def _reading(self, member: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
        try:
            with self._zip.open(member) as opened:
                yield opened
        except (*_UNREADABLE, ValueError):
            raise self._damage(f"{quoted(member.filename)} cannot be read") from None

    def _damage(self, what: str) -> CampaignError:
        return self._refusal(f"is damaged: {what}; copy or export it again")

    def _refusal(self, why: str) -> CampaignError:
        return CampaignError(f"{self._file} {why}")
