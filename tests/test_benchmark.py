"""The benchmark runs, and its arithmetic is right. Nothing here depends on how fast anything is."""

import asyncio
import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

from benchmarks import report, servers
from benchmarks.__main__ import WORKS
from benchmarks.distance import far_away
from benchmarks.findings import Findings, Outcome, Series, median_interval
from benchmarks.load import Fault
from benchmarks.neighbours import NEIGHBOURS
from benchmarks.plan import QUICK
from benchmarks.sampling import flat_out, in_turn, places
from benchmarks.scene import Scene
from benchmarks.seeding import scratch, seat_tables
from benchmarks.versions import WORKING_TREE, Version
from tests.support.browser import chromium, needed
from tests.support.command import Command, posix_only
from tests.support.fetching import fetch
from tests.support.postgres import binaries
from vtt_bridge.store import Store
from vtt_protocol import Client

ROWS = {
    "rolls": ["rolls, against bare websockets", "rolls, against python-socketio", "rolls, against Socket.IO on Node"],
    "latency": ["a lone roller's median", "a lone roller's p99"],
    "fanout": ["deliveries singly", "deliveries in bursts of ten"],
    "memory": ["memory for each idle connection"],
    "entries": ["a roll with 200 entries", "a join with 200 entries", "a start-up with 200 entries"],
    "characters": ["a roll with 20 characters", "a sheet roll with 20 characters"],
    "campaigns": ["a start-up with 3 campaigns", "memory with 3 campaigns"],
    "postgres": [
        "PostgreSQL, one server",
        "PostgreSQL, two servers, tables kept whole",
        "PostgreSQL, two servers, tables split",
    ],
}


def test_a_quick_run_prints_every_row_and_draws_the_chart(tmp_path):
    needed(shutil.which("npm"), "Node")
    binaries()
    # Nearly all of the time goes on starting servers, so two halves run at once.
    halves = {WORKS[:6]: ["--chart", tmp_path / "chart.svg"], WORKS[6:]: []}
    command, root = [sys.executable, "-X", "utf8", "-m", "benchmarks", "--quick"], Path(__file__).parents[1]
    with contextlib.ExitStack() as stack:
        runs = [
            stack.enter_context(subprocess.Popen([*command, *works, *options], cwd=root, stdout=subprocess.PIPE))
            for works, options in halves.items()
        ]
        printed = "".join(run.communicate()[0].decode() for run in runs)
    assert [run.returncode for run in runs] == [0, 0]
    assert "Skipped" not in printed
    assert re.search(r"^  attack +[\d,.]+ requests/s", printed, re.MULTILINE)
    for row in (row for rows in ROWS.values() for row in rows):
        assert re.search(rf"^{re.escape(row)}.*\d(×| KiB) +one sample", printed, re.MULTILINE), row
    labels = [each.text for each in ElementTree.parse(tmp_path / "chart.svg").iter()]
    assert {"bridge", "python-socketio", "websockets.broadcast"} <= set(labels)


@pytest.fixture
def clone(tmp_path):
    """A repository whose one commit has the code as it is now."""
    needed(shutil.which("git"), "git")
    for folder in ("benchmarks", "plugins", "protocol", "vtt_bridge"):
        shutil.copytree(
            servers.ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("node_modules", "*.pyc")
        )
    shutil.copytree(servers.ROOT / "clients", tmp_path / "clients", ignore=shutil.ignore_patterns("node_modules"))
    shutil.copy(servers.ROOT / "pyproject.toml", tmp_path)
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    commit_all(tmp_path)
    return tmp_path


def commit_all(clone):
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    subprocess.run([*git, "add", "."], cwd=clone, check=True)
    subprocess.run([*git, "commit", "--quiet", "--message", "A commit"], cwd=clone, check=True)


def run_module(folder, *words):
    command = [sys.executable, "-X", "utf8", "-m", *words]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


