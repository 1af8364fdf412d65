"""Installing a plugin's package with pip, and turning it on in a campaign, for `plugin add`."""

import importlib
import importlib.util
import re
import subprocess
import sys
import tomllib
import zipfile
from collections.abc import Sequence
from importlib.metadata import PathDistribution, distributions
from pathlib import Path
from typing import NamedTuple

import click
import tomlkit

from vtt_bridge.host.config.editing import write_config
from vtt_bridge.host.config.file import CONFIG, PLUGINS, read_config, read_text
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.host.loader.load import Drafts, load_guarded
from vtt_bridge.host.loader.sources import built_in_plugins
from vtt_bridge.host.loader.unloaded import is_project
from vtt_bridge.host.processes import IS_APP
from vtt_bridge.kernel.names import name_key
from vtt_bridge.kernel.plugins.declarations import PROJECT
from vtt_bridge.kernel.plugins.rules import KERNEL, Rules

_COMMENTED_OUT = re.compile(r"^# ?(?=plugins *= *\[\] *$)", re.MULTILINE)


class Package(NamedTuple):
    """A wheel, and the names of the plugins in it."""

    wheel: Path
    name: str
    version: str
    plugins: list[str]


def check_pip() -> None:
    """Raise an error that says what to do, if this Python has no pip."""
    if IS_APP:
        raise click.ClickException(
            "the single-file app cannot install packages; copy a plugin that is one .py file into the campaign's "
            f"{PLUGINS}/ folder, or install vtt-bridge with Python and add the package there"
        )
    if importlib.util.find_spec("pip") is None:
        raise click.ClickException(
            f"the Python that runs the bridge has no pip; get it with `{sys.executable} -m ensurepip` and try again, "
            f"or install the package with the tool that installed the bridge, "
            f"and add its plugin to `plugins` in {CONFIG}"
        )


def read_package(source: Path, scratch: Path) -> Package:
    """Find out what a wheel holds, before anything is installed. Any other source is first built in `scratch`."""
    if source.is_dir() and not is_project(source):
        raise click.ClickException(
            f"{source} has no pyproject.toml, so pip cannot install it; "
            "`vtt-bridge plugin new NAME --package DIR` writes one to copy from"
        )
    if source.suffix == ".py":
        raise click.ClickException(f"a .py file needs no installing; copy it into the campaign's {PLUGINS}/ folder")
    wheel = source.absolute()
    if source.suffix != ".whl":
        _pip(f"build {source}", "wheel", "--no-deps", "--wheel-dir", str(scratch), str(wheel))
        [wheel] = scratch.glob("*.whl")
    try:
        with zipfile.ZipFile(wheel) as archive:
            [info] = (each for each in zipfile.Path(archive).iterdir() if each.name.endswith(".dist-info"))
            found = PathDistribution(info)
            plugins = [name_key(point.name) for point in found.entry_points.select(group=PROJECT)]
            package = Package(wheel, found.name, found.version, plugins)
    except (zipfile.BadZipFile, ValueError):
        raise click.ClickException(f"{source} is not a wheel, or is damaged; get or build it again") from None
    if not plugins:
        raise click.ClickException(f"{source} has no plugin, which would be an entry point in the group {PROJECT}")
    return package


def check_names(package: Package, home: Path) -> None:
    """Refuse a package whose plugin would never run, since the campaign has another of that name."""
    files = {name_key(file.stem): file for file in (home / PLUGINS).glob("*.py")}
    for name in package.plugins:
        if name in (*built_in_plugins(), KERNEL):
            raise click.ClickException(f"{package.name} has a plugin with the built-in name {name}; rename it")
        if name in files:
            raise click.ClickException(f"{files[name]} has the name of the package's plugin; move it away first")


def install(package: Package) -> bool:
    """Install a package and its dependencies beside the bridge, and return whether it replaced an earlier copy."""
    was_there = any(True for _ in distributions(name=package.name))
    _pip(f"install {package.name}", "install", str(package.wheel))
    if was_there:
        # pip leaves a package alone if its version is the same, even when its code is not.
        _pip(f"install {package.name}", "install", "--upgrade", "--force-reinstall", "--no-deps", str(package.wheel))
    importlib.invalidate_caches()
    return was_there


def turn_on(package: Package, home: Path) -> Rules:
    """Add a package's plugins to `plugins` in `campaign.toml`, unless the campaign would then not load."""
    file = home / CONFIG
    text = read_text(file)
    config = read_config(file, text)
    new = [name for name in package.plugins if name not in (*config.plugins, *config.replace.values())]
    draft = _with_plugins(text, new) if new else text
    try:
        rules = load_guarded(home, Drafts(config=draft))
    except CampaignError as error:
        raise CampaignError(f"{package.name} is installed, but {CONFIG} is left as it was, because: {error}") from error
    if new:
        write_config(file, draft)
    return rules


def _with_plugins(text: str, names: Sequence[str]) -> str:
    """Add names to the `plugins` of a `campaign.toml`. If it has none, its commented-out line is used, or a new one."""
    if not _plugins_key(text):
        uncommented = _COMMENTED_OUT.sub("", text, count=1)
        text = uncommented if _plugins_key(uncommented) else f"plugins = []\n{text}"
    document = tomlkit.parse(text)
    document[str(_plugins_key(text))].extend(names)
    return tomlkit.dumps(document)


def _plugins_key(text: str) -> str | None:
    """The top-level key `plugins` as the text spells it, if it is there."""
    try:
        return next((key for key in tomllib.loads(text) if name_key(key) == "plugins"), None)
    except tomllib.TOMLDecodeError:
        return None


def _pip(deed: str, *words: str) -> None:
    command = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--no-input", "--quiet", *words]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        click.echo(done.stdout + done.stderr, err=True, nl=False)
        raise click.ClickException(f"pip could not {deed}, for the reason above; {CONFIG} is left as it was")
