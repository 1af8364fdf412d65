"""`vtt-bridge campaign export`, which writes a campaign to an archive."""

from pathlib import Path

import click

from vtt_bridge.cli.database import store_to_read
from vtt_bridge.cli.options import overwrite_option, storage_options
from vtt_bridge.cli.output.terminal import complain, say
from vtt_bridge.host.data.atomic_file import atomic_file
from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.lifecycle.exporting import export, files_to_export


@click.command("export")
@click.argument("name")
@click.argument("file", type=click.Path(path_type=Path))
@overwrite_option
@storage_options
def export_campaign(name: str, file: Path, overwrite: bool, folder: DataFolder, database: str | None) -> None:
    """Write a whole campaign, with its secrets, to a zip file. A server may be running."""
    with store_to_read(folder, database, name) as store, files_to_export(folder, name) as found:
        home = (folder.path / "campaigns" / name).resolve()
        if any(place.is_relative_to(home) for place in (file.resolve(), file.parent.resolve())):
            raise CampaignError(f"{file} is in the campaign's own folder, which is what is exported; put it elsewhere")
        files = {path: each for path, each in found.items() if each.resolve() != file.resolve()}
        with atomic_file(file, overwrite=overwrite) as new, store.sql.snapshot():
            manifest = export(new, store, name, files)
    if name not in folder.campaigns():
        complain(f"warning: {name} has no folder here, so the archive has default settings, and no plugins or tables")
    say(f"Wrote {file}: {name}, up to entry {manifest.entries}. It holds every secret of the campaign.")