def test_a_run_against_a_commit_gives_ratios_and_judges_rolls_and_attacks(clone):
    done = run_module(clone, "benchmarks", "--quick", "--against", "HEAD")
    assert done.returncode == 0, done.stderr
    rows = dict(re.findall(r"^(.*), against HEAD +[\d,.]+× +one sample +(-|≥ [\d.]+×)", done.stdout, re.MULTILINE))
    assert rows == {
        "rolls a second": "≥ 0.9×",
        "attacks a second": "≥ 1.5×",
        "a lone roller's median wait": "-",
        "a lone roller's p99 wait": "-",
        "deliveries a second": "-",
        "memory for each idle connection": "-",
    }


def test_visits_are_timed_against_a_commit_and_their_fetches_counted(clone):
    needed(chromium(), "Chromium")
    done = run_module(clone, "benchmarks.visits", "--against", "HEAD", "--rounds", "1", "--latency", "0")
    assert (done.returncode, done.stderr) == (0, "")
    assert re.search(r"^a first visit's wait, against HEAD +[\d.]+× +one sample +≤ 0.5×", done.stdout, re.MULTILINE)
    assert re.search(r"^files fetched on a second visit +2.00 +one sample +≤ 2 met", done.stdout, re.MULTILINE)


def test_a_round_of_many_fighters_is_timed_against_one_of_few():
    done = run_module(servers.ROOT, "benchmarks.rounds", "--rounds", "1")
    parts = re.findall(r"^(.*): 20 fighters [\d.]+ ms, 200 fighters .* [\d.]+ times$", done.stdout, re.MULTILINE)
    assert parts == ["declare", "roll", "resolve", "next round"], done.stderr


def test_a_forecast_is_timed_against_the_same_rounds_at_a_commit(clone):
    done = run_module(clone, "benchmarks.forecast", "--against=HEAD", "--rounds=1", "--runs=1")
    works = re.findall(r"^(.*): .* [\d.]+ times", done.stdout, re.MULTILINE)
    assert works == ["a fighter's round, ore", "a fighter's round, percentile", "1 fights"], done.stderr


async def test_the_relay_delays_a_new_connection_and_a_websocket_and_counts_only_files(host, table):
    """A busy machine only adds to these waits."""
    async with far_away(host.port, 0.1) as relay, Client(f"ws://127.0.0.1:{relay.port}/ws", host.token("p1")) as seat:
        began = time.monotonic()
        await seat.call("rpc.ping")
        answered = time.monotonic()
        assert (await fetch(relay.port, "/health"))[0] == 200
        assert answered - began > 0.08
        assert time.monotonic() - answered > 0.18
    assert relay.fetched == [b"/health"]


def test_an_earlier_commit_runs_its_own_plugins_from_its_own_entry_points(clone):
    (clone / "plugins/vtt_plugins/unlucky.py").write_text(
        "from vtt_bridge.api import Refused, hook\n"
        "@hook\ndef ore_dice():\n    raise Refused('no dice in this commit')\n"
    )
    pyproject, heading = clone / "pyproject.toml", "[project.entry-points.vtt_bridge]"
    pyproject.write_text(
        pyproject.read_text("utf-8").replace(heading, f'{heading}\nunlucky = "vtt_plugins.unlucky"'), "utf-8"
    )
    commit_all(clone)
    (clone / "plugins/vtt_plugins/unlucky.py").unlink()
    done = run_module(clone, "benchmarks", "--quick", "--against", "HEAD", "rolls")
    assert done.returncode == 1
    assert "no dice in this commit" in done.stderr


def test_a_commit_that_is_not_there_is_named(clone):
    done = run_module(clone, "benchmarks", "--against", "0123abc")
    assert done.returncode == 1
    assert done.stderr.startswith("there is no commit 0123abc in ")


class Warm(Version):
    """The working tree, with servers that are spared their imports."""

    @contextlib.contextmanager
    def bridge(self, data):
        with Command(data).serving("--rate-limit", "0", "--backup-minutes", "0") as server:
            yield servers.Server(server.process.pid, server.port)
            server.stop()


