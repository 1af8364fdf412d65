"""`vtt-bridge campaign import`, which adds or restores a campaign from an archive."""

from pathlib import Path

import click

from vtt_bridge.cli.database import store_to_write
from vtt_bridge.cli.options import storage_options
from vtt_bridge.cli.output.terminal import can_ask, complain, say
from vtt_bridge.host.archive.reading import Archive
from vtt_bridge.host.config.file import CONFIG, read_config
from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.host.data.former_names import former_names
from vtt_bridge.host.data.names import check_name
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.host.loader.sources import missing_plugins
from vtt_bridge.lifecycle.creating import how_to_get_back
from vtt_bridge.lifecycle.importing import check_can_import, import_archive
from vtt_bridge.lifecycle.lock import exclusively
from vtt_bridge.store.exporting import StoredCampaign


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--as", "name", metavar="NAME", help="Give it another name.")
@click.option("--replace", is_flag=True, help="Take the place of the campaign of that name, which is kept.")
@click.option("--keep-links", is_flag=True, help="Let the archive's links work here. Only for your own archive.")
@click.option("--yes", is_flag=True, help="Do not ask about its plugins.")
@storage_options
def import_campaign(
    file: Path, name: str | None, replace: bool, keep_links: bool, yes: bool, folder: DataFolder, database: str | None
) -> None:
    """Add a campaign from a file that `campaign export` made. Its plugins are code."""
    if file.is_dir():
        raise CampaignError(f"{file} is a folder; if it is an unpacked archive, zip it and import the zip file")
    with file.open("rb") as opened:
        archive = Archive(opened, file)
        manifest = archive.manifest
        name = manifest.campaign if name is None else name
        check_name(name)
        if keep_links and manifest.campaign not in (name, *former_names(folder.path / "campaigns" / name)):
            raise click.UsageError(f"links belong to {manifest.campaign}, not to a copy; drop --as or --keep-links")
        with store_to_write(folder, database, create=True) as store:
            check_can_import(folder, store, archive, name, replace=replace)
            warn_of_code(archive, yes)
            with exclusively(folder, store):
                kept, was_removed, added = import_archive(
                    folder, store, archive, name, replace=replace, keep_links=keep_links
                )
            tokens = store.tokens
            others = [seat for seat in tokens.roles(name) if tokens.links(name, seat).keys() - manifest.hashes]
            has_old_log = kept and StoredCampaign(store.sql, kept).length
    say(f"Imported {name}, up to entry {manifest.entries}, into {folder.campaign(name)}")
    if was_removed:
        say(f"The links of a removed campaign {name} no longer work, unless this archive lists them.")
    if kept in folder.campaigns():
        say(f"What it replaced is now the campaign {kept}, in {folder.campaign(kept)}")
    elif kept and has_old_log:
        say(how_to_get_back(folder, kept))
    if keep_links:
        say(f"Links added from the archive: {added}. `vtt-bridge token list {name}` shows them all.")
    elif manifest.hashes and not kept and name == manifest.campaign:
        say("Its old links do not work here. If it is your own, import it again with --replace --keep-links.")
    if others and (keep_links or kept not in folder.campaigns()):
        complain(
            f"warning: links that are not in the archive still work here, for {', '.join(others)}. If they were "
            f"revoked where it was made, run `vtt-bridge token revoke {name} --seat SEAT` here too."
        )
    warn_if_unservable(folder.campaign(name))


def warn_of_code(archive: Archive, yes: bool) -> None:
    """Name an archive's Python files and, on a terminal and without `--yes`, ask whether to go on."""
    if not (code := archive.code()):
        complain("warning: plugins are code, and run with your rights. This archive has none of its own.")
        return
    complain(
        f"warning: plugins are code, and a server runs them with your rights. This archive has {', '.join(code)}. "
        "Use it only if you trust whoever made it."
    )
    if not yes and can_ask() and not click.confirm("Import it?", err=True):
        raise click.ClickException("nothing was imported")


def warn_if_unservable(campaign: Path) -> None:
    """Say what a campaign's folder lacks for a server to load it, without running any of its plugins."""
    try:
        if missing := missing_plugins(campaign, read_config(campaign / CONFIG)):
            complain(f"warning: it cannot be served until you install the plugins that it names: {', '.join(missing)}")
    except CampaignError as error:
        complain(f"warning: it cannot be served until this is mended: {error}")
