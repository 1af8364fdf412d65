"""What `serve` prints once it is listening."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

from vtt_bridge.cli.options import default_folder
from vtt_bridge.cli.output.terminal import say
from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.host.processes import IS_APP
from vtt_bridge.server.address import Address

MOST_LINKS = 10


def show_banner(
    address: Address, earlier: Address | None, folder: DataFolder, campaigns: list[str], tokens: Mapping[str, str]
) -> None:
    """Print where the server is, and a GM's link for each campaign in `tokens`. `earlier` is the last run's address."""
    say("Serving at ", (address.direct.socket, "bold green"))
    for name, token in tokens.items():
        say(f"The GM's link for {name}:")
        say((address.link(token, "gm"), "bold cyan"))
    if tokens:
        say("Open it in a browser, and keep it to yourself. The page does the rest: invitations, characters, overlay.")
    if unlinked := [name for name in campaigns if name not in tokens]:
        say("For a GM's link, give a campaign's name, as in:")
        say(("  " + command_for(folder, "link", unlinked[0]), "cyan"))
    if address.public:
        say(f"Links and invitations lead to {address.public}.")
    elif not address.is_loopback:
        shared = address.for_others()
        say(
            "This computer is on no network, so until it joins one, invitations work only here."
            if shared.is_loopback
            else f"Invitations lead to {shared.page}, for others on this network."
        )
    if address.secure and not address.public:
        say("A browser accepts the certificate only under a name that it holds. Put that in links with --public-url.")
    if address.secure and address.public and (port := _port_of(address.public)) != address.port:
        say((f"Links lead to port {port}, which works only if it is forwarded to port {address.port} here.", "yellow"))
    if earlier and (needed := _options_needed(earlier, address)):
        say((f"Invitations from the last run need {' '.join(needed)}, which this run lacks.", "yellow"))
    say(f"The campaigns are in {folder.path}. Ctrl-C stops the server.")


def command_for(folder: DataFolder, *words: str) -> str:
    """A command that works as printed on this data folder."""
    return command_line(*words, *([] if folder == default_folder() else ["--data", str(folder.path)]))


def _port_of(url: str) -> int:
    return urlsplit(url).port or (443 if url.startswith("https:") else 80)


def _options_needed(earlier: Address, now: Address) -> list[str]:
    """The options of `serve` that this run lacks for the last run's invitations to work."""
    if earlier.public:
        return [] if earlier.public == now.public else ["--public-url", earlier.public]
    needed = [] if earlier.secure == now.secure else ["--cert" if earlier.secure else "plain http"]
    if not (earlier.is_loopback or now.is_wildcard or earlier.host == now.host):
        needed += ["--lan"] if earlier.is_wildcard else ["--host", earlier.host]
    return needed + (["--port", str(earlier.port)] if earlier.port != now.port else [])


def command_line(*words: str) -> str:
    """A command that works as printed, even when this installation is not on the PATH."""
    found, started_as = shutil.which("vtt-bridge"), Path(sys.executable if IS_APP else sys.argv[0]).absolute()
    if found and Path(found).resolve().parent == started_as.resolve().parent:
        program = ["vtt-bridge"]
    else:
        program = [sys.executable, "-m", "vtt_bridge"] if started_as.suffix == ".py" else [str(started_as)]
    return as_typed(*program, *words)


def as_typed(*words: str) -> str:
    """Words of a command, quoted for this system's shell."""
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)(words)
