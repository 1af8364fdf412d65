"""The system's Chromium, on the pages of a test's own server."""

import contextlib
import json
import os
import shutil
from pathlib import Path

import pytest
from playwright.async_api import async_playwright, expect

LAPTOP, PHONE, STREAM = (1366, 768), (390, 844), (1920, 1080)
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
_FLAGS = ["--disable-gpu", "--disable-quic", "--no-proxy-server"]

expect.set_options(timeout=15_000)


def needed(found, what):
    """Skip a test that lacks a program, except in CI, where that is a failure."""
    if not found:
        (pytest.fail if os.environ.get("VTT_BRIDGE_NO_SKIPS") else pytest.skip)(f"needs {what}")
    return found


def chromium():
    return os.environ.get("VTT_BRIDGE_CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)


def address(host):
    return host.url.replace("ws", "http", 1).removesuffix("/ws")


class Browser:
    """Each page has a context of its own, and keeps `received` (its frames), `requested` (its URLs) and `faults`."""

    def __init__(self, playwright_browser):
        self.playwright, self.pages = playwright_browser, []

    async def page(self, size=LAPTOP, **options):
        context = await self.playwright.new_context(viewport={"width": size[0], "height": size[1]}, **options)
        page = await context.new_page()
        page.received, page.requested, page.faults = [], [], []
        page.on("websocket", lambda socket: socket.on("framereceived", lambda it: page.received.append(json.loads(it))))
        page.on("request", lambda request: page.requested.append(request.url))
        page.on("pageerror", lambda error: page.faults.append(error.stack or error.message))
        page.on("console", lambda line: page.faults.append(line.text) if _is_violation(line.text) else None)
        self.pages.append(page)
        return page

    async def open(self, url, size=LAPTOP, **options):
        page = await self.page(size, **options)
        await page.goto(url)
        return page


def _is_violation(text):
    return "Content Security Policy" in text or "Trusted" in text


@contextlib.asynccontextmanager
async def launched(*flags):
    """On leaving, it fails if any page threw an error or broke its Content-Security-Policy."""
    program = needed(chromium(), "Chromium: install it, or set VTT_BRIDGE_CHROMIUM to its path")
    # Playwright's driver belongs to one event loop, so each test starts its own. Node need not compile it each time.
    os.environ.setdefault("NODE_COMPILE_CACHE", str(Path(__file__).parents[2] / ".pytest_cache" / "node"))
    async with async_playwright() as playwright:
        browser = Browser(await playwright.chromium.launch(executable_path=program, args=[*_FLAGS, *flags]))
        try:
            yield browser
        finally:
            await browser.playwright.close()
    assert [fault for page in browser.pages for fault in page.faults] == []
