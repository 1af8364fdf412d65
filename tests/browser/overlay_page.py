"""Opening the overlay in a test, and watching what it ever shows."""

import asyncio
import re
from datetime import UTC, datetime

from playwright.async_api import expect

from tests.support.browser import address

SMALL = (1280, 720)
# Notes the page's text after every change, so that a test can tell that something never showed, even briefly.
_WATCH = """
window.shown = new Set();
new MutationObserver(() => window.shown.add(document.body?.textContent))
    .observe(document, { subtree: true, childList: true, characterData: true });
"""


async def blank_page(browser, size=SMALL, *, frozen=False, motion="reduce"):
    """On a frozen page, time passes only through `page.clock`."""
    page = await browser.page(size, reduced_motion=motion)
    await page.add_init_script(_WATCH)
    if frozen:
        await page.clock.install(time=datetime(2030, 1, 1, tzinfo=UTC))
        await page.clock.pause_at(datetime(2030, 1, 2, tzinfo=UTC))
    return page


async def open_overlay(browser, host, options="", *, seat="overlay", token=None, **how):
    page = await blank_page(browser, **how)
    await page.goto(f"{address(host)}/overlay#token={token or host.token(seat)}&hold=600&{options}")
    await joined(page)
    return page


async def joined(page):
    await _frame(page, lambda frame: "documents" in frame.get("result", {}))


async def heard(page, result):
    """Wait until the page has the entry of the command that gave this result."""
    await _frame(page, lambda frame: frame.get("params", {}).get("seq") == result["seq"])


async def answered(page, wanted):
    """Wait until the page has a wanted answer from `pack.sheet`."""
    await _frame(page, lambda frame: "sections" in frame.get("result", {}) and wanted(frame["result"]))


async def _frame(page, wanted):
    async with asyncio.timeout(20):
        while not any(map(wanted, page.received)):
            await asyncio.sleep(0.01)
    # A frame is reported just before the page's own script gets it.
    await page.evaluate(
        "new Promise(done => { const line = new MessageChannel(); line.port1.onmessage = () => done();"
        " line.port2.postMessage(0); })"
    )


async def ever_shown(page):
    return await page.evaluate("[...window.shown].join('\\n')")


async def roll(peer, label, **params):
    return await peer.call("ore.roll", pool="4d", label=label, **params)


async def shoot(gm, label, **params):
    """Two Shock and two Killing in Ann's torso, from a pistol with 2x8."""
    shot = {"character": "thug", "target": "ann", "weapon": "pistol", "pool": "4d", "dice": [8, 8, 3, 1]}
    return await gm.call("ore.attack", label=label, **shot, **params)


async def cast(table):
    await table.create("ann", "ore", owner="p1")
    await table.create("thug", "ore")


async def has_class(locator, name):
    await expect(locator).to_have_class(re.compile(rf"\b{name}\b"))
