import asyncio
import shutil
import zipfile

import pytest

from tests.compatibility import evening
from tests.support.watching import close_code, roll_many


def rows(host):
    return [host.store.sql.run(f"SELECT count(*) FROM {table}")[0][0] for table in ("entries", "documents", "writes")]


@pytest.mark.both_stores
async def test_deleting_ends_the_links_frees_the_store_and_leaves_a_backup_that_restores(host, campaign):
    table = await evening.play(host)
    tokens = [host.token("p1", campaign="sample"), host.operator_token("sample")]
    said = campaign("delete", "sample", "--yes").out
    assert await close_code(table.p1) == 4401
    assert (rows(host), list((host.folder.path / "campaigns").iterdir())) == ([0, 0, 0], [])
    [kept] = host.folder.backed_up()
    [last] = host.folder.backups(kept).iterdir()
    assert (str(last) in said, f"campaign restore {kept}" in said) == (True, True)

    assert "no links yet" in campaign("restore", kept).out
    await evening.check(host)
    campaign("import", last, "--replace", "--keep-links")
    for token in tokens:
        await (await host.connect()).fails("unauthorized", "hello", token=token)


@pytest.mark.both_stores
async def test_the_last_backup_has_every_roll_that_was_answered(host, table, operator):
    answered = []

    async def keep_rolling():
        while "result" in (reply := await (await table.p1.send("ore.roll", pool=2))):
            answered.append(reply["result"]["seq"])

    rolling = asyncio.create_task(keep_rolling())
    assert "called test" in await operator.fails("invalid_params", "campaign.delete", name="other")
    deleted = await operator.call("campaign.delete", name="test")
    await asyncio.gather(rolling, return_exceptions=True)
    assert await close_code(operator) == 4401
    with zipfile.ZipFile(host.folder.path / deleted["backup"]) as last:
        assert len(last.read("log.jsonl").splitlines()) >= answered[-1] > 1
    assert rows(host) == [0, 0, 0]


@pytest.mark.both_stores
async def test_a_server_that_was_held_up_answers_no_command_for_the_deleted_log(host, table, campaign):
    rolled = await table.p1.send("ore.roll", pool=2)
    # This blocks the event loop, and so the server, which reads the roll only afterwards.
    campaign("delete", "test", "--yes")
    # As if the deletion fell between the routine check's look at the tokens and its look at the logs.
    await host.bridge.services.campaigns.drop_replaced(*host.bridge.services.campaigns)
    assert await close_code(table.p2) == 4401
    [reply] = await asyncio.gather(rolled, return_exceptions=True)
    assert isinstance(reply, ConnectionError) or "result" not in reply
    assert rows(host) == [0, 0, 0]
    assert (await (await host.table(name="next")).gm.call("ore.roll", pool=2))["seq"] == 1


@pytest.mark.parametrize("way", ["delete", "remove the folder"])
@pytest.mark.parametrize("successor", ["create", "import", "rename"])
async def test_the_next_campaign_of_that_name_inherits_no_backup(host, table, campaign, sample, way, successor):
    await roll_many(table.gm, 2)
    campaign("backups", "test", "--now")
    await host.stop()
    if way == "delete":
        campaign("delete", "test", "--yes")
    else:
        shutil.rmtree(host.folder.campaign("test"))
    if successor == "rename":
        campaign("create", "spare")
    if successor == "rename" and way != "delete":
        # Its log is in the way, and has no folder.
        campaign("delete", "test", "--yes")
    campaign(successor, *{"create": [], "import": [sample, "--as"], "rename": ["spare"]}[successor], "test")
    await host.start()
    assert (await (await host.join("gm")).call("campaign.backups"))["backups"] == []
    assert list((host.folder.path / "backups").glob("test-*/*-entry-2.zip"))


def test_without_a_terminal_it_takes_yes(campaign):
    assert "no campaign 'night'" in campaign.fails("delete", "night", "--yes")
    assert not campaign.data.exists()
    campaign("create", "night")
    assert "--yes" in campaign.fails("delete", "night")


def test_nothing_is_deleted_that_cannot_be_backed_up(campaign, sample):
    campaign("import", sample)
    (campaign.data / "backups").touch()
    assert "backups" in campaign.fails("delete", "sample", "--yes")
