import base64
import logging
import os
import shutil
import threading
import time
import zipfile
from datetime import datetime
from pathlib import Path

import pytest

from tests.support.host import Host
from tests.support.watching import roll_many, until
from vtt_bridge.lifecycle import backups
from vtt_bridge.server.backups import Schedule


def entries_backed_up(host, name="test"):
    return sorted(int(file.stem.rpartition("-")[2]) for file in host.folder.backups(name).glob("*.zip"))


@pytest.fixture
async def eager(tmp_path, database):
    """A server that backs up every 30 milliseconds, and keeps three."""
    async with Host(tmp_path / "data", database=database, schedule=Schedule(minutes=0.0005, kept=3)) as host:
        yield host


@pytest.mark.both_stores
async def test_only_a_campaign_that_changes_is_backed_up_and_a_stated_number_are_kept(eager):
    await eager.table(name="unplayed")
    quiet, table = await eager.table(name="quiet"), await eager.table()
    await quiet.gm.call("ore.roll", pool=2)
    gm = table.gm
    for count in range(1, 7):
        await gm.call("ore.roll", pool=2)
        await until(lambda count=count: (found := entries_backed_up(eager))[-1:] == [count] and len(found) <= 3)
        if count == 5:
            await eager.restart()
            gm = await eager.join("gm")
    assert (entries_backed_up(eager, "quiet"), entries_backed_up(eager, "unplayed")) == ([1], [])
    listing = await gm.call("campaign.backups")
    # The third is 4, unless midnight has passed.
    [newest, before, _] = [(each["entries"], each["kind"]) for each in listing["backups"]]
    assert (newest, before, listing["kept"], listing["room"]) == ((6, "automatic"), (5, "automatic"), 3, None)


async def test_a_backup_waits_for_its_time(tmp_path, monkeypatch):
    monkeypatch.setattr("vtt_bridge.server.backups._LOOK_SECONDS", 0.01)
    async with Host(tmp_path) as host:
        first, second = await host.table(), await host.table(name="witness")
        await first.gm.call("ore.roll", pool=2)
        await until(lambda: entries_backed_up(host) == [1])
        await first.gm.call("ore.roll", pool=2)
        # A round of backups that has reached this one has passed the other over.
        await second.gm.call("ore.roll", pool=2)
        await until(lambda: entries_backed_up(host, "witness") == [1])
        [only] = host.folder.backups("test").iterdir()
        os.utime(only, (time.time() - 15 * 60,) * 2)
        shutil.copyfile(only, only.with_name("2099-01-01T00-00-00Z-automatic-entry-9.zip"))
        await until(lambda: entries_backed_up(host) == [1, 2, 9])
        assert len([*only.parent.glob("2099-*")]) == 1


async def test_a_gm_who_asks_for_many_pushes_out_no_other_kind(tmp_path):
    async with Host(tmp_path, schedule=Schedule(kept=2)) as host:
        table = await host.table()
        first = host.folder.backups("test") / (await table.gm.call("campaign.back_up"))["name"]
        for kind in ("automatic", "replaced"):
            shutil.copy(first, first.with_name(f"2020-01-01T00-00-00Z-{kind}-entry-0.zip"))
        for _ in range(4):
            await table.gm.call("ore.roll", pool=2)
            await table.gm.call("campaign.back_up")
        kinds = [each["kind"] for each in (await table.gm.call("campaign.backups"))["backups"]]
        assert kinds == ["requested", "requested", "replaced", "automatic"]


async def test_any_change_to_what_an_archive_holds_makes_a_new_one(host, table, operator):
    async def newest():
        return (await (await (await host.connect()).hello(key)).call("campaign.back_up"))["name"]

    key = host.operator_token()
    names = [await newest()]
    (host.folder.campaign("test") / "notes.txt").write_text("The butler did it.")
    names.append(await newest())
    await table.gm.call("token.revoke", seat="p2")
    names.append(await newest())
    await table.gm.call("ore.roll", pool=2, label="thrown away")
    await operator.call("campaign.restore", backup=names[-1], log=operator.welcome["log"])
    await (await (await host.connect()).hello(key)).call("ore.roll", pool=2, label="played instead")
    names.append(await newest())
    assert len({*names, await newest()}) == 4
    with zipfile.ZipFile(host.folder.backups("test") / names[-1]) as archive:
        assert b"played instead" in archive.read("log.jsonl")


