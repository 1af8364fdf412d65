"""`serve --open`, with a program in place of the browser that writes down the link."""

import json
import re
import socket
import sys
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support import command
from tests.support.command import read_until
from tests.support.peer import Peer
from tests.support.watching import until


@pytest.fixture
def opened(tmp_path, monkeypatch, bridge):
    """Returns the links that were opened. The last run was on a free port, which keeps this off the usual one."""
    record, python = tmp_path / "links.txt", sys.executable.replace("\\", "/")
    (tmp_path / "browser.py").write_text(f"import sys\nprint(sys.argv[1], file=open({str(record)!r}, 'a'))")
    monkeypatch.setitem(command.PIPES["env"], "BROWSER", f'"{python}" "{tmp_path.as_posix()}/browser.py" %s')
    record.touch()
    bridge.data.mkdir()
    with socket.create_server(("127.0.0.1", 0)) as free:
        (bridge.data / "local.json").write_text(json.dumps({"served": {"port": free.getsockname()[1]}}))
    return lambda: re.findall(r"(.+)\n", record.read_text())


async def joined(link, token=None):
    peer = await Peer.connect(f"ws://{urlsplit(link).netloc}/ws")
    return await peer.hello(token or parse_qs(urlsplit(link).fragment)["token"][0])


async def test_opened_twice_at_once_one_serves_and_both_open_its_page(bridge, opened):
    with bridge.started("serve", "--open") as first, bridge.started("serve", "--open") as second:
        await until(lambda: len(opened()) == 2 and 0 in (first.poll(), second.poll()))
        assert {first.poll(), second.poll()} == {0, None}
        assert opened()[0] == opened()[1]
        gm = await joined(opened()[0])
        assert (gm.welcome["campaign"], gm.welcome["operator"]) == ("demo", True)

        night = await joined(opened()[0], (await gm.call("campaign.create", name="night"))["token"])
        await night.call("ore.roll", pool=2)
        assert "already running" in bridge("serve", "--open")
        [also] = parse_qs(urlsplit(opened()[2]).fragment)["also"]
        last, other = await joined(opened()[2]), await joined(opened()[2], also.removeprefix("demo.gm."))
        assert (last.welcome["campaign"], other.welcome["campaign"]) == ("night", "demo")

        await gm.call("campaign.delete", name="demo")
        await night.call("campaign.delete", name="night")
        bridge("serve", "--open")
        fresh = await joined(opened()[3])
        assert fresh.welcome["seq"] == 0
        for peer in (gm, night, last, other, fresh):
            await peer.close()


async def test_the_port_and_the_network_are_as_last_time_unless_the_port_is_taken(bridge, opened):
    port = bridge.local()["served"]["port"]
    with bridge.started("serve", "--open"):
        await until(opened)
        gm = await joined(opened()[0])
        await gm.call("campaign.network", lan=True, public_url="https://table.test")
        await until(lambda: bridge.local()["served"]["public"])
        await gm.close()
    with bridge.started("serve", "--open"):
        await until(lambda: len(opened()) == 2)
        gm = await joined(opened()[1])
        network = await gm.call("campaign.network")
        assert (urlsplit(opened()[1]).port, network["lan"], network["page"]) == (port, True, "https://table.test/")
        await gm.close()
    with bridge.serving("--port", str(port)):
        assert bridge.local()["served"]["host"] == "127.0.0.1"
    with socket.create_server(("127.0.0.1", port)), bridge.started("serve", "--open") as moved:
        assert f"need --port {port}" in read_until(moved, "Ctrl-C")
        await until(lambda: len(opened()) == 3)
        assert urlsplit(opened()[2]).port == bridge.local()["served"]["port"] != port
