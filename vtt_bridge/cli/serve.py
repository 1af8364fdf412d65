"""`vtt-bridge serve`."""

import asyncio
import contextlib
import errno
import faulthandler
import logging
import os
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import click

from vtt_bridge.cli.local import own_seat, own_token, read_local, write_local
from vtt_bridge.cli.options import default_folder, storage_options
from vtt_bridge.cli.terminal import complain, say
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.host.folder import DataFolder
from vtt_bridge.server import demo
from vtt_bridge.server.bridge import DEFAULT_RATE_LIMIT, Bridge, running, tune_collector
from vtt_bridge.store import Store

_STUCK_SECONDS = 5


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 picks a free one.")
@click.option(
    "--rate-limit",
    type=click.IntRange(0),
    default=DEFAULT_RATE_LIMIT,
    show_default=True,
    help="Requests a second for each seat. 0 is off.",
)
@storage_options
def serve(host: str, port: int, rate_limit: int, folder: DataFolder, database: str | None) -> None:
    """Serve every campaign. With none, make a demo."""
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    folder.prepare()
    with Store(folder.path, database) as store, asyncio.Runner(loop_factory=_loop_factory()) as runner:
        runner.run(_serve(folder, store, host, port, rate_limit))


def _loop_factory() -> Callable[[], asyncio.AbstractEventLoop] | None:
    try:
        import uvloop
    except ImportError:
        return None
    return uvloop.new_event_loop


async def _serve(folder: DataFolder, store: Store, host: str, port: int, rate_limit: int) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        # Not loop.add_signal_handler, which Windows lacks.
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with contextlib.AsyncExitStack() as stack:
        try:
            bridge = await stack.enter_async_context(running(folder, store, host, port, rate_limit))
        except (OSError, UnicodeError) as error:
            raise click.ClickException(_cannot_listen(host, port, error)) from None
        if not folder.campaigns():
            await demo.create_demo(bridge.lobby, own_seat(store, demo.NAME))
        campaigns = _load_all(bridge, folder)
        own_token(folder, store, campaigns[0])
        url = bridge.url.replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:")
        _publish(folder, store, url)
        stack.callback(_publish, folder, store, None)
        say("Serving at ", (bridge.url, "bold green"), ". Ctrl-C stops it.")
        say(f"Campaigns in {folder.path}: {', '.join(campaigns)}")
        _how_to_join(bridge, folder, campaigns)
        tune_collector()
        stack.callback(faulthandler.cancel_dump_traceback_later)
        while not stop.is_set():
            # A C call that keeps the GIL stops the watchdog too. This timer needs no GIL, and logs where it is stuck.
            faulthandler.dump_traceback_later(_STUCK_SECONDS)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), 1)
    say("Stopped.")


def _cannot_listen(host: str, port: int, error: OSError | UnicodeError) -> str:
    if getattr(error, "errno", None) == errno.EADDRINUSE:
        return f"port {port} is already in use; stop what is using it, or choose another with --port"
    return f"cannot listen on {host}, port {port}: {getattr(error, 'strerror', None) or error}"


def _load_all(bridge: Bridge, folder: DataFolder) -> list[str]:
    """One broken campaign does not stop the others, and is tried again whenever someone joins it."""
    loaded, faults = [], []
    for name in folder.campaigns():
        try:
            loaded.append(bridge.lobby.campaign(name).name)
        except CampaignError as error:
            faults.append(error)
    for fault in faults if loaded else faults[:-1]:
        complain(str(fault))
    if not loaded:
        raise faults[-1]
    return loaded


def _publish(folder: DataFolder, store: Store, url: str | None) -> None:
    write_local(folder, read_local(folder).model_copy(update={"url": url, "database": store.url}))


def _how_to_join(bridge: Bridge, folder: DataFolder, campaigns: list[str]) -> None:
    name = campaigns[0]
    data = [] if folder == default_folder() else ["--data", str(folder.path)]
    which = ["--campaign", name] if len(folder.campaigns()) > 1 else []
    examples = [example for example, _ in bridge.lobby.campaign(name).rules.notations]
    say("")
    say("In another terminal, as the GM:")
    for words in (*(["roll", example] for example in examples), ["call", "character.list"], ["watch"]):
        say(("  " + _command_line(*words, *which, *data), "cyan"))
    say("To seat a player or an overlay, give them the address above and a token from:")
    for role, seat in (("player", "p1"), ("overlay", "stream")):
        say(("  " + _command_line("token", "create", name, "--role", role, "--seat", seat, *data), "cyan"))


def _command_line(*words: str) -> str:
    """A command that works as printed, even when this installation is not on the PATH."""
    found, started_as = shutil.which("vtt-bridge"), Path(sys.argv[0]).absolute()
    if found and Path(found).resolve().parent == started_as.resolve().parent:
        program = ["vtt-bridge"]
    else:
        program = [sys.executable, "-m", "vtt_bridge"] if started_as.suffix == ".py" else [str(started_as)]
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)([*program, *words])