def test_one_long_evening_does_not_push_out_the_earlier_ones():
    times = ["03-15T22", "03-15T21", "03-15T20", "03-15T19", "03-08T23", "03-08T22", "03-01T23", "02-22T23"]
    made = [backups.Backup(Path(each), datetime.fromisoformat(f"2026-{each}"), "automatic", 0) for each in times]

    def removed(most):
        return sorted(each.path.name for each in backups.surplus(made, most))

    assert removed(4) == ["02-22T23", "03-08T22", "03-15T19", "03-15T20"]
    assert removed(7) == ["03-08T22"]
    assert removed(8) == []


@pytest.mark.both_stores
async def test_play_goes_on_while_a_backup_is_stuck_and_the_backup_is_of_one_moment(host, table, monkeypatch):
    has_begun, may_finish, export = threading.Event(), threading.Event(), backups.export

    def slowly(*given, **named):
        has_begun.set()
        may_finish.wait(30)
        return export(*given, **named)

    monkeypatch.setattr(backups, "export", slowly)
    await roll_many(table.gm, 2)
    asked = await table.gm.send("campaign.back_up")
    await until(has_begun.is_set)
    assert (await table.gm.call("ore.roll", pool=2))["seq"] == 3
    assert ((await table.gm.call("campaign.backups"))["backups"], asked.done()) == ([], False)
    may_finish.set()
    assert (await asked)["result"]["entries"] == 2


async def test_a_gm_downloads_the_file_in_pieces_and_only_their_own(host, table):
    (host.folder.campaign("test") / "map.bin").write_bytes(os.urandom(500_000))
    made = await table.gm.call("campaign.back_up")
    assert await table.gm.call("campaign.back_up") == made
    pieces, offset = [], 0
    while offset is not None:
        piece = await table.gm.call("campaign.download", backup=made["name"], offset=offset)
        pieces, offset = [*pieces, base64.b64decode(piece["file"])], piece["next"]
    assert (len(pieces), b"".join(pieces)) == (3, (host.folder.backups("test") / made["name"]).read_bytes())

    other = await host.table(name="other")
    for name in (made["name"], f"../test/{made['name']}", "../../local.json", ""):
        await other.gm.fails("not_found", "campaign.download", backup=name)
    shutil.rmtree(host.folder.campaign("test"))
    assert "other" not in await table.gm.fails("refused", "campaign.back_up")


async def test_a_backup_that_fails_is_logged_once_and_shown_until_one_works(eager, caplog):
    (eager.folder.path / "backups").touch()
    table = await eager.table()
    with caplog.at_level(logging.ERROR):
        await table.gm.call("ore.roll", pool=2)
        await until(lambda: "cannot back up test" in caplog.text)
        assert (await table.gm.call("campaign.backups"))["failing"]
        assert eager.folder.path.parent.name not in await table.gm.fails("refused", "campaign.back_up")
    (eager.folder.path / "backups").unlink()
    await until(lambda: entries_backed_up(eager) == [1])
    await table.gm.call("campaign.back_up")
    assert not (await table.gm.call("campaign.backups"))["failing"]
    assert caplog.text.count("cannot back up test") == 1


def test_other_files_among_the_backups_are_left_alone(campaign, sample):
    campaign("import", sample)
    campaign("backups", "--now")
    [made] = (campaign.data / "backups" / "sample").iterdir()
    for name in ("before the finale.zip", f"{made.stem} - Copy.zip", "2026-99-99T00-00-00Z-automatic-entry-1.zip"):
        shutil.copy(made, made.with_name(name))
    assert campaign("backups", "sample").out.count(".zip") == 1
    assert "did you mean 'sample'" in campaign.fails("backups", "smaple")
