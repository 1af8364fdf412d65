import dataclasses
import json
import os
import shutil
from urllib.parse import urlsplit

from tests.browser.owlbear.room import bundled_sdk
from tests.support import command
from tests.support.browser import needed
from tests.support.command import Command
from tests.support.fetching import fetch
from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.server.web import files
from vtt_bridge.server.web.owlbear import sdk_file

SDK = "/assets/owlbear/sdk.js"


async def test_the_manifest_leads_to_files_that_the_host_may_read_or_frame(host):
    status, headers, body = await fetch(host.port, "/owlbear/manifest.json", Host="den.local:8765")
    assert (status, headers.get_content_type(), headers["Access-Control-Allow-Origin"]) == (
        200,
        "application/json",
        "*",
    )
    manifest = json.loads(body)
    # The limits in Owlbear Rodeo's manifest reference.
    assert len(manifest["name"]) <= 45
    assert len(manifest["description"]) <= 128
    for icon in (manifest["icon"], manifest["action"]["icon"]):
        status, headers, _ = await fetch(host.port, icon.removeprefix("http://den.local:8765"))
        assert (status, headers.get_content_type(), headers["Access-Control-Allow-Origin"]) == (
            200,
            "image/svg+xml",
            "*",
        )
    strict = (await fetch(host.port, "/"))[1]["Content-Security-Policy"]
    assert strict.endswith("frame-ancestors 'none'")
    for page in (manifest["action"]["popover"], manifest["background_url"]):
        _, headers, _ = await fetch(host.port, f"{urlsplit(page).path}?obrref=x")
        owlbear = "https://www.owlbear.rodeo https://owlbear.app"
        assert headers["Content-Security-Policy"] == strict.removesuffix("'none'") + owlbear

    services = host.bridge.services
    services.listener.address = dataclasses.replace(services.address, public="https://games.test/bridge")
    proxied = (await fetch(host.port, "/owlbear/manifest.json"))[2]
    assert proxied == body.replace(b"http://den.local:8765", b"https://games.test/bridge")


async def test_the_command_builds_what_a_running_server_then_serves(host, tmp_path, monkeypatch):
    needed(shutil.which("npm"), "Node, with npm")
    page = (await fetch(host.port, "/owlbear/"))[2].decode()
    assert "vtt-bridge owlbear build" in page
    assert str(host.folder.path) not in page
    assert (await fetch(host.port, SDK))[0] == 404

    assert "/owlbear/manifest.json" in Command(host.folder.path)("owlbear", "build")
    assert list(sdk_file(host.folder).parent.iterdir()) == [sdk_file(host.folder)]
    # So the browser tests, which take a shorter way, run on the very same code.
    assert (await fetch(host.port, SDK))[::2] == (200, bundled_sdk())
    assert b"popover.js" in (await fetch(host.port, "/owlbear/"))[2]

    upgraded = shutil.copytree(files.CLIENTS / "owlbear", tmp_path / "clients" / "owlbear")
    (upgraded / "bundle" / "entry.mjs").write_text("export const more = 1;")
    monkeypatch.setattr(files, "CLIENTS", upgraded.parent)
    assert (await fetch(host.port, "/owlbear/"))[2].decode() == page


def test_a_build_that_cannot_run_names_the_cause_and_keeps_the_last_one(tmp_path, monkeypatch):
    needed(shutil.which("npm"), "Node, with npm")
    vtt = Command(tmp_path / "data")
    last = sdk_file(DataFolder(vtt.data))
    last.parent.mkdir(parents=True)
    last.write_text("the last build")
    monkeypatch.setitem(command.ENVIRONMENT, "npm_config_offline", "true")
    for name in ("npm_config_cache", "NPM_CONFIG_CACHE"):
        monkeypatch.setitem(command.ENVIRONMENT, name, os.fspath(tmp_path / "empty"))
    refusal = vtt.fails("owlbear", "build")
    assert "npm could not fetch the SDK" in refusal
    assert "ENOTCACHED" in refusal
    monkeypatch.setitem(command.ENVIRONMENT, "PATH", os.fspath(tmp_path))
    assert "needs Node 20 or newer" in vtt.fails("owlbear", "build")
    assert [each.read_text() for each in last.parent.iterdir()] == ["the last build"]
