import json
import shutil
import sys

import pytest

from tests.compatibility import evening
from tests.support.command import Command
from tests.support.host import Host
from tests.support.watching import close_code, whole_log
from vtt_bridge.store import StoreError
from vtt_bridge.store.tokens import Tokens

DYING = """
import os, pathlib
from vtt_bridge.cli import main
from vtt_bridge.host.data import waiting
from vtt_bridge.store.importing import Imports
from vtt_bridge.store.tokens import Tokens

owner, name = {}, {!r}
real = getattr(owner, name)
setattr(owner, name, lambda *given: (real(*given), os._exit(9)))
main()
"""


def names(campaign):
    return [each["name"] for each in json.loads(campaign("list", "--json").out)]


def test_import_warns_of_plugins_and_runs_none(campaign, altered, tmp_path):
    telltale = f"open({str(tmp_path / 'ran')!r}, 'w')".encode()
    outcome = campaign(
        "import",
        altered({"campaign/plugins/loud.py": telltale, "campaign/campaign.toml": b'plugins = ["loud", "far"]'}),
    )
    warning, missing = outcome.err.splitlines()
    assert "plugins are code" in warning
    assert "plugins/loud.py, plugins/tally.py" in warning
    assert missing.endswith("plugins that it names: far")
    assert (names(campaign), (tmp_path / "ran").exists()) == (["sample"], False)
    assert "not valid TOML" in campaign("import", altered({"campaign/campaign.toml": b"["}), "--as", "broken").err


@pytest.mark.parametrize(
    ("typed", "flags", "imported"), [("n", [], []), ("y", [], ["sample"]), ("n", ["--yes"], ["sample"])]
)
def test_a_terminal_is_asked(campaign, sample, typed, flags, imported):
    code, _, errors = Command(campaign.data).at_terminal(f"{typed}\n", "campaign", "import", sample, *flags)
    assert ("Import it?" in errors) == (not flags)
    assert (names(campaign), code) == (imported, 0 if imported else 1)


def test_a_taken_name_is_refused(campaign, sample):
    campaign("import", sample)
    assert all(flag in campaign.fails("import", sample) for flag in ("--as", "--replace"))
    assert "--as sample --replace" in campaign.fails("import", sample, "--as", "SAMPLE", "--replace")
    assert "cannot name a campaign" in campaign.fails("import", sample, "--as", "../out")

    campaign("create", "unused")
    shutil.rmtree(campaign.data / "campaigns" / "unused")
    campaign("import", sample, "--as", "unused")


async def test_replacing_a_campaign_in_play(host, campaign, tmp_path):
    await evening.play(host)
    campaign("export", "sample", tmp_path / "out.zip")
    token = host.token("p1", campaign="sample")
    player = await (await host.connect()).hello(token)
    later = await player.call("ore.roll", pool=2, label="after the export")
    (host.folder.campaign("sample") / "later.txt").touch()

    said = campaign("import", tmp_path / "out.zip", "--replace").out
    assert await close_code(player) == 1012
    again = await (await host.connect()).hello(token, log=player.welcome["log"], since=3)
    assert (again.welcome["resumed"], again.welcome["seq"]) == (False, evening.ENTRIES)
    await evening.check(host)
    [kept] = set(names(campaign)) - {"sample"}
    assert str(host.folder.campaign(kept)) in said
    assert [(host.folder.campaign(name) / "later.txt").exists() for name in (kept, "sample")] == [True, False]
    assert (await whole_log(await host.join("gm", campaign=kept)))[later["seq"] - 1]["label"] == "after the export"
    assert host.store.tokens.role_of(kept, "p1") == "player"


@pytest.mark.parametrize(
    ("owner", "after", "happened"),
    [
        ("Imports", "_insert", False),
        ("Tokens", "reserve_seats", False),
        ("pathlib.Path", "replace", False),
        ("Imports", "switch", False),
        ("waiting", "_move_in", True),
    ],
)
async def test_a_kill_leaves_the_old_campaign_or_the_new(host, campaign, sample, owner, after, happened):
    await (await host.table(name="sample")).create("old", "ore")
    dying = Command(campaign.data, (sys.executable, "-c", DYING.format(owner, after)))
    with dying.started("campaign", "import", sample, "--replace") as process:
        assert process.wait() == 9
    if happened:
        await evening.check(host)
    else:
        listed = await (await host.join("gm", campaign="sample")).call("character.list")
        assert [each["id"] for each in listed["characters"]] == ["old"]
    campaign("import", sample, "--as", "next")
    stored = sorted(name for (name,) in host.store.sql.run("SELECT name FROM campaigns"))
    assert stored == names(campaign) == sorted(path.name for path in (campaign.data / "campaigns").iterdir())
    assert len(stored) == 2 + happened
    for table in ("entries", "documents", "writes"):
        assert host.store.sql.run(f"SELECT 1 FROM {table} WHERE campaign NOT IN (SELECT id FROM campaigns)") == []


def test_a_failure_leaves_nothing(campaign, sample, monkeypatch):
    def fail(*_):
        raise StoreError("the disk is full")

    campaign("create", "sample")
    before = campaign.contents()
    monkeypatch.setattr(Tokens, "reserve_seats", fail)
    assert campaign.run("import", sample, "--replace").err.endswith("the disk is full\n")
    assert campaign.contents() == before


async def test_who_has_access_afterwards(host, table, campaign, tmp_path):
    player, operator, file = host.token("p1"), host.operator_token(), tmp_path / "out.zip"
    before, after = host.token("old-gm", "gm"), host.token("p2")
    host.store.tokens.revoke(host.store.tokens.find(before).id)
    campaign("export", "test", file)
    host.store.tokens.revoke(host.store.tokens.find(after).id)

    def working(host):
        return [grant and grant.campaign for grant in map(host.store.tokens.find, (player, operator, before, after))]

    assert "not to a copy" in campaign.fails("import", file, "--as", "copy", "--keep-links")
    campaign("import", file, "--as", "copy")
    campaign("import", file, "--replace", "--keep-links")
    assert working(host) == ["test", "test", None, None]
    assert all(grant.revoked for grant in host.store.tokens.of_campaign("copy"))

    async with Host(tmp_path / "new") as other:
        there = campaign.at(other.folder.path)
        assert "--keep-links" in there("import", file).out
        assert working(other) == [None] * 4
        with pytest.raises(StoreError, match="has the role gm"):
            other.token("old-gm", "player")
        there("import", file, "--replace", "--keep-links")
        assert working(other)[:3] == ["test", None, None]
        welcome = (await (await other.connect()).hello(player)).welcome
        assert (welcome["seat"], welcome["role"]) == ("p1", "player")

        other.write_campaign("rival")
        other.token("old-gm", "player", "rival")
        assert "never changes its role" in there.fails("import", file, "--as", "rival", "--replace")


def test_a_replaced_folder_with_no_log_is_kept_only_if_it_differs(campaign, tmp_path):
    campaign("create", "night")
    home = campaign.data / "campaigns" / "night"
    assert "own folder" in campaign.fails("export", "night", home / "tables" / "night.zip")
    assert "zip it" in campaign.fails("import", home)
    campaign("export", "night", tmp_path / "night.zip")
    campaign("import", tmp_path / "night.zip", "--replace")
    assert list(home.parent.iterdir()) == [home]
    with (home / "campaign.toml").open("a") as settings:
        settings.write("# mine\n")
    campaign("import", tmp_path / "night.zip", "--replace")
    [kept] = home.parent.glob("night-replaced-*/campaign.toml")
    assert "# mine" in kept.read_text(encoding="utf-8")
