"""Stored rolls a second, beside a bare relay in the same run. See docs/performance.md."""

import argparse
import asyncio
import contextlib
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from load import Roller, Tally
from loop import run

from vtt_bridge.host.folder import DataFolder
from vtt_bridge.store import Store

SEATS = 6


class Server(NamedTuple):
    name: str
    pid: int
    port: int
    tokens: list[str]


class Sample(NamedTuple):
    rolls_a_second: float
    server_microseconds: float
    generator_share: float


@contextlib.contextmanager
def started(name: str, arguments: list[str], tokens: list[str]) -> Iterator[Server]:
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            address = re.search(r":(\d+)/ws", process.stdout.readline())
            if address is None:
                sys.exit(f"the {name} did not start")
            yield Server(name, process.pid, int(address[1]), tokens)
        finally:
            process.terminate()
            process.communicate()


def seat_tables(data: Path, tables: int) -> list[str]:
    """A campaign for each table, with every default plugin, a GM and five players."""
    folder, tokens = DataFolder(data), []
    with Store(data) as store:
        for table in range(tables):
            folder.create_campaign(f"t{table}")
            tokens += [store.tokens.create(f"t{table}", f"s{n}", "player" if n else "gm") for n in range(SEATS)]
    return tokens


def cpu_seconds(pid: int) -> float:
    """All threads together. Not a number where there is no /proc."""
    stat = Path(f"/proc/{pid}/stat")
    if not stat.exists():
        return float("nan")
    user, system = stat.read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


async def sample(server: Server, seconds: float) -> Sample:
    loop, tally = asyncio.get_running_loop(), Tally()
    rollers = [Roller(token, tally) for token in server.tokens]
    async with asyncio.timeout(seconds + 60):
        for roller in rollers:
            await loop.create_connection(lambda roller=roller: roller, "127.0.0.1", server.port)
            await roller.seated
        began, own_cpu, server_cpu = time.perf_counter(), time.process_time(), cpu_seconds(server.pid)
        tally.rolling = True
        for roller in rollers:
            roller.roll()
        await asyncio.sleep(seconds)
        tally.rolling = False
        # A roll counts only once it is answered and all six seats have it.
        while (tally.answered, tally.delivered) != (tally.sent, tally.sent * SEATS):
            if tally.fault:
                sys.exit(tally.fault)
            await asyncio.sleep(0.002)
    elapsed = time.perf_counter() - began
    server_cpu, own_cpu = cpu_seconds(server.pid) - server_cpu, time.process_time() - own_cpu
    for roller in rollers:
        roller.transport.abort()
    return Sample(tally.sent / elapsed, 1e6 * server_cpu / tally.sent, own_cpu / elapsed)


def report(samples: dict[str, list[Sample]]) -> None:
    print(f"{'':8}{'rolls/s':>9}{'range':>16}{'server CPU a roll':>20}{'generator CPU':>16}")
    for name, taken in samples.items():
        rates, costs, shares = zip(*taken, strict=True)
        spread = f"{min(rates):.0f} to {max(rates):.0f}"
        cost, share = statistics.median(costs), statistics.median(shares)
        print(f"{name:8}{statistics.median(rates):9.0f}{spread:>16}{cost:17.0f} us{share:16.0%}")
    ratios = [ours[0] / theirs[0] for ours, theirs in zip(samples["bridge"], samples["relay"], strict=True)]
    print(f"bridge / relay: {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=4.0, help="the length of each sample")
    parser.add_argument("--rounds", type=int, default=5, help="how many samples of each, taken in turn")
    parser.add_argument("--folder", help="where to keep the database; by default, the temporary folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.folder) as data:
        serve = ["-m", "vtt_bridge", "serve", "--port", "0", "--rate-limit", "0", "--data", data]
        table_names = [f"t{table}" for table in range(options.tables) for _ in range(SEATS)]
        with (
            started("relay", [str(Path(__file__).with_name("relay.py"))], table_names) as relay,
            started("bridge", serve, seat_tables(Path(data), options.tables)) as bridge,
        ):
            samples: dict[str, list[Sample]] = {"relay": [], "bridge": []}
            for _ in range(options.rounds):
                for server in (relay, bridge):
                    samples[server.name].append(run(sample(server, options.seconds)))
    print(f"{options.tables} tables of {SEATS}, median of {options.rounds} samples of {options.seconds:g} s")
    report(samples)


if __name__ == "__main__":
    main()
