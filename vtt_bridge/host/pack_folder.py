"""Listing, writing and removing the packs in a campaign's folder, for the server and the command line alike."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import tomlkit

from vtt_bridge.host.config.editing import replace_file
from vtt_bridge.host.config.file import PACKS
from vtt_bridge.host.data.names import check_name
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.host.loader.load import Drafts
from vtt_bridge.host.loader.packs import (
    MOST_PACKS,
    Pack,
    check_count,
    pack_files,
    pack_reader,
    read_pack,
    read_pack_file,
)
from vtt_bridge.kernel.names import name_key
from vtt_bridge.kernel.plugins.rules import Rules
from vtt_bridge.kernel.values import Value

REMOVED = "removed-packs"
"""The folder in a campaign's that keeps the last pack of each name to be removed."""


class Listed(Value):
    name: str
    title: str
    about: str
    does: list[str]
    """A line for each thing that it does."""
    text: str
    mistake: str | None = None
    """Why it cannot be read."""


class Listing(Value):
    packs: list[Listed]
    """The campaign's, in the order that they run."""
    bundled: list[Listed]
    """Those that come with the bridge."""
    removed: list[Listed]
    """The last 20 to have been removed from the campaign, and not added again."""


def list_packs(folder: Path) -> Listing:
    own = pack_files(folder)
    removed = sorted((folder / REMOVED).glob("[!.~]*.toml"), key=lambda file: -file.lstat().st_ctime_ns)
    return Listing(
        packs=list(_read(own)),
        removed=list(
            _read({file.stem: file for file in [each for each in removed if each.stem not in own][:MOST_PACKS]})
        ),
        bundled=[described(read_pack(name, text)) for name, text in pack_reader().bundled().items()],
    )


def _read(files: Mapping[str, Path]) -> Iterator[Listed]:
    for name, file in files.items():
        text = ""
        try:
            yield described(read_pack(name, text := read_pack_file(file)))
        except CampaignError as error:
            yield unreadable(name, text, str(error).replace(str(file), file.name))


def unreadable(name: str, text: str, mistake: str) -> Listed:
    return Listed(name=name, title=name, about="", does=[], text=text, mistake=mistake)


def described(pack: Pack) -> Listed:
    return Listed(name=pack.name, title=pack.title, about=pack.about, does=pack.summary(), text=pack.text)


def check_free(folder: Path, name: str) -> None:
    """Raise `CampaignError` unless this can name a pack here. Windows takes names that differ in case for one."""
    check_name(name, "pack")
    others = pack_files(folder)
    check_count({*others, name})
    for other in others:
        if other != name and other.casefold() == name.casefold():
            raise CampaignError(f"there is already a pack {other}; use that spelling to replace it")


def write_pack(folder: Path, name: str, text: str) -> Path:
    """Save a pack in one step, over any of that name, and return its file."""
    file = pack_files(folder).get(name, folder / PACKS / f"{name}.toml")
    file.parent.mkdir(exist_ok=True)
    replace_file(file, text, keep_mode=file.exists())
    return file


def drafts_without(folder: Path, name: str, rules: Rules | None) -> Drafts:
    """What removing a pack takes. Each pack that builds on it is made to say so in `needs`, and so goes off with it.

    Args:
        rules: those that the folder makes now, or None if it has a mistake.
    """
    builds_on, files = rules.builds_on if rules else {}, pack_files(folder)
    texts: dict[str, str | None] = {name: None}
    for gone in (going := [name]):
        for other in (each for each, used in builds_on.items() if gone in used and each not in going):
            going.append(other)
            if gone not in (pack := read_pack(other, read_pack_file(files[other]))).needs:
                document = tomlkit.parse(pack.text)
                document[next((key for key in document if name_key(key) == "needs"), "needs")] = [*pack.needs, gone]
                texts[other] = document.as_string()
    return Drafts(packs=texts)


def carry_out(folder: Path, drafts: Drafts) -> None:
    """Save the packs of some drafts, and then move any that they leave out to `REMOVED`."""
    for name, text in sorted(drafts.packs.items(), key=lambda each: each[1] is None):
        if text is None:
            (folder / REMOVED).mkdir(exist_ok=True)
            pack_files(folder)[name].replace(folder / REMOVED / f"{name}.toml")
        else:
            write_pack(folder, name, text)


def still_needed(name: str, mistake: str) -> str:
    """Word the mistake that removing a pack would leave."""
    return f"other rules build on the pack {name}, so change those first. Without it, {mistake}"