@pytest.fixture(scope="module")
def scene():
    with Scene(Warm(*WORKING_TREE), QUICK.seconds, quick=True) as made:
        yield made


@pytest.mark.parametrize("name", NEIGHBOURS)
def test_a_neighbour_gets_its_work_done_beside_a_quiet_table(scene, name):
    watch = scene.play(NEIGHBOURS[name])
    assert not watch.failed, watch.outcome
    assert 0 < watch.longest < float("inf")


def test_a_neighbour_whose_work_stops_short_has_failed(scene, monkeypatch):
    def start_with_few_timers():
        Scene.start(scene)
        (scene.data / "campaigns/t0/campaign.toml").write_text("[settings.clock]\nmost_timers = 6")

    monkeypatch.setattr(scene, "start", start_with_few_timers)
    watch = scene.play(NEIGHBOURS["year"])
    assert watch.failed
    assert re.fullmatch(r"[0-7] days passed, not 8", watch.outcome)


@posix_only
def test_the_quiet_table_waits_out_a_server_that_is_paused(scene):
    async def pause(scene):
        scene.start()
        async with scene.watched():
            os.kill(scene.server.pid, signal.SIGSTOP)
            await asyncio.sleep(3)
            os.kill(scene.server.pid, signal.SIGCONT)

    assert scene.play(pause).longest > 1000


@pytest.mark.parametrize(("target", "code", "verdict"), [("inf", 0, "met"), ("0", 1, "MISSED")])
def test_a_missed_target_is_a_failing_exit(target, code, verdict):
    done = run_module(servers.ROOT, "benchmarks.flood", "--quick", "--target", target, "replay")
    assert done.returncode == code, done.stderr
    assert re.search(rf"^replay +working tree .* {verdict}: 8 entries$", done.stdout, re.MULTILINE)


@pytest.mark.parametrize(("count", "ranks"), [(5, None), (6, (1, 6)), (9, (2, 8)), (16, (4, 13)), (30, (10, 21))])
def test_the_interval_of_a_median_has_the_ranks_in_the_sign_tests_table(count, ranks):
    assert median_interval(range(count, 0, -1)) == ranks


def test_a_sample_counts_what_was_stored_and_an_error_is_never_counted():
    with scratch() as data:
        tokens = seat_tables(data, 1, characters=6, entries=QUICK.entries[1])
        with servers.bridge(data) as bridge, Store(data, read_only=True) as store:
            assert store.log("t0").newest() == 200
            assert flat_out(places(bridge, tokens), count=30).requests == store.log("t0").newest() - 200 >= 30
            with pytest.raises(Fault, match="invalid_params"):
                flat_out(places(bridge, tokens, lambda _: ("ore.roll", {"pool": "many"})))


def test_samples_alternate_and_a_target_is_judged_by_the_median_of_paired_ratios():
    order = []
    in_turn({name: lambda name=name: order.append(name) for name in "ab"}, 3)
    assert "".join(order) == "abbaab"
    ratios = Series("ours", "", [10, 60, 90]).over(Series("theirs", "", [100, 100, 50]))
    outcomes = [Outcome("rate", ratios, 0.5, 0.8), Outcome("wait", ratios, 0.5, 0.8, at_most=True)]
    _, *lines = report.summary([Findings("", outcomes=outcomes, skipped=["Node: it is missing"])])
    assert [" ".join(line.split()) for line in lines] == [
        "rate 0.60× 0.10 to 1.80 ≥ 0.5× met ≥ 0.8× MISSED",
        "wait 0.60× 0.10 to 1.80 ≤ 0.5× MISSED ≤ 0.8× met",
        "Skipped Node: it is missing",
        'Met 1 of 2 "must reach" and 1 of 2 "aim for", apart from what was skipped.',
    ]
