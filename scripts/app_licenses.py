"""Gathering the licences of what PyInstaller has put into the single-file app."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

Contents = Iterable[tuple[str, str, str]]
"""PyInstaller's list of files: each one's name in the app, its path here, and its type."""

Owners = dict[Path, tuple[str, list[Path]]]
"""For each file, the name and the licences of the package that it belongs to."""

_LICENSE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def licenses_of(modules: Contents, binaries: Contents) -> str:
    """One text with the licences of the bridge, Python, the packages and the shared libraries.

    Whatever has no licence on this computer is named in the text, and in a warning.
    """
    sources = {Path(path) for _, path, _ in (*modules, *binaries)}
    libraries = {Path(path) for _, path, kind in binaries if kind == "BINARY"}
    # PyInstaller's own code unpacks and starts the app.
    found = {name: _of_package(distribution(name)) for name in ("vtt-bridge", "pyinstaller")}
    homes = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    found["Python"] = [file for home in homes for file in home.glob("LICENSE*.txt")]
    for package in distributions():
        files = {Path(each.locate()) for each in package.files or ()}
        if files & sources:
            found[package.name] = _of_package(package)
            libraries -= files
    owners = _from_debian(libraries) | _from_conda()
    for library in sorted(libraries):
        name, files = owners.get(library.resolve(), (library.name, []))
        found[name] = files
    if missing := [name for name, files in found.items() if not files]:
        print(f"No licence was found for {', '.join(missing)}. Add theirs before handing the app on.", file=sys.stderr)
    return "\n".join(_section(name, files) for name, files in found.items())


def _section(name: str, files: list[Path]) -> str:
    texts = [file.read_text(encoding="utf-8", errors="replace") for file in files]
    return "\n".join([f"======== {name} ========", "", *(texts or ["Its licence was not found.\n"])])


def _of_package(package: Distribution) -> list[Path]:
    files = [each for each in package.files or () if each.parts[0].endswith(".dist-info")]
    return [Path(each.locate()) for each in files if _LICENSE.search("/".join(each.parts[1:]))]


def _from_conda() -> Owners:
    home, owners = Path(sys.base_prefix).resolve(), {}
    for record in home.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        folder = Path(package.get("extracted_package_dir", home), "info", "licenses")
        owner = package["name"], [file for file in sorted(folder.rglob("*")) if _is_text(file)]
        owners |= {home / file: owner for file in package["files"]}
    return owners


def _is_text(file: Path) -> bool:
    return file.is_file() and file.suffix.lower() not in (".docx", ".pdf", ".rtf")


def _from_debian(libraries: set[Path]) -> Owners:
    if not (libraries and shutil.which("dpkg-query")):
        return {}
    # A package may list a file under /lib or under /usr/lib, which are one folder.
    patterns = [f"*/{library.resolve().name}" for library in libraries]
    listing = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
    return {
        Path(file).resolve(): (name, list(Path("/usr/share/doc", name).glob("copyright")))
        for name, file in re.findall(r"^([^:\s]+)\S* (/.*)$", listing, re.MULTILINE)
    }
