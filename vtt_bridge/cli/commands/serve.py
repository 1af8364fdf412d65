"""`vtt-bridge serve`: its options. `cli/serving.py` runs the process."""

import contextlib
import threading
from pathlib import Path

import click
from click.core import ParameterSource

from vtt_bridge.cli import opening
from vtt_bridge.cli.database import is_default, open_store
from vtt_bridge.cli.drives import drive_warnings
from vtt_bridge.cli.options import storage_options
from vtt_bridge.cli.output.logs import logging_as, note, warn
from vtt_bridge.cli.output.terminal import say
from vtt_bridge.cli.serving import announce, room_for, serve_until_stopped
from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.server.address import ALL_INTERFACES, LOOPBACK, USUAL_PORT, Address
from vtt_bridge.server.backups import Schedule
from vtt_bridge.server.bridge import (
    DEFAULT_CONNECTIONS,
    DEFAULT_RATE_LIMIT,
    Bridge,
    running,
)
from vtt_bridge.server.campaigns.size_limit import MEGABYTE
from vtt_bridge.server.public_url import read_public_url
from vtt_bridge.server.wire.certificate import Certificate, CertificateError

_PEM = click.Path(readable=False, path_type=Path)


@click.command()
@click.option(
    "--open",
    "opens",
    is_flag=True,
    help="Open the GM's page in a browser, on the server that is running if one is. "
    "The port, --lan and --public-url are as they last were.",
)
@click.option("--lan", is_flag=True, help="Let others on the local network join.")
@click.option("--host", help=f"The address to listen on. By default {LOOPBACK}, which is this computer alone.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=USUAL_PORT, show_default=True, help="0 picks a free one."
)
@click.option(
    "--rate-limit",
    type=click.IntRange(0),
    default=DEFAULT_RATE_LIMIT,
    show_default=True,
    help="Requests a second for each seat. 0 is off.",
)
@click.option("--cert", type=_PEM, metavar="FILE", help="Serve https and wss with this PEM certificate chain.")
@click.option("--key", type=_PEM, metavar="FILE", help="The certificate's private key, if it is in a file of its own.")
@click.option("--public-url", type=read_public_url, metavar="URL", help="Where others reach the bridge, for its links.")
@click.option("--no-link", is_flag=True, help="Print no GM links, for a service whose output is logged.")
@click.option(
    "--max-connections",
    type=click.IntRange(1),
    default=DEFAULT_CONNECTIONS,
    show_default=True,
    help="Lowered to what the system lets a process open.",
)
@click.option("--log-format", type=click.Choice(["text", "json"]), default="text", help="JSON implies --no-link.")
@click.option(
    "--log-level",
    type=click.Choice(["info", "warning", "error"]),
    help="By default, warning for text and info for JSON. Info has each connection.",
)
@click.option("--metrics", is_flag=True, help="Serve Prometheus metrics at /metrics, to anyone who can reach the port.")
@click.option(
    "--backup-minutes",
    type=click.FloatRange(0, 10**6),
    default=Schedule().minutes,
    show_default=True,
    help="How often to back up a campaign that is changing. 0 is never.",
)
@click.option(
    "--backups-kept",
    type=click.IntRange(2),
    default=Schedule().kept,
    show_default=True,
    help="For each campaign and each kind: automatic, requested and replaced.",
)
@click.option(
    "--max-campaign-mb",
    type=click.FloatRange(0, 10**9),
    default=0,
    help="Limit each campaign's log to this many megabytes. By default, there is no limit.",
)
@storage_options
def serve(
    opens: bool,
    lan: bool,
    host: str | None,
    port: int,
    rate_limit: int,
    cert: Path | None,
    key: Path | None,
    public_url: str | None,
    no_link: bool,
    max_connections: int,
    log_format: str,
    log_level: str | None,
    metrics: bool,
    backup_minutes: float,
    backups_kept: int,
    max_campaign_mb: float,
    folder: DataFolder,
    database: str | None,
) -> None:
    """Serve every campaign, and print the GM's links. With no campaign, make a demo."""
    if lan and host is not None:
        raise click.UsageError("give either --lan, which listens on every interface, or --host")
    if key and not cert:
        raise click.UsageError("give --cert too: --key is the key of that certificate")
    with logging_as(log_format, log_level), contextlib.ExitStack() as stack:
        try:
            certificate = Certificate(cert, key) if cert else None
        except CertificateError as error:
            raise click.ClickException(str(error)) from None
        starting = stack.enter_context(contextlib.ExitStack())
        starting.enter_context(opening.one_at_a_time(folder) if opens else contextlib.nullcontext())
        store = stack.enter_context(open_store(folder, database, create=True))
        with_links = not no_link and log_format == "text"
        if opens and store.has_writer():
            link = opening.link_to_running(folder, store)
            starting.close()
            say("vtt-bridge is already running.", f" The GM's link is {link.partition('&')[0]}" if with_links else "")
            opening.open_in_browser(link)
            return
        usual = opening.last_address(folder) if opens else Address()
        is_host_fixed = host is not None
        host = host if host is not None else ALL_INTERFACES if lan else usual.host
        if opens and click.get_current_context().get_parameter_source("port") is ParameterSource.DEFAULT:
            port = opening.usable_port(host, usual.port)
        if database is None and not is_default(folder, store):
            note(f"using the database {store.sql.place}, which was last served; --database chooses another")
        for warning in drive_warnings(folder, store):
            warn(warning)
        serving = running(
            folder,
            store,
            host,
            port,
            rate_limit,
            tls=certificate.context if certificate else None,
            public_url=public_url or usual.public,
            most_connections=room_for(max_connections),
            has_metrics=metrics,
            is_host_fixed=is_host_fixed,
            schedule=Schedule(backup_minutes, backups_kept),
            most_campaign_bytes=round(max_campaign_mb * MEGABYTE),
        )

        def when_ready(bridge: Bridge, campaigns: list[str]) -> None:
            announce(bridge, campaigns, certificate, with_links)
            if opens:
                link = opening.gm_link(folder, store, bridge.services.address, campaigns)
                threading.Thread(target=opening.open_in_browser, args=[link], daemon=True).start()
            starting.close()

        serve_until_stopped(serving, Address(host, port), certificate, when_ready)
