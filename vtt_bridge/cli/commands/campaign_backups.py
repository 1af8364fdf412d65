"""`vtt-bridge campaign backups` and `campaign restore`."""

from pathlib import Path

import click

from vtt_bridge.cli.commands.campaign_import import warn_if_unservable, warn_of_code
from vtt_bridge.cli.database import store_to_write
from vtt_bridge.cli.options import json_option, storage_options
from vtt_bridge.cli.output.terminal import say, say_json, say_table
from vtt_bridge.host.archive.reading import Archive
from vtt_bridge.host.data.folder import DataFolder, is_kept_name
from vtt_bridge.host.data.names import check_name
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.kernel.names import unknown
from vtt_bridge.lifecycle.backups import Backup, back_up, backups_of, find_backup
from vtt_bridge.lifecycle.lock import exclusively
from vtt_bridge.lifecycle.restoring import restore_as_copy, restore_in_place
from vtt_bridge.store.setting_aside import is_in_use


@click.command("backups")
@click.argument("name", required=False)
@click.option("--now", is_flag=True, help="Make one first.")
@storage_options
@json_option
def list_backups(name: str | None, now: bool, folder: DataFolder, database: str | None, as_json: bool) -> None:
    """List a campaign's backups, the newest first, or those of every campaign, deleted ones too."""
    if now:
        with store_to_write(folder, database) as store, exclusively(folder, store):
            for each in folder.campaigns() if name is None else [folder.campaign(name).name]:
                back_up(folder, store, each, "requested")
    names = folder.backed_up() if name is None else [_known(folder, name)]
    found = [(each, backup) for each in names for backup in backups_of(folder, each)]
    if as_json:
        say_json([{"campaign": of, "entries": each.entries, "file": str(each.path)} for of, each in found])
    elif found:
        rows = [[of, each.path.name, f"{each.path.stat().st_size / 1000:,.0f} kB"] for of, each in found]
        say_table(["campaign", "backup", "size"], rows)
        say(f"They are in {folder.backups(name or '')}, and their times are UTC.")
    else:
        say("There are no backups yet. A server makes them while a campaign changes, and so does --now.")


@click.command("restore")
@click.argument("name")
@click.argument("backup", required=False)
@click.option("--as", "copy", metavar="NAME", help="Make a copy under this name, and leave the campaign as it is.")
@click.option("--yes", is_flag=True, help="Do not ask about its plugins.")
@storage_options
def restore_backup(
    name: str, backup: str | None, copy: str | None, yes: bool, folder: DataFolder, database: str | None
) -> None:
    """Go back to a backup that `campaign backups` lists: by default, the newest. What it replaces is backed up."""
    if file := next((each for each in (name, backup or "") if Path(each).name != each and Path(each).is_file()), None):
        raise click.UsageError(f"{file} is a file, so give it to `vtt-bridge campaign import`, with --replace or --as")
    chosen = find_backup(folder, _known(folder, name), backup)
    with chosen.path.open("rb") as opened, store_to_write(folder, database, create=True) as store:
        archive = Archive(opened, chosen.path)
        in_place = copy is None and (name in folder.campaigns() or not is_kept_name(name))
        target = copy if copy is not None else name if in_place else archive.manifest.campaign
        check_name(target)
        if not in_place and (folder.namesake(target) or (store.peers and is_in_use(store.sql, target))):
            raise CampaignError(f"there is already a campaign {target}; give the copy a free name, with --as NAME")
        if archive.code():
            warn_of_code(archive, yes)
        replaced = None
        if in_place:
            replaced = restore_in_place(folder, store, archive, target)
        else:
            restore_as_copy(folder, store, archive, target)
        has_links = not all(grant.revoked for grant in store.tokens.of_campaign(target))
    say(f"Restored {target}, up to entry {chosen.entries}, from {chosen.path}")
    if isinstance(replaced, Backup):
        say(f"What it replaced is now the backup {replaced.path.name}")
    elif replaced:
        say(f"What it replaced could not be backed up, and so is kept as the campaign {replaced}.")
    if not has_links:
        say(f"It has no links yet. `vtt-bridge link {target}` prints the GM's.")
    warn_if_unservable(folder.campaign(target))


def _known(folder: DataFolder, name: str) -> str:
    """Return the name, or raise `CampaignError` if neither a campaign nor a folder of backups has it."""
    if name not in (known := {*folder.campaigns(), *folder.backed_up()}):
        raise CampaignError(f"in {folder.path}, {unknown('campaign', name, sorted(known))}")
    return name
