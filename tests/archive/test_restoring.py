import base64
import io
import os
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.compatibility import evening
from tests.support.watching import close_code, roll_many, whole_log


async def upload(peer, content, piece=300_000):
    for offset in range(0, len(content) or 1, piece):
        await peer.call("campaign.upload", file=base64.b64encode(content[offset:][:piece]).decode(), offset=offset)


async def backup_with(host, gm, members):
    """The campaign's backup, with these members added or changed."""
    made, changed = await gm.call("campaign.back_up"), io.BytesIO()
    with zipfile.ZipFile(host.folder.backups("test") / made["name"]) as old, zipfile.ZipFile(changed, "w") as new:
        for name, content in ({name: old.read(name) for name in old.namelist()} | members).items():
            new.writestr(name, content)
    return changed.getvalue()


@pytest.mark.both_stores
async def test_going_back_keeps_the_links_and_can_itself_be_taken_back(host, table, operator):
    token, key, log = host.token("p1"), host.operator_token(), operator.welcome["log"]
    await table.create("ada", "ore", owner="p1")
    before = await table.gm.call("campaign.back_up")
    await table.gm.call("campaign.configure", player_dice=True)
    await table.gm.call("ore.damage", target="ada", location="torso", shock=3)

    async def state():
        player = await (await host.connect()).hello(token)
        shock = (await player.sheet("ada"))["wounds"]["torso"]["shock"]
        return player.welcome["seq"], shock, (await player.call("rpc.discover"))["x-player-dice"]

    restored = await operator.call("campaign.restore", **(request := {"backup": before["name"], "log": log}))
    assert (restored["entries"], restored["token"], await close_code(table.p1)) == (1, None, 1012)
    assert await state() == (1, 0, False)
    again = await (await host.connect()).hello(key)
    assert "this very request" in await again.fails("conflict", "campaign.restore", **request)
    await again.call("campaign.restore", backup=restored["replaced"], log=again.welcome["log"])
    assert await state() == (3, 3, True)
    assert [path.name for path in (host.folder.path / "campaigns").iterdir()] == ["test"]
    assert host.store.sql.run("SELECT count(*) FROM entries") == [(3,)]


@pytest.mark.both_stores
async def test_a_file_is_sent_in_pieces_and_restored_as_a_copy(host, table, operator):
    await roll_many(table.p1, 3)
    picture = os.urandom(700_000)
    await upload(operator, await backup_with(host, table.gm, {"campaign/map.bin": picture}))
    await operator.fails("conflict", "campaign.restore", name="TEST")
    copy = await operator.call("campaign.restore", name="trial")
    gm = await (await host.connect()).hello(copy["token"])
    assert (gm.welcome["campaign"], gm.welcome["operator"], len(await whole_log(gm))) == ("trial", True, 3)
    assert (host.folder.campaign("trial") / "map.bin").read_bytes() == picture
    assert [each["seat"] for each in (await gm.call("token.list"))["tokens"]] == ["gm"]
    assert (await table.p1.call("ore.roll", pool=2))["seq"] == 4


async def test_a_backup_with_plugins_is_never_restored_over_the_socket(host, table, operator, tmp_path):
    telltale = f"open({str(tmp_path / 'ran')!r}, 'w')"
    cases = [
        {"campaign/plugins/mine.py": telltale},
        {"campaign/PLUGINS/mine.PY": telltale},
        {"campaign\\plugins\\mine.py": telltale},
        {"campaign/campaign.toml": 'plugins = ["installed"]'},
        {"campaign/campaign.toml": '[Replace]\nhealing = "installed"'},
    ]
    for members in cases:
        for where in ({"log": operator.welcome["log"]}, {"name": "copy"}):
            await upload(operator, await backup_with(host, table.gm, members))
            assert "has plugins" in await operator.fails("refused", "campaign.restore", **where)
    assert not (tmp_path / "ran").exists()
    assert [each.name for each in (host.folder.path / "campaigns").iterdir()] == ["test"]

    without = await table.gm.call("campaign.back_up")
    host.write_campaign(plugins={"own": ""})
    await host.load()
    for cause, backup in {"take away": without, "backup has plugins": await table.gm.call("campaign.back_up")}.items():
        asked = {"backup": backup["name"], "log": operator.welcome["log"]}
        assert cause in await operator.fails("refused", "campaign.restore", **asked)


