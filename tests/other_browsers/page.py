"""Using a page through WebDriver. Selenium blocks, so it runs on a thread while the test's loop runs the server."""

import asyncio
import time

from selenium.common import exceptions
from selenium.webdriver.support.select import Select

from tests.other_browsers.browsers import PATIENCE

# The page was drawn again between finding a control and using it.
_MOVED = (
    exceptions.StaleElementReferenceException,
    exceptions.ElementClickInterceptedException,
    exceptions.ElementNotInteractableException,
)


class Page:
    """The browser's current tab. Controls go by the names that a person reads, and are really clicked and typed in."""

    def __init__(self, browser):
        self.browser, self.driver = browser, browser.driver

    async def open(self, url, size):
        await asyncio.to_thread(self.driver.get, "about:blank")
        await asyncio.to_thread(self.browser.resize, *size)
        await asyncio.to_thread(self.driver.get, url)
        await self._wait_for_probe()
        await self.until("isWide", size[0])

    async def reload(self):
        """Reload, and wait for the new page's probe, since WebKit's driver can return before that has run."""
        await self.run("window.isOld = true")
        await asyncio.to_thread(self.driver.refresh)
        await self._wait_for_probe()

    async def _wait_for_probe(self):
        async with asyncio.timeout(60):
            while not await self.run("return typeof probe !== 'undefined' && !window.isOld"):
                await asyncio.sleep(0.05)

    async def run(self, script, *values):
        return await asyncio.to_thread(self.driver.execute_script, script, *values)

    async def until(self, condition, *values):
        """Wait for one of the conditions in probe.js, and return what it gives."""
        waiting = ("probe.until(...arguments)", condition, values, PATIENCE)
        answer = await asyncio.to_thread(self.driver.execute_async_script, *waiting)
        assert "found" in answer, f"never {condition}{values}, but:\n{answer['instead']}"
        return answer["found"]

    async def shows(self, selector, words=""):
        """Wait for these words, and then check that nothing has gone wrong or is drawn wrongly."""
        await self.until("shows", selector, words)
        faults = await self.run("return probe.faults()")
        assert not faults, "\n".join(faults)

    async def tops(self, selector):
        """How far down the screen each of these elements starts."""
        script = "return [...document.querySelectorAll(arguments[0])].map((each) => each.getBoundingClientRect().top)"
        return [round(top) for top in await self.run(script, selector)]

    async def press(self, *names):
        for name in names:
            await self._use(name, self._click)

    async def type(self, name, text):
        await self._use(name, lambda control: control.send_keys(text))

    async def choose(self, name, option):
        await self._use(name, lambda control: Select(control).select_by_visible_text(option))

    async def send(self, verb):
        """Press the button that closes the open dialog."""
        await self.press(verb)
        await self.until("lacks", "dialog")

    def _click(self, control):
        self.driver.execute_script("probe.aimAt(arguments[0])", control)
        control.click()
        if self.driver.execute_script("return probe.hasMissed()"):
            raise exceptions.ElementClickInterceptedException("the click landed beside the control")

    async def _use(self, name, action):
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                return await asyncio.to_thread(action, await self.until("control", name))
            except _MOVED:
                if time.monotonic() > deadline:
                    raise
