import pytest

from tests.support.campaigns import plugin
from tests.support.watching import until
from vtt_bridge.host import watchdog
from vtt_protocol import Client, Unavailable

LOOPS = {
    "spins": "while True: pass",
    "catches it and returns": "try:\n        while True: pass\n    except BaseException: return None",
    "catches it and spins on": "while True:\n        try:\n            while True: pass\n"
    "        except BaseException:\n            tx = tx",
    "spins in a library": "import difflib\n    while True: difflib.get_close_matches('a' * 90, ['b' * 90] * 90)",
}


def slow(body):
    return {"slow": plugin(f"@hook\ndef ore_wound(tx):\n    {body}\n")}


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(watchdog, "PLUGIN_SECONDS", 0.2)


async def hit(table, kind):
    return await table.gm.fails(kind, "ore.damage", target="ann", location="head", shock=1)


@pytest.mark.parametrize("body", LOOPS.values(), ids=LOOPS)
async def test_a_hook_that_runs_on_fails_its_command_and_the_tables_play_on(host, impatient, body):
    table, other = await host.table(plugins=slow(body)), await host.table(name="other")
    await table.create("ann", "ore")
    before = await table.gm.documents()
    message = await hit(table, "plugin_failed")
    assert "interrupted" in message
    assert "slow.py, line" in message
    assert await table.gm.documents() == before
    assert [(await each.p1.call("ore.roll", pool=2))["seq"] for each in (table, other)] == [2, 1]


async def test_a_campaign_that_keeps_doing_it_is_suspended_until_it_is_reloaded(host, impatient):
    table, other = await host.table(plugins=slow("while True: pass")), await host.table(name="other")
    await table.create("ann", "ore")
    for _ in range(3):
        await hit(table, "plugin_failed")
    assert "suspended" in await table.p1.fails("unavailable", "ore.roll", pool=2)
    async with Client(host.url, host.token("p1")) as client:
        with pytest.raises(Unavailable, match=r"^ore\.roll: this campaign is suspended"):
            await client.call("ore.roll", pool=2)
    assert (await table.gm.catch_up())[-1]["events"][0]["type"] == "campaign.suspended"
    assert (await other.p1.call("ore.roll", pool=2))["seq"] == 1
    host.write_campaign(plugins=slow("return None"))
    await until(lambda: table.gm.entries[-1]["events"][0]["type"] == "campaign.reloaded")
    assert (await table.gm.call("ore.damage", target="ann", location="head", shock=1))["shock"] == 1


async def test_a_plugin_that_hangs_on_import_is_run_once_and_not_for_every_hello(host, impatient, tmp_path):
    runs = tmp_path / "runs"
    host.write_campaign(plugins={"slow": f"open({str(runs)!r}, 'a').write('x')\nwhile True: pass"})
    for _ in range(2):
        message = await (await host.connect()).fails("unavailable", "hello", token=host.token("gm"))
        assert "interrupted (slow.py, line 2)" in message
    assert runs.read_text() == "x"
    host.write_campaign(plugins={"slow": ""})
    assert (await host.join("gm")).welcome["seq"] == 0


async def test_what_cannot_be_interrupted_has_its_stack_logged_and_still_fails(host, impatient, caplog):
    table = await host.table(plugins=slow("import time; time.sleep(1.2)"))
    await table.create("ann", "ore")
    await hit(table, "plugin_failed")
    [stuck] = [record.getMessage() for record in caplog.records if "cannot be interrupted" in record.getMessage()]
    assert "slow.py" in stuck


async def test_a_player_is_told_nothing_of_the_plugin(host, impatient):
    files = {"slow": plugin("@hook\ndef ore_dice(tx):\n    while True: pass")}
    assert "slow" not in await (await host.table(plugins=files)).p1.fails("plugin_failed", "ore.roll", pool=2)


async def test_long_work_by_built_in_plugins_is_left_alone(host, impatient):
    table = await host.table("[settings.clock]\nmost_timers = 2000")
    await table.create("ann", "ore")
    await table.gm.call("healing.resting", target="ann")
    assert (await table.gm.call("clock.advance", days=1900))["left"] == 0


async def test_an_interrupted_plugin_gets_to_clean_up(host, impatient):
    source = """
        import threading
        LOCK = threading.Lock()
        @hook
        def ore_wound():
            with LOCK:
                while True: pass
        @query("house.locked")
        def locked(tx):
            return {"locked": LOCK.locked()}
    """
    table = await host.table(plugins={"slow": plugin(source)})
    await table.create("ann", "ore")
    await hit(table, "plugin_failed")
    assert await table.gm.call("house.locked") == {"locked": False}
