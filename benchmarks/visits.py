"""How soon the table page is ready from far away, and how many files it fetches. See docs/performance.md."""

import argparse
import asyncio
import contextlib
import sys
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from playwright.async_api import Page

from benchmarks import report
from benchmarks.browser import chromium
from benchmarks.distance import Relay, far_away
from benchmarks.findings import Findings, Outcome, Series
from benchmarks.load import Fault
from benchmarks.sampling import in_turn
from benchmarks.seeding import SEATS, scratch
from benchmarks.servers import Server
from benchmarks.versions import WORKING_TREE, Version, checked_out

MOST_RATIO, MOST_FETCHES = 0.5, 2

# The page's clock starts with the navigation. A task that is queued from an animation frame runs once it is painted.
TIME_THE_SHEET = """window.ready = new Promise((resolve) => {
    const look = () => {
        if (document.querySelector('[aria-label^="Sheet of"]')?.checkVisibility()) {
            setTimeout(() => resolve(performance.now()));
        } else requestAnimationFrame(look);
    };
    look();
})"""
_PATIENCE_SECONDS = 60


class Visit(NamedTuple):
    milliseconds: float
    fetches: int


async def visit(page: Page, relay: Relay, token: str) -> Visit:
    await page.goto("about:blank")
    relay.fetched.clear()
    await page.goto(f"http://127.0.0.1:{relay.port}/#token={token}", wait_until="commit")
    try:
        milliseconds = await asyncio.wait_for(page.evaluate("window.ready"), _PATIENCE_SECONDS)
    except TimeoutError:
        raise Fault(f"the page showed no sheet in {_PATIENCE_SECONDS} s") from None
    # What it fetches after that still counts.
    await page.wait_for_load_state("networkidle")
    return Visit(milliseconds, len(relay.fetched))


async def two_visits(server: Server, token: str, round_trip: float) -> tuple[Visit, Visit]:
    """Open a seat's link in a new browser, and then again with what that has kept."""
    async with far_away(server.port, round_trip) as relay, chromium() as browser:
        page = await browser.new_page(viewport={"width": 1366, "height": 768})
        await page.add_init_script(TIME_THE_SHEET)
        return await visit(page, relay, token), await visit(page, relay, token)


def measure(versions: Sequence[Version], latency: float, rounds: int) -> Findings:
    with contextlib.ExitStack() as stack:
        takers = {}
        for version in versions:
            data = stack.enter_context(scratch())
            player = version.seed("seat_tables", data, tables=1, characters=len(SEATS))[1]
            both = partial(two_visits, stack.enter_context(version.bridge(data)), player, latency / 1000)
            takers[version.name] = lambda both=both: asyncio.run(both())
        taken = in_turn(takers, rounds)

    def figures(which: int, field: str, unit: str) -> list[Series]:
        return [Series(name, unit, [getattr(both[which], field) for both in each]) for name, each in taken.items()]

    first, second = figures(0, "milliseconds", "ms, first"), figures(1, "milliseconds", "ms, second")
    fetches = figures(0, "fetches", "files, first"), figures(1, "fetches", "files, second")
    earlier = versions[1].name
    outcomes = [
        Outcome(f"a first visit's wait, against {earlier}", first[0].over(first[1]), MOST_RATIO, at_most=True),
        Outcome(f"a second visit's wait, against {earlier}", second[0].over(second[1])),
        Outcome("files fetched on a second visit", fetches[1][0].values, MOST_FETCHES, at_most=True, unit=""),
    ]
    return Findings(f"Visits to the table page, at {latency:g} ms a round trip", [first, second, *fetches], outcomes)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.visits", description=__doc__)
    parser.add_argument("--against", metavar="COMMIT", required=True, help="the commit to run beside the working tree")
    parser.add_argument("--latency", type=float, default=150, metavar="MS", help="the round trip; by default 150")
    parser.add_argument("--rounds", type=int, default=7, help="how many times to visit each; by default 7")
    options = parser.parse_args()
    if options.rounds < 1 or not options.latency >= 0:
        parser.error("--rounds must be above 0, and --latency at least 0")
    sys.stdout.reconfigure(errors="replace")
    try:
        with checked_out(options.against) as earlier:
            found = measure([WORKING_TREE, earlier], options.latency, options.rounds)
    except Fault as fault:
        sys.exit(str(fault))
    print(*report.details(found), "", *report.summary([found]), sep="\n")


if __name__ == "__main__":
    main()
