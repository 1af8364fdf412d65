"""A real server dies at each step of a backup, a rename, a restore and a deletion, and then starts again."""

import itertools
import zipfile

import pytest

from tests.support.command import Command
from tests.support.host import Host
from tests.support.peer import Peer
from tests.support.postgres import execute
from tests.support.watching import roll_many, whole_log
from vtt_bridge.store.checking import check_store

# Another campaign's plugin. It counts each step on the disk, which the database's commits lie between, and the middle
# of writing a zip file and of loading a log.
KILLER = """
import os, sys, threading
from vtt_bridge.host.archive import writing
from vtt_bridge.store.importing import Imports
from vtt_bridge.lifecycle import deleting

deleting._NOTICE_SECONDS = 0

def count(event, _, steps=[]):
    if event in ("os.rename", "os.link", "shutil.rmtree", "midway"):
        steps += [event] * threading.current_thread().name.endswith("backups")
        if len(steps) == {}:
            os._exit(9)

sys.addaudithook(count)
for owner, name in ((writing, "Manifest"), (Imports, "_insert")):
    real = getattr(owner, name)
    setattr(owner, name, lambda *given, real=real, **named: (real(*given, **named), sys.audit("midway"))[0])
"""
ENTRIES = "SELECT count(*) FROM entries WHERE campaign NOT IN (SELECT id FROM campaigns WHERE name = 'killer')"
# Each outcome is the campaigns with the lengths of their logs, and which of them the player's link opens.
UNCHANGED = ({"test": 3}, "test")
DEEDS = {
    "back_up": ({}, [UNCHANGED]),
    "rename": ({"name": "night"}, [UNCHANGED, ({"night": 3}, "night")]),
    "restore": ({}, [UNCHANGED, ({"test": 2, "test-replaced": 3}, "test"), ({"test": 2}, "test")]),
    "delete": ({"name": "test"}, [UNCHANGED, ({"test-deleted": 3}, None), ({}, None)]),
}


async def killed(data, database, deed, step):
    """Play, and then do the deed on a server that dies at that step. Return whether it did, and the player's token."""
    async with Host(data, database=database) as host:
        table = await host.table()
        await roll_many(table.p1, 2)
        backup = (await table.gm.call("campaign.back_up"))["name"]
        await roll_many(table.p1, 1)
        token, key = host.token("p1"), host.operator_token()
        killer = host.write_campaign("killer", plugins={"killer": KILLER.format(step)})
    with Command(data).serving(*(["--database", database] if database else [])) as server:
        (killer / "campaign.toml").unlink()
        operator = await (await Peer.connect(server.url)).hello(key)
        try:
            restoring = {"backup": backup, "log": operator.welcome["log"]} if deed == "restore" else {}
            await operator.call(f"campaign.{deed}", **DEEDS[deed][0], **restoring)
        except ConnectionError:
            return server.process.wait() == 9, token
        finally:
            await operator.close()
    return False, token


async def outcome(host, token):
    lengths = {}
    for name in host.folder.campaigns():
        lengths[name.rsplit("-", 1)[0]] = len(await whole_log(await host.join("gm", campaign=name)))
    return lengths, (grant := host.store.tokens.find(token)) and grant.campaign


@pytest.mark.both_stores
@pytest.mark.parametrize("deed", DEEDS)
async def test_a_kill_at_any_step_loses_nothing(tmp_path, database, deed):
    seen = []
    for step in itertools.count(1):
        data = tmp_path / str(step)
        was_killed, token = await killed(data, database, deed, step)
        async with Host(data, database=database) as host:
            seen.append(await outcome(host, token))
            assert [each.fault for each in check_store(host.store) if each.fault] == []
            backed_up = {}
            for file in (data / "backups").glob("[!.]*/*.zip"):
                with zipfile.ZipFile(file) as archive:
                    backed_up[len(archive.read("log.jsonl").splitlines())] = file.parent.name
            assert 2 in backed_up
            assert 3 in {*backed_up, *seen[-1][0].values()}
            assert seen[-1][1] in (None, backed_up[2])

            # The next backup clears away what was half done.
            name = seen[-1][1] or host.write_campaign("another").name
            await (await host.join("gm", campaign=name)).call("campaign.back_up")
            assert [*data.glob("*/.import-*"), *data.glob("backups/*/*.part")] == []
            assert host.store.sql.run(ENTRIES) == [(sum(seen[-1][0].values()),)]
        if not was_killed:
            break
        if database:
            execute(database, "DROP SCHEMA vtt_bridge CASCADE")
    assert step > 1
    assert [each for each, _ in itertools.groupby(seen)] == DEEDS[deed][1]