async def test_a_file_that_would_not_do_is_refused_and_play_goes_on(host, table, operator):
    good = await backup_with(host, table.gm, {})
    with zipfile.ZipFile(io.BytesIO(good)) as archive:
        manifest = archive.read("manifest.json")
    cases = {
        "is empty": b"",
        "not a zip file": b"{}",
        "cut short": good[:-40],
        "rules have a mistake": await backup_with(host, table.gm, {"campaign/packs/bad.toml": "[[rules]]"}),
        "never changes its role": await backup_with(
            host, table.gm, {"manifest.json": manifest.replace(b'"player"', b'"gm"')}
        ),
    }
    for cause, content in cases.items():
        await upload(operator, content)
        message = await operator.fails("refused", "campaign.restore", log=operator.welcome["log"])
        assert (cause in message, host.folder.path.parent.name in message, "`" in message) == (True, False, False)
    await operator.fails("invalid_params", "campaign.restore", name="copy")
    await operator.fails("invalid_params", "campaign.restore", backup="none.zip")
    await operator.fails("not_found", "campaign.restore", backup="none.zip", name="copy")
    await operator.fails("conflict", "campaign.upload", file="UEs=", offset=5)
    await operator.fails("invalid_params", "campaign.upload", file="not base64!")
    await operator.fails("too_large", "campaign.upload", file="UEs=", offset=2**30)
    assert (await table.p1.call("ore.roll", pool=2))["seq"] == 1


@pytest.mark.both_stores
async def test_the_command_line_restores_plugins_too(host, campaign):
    table = await evening.play(host)
    campaign("backups", "sample", "--now")
    await table.gm.call("ore.roll", pool=2)
    assert "plugins/tally.py" in campaign("restore", "sample", "--as", "trial").err
    assert "already a campaign trial" in campaign.fails("restore", "sample", "--as", "trial")
    assert "campaign import" in campaign.fails("restore", "sample", *host.folder.backups("sample").iterdir())
    assert "no backup 'other'" in campaign.fails("restore", "sample", "other")
    assert f"entry-{evening.ENTRIES + 1}.zip" in campaign("restore", "sample").out
    assert host.folder.campaigns() == ["sample", "trial"]
    for name in host.folder.campaigns():
        await evening.check(host, name)


async def test_a_folder_that_cannot_be_moved_changes_nothing(host, table, operator, monkeypatch):
    def held_open(path, to, real=Path.replace):
        if path == host.folder.path / "campaigns" / "test":
            raise PermissionError(13, "it is in use")
        return real(path, to)

    asked = {"backup": (await table.gm.call("campaign.back_up"))["name"], "log": operator.welcome["log"]}
    await table.p1.call("ore.roll", pool=2)
    monkeypatch.setattr(Path, "replace", held_open)
    for method, params in {"restore": asked, "rename": {"name": "night"}, "delete": {"name": "test"}}.items():
        assert "it is in use" in await operator.fails("refused", f"campaign.{method}", **params)
    assert (await (await host.join("p1")).call("ore.roll", pool=2))["seq"] == 2
    assert [path.name for path in (host.folder.path / "campaigns").iterdir()] == host.folder.backed_up() == ["test"]


@pytest.mark.parametrize("mishap", ["an entry is missing", "the folder is lost"])
async def test_a_campaign_that_has_come_to_harm_is_restored(host, table, campaign, mishap):
    token = host.token("p1")
    await roll_many(table.p1, 2)
    campaign("backups", "test", "--now")
    await roll_many(table.p1, 2)
    if mishap == "an entry is missing":
        host.store.sql.run("DELETE FROM entries WHERE seq = 3")
    await host.stop()
    if mishap == "the folder is lost":
        shutil.rmtree(host.folder.campaign("test"))
    kept = "kept as the campaign test-replaced-" if mishap == "an entry is missing" else "replaced-entry-4.zip"
    assert kept in campaign("restore", "test").out
    await host.start()
    assert ((await (await host.connect()).hello(token)).welcome["seq"], host.folder.backed_up()) == (2, ["test"])


async def test_a_backup_from_before_a_rename_is_still_the_campaigns_own(host, table, campaign):
    token = host.token("p1")
    await roll_many(table.p1, 2)
    campaign("backups", "test", "--now")
    await host.stop()
    campaign("rename", "test", "night")
    [backup] = host.folder.backups("night").iterdir()
    for file in host.folder.path.glob("bridge.sqlite3*"):
        file.unlink()
    campaign("import", backup, "--as", "night", "--replace", "--keep-links")
    campaign("backups", "night", "--now")
    campaign("restore", "night", "--as", "copy")
    await host.start()
    welcome = (await (await host.connect()).hello(token)).welcome
    assert (welcome["campaign"], welcome["seq"], welcome["former_names"]) == ("night", 2, ["test"])
    assert "former_names" not in (await host.join("gm", campaign="copy")).welcome
