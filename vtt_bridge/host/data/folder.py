"""The data folder, and the campaign folders in it."""

import errno
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from vtt_bridge.host.config.file import CONFIG, PACKS, PLUGINS, TABLES
from vtt_bridge.host.config.template import new_campaign_toml
from vtt_bridge.host.data.names import NAME, check_name
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.kernel.names import unknown

_KEPT = re.compile(r".+-(replaced|deleted)-[0-9a-f]{6}")


def kept_name(name: str, tag: str, why: Literal["replaced", "deleted"] = "replaced") -> str:
    """The name under which a campaign is kept once it has lost its own. `tag` is six or more random hex digits."""
    return f"{name[:48]}-{why}-{tag[:6]}"


def is_kept_name(name: str) -> bool:
    return bool(_KEPT.fullmatch(name))


@dataclass(frozen=True)
class DataFolder:
    """The folder that holds a server's files. A campaign is a folder in its `campaigns/` that has a campaign.toml."""

    path: Path

    def prepare(self) -> None:
        """Make the folder if need be. It holds a table's secrets, so a new one is for its owner alone."""
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)

    def campaigns(self) -> list[str]:
        """The names of the campaigns, sorted."""
        return sorted(name for name in self._names() if NAME.fullmatch(name) and self._has_config(name))

    def _names(self) -> list[str]:
        try:
            return os.listdir(self.path / "campaigns")  # noqa: PTH208 (a path for each would cost more than the rest)
        except OSError:
            return []

    def _has_config(self, name: str) -> bool:
        return (self.path / "campaigns" / name / CONFIG).exists()

    def campaign(self, name: str) -> Path:
        """The folder of a campaign that exists.

        Raises:
            CampaignError: if there is none.
        """
        # The listing too: a file system that ignores case must not give one folder two logs.
        if not (name in self._names() and NAME.fullmatch(name) and self._has_config(name)):
            known = self.campaigns()
            advice = "" if known else "; make one with `vtt-bridge campaign create NAME`"
            raise CampaignError(f"in {self.path}, {unknown('campaign', name, known)}{advice}")
        return self.path / "campaigns" / name

    def backups(self, name: str) -> Path:
        """The folder for a campaign's backups, which may not exist."""
        return self.path / "backups" / name

    def backed_up(self) -> list[str]:
        """The names that have a folder of backups, sorted. Some may be those of deleted campaigns."""
        return sorted(path.name for path in (self.path / "backups").glob("*") if NAME.fullmatch(path.name))

    def namesake(self, name: str) -> str | None:
        """The name of the campaign that is called this in any letter case, if there is one."""
        alike = (other for other in self._names() if other.casefold() == name.casefold())
        return next(filter(self._has_config, alike), None)

    def check_free(self, name: str) -> None:
        """Raise `CampaignError` or `OSError` unless a campaign's folder can be made under this name."""
        check_name(name)
        if other := self.namesake(name):
            raise CampaignError(f"the campaign {other} already exists, in {self.campaign(other)}")
        folder = self.path / "campaigns" / name
        if folder.is_symlink() or folder.is_file() or (folder / CONFIG).is_symlink():
            why = "a symbolic link or a file is in the way; choose another name"
            raise FileExistsError(errno.EEXIST, why, str(folder))
        if folder.parent.exists() and not os.access(folder.parent, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(folder.parent))

    def create_campaign(self, name: str) -> Path:
        """Make a campaign's folder, with every built-in plugin on, or raise what `check_free` does.

        Any log, tokens and backups that are left under the name become its own. `lifecycle.creating` prevents that.
        """
        self.check_free(name)
        self.prepare()
        folder = self.path / "campaigns" / name
        (folder / PLUGINS).mkdir(parents=True, exist_ok=True)
        (folder / TABLES).mkdir(exist_ok=True)
        (folder / PACKS).mkdir(exist_ok=True)
        (folder / CONFIG).write_text(new_campaign_toml(), encoding="utf-8")
        return folder
