import json
import subprocess

import pytest

from tests.support.command import PIPES, words_of
from tests.support.peer import Peer
from vtt_bridge.cli.output.banner import show_banner
from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.server import address
from vtt_bridge.server.address import Address


async def operated_by(server, link):
    peer = await (await Peer.connect(server.url)).hello(link.strip().partition("/#token=")[2])
    await peer.close()
    return peer.welcome.get("operator") and peer.welcome["campaign"]


async def test_every_link_works_after_a_restart(bridge):
    assert "vtt-bridge serve" in bridge.fails("link")
    assert "--lan" in bridge.fails("serve", "--lan", "--host", "127.0.0.1")
    with bridge.serving("--lan") as first:
        [printed] = first.links
    [fresh] = bridge("link").splitlines()
    assert fresh != printed
    assert {each.partition("#")[0] for each in (printed, fresh)} == {f"http://127.0.0.1:{first.port}/"}
    with bridge.serving("--port", str(first.port)) as second:
        assert second.links == [printed]
        assert "need --lan," in second.banner
        assert [await operated_by(second, each) for each in (printed, fresh)] == ["demo", "demo"]


async def test_ten_campaigns_get_a_link_and_a_plain_gm_token_is_replaced(bridge):
    names = [f"c{number:02}" for number in range(11)]
    for name in names:
        DataFolder(bridge.data).create_campaign(name)
    plain = bridge("token", "create", "c00", "--role", "gm", "--seat", "gm").strip()
    (bridge.data / "local.json").write_text(json.dumps({"tokens": {"c00": plain}}))
    with bridge.serving() as server:
        links = [*server.links, bridge("link", "c10")]
        assert [await operated_by(server, each) for each in links] == names
    assert "link c10" in server.banner
    assert "c00, c01" in bridge.fails("link")


async def test_with_no_link_the_printed_command_gives_one(bridge, tmp_path):
    with bridge.serving("--no-link", "--database", f"sqlite:///{tmp_path / 'other.sqlite3'}") as server:
        assert "token" not in server.banner.replace(str(tmp_path), "")
        [words] = [words_of(line) for line in server.banner.splitlines() if line.startswith("  ")]
        assert await operated_by(server, subprocess.run(words, check=True, **PIPES).stdout) == "demo"


@pytest.mark.parametrize(
    ("now", "earlier", "ip", "expected"),
    [
        (Address(), Address(), "192.168.1.5", []),
        (Address("0.0.0.0"), Address("10.0.0.2"), "192.168.1.5", ["http://192.168.1.5:8765"]),
        (Address("0.0.0.0"), None, "127.0.0.1", ["no network"]),
        (Address(), Address("0.0.0.0", 9000), "192.168.1.5", ["need --lan --port 9000"]),
        (Address("10.0.0.3"), Address("10.0.0.2"), "192.168.1.5", ["http://10.0.0.3:8765", "need --host 10.0.0.2"]),
    ],
)
def test_the_banner_says_where_invitations_lead(now, earlier, ip, expected, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(address, "_interfaces", lambda: [("eth0", ip)])
    show_banner(now, earlier, DataFolder(tmp_path), [], {})
    lines = capsys.readouterr().out.splitlines()[1:-1]
    assert all(words in line for words, line in zip(expected, lines, strict=True)), lines


def test_a_picture_is_printed_whole_only_as_json(demo):
    picture = "data:image/gif;base64,R0lGODlh" + "A" * 4000
    demo("call", "character.update", "character=wren", f"picture={picture}")
    assert "picture: data:image/gif;base64,... (4030 characters)" in demo("call", "character.get", "character=wren")
    assert demo.json("call", "character.get", "character=wren")["picture"] == picture
