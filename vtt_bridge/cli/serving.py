"""The process of `vtt-bridge serve`: its limits, its signals, and what it tells this computer's other commands."""

import asyncio
import contextlib
import errno
import faulthandler
import signal
import sys
from collections.abc import Callable
from functools import partial

import click

from vtt_bridge.cli.database import as_served
from vtt_bridge.cli.local_json import own_token, read_local, write_local
from vtt_bridge.cli.output.banner import MOST_LINKS, show_banner
from vtt_bridge.cli.output.logs import warn
from vtt_bridge.cli.output.terminal import say
from vtt_bridge.cli.stopping import call_on_stop
from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.server.address import Address
from vtt_bridge.server.bridge import (
    SPARE_SOCKETS,
    Bridge,
    tune_interpreter,
)
from vtt_bridge.server.demo import create_demo
from vtt_bridge.server.session.caller import Services
from vtt_bridge.server.wire.certificate import Certificate, CertificateError
from vtt_bridge.store import StoreError
from vtt_bridge.store.exporting import log_lengths

_STUCK_SECONDS, _STOP_SECONDS = 5, 30
_SPARE_FILES = SPARE_SOCKETS + 64


def room_for(connections: int) -> int:
    """Return how many connections the limit on open files has room for, after raising it as far as need be."""
    if sys.platform == "win32":
        return connections
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = max(connections + 2 * _SPARE_FILES, soft)
    # macOS has a ceiling of its own, below the hard limit that it reports.
    for limit in (wanted if hard == resource.RLIM_INFINITY else min(wanted, hard), min(wanted, 10_240)):
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
            return max(min(connections, limit - _SPARE_FILES), 1)
    return max(min(connections, soft - _SPARE_FILES), 1)


def serve_until_stopped(
    serving: contextlib.AbstractAsyncContextManager[Bridge],
    at: Address,
    certificate: Certificate | None,
    when_ready: Callable[[Bridge, list[str]], None],
) -> None:
    """Run a server until a signal stops it. `when_ready` is called on a thread, with the campaigns that can be used."""
    with asyncio.Runner(loop_factory=_loop_factory()) as runner:
        runner.run(_serve(serving, at, certificate, when_ready))


def _loop_factory() -> Callable[[], asyncio.AbstractEventLoop] | None:
    try:
        import uvloop
    except ImportError:
        return None
    return uvloop.new_event_loop


async def _serve(
    serving: contextlib.AbstractAsyncContextManager[Bridge],
    at: Address,
    certificate: Certificate | None,
    when_ready: Callable[[Bridge, list[str]], None],
) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()

    def on_signal() -> None:
        # If the stop gets stuck, this shows where and ends the process. It needs neither the loop nor the GIL.
        faulthandler.dump_traceback_later(_STOP_SECONDS, exit=True)
        loop.call_soon_threadsafe(stop.set)

    call_on_stop(on_signal)
    async with contextlib.AsyncExitStack() as stack:
        try:
            bridge = await stack.enter_async_context(serving)
        except (OSError, UnicodeError) as error:
            raise click.ClickException(_cannot_listen(at.host, at.port, error)) from None
        services, disk = bridge.services, bridge.services.background.disk
        campaigns = await _load_campaigns(services)
        await services.background.database.run(when_ready, bridge, campaigns)
        announced = services.address
        stack.push_async_callback(_withdraw, services)
        tune_interpreter()
        while not stop.is_set():
            _dump_stacks_after(_STUCK_SECONDS)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), 1)
            with contextlib.suppress(StoreError, OSError):
                if services.address != announced:
                    announced = services.address
                    await disk.run(partial(_publish, services.folder, served=announced))
                if certificate:
                    await disk.run(_renew, certificate, services.folder)
        _dump_stacks_after(0)
    say("Stopped.")


def _dump_stacks_after(cpu_seconds: float) -> None:
    """Log where every thread is, unless this is called again before the process has computed for this long.

    A C call that keeps the GIL stops the watchdog too, and this needs no GIL. It counts the processor's time, so that
    a laptop's sleep does not set it off. Windows has no such timer.
    """
    if sys.platform != "win32":
        faulthandler.register(signal.SIGVTALRM)
        signal.setitimer(signal.ITIMER_VIRTUAL, cpu_seconds)


def announce(bridge: Bridge, campaigns: list[str], certificate: Certificate | None, with_links: bool) -> None:
    """Tell this computer's commands where the server is, and print the banner."""
    folder, store, address = bridge.services.folder, bridge.services.store, bridge.services.address
    earlier, own = read_local(folder).served, certificate.own if certificate else None
    tokens = {name: own_token(folder, store, name) for name in campaigns[:MOST_LINKS]}
    _publish(folder, url=bridge.url, served=address, certificate=own, **as_served(folder, store))
    show_banner(address, earlier, folder, campaigns, tokens if with_links else {})


async def _withdraw(services: Services) -> None:
    with contextlib.suppress(StoreError):
        await services.background.disk.run(lambda: _publish(services.folder, url=None))


def _renew(certificate: Certificate, folder: DataFolder) -> None:
    try:
        if certificate.renew():
            _publish(folder, certificate=certificate.own)
            say("The renewed certificate is in use.")
    except CertificateError as error:
        warn(f"the earlier certificate stays in use: {error}")
    except OSError as error:
        warn(f"this computer's commands cannot be told of the renewed certificate, until a restart: {error}")


def _cannot_listen(host: str, port: int, error: OSError | UnicodeError) -> str:
    if getattr(error, "errno", None) == errno.EADDRINUSE:
        return f"port {port} is already in use; stop what is using it, or choose another with --port"
    return f"cannot listen on {host}, port {port}: {getattr(error, 'strerror', None) or error}"


async def _load_campaigns(services: Services) -> list[str]:
    """Return the usable campaigns, after making a demo if there is none. Only those that get a link are loaded now.

    One broken campaign does not stop the others, and is tried again whenever someone joins it.
    """
    folder, store, background = services.folder, services.store, services.background
    if not await background.disk.run(folder.campaigns):
        if store.peers and any((await background.database.run(log_lengths, store.sql)).values()):
            # A new demo folder would put the default rules in place of that campaign's own.
            warn(f"the database has campaigns, but their folders are not in {folder.path / 'campaigns'}; copy them")
        elif notice := await create_demo(services):
            warn(notice)
    usable: list[str] = []
    faults = []
    for name in await background.disk.run(folder.campaigns):
        try:
            usable.append((await services.campaigns.open(name)).name if len(usable) < MOST_LINKS else name)
        except CampaignError as error:
            faults.append(error)
    for fault in faults if usable else faults[:-1]:
        warn(str(fault))
    if faults and not usable:
        raise faults[-1]
    return usable


def _publish(folder: DataFolder, /, **changes: object) -> None:
    write_local(folder, read_local(folder).model_copy(update=changes))
