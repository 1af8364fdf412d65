"""Using the name of a campaign whose folder was removed, and whose log and tokens are still in the database."""

import json
import re
import shutil

import pytest

from tests.support.command import WINDOWS
from tests.support.host import Host
from tests.support.watching import close_code, roll_many, whole_log


@pytest.fixture
async def token(host, table, tmp_path):
    """The token of a player in `test`, which has three entries, and whose folder has gone to the bin."""
    await roll_many(table.gm, 3, label="old")
    shutil.move(host.folder.campaign("test"), tmp_path / "bin")
    return host.token("p1")


def kept_name(said):
    return re.search(r"`vtt-bridge campaign create (\S+) --data \"[^\"]+\"`", said)[1]


async def labels(host, name):
    return [entry.get("label") for entry in await whole_log(await host.join("gm", campaign=name))]


async def test_a_new_campaign_starts_empty_and_the_old_log_can_be_reopened(host, table, token, campaign):
    said = campaign("create", "test").out
    assert await close_code(table.p1) in (1012, 4401)
    assert host.store.tokens.find(token) is None
    assert await labels(host, "test") == []
    assert (await host.join("p1", "gm")).welcome["role"] == "gm"

    kept = kept_name(said)
    assert kept in campaign("list").out
    assert [each["name"] for each in json.loads(campaign("list", "--json").out)] == ["test"]
    assert "3 entries" in campaign("create", kept).out
    assert await labels(host, kept) == ["old"] * 3
    assert (host.store.tokens.find(token), host.store.tokens.role_of(kept, "p1")) == (None, "player")


async def test_a_log_with_no_folder_can_be_exported(host, token, campaign, tmp_path):
    kept = kept_name(campaign("create", "test").out)
    assert campaign("log", kept).out.count("(old)") == 3
    assert "default settings" in campaign("export", kept, tmp_path / "kept.zip").err
    campaign("import", tmp_path / "kept.zip", "--as", "again")
    assert await labels(host, "again") == ["old"] * 3


async def test_a_reopened_log_is_set_aside_in_its_turn(host, token, campaign):
    kept = kept_name(campaign("create", "test").out)
    campaign("create", kept)
    later = host.token("p1", campaign=kept)
    shutil.rmtree(host.folder.campaign(kept))
    assert kept_name(campaign("create", kept).out) != kept
    assert host.store.tokens.find(later) is None


async def test_tokens_are_revoked_though_nothing_was_played(host, campaign):
    shutil.rmtree(host.write_campaign())
    token = host.token("p1")
    assert "no longer work" in campaign("create", "test").out
    assert host.store.tokens.find(token) is None


async def test_a_folder_that_is_put_back_finds_its_log_and_tokens(host, token, campaign, tmp_path):
    obstacle = host.folder.path / "campaigns" / "test"
    # On Windows, only an administrator can make a symbolic link.
    obstacle.touch() if WINDOWS else obstacle.symlink_to(tmp_path / "nowhere")
    assert "in the way" in campaign.fails("create", "test")
    obstacle.unlink()
    campaign("create", "other")
    shutil.move(tmp_path / "bin", host.folder.path / "campaigns" / "test")
    assert "already exists" in campaign.fails("create", "test")
    await host.restart()
    assert (await (await host.connect()).hello(token)).welcome["seq"] == 3


@pytest.mark.parametrize("flags", [[], ["--replace"]])
async def test_old_tokens_do_not_open_an_imported_campaign(host, token, campaign, sample, flags):
    kept = kept_name(campaign("import", sample, "--as", "test", *flags).out)
    assert host.store.tokens.find(token) is None
    campaign("create", kept)
    assert await labels(host, kept) == ["old"] * 3


async def test_a_backup_of_the_removed_campaign_keeps_the_links_that_it_lists(host, token, campaign, tmp_path):
    campaign("export", "test", tmp_path / "backup.zip")
    later = host.token("p2")
    assert "import it again" not in campaign("import", tmp_path / "backup.zip").out
    assert (await (await host.connect()).hello(token)).welcome["seq"] == 3
    assert host.store.tokens.find(later) is None


async def test_on_postgresql_a_campaign_of_another_server_is_left_alone(postgres, campaign, sample, tmp_path):
    url = postgres.new_database()
    async with Host(tmp_path / "other", database=url) as other:
        await roll_many((await other.table()).gm, 3, label="old")
        token, here = other.token("p1"), campaign.at(tmp_path / "here", url)
        for words in (["create", "test"], ["import", sample, "--as", "test"]):
            assert "another server" in here.fails(*words)
        assert (other.store.tokens.find(token).campaign, await labels(other, "test")) == ("test", ["old"] * 3)

        kept = kept_name(here("create", "test", "--replace").out)
        assert other.store.tokens.find(token) is None
        assert "3 entries" in here("create", kept).out
