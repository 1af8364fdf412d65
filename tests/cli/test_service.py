"""The log, the metrics and the health check, as whoever runs the server sees them."""

import json
from datetime import datetime

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.campaigns import plugin
from tests.support.command import Command, ask_to_stop
from tests.support.disk import failing_disk
from tests.support.fetching import fetch
from tests.support.host import Host
from tests.support.peer import Peer
from tests.support.wire import BINARY, Wire, eventually, framed
from vtt_bridge.store import Store

QUOTER = plugin("""
    class Said(Value):
        words: str

    @command("quoter.fail")
    def fail(tx, params: Said) -> None:
        raise ValueError(params.words)
    """)


async def misplace(server, token):
    """Put a token everywhere that it does not belong."""
    for path in (f"/?token={token}", f"/ws?token={token}", f"/{token}"):
        await fetch(server.port, path, Authorization=f"Bearer {token}", Host=token)
    stranger = await Peer.connect(server.url)
    await stranger.fails("unauthorized", token, token=token)
    await stranger.fails("unauthorized", "hello", token=f"{token} ")
    gm = await (await Peer.connect(server.url)).hello(token)
    await gm.fails("unknown_method", token)
    await gm.fails("invalid_params", "ore.roll", **{token: token})
    for words in (token, token[:30], "postgresql://me:hunter2@db/x password=hunter2", "one\nforged line"):
        await gm.fails("plugin_failed", "quoter.fail", words=words)
    guest = await (await Peer.connect(server.url)).hello(
        (await gm.call("token.create", seat=token, role="player"))["token"]
    )
    await gm.socket.close(reason=token)
    for peer in (stranger, gm, guest):
        await peer.close()


@pytest.mark.parametrize("format", ["json", "text"])
async def test_the_log_tells_who_did_what_and_holds_no_secret(tmp_path, format):
    Host(tmp_path).write_campaign(plugins={"quoter": QUOTER})
    Host(tmp_path).write_campaign("broken", "disable = [")
    with Store(tmp_path) as store:
        token_id, token = store.tokens.issue("test", "gm", "gm")
    options = ["--log-format", "json"] if format == "json" else ["--log-level", "info", "--no-link"]
    with Command(tmp_path).serving(*options) as server:
        await misplace(server, token)
        assert (await fetch(server.port, "/metrics"))[0] == 404
        ask_to_stop(server.process)
        output, log = server.process.communicate()
    assert "#token" not in server.banner + output
    assert [each for each in (token[4:16], token[-12:], "hunter2") if each in log] == []
    assert "vtt_..." in log
    if format == "text":
        assert f'INFO joined campaign="test" seat="gm" role="gm" token_id="{token_id}" peer="127.0.0.1"\n' in log
        return
    lines = [json.loads(line) for line in log.splitlines()]
    assert {datetime.fromisoformat(line.pop("time")).utcoffset().total_seconds() for line in lines} == {0}
    who = {"level": "info", "campaign": "test", "seat": "gm", "role": "gm", "token_id": token_id}
    assert {**who, "message": "joined", "peer": "127.0.0.1"} in lines
    assert {**who, "message": "left", "code": 1000} in lines
    assert {"level": "info", "message": "turned away", "kind": "unauthorized", "peer": "127.0.0.1"} in lines
    broken, failed, *_ = (line for line in lines if line["level"] == "error")
    assert "campaign.toml" in broken["message"]
    assert (failed["method"], failed["plugin"], "ValueError" in failed["traceback"]) == ("quoter.fail", "quoter", True)


def test_a_failure_to_start_is_a_line_of_the_log_without_the_password(tmp_path):
    """The URL names a socket in the test's own folder, where there is none."""
    for url in (
        f"postgresql://me:hunter2@/x?host={tmp_path}",
        f"postgresql:///x?host={tmp_path}&password=hunter2&no=1",
    ):
        line = Command(tmp_path).fails("serve", "--port", "0", "--log-format", "json", "--database", url)
        assert (json.loads(line)["level"], "hunter2" in line) == ("error", False)


async def scrape(port):
    status, headers, body = await fetch(port, "/metrics")
    assert (status, headers.get_content_type()) == (200, "text/plain")
    samples = [sample for family in text_string_to_metric_families(body.decode()) for sample in family.samples]
    return {" ".join([each.name.removeprefix("vtt_bridge_"), *each.labels.values()]): each.value for each in samples}


async def test_the_metrics_count_what_was_done(tmp_path):
    Host(tmp_path).write_campaign()
    with Store(tmp_path) as store:
        token = store.tokens.create("test", "p1", "player")
    with Command(tmp_path).serving("--metrics") as server:
        player, wire = await (await Peer.connect(server.url)).hello(token), await Wire.open(server.port, token)
        wire.send(framed(BINARY, b"\xc1"))
        await wire.next()
        for _ in range(3):
            await player.call("ore.roll", pool=2)
        await player.call("rpc.ping")
        for method in ("token.list", "turns.end"):
            await player.fails("forbidden", method)
        counts = await scrape(server.port)
        wire.abort()
        await player.close()
    assert counts.pop("write_seconds_sum") > 0
    assert {name: count for name, count in counts.items() if not name.startswith("process_")} == {
        "healthy": 1,
        "connections": 2,
        "campaigns_loaded": 1,
        "requests_total": 7,
        "entries_total": 3,
        "errors_total forbidden": 2,
        "errors_total bad_message": 1,
        "write_seconds_count": 3,
        "failed_writes_total": 0,
        "lost_races_total": 0,
        "dropped_readers_total": 0,
    }


async def test_health_and_metrics_follow_the_store_with_nobody_playing(tmp_path):
    async with Host(tmp_path, has_metrics=True) as host:
        table, before = await host.table(), await scrape(host.port)

        async def health_is(status):
            await eventually(lambda: has_status(status))
            assert (await scrape(host.port))["healthy"] == (status == 200)

        async def has_status(status):
            return (await fetch(host.port, "/health"))[0] == status

        with failing_disk():
            await table.gm.fails("unavailable", "ore.roll", pool=2)
            await health_is(503)
        await health_is(200)
        after = await scrape(host.port)
        assert after["failed_writes_total"] > before["failed_writes_total"]
        assert after["entries_total"] == before["entries_total"]

        with Store(tmp_path) as elsewhere:
            elsewhere.sql.run("ALTER TABLE tokens RENAME TO gone")
            await health_is(503)
            elsewhere.sql.run("ALTER TABLE gone RENAME TO tokens")
        await health_is(200)
