"""Whether the table page slows down or grows in a long evening. See docs/performance.md."""

import argparse
import asyncio
import statistics

from playwright.async_api import Page

from benchmarks.browser import opened, weigh
from vtt_protocol import Client

# From the click's own time stamp. A task that is queued from an animation frame runs once that frame is painted.
TIME_NEXT_TAP = """() => {
    window.painted = new Promise((resolve) => addEventListener("click", ({ timeStamp }) => {
        const observer = new MutationObserver(() => {
            observer.disconnect();
            setTimeout(() => resolve(performance.now() - timeStamp));
        });
        // The feed draws in an animation frame, so this is called in one.
        observer.observe(document.querySelector(".entries"), { childList: true });
    }, { once: true, capture: true }));
}"""
BATCH = 50


async def play(gm: Client, page: Page, until: int) -> None:
    """One entry in ten changes the sheet that is open."""
    seq = (await gm.call("state.snapshot"))["seq"]
    while seq < until:
        calls = [
            gm.call("ore.roll", character="hero1", pool="7d")
            if n % 10
            else gm.call("willpower.gain", character="hero0", points=1)
            for n in range(min(BATCH, until - seq))
        ]
        seq = (await asyncio.gather(*calls))[-1]["seq"]
        await page.locator(".entries time").first.filter(has_text=f"#{seq}").wait_for()


async def sample(page: Page, taps: int) -> dict[str, float]:
    box = await page.get_by_role("button", name="Roll again").bounding_box()
    assert box
    times = []
    for _ in range(taps):
        await page.evaluate(TIME_NEXT_TAP)
        await page.mouse.click(box["x"] + 10, box["y"] + 10)
        times.append(await page.evaluate("window.painted"))
        await asyncio.sleep(0.05)
    nodes, megabytes = await weigh(page)
    return {
        "tap to painted, median ms": statistics.median(times),
        "tap to painted, p95 ms": statistics.quantiles(times, n=20, method="inclusive")[-1],
        "DOM nodes": nodes,
        "JS heap, MB": megabytes,
    }


async def measure(options: argparse.Namespace) -> None:
    async with opened("/", 1366, 768, stats={"body": 7}) as (gm, page):
        await page.get_by_role("button", name="Body, 7d").click()
        await page.get_by_role("dialog").get_by_role("button", name="Roll", exact=True).click()
        samples = []
        for mark in (100, options.entries):
            await play(gm, page, mark)
            samples.append(await sample(page, options.taps))
    early, late = samples
    print(f"{'entries':26}{100:>9}{options.entries:>9}{'ratio':>7}")
    for name in early:
        print(f"{name:26}{early[name]:9.1f}{late[name]:9.1f}{late[name] / early[name]:7.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--taps", type=int, default=40, help="how many rolls to time, each time")
    parser.add_argument("--entries", type=int, default=10_000)
    asyncio.run(measure(parser.parse_args()))


if __name__ == "__main__":
    main()
