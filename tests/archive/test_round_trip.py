import asyncio
import json
import stat
import tracemalloc
import zipfile

import orjson

from tests.compatibility import evening
from tests.support.command import Command, posix_only
from tests.support.host import Host
from tests.support.postgres import Postgres
from tests.support.watching import roll_many, whole_log
from vtt_bridge.store import Store


def rows(store, name):
    number = store.log(name).number
    tables = {"entries": "seq", "documents": "kind, id", "writes": "kind, id, seq"}
    return {
        table: [row[1:] for row in store.sql.run(f"SELECT * FROM {table} WHERE campaign = ? ORDER BY {key}", [number])]
        for table, key in tables.items()
    }


def files(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


async def test_a_campaign_moves_to_postgresql_and_back_unchanged(host, campaign, tmp_path, altered):
    table = await evening.play(host)
    await table.gm.call("ore.roll", pool=1, request_key="a\x00b\x01", label="line\nbreak \u2028 🎲")
    folder = host.folder.campaign("sample")
    (folder / "notes" / "empty").mkdir(parents=True)
    (folder / "notes" / "mäp 1.png").write_bytes(bytes(range(256)))
    stored, written = rows(host.store, "sample"), files(folder)
    (folder / "plugins" / "__pycache__").mkdir()
    (folder / "plugins" / "__pycache__" / "tally.pyc").write_bytes(b"cache")
    campaign("export", "sample", tmp_path / "out.zip")

    with Postgres("fsync=off") as postgres:
        there = campaign.at(tmp_path / "there", postgres.url())
        keyed_twice = {"log.jsonl": lambda log: log.replace(b'"request_key":null', b'"request_key":"same"')}
        assert there.run("import", altered(keyed_twice)).code == 1
        there("import", tmp_path / "out.zip")
        async with Host(there.data, database=there.database) as other:
            assert other.store.sql.run("SELECT name FROM campaigns") == [("sample",)]
            assert rows(other.store, "sample") == stored
            there("export", "sample", tmp_path / "back.zip")
            await evening.check(other)
            (other.folder.campaign("sample") / "plugins" / "more.py").write_text("")
            await other.join("gm", campaign="sample")
            there("import", tmp_path / "out.zip", "--replace")
            await evening.check(other)

    home = campaign.at(tmp_path / "home")
    home("import", tmp_path / "back.zip")
    async with Host(home.data) as other:
        assert (rows(other.store, "sample"), files(other.folder.campaign("sample"))) == (stored, written)
        assert other.store.log("sample").id != host.store.log("sample").id
        await evening.check(other)


async def test_export_and_import_while_a_server_plays(host, table, tmp_path):
    await table.create("ada", "ore")
    await roll_many(table.gm, 600)
    bridge, file = Command(host.folder.path), tmp_path / "out.zip"

    async def while_playing(*words):
        with bridge.started("campaign", *words) as process:
            while process.poll() is None:
                await table.gm.call("clock.advance", rounds=1)
                await asyncio.sleep(0.01)
            assert process.returncode == 0, process.stderr.read()

    await while_playing("export", "test", file)
    await while_playing("import", file, "--as", "copy")
    copy = await host.join("gm", campaign="copy")
    log, original = await asyncio.gather(whole_log(copy), whole_log(table.gm))
    assert 601 < len(log) < len(original)
    assert log == original[: len(log)]
    last = {(each["kind"], each["id"]): each["value"] for entry in log for each in entry["changes"]}
    assert await copy.documents() == {key: value for key, value in last.items() if value is not None}


def test_memory_does_not_grow_with_the_log(campaign, altered, tmp_path):
    def peak(count):
        def lengthen(log):
            entry = json.loads(log.splitlines()[4])
            return b"\n".join(
                orjson.dumps({**entry, "seq": seq, "label": f"{seq}," * 3000}) for seq in range(1, count + 1)
            )

        counted = lambda text: json.dumps({**json.loads(text), "entries": count})  # noqa: E731
        file = altered({"log.jsonl": lengthen, "manifest.json": counted})
        tracemalloc.start()
        try:
            campaign("import", file, "--as", f"c{count}")
            campaign("export", f"c{count}", tmp_path / f"{count}.zip")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(800) < 1.3 * peak(400)


@posix_only
def test_an_export_is_private_and_holds_what_a_link_points_to(campaign, sample, tmp_path):
    campaign("import", sample)
    folder, file = campaign.data / "campaigns" / "sample", tmp_path / "out.zip"
    (tmp_path / "shared.py").write_text("# shared")
    (folder / "plugins" / "shared.py").symlink_to(tmp_path / "shared.py")
    (folder / "loop").symlink_to(folder)
    campaign("export", "sample", file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    campaign("import", file, "--as", "copy")
    copied = campaign.data / "campaigns" / "copy" / "plugins" / "shared.py"
    assert (copied.read_text(), copied.is_symlink()) == ("# shared", False)


def test_the_exported_file(campaign, sample, tmp_path):
    campaign("import", sample)
    folder, file = campaign.data / "campaigns" / "sample", tmp_path / "out.zip"
    (folder / "blank").write_bytes(bytes(30 * 2**20))
    campaign("export", "sample", file)
    campaign("import", file, "--as", "copy")
    (folder / "blank").unlink()

    first = file.read_bytes()
    assert "--overwrite" in campaign.fails("export", "sample", file)
    assert "did you mean 'sample'" in campaign.fails("export", "simple", file, "--overwrite")
    assert "is a folder" in campaign.fails("export", "sample", tmp_path, "--overwrite")
    assert "no folder" in campaign.fails("export", "sample", tmp_path / "none" / "out.zip")
    assert file.read_bytes() == first
    campaign("export", "sample", file, "--overwrite")
    second = file.read_bytes()
    with zipfile.ZipFile(file) as archive:
        assert "campaign/blank" not in archive.namelist()

    with Store(campaign.data) as store:
        store.sql.run("UPDATE entries SET body = ? WHERE seq = 9", [b"{"])
    assert "entry 9" in campaign.fails("export", "sample", file, "--overwrite")
    assert (file.read_bytes(), list(tmp_path.glob(".*"))) == (second, [])
