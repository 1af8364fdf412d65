"""The watchdog and the loader, when several threads run rules at once and when the process is paused."""

import asyncio
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.support.campaigns import plugin
from tests.support.command import Command
from tests.support.host import Host
from tests.support.peer import Peer
from tests.support.watching import until
from vtt_bridge.host import watchdog
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.host.loader.load import load_guarded
from vtt_bridge.host.watchdog import Overran, guarded
from vtt_bridge.store import Store

# This module is no part of the bridge, so the watchdog takes its functions for a plugin's.


def compute(seconds):
    ends = time.thread_time() + seconds
    while time.thread_time() < ends:
        sum(range(1000))
    return "done"


def spin():
    while True:
        pass


def spin_and_swallow():
    while True:
        try:
            spin()
        except BaseException:
            time.monotonic()


def doze():
    while True:
        time.sleep(0.02)


@pytest.fixture(params=["thread clocks", "as on Windows"])
def clocks(request, monkeypatch):
    if request.param == "as on Windows":
        monkeypatch.delattr(time, "pthread_getcpuclockid", raising=False)


def test_each_thread_that_runs_on_is_stopped_and_no_other(clocks, monkeypatch):
    monkeypatch.setattr(watchdog, "PLUGIN_SECONDS", 0.2)
    with ThreadPoolExecutor(3) as threads:
        guilty = [threads.submit(guarded, work) for work in (spin, spin_and_swallow, doze)]
        while not all(each.done() for each in guilty):
            assert guarded(compute, 0.001) == "done"
    assert [type(each.exception()) for each in guilty] == [Overran] * 3


def test_waiting_for_the_gil_does_not_count(clocks):
    with ThreadPoolExecutor(5) as threads:
        assert list(threads.map(guarded, [compute] * 5, [0.35] * 5)) == ["done"] * 5


def test_a_plugin_that_only_waits_is_stopped_in_a_process_that_is_never_idle(monkeypatch):
    monkeypatch.setattr(watchdog, "PLUGIN_SECONDS", 0.1)
    with ThreadPoolExecutor(1) as threads:
        dozing = threads.submit(guarded, doze)
        while not dozing.done():
            compute(0.01)
    assert isinstance(dozing.exception(), Overran)


@pytest.mark.parametrize("hang", ["pass", "time.sleep(0.1)"])
def test_a_plugin_that_hangs_on_import_fails_only_its_own_campaign(tmp_path, hang):
    host, started = Host(tmp_path), tmp_path / "started"
    host.folder.prepare()
    source = f"import time; open({str(started)!r}, 'w').close()\nwhile True: {hang}"
    hung = host.write_campaign("hung", plugins={"house": source})
    sound = host.write_campaign("sound", plugins={"house": plugin("@query('house.answer')\ndef answer(tx): ...")})
    with ThreadPoolExecutor(1) as threads:
        hanging = threads.submit(load_guarded, hung)
        while not hanging.done():
            if started.exists():
                assert "house.answer" in load_guarded(sound).methods
            time.sleep(0.2)
    with pytest.raises(CampaignError, match=r"interrupted \(house.py, line 2\)"):
        hanging.result()


FIRST_LOADS = """
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from vtt_bridge.host.loader.load import load_guarded

sys.setswitchinterval(0.00001)
with ThreadPoolExecutor(4) as threads:
    for rules in threads.map(load_guarded, map(Path, sys.argv[1:])):
        print(rules.methods["house.answer"].signature.params().answer)
"""


def test_the_first_campaigns_of_a_process_load_at_once_each_with_its_own_plugin(tmp_path):
    source = """
        from vtt_plugins.clock import ClockPlugin
        class Params(Value):
            answer: int = %d
        class House(ClockPlugin):
            @query("house.answer")
            def answer(self, tx, params: "Params"): ...
    """
    host = Host(tmp_path)
    host.folder.prepare()
    folders = [
        host.write_campaign(f"table{n}", 'replace = { clock = "house" }', {"house": plugin(source % n)})
        for n in range(4)
    ]
    done = subprocess.run([sys.executable, "-c", FIRST_LOADS, *folders], capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["0", "1", "2", "3"], "")


WAITS_FOR_A_FILE = """
    import pathlib, time
    @command("house.wait")
    def wait(tx):
        running = pathlib.Path(%r)
        ends = time.thread_time() + 0.1
        running.touch()
        while running.exists() or time.thread_time() < ends:
            %s
        time.sleep(0.1)
        return {"done": True}
"""


@pytest.mark.parametrize("waiting", ["pass", "time.sleep(0.01); ends = 0"], ids=["computing", "sleeping"])
async def test_a_pause_of_the_server_counts_against_no_plugin(tmp_path, waiting):
    host, running = Host(tmp_path / "data"), tmp_path / "running"
    host.folder.prepare()
    host.write_campaign(plugins={"house": plugin(WAITS_FOR_A_FILE % (str(running), waiting))})
    with Store(host.folder.path) as store:
        token = store.tokens.create("test", "gm", "gm")
    with Command(host.folder.path).serving() as server:
        gm = await (await Peer.connect(server.url)).hello(token)
        # Three overruns would suspend the campaign.
        for _ in range(3):
            reply = await gm.send("house.wait")
            await until(running.exists)
            await asyncio.sleep(0.12)
            psutil.Process(server.process.pid).suspend()
            await asyncio.sleep(1.2)
            running.unlink()
            psutil.Process(server.process.pid).resume()
            assert (await reply).get("error") is None
        assert (await gm.call("ore.roll", pool="2hd"))["faces"] == [10, 10]
        await gm.close()
        assert "plugin" not in server.stop().removeprefix(server.banner)
