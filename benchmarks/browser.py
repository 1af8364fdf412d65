"""A page of a running bridge in Chromium, for the benchmarks of the pages."""

import contextlib
import os
import shutil
import sys
from collections.abc import AsyncIterator
from typing import Any

from playwright.async_api import Browser, Page, async_playwright

from benchmarks.seeding import scratch, seat_tables
from benchmarks.servers import bridge
from vtt_protocol import Client


@contextlib.asynccontextmanager
async def chromium() -> AsyncIterator[Browser]:
    program = (
        os.environ.get("VTT_BRIDGE_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-headless-shell")
    )
    if not program:
        sys.exit("this needs Chromium: install it, or set VTT_BRIDGE_CHROMIUM to its path")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=["--no-proxy-server"])
        async with browser:
            yield browser


@contextlib.asynccontextmanager
async def opened(path: str, width: int, height: int, **sheet: Any) -> AsyncIterator[tuple[Client, Page]]:
    """The GM's client and page, at a table of four heroes who each have `sheet`."""
    with scratch() as data:
        token = seat_tables(data, 1)[0]
        with bridge(data) as server:
            async with Client(server.url, token) as gm, chromium() as browser:
                for n in range(4):
                    hero = {"id": f"hero{n}", "name": f"Hero {n}", "owner": f"s{n + 1}", **sheet}
                    await gm.call("character.create", system="ore", **hero)
                page = await browser.new_page(viewport={"width": width, "height": height})
                await page.goto(f"http://127.0.0.1:{server.port}{path}#token={token}")
                yield gm, page


async def weigh(page: Page) -> tuple[int, float]:
    """Its DOM nodes, and its JavaScript heap in MB, after a collection."""
    devtools = await page.context.new_cdp_session(page)
    await devtools.send("HeapProfiler.collectGarbage")
    dom, heap = await devtools.send("Memory.getDOMCounters"), await devtools.send("Runtime.getHeapUsage")
    return dom["nodes"], heap["usedSize"] / 1e6
