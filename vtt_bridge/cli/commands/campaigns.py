"""`vtt-bridge campaign`: its shorter commands. The others are in the `campaign_*` modules."""

import contextlib
from collections.abc import Iterator

import click

from vtt_bridge.cli.commands.campaign_backups import list_backups, restore_backup
from vtt_bridge.cli.commands.campaign_export import export_campaign
from vtt_bridge.cli.commands.campaign_import import import_campaign
from vtt_bridge.cli.commands.campaign_log import write_log
from vtt_bridge.cli.database import lacks_database, store_to_read, store_to_write
from vtt_bridge.cli.options import json_option, storage_options
from vtt_bridge.cli.output.banner import command_for
from vtt_bridge.cli.output.terminal import can_ask, say, say_json, say_table
from vtt_bridge.host.config.file import CONFIG
from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.host.data.names import check_name
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.host.fit import fit_data
from vtt_bridge.host.loader.load import load_guarded
from vtt_bridge.lifecycle.creating import create_campaign
from vtt_bridge.lifecycle.deleting import delete_campaign
from vtt_bridge.lifecycle.renaming import rename_campaign
from vtt_bridge.server.log.shared_journal import fingerprint, whereabouts
from vtt_bridge.store import Store
from vtt_bridge.store.exporting import log_lengths
from vtt_bridge.store.setting_aside import is_in_use


@click.group(commands=[export_campaign, import_campaign, list_backups, restore_backup, write_log])
def campaign() -> None:
    """Make, list, rename, delete, back up and restore campaigns."""


@campaign.command()
@click.argument("name")
@click.option("--replace", is_flag=True, help="With PostgreSQL, take the name of a campaign that every server removed.")
@storage_options
def create(name: str, replace: bool, folder: DataFolder, database: str | None) -> None:
    """Make a campaign, with every built-in plugin on."""
    check_name(name)
    with store_to_write(folder, database, create=True) as store:
        made = create_campaign(folder, store, name, replace=replace)
    say(f"Made the campaign {name}. Its settings are in {made.folder / CONFIG}")
    if made.entries:
        say(f"It carries on from the {made.entries} entries that were kept under this name.")
    if made.notice:
        say(made.notice)


@campaign.command()
@click.argument("old")
@click.argument("new")
@storage_options
def rename(old: str, new: str, folder: DataFolder, database: str | None) -> None:
    """Give a campaign another name. Its links go on working, and a server may be running."""
    with _store_with(folder, database, old) as store:
        rename_campaign(folder, store, old, new)
    say(f"{old} is now {new}, in {folder.campaign(new)}. Its links work as before.")
    if store.peers:
        say(f"On any other server, rename campaigns/{old} and backups/{old} in the data folder.")


@campaign.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask.")
@storage_options
def delete(name: str, yes: bool, folder: DataFolder, database: str | None) -> None:
    """Delete a campaign and end its links. Its backups stay, with a last one. A server may be running."""
    with _store_with(folder, database, name) as store:
        if not (yes or can_ask()):
            raise click.UsageError(f"give --yes to delete {name}, since there is no terminal to ask on")
        if not (yes or click.confirm(f"Delete {name}, and end all of its links?", err=True)):
            raise click.ClickException("nothing was deleted")
        last = delete_campaign(folder, store, name)
    say(f"Deleted {name}, and ended its links. Its last backup, up to entry {last.entries}, is {last.path}")
    say("To bring it back:")
    say(("  " + command_for(folder, "campaign", "restore", last.path.parent.name), "cyan"))
    if store.peers:
        say("Run the same command on any other server, to put away its folder and backups there.")


@contextlib.contextmanager
def _store_with(folder: DataFolder, database: str | None, name: str) -> Iterator[Store]:
    """Open the store to change a campaign. For a name that has no folder and no log, raise and make nothing."""
    if is_new := lacks_database(folder, database):
        folder.campaign(name)
    with store_to_write(folder, database, create=is_new) as store:
        if not is_in_use(store.sql, name):
            folder.campaign(name)
        yield store


@campaign.command("use-files")
@click.argument("name")
@storage_options
def use_files(name: str, folder: DataFolder, database: str | None) -> None:
    """With PostgreSQL, put this data folder's settings and plugins in use, in place of another server's."""
    with store_to_write(folder, database) as store:
        if store.peers is None:
            raise CampaignError("only servers on PostgreSQL can disagree; on SQLite, these files are always in use")
        home, log = folder.campaign(name), store.log(name)
        rules = load_guarded(home)
        fit_data(name, rules, log.state())
        store.peers.record_rules(log.number, fingerprint(home, rules), whereabouts(home), insist=True)
    say(f"The files in {home} are now in use. A server that has others answers `unavailable` until you copy these.")


@campaign.command("list")
@storage_options
@json_option
def list_campaigns(folder: DataFolder, database: str | None, as_json: bool) -> None:
    """List the campaigns, with the length of each log."""
    lengths: dict[str, int] = {}
    if not lacks_database(folder, database):
        with store_to_read(folder, database) as store:
            lengths = log_lengths(store.sql)
    found = [(name, lengths.pop(name, 0), str(folder.campaign(name))) for name in folder.campaigns()]
    if as_json:
        say_json([{"name": name, "entries": entries, "folder": path} for name, entries, path in found])
        return
    say_table(["campaign", "entries", "folder"], [[name, str(entries), path] for name, entries, path in found])
    if folderless := [name for name, entries in lengths.items() if entries]:
        say(f"Logs with no folder here, which `vtt-bridge campaign export` can save: {', '.join(folderless)}")
