"""However much there is to show, it stays on the screen and the widgets stay apart."""

import asyncio

from playwright.async_api import expect

from tests.browser.overlay_page import cast, heard, open_overlay, roll, shoot

SIZES = [(1920, 1080), (1280, 720), (800, 600)]
# Tries every position and scale in one go, as main.js would set them, and returns what is out of place.
MISPLACED = """() => {
    const root = document.documentElement, faults = [];
    for (const [edge, side, scale] of [
        ["bottom", "left", 2], ["top", "right", 2], ["top", "left", 0.5], ["bottom", "right", 1],
    ]) {
        Object.assign(root.dataset, { edge, side });
        root.style.setProperty("--scale", scale);
        dispatchEvent(new Event("resize"));
        const fault = (text) => faults.push(`${edge} ${side} ${scale}: ${text}`);
        const panels = [...document.querySelectorAll(".panel")].map((each) => [each, each.getBoundingClientRect()]);
        for (const [panel, a] of panels) {
            if (a.left < 0 || a.top < 0 || a.right > innerWidth || a.bottom > innerHeight) fault(panel.className);
            for (const [other, b] of panels) {
                const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
                const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
                if (other !== panel && across > 0 && down > 0) fault(`${panel.className} on ${other.className}`);
            }
            for (const name of panel.querySelectorAll(".name, .purpose")) {
                if (name.scrollWidth > name.clientWidth + 1) fault(`${name.className} is cut`);
            }
            for (const initials of panel.querySelectorAll(".initials")) {
                const rim = initials.parentNode;
                if (initials.offsetWidth > 0.9 * rim.clientWidth) fault(`${initials.textContent} crosses its rim`);
            }
            for (const part of panel.querySelectorAll(".die, .result, .fighter, .silhouette")) {
                if (part.getBoundingClientRect().right > a.right) fault(`${part.getAttribute("class")} is cut off`);
            }
        }
    }
    return faults;
}"""
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("main *")]
    .filter((each) => [...each.childNodes].some((node) => node.nodeValue?.trim()))
    .map((each) => parseFloat(getComputedStyle(each).fontSize)))"""


async def test_a_burst_and_a_crowd_fit_any_screen(browser, host, table):
    gm = table.gm
    await cast(table)
    await gm.call("combat.start", characters=["ann", "thug"])
    page = await open_overlay(browser, host, frozen=True)
    await heard(page, await shoot(gm, "Ordinary"))
    await expect(page.locator(".card")).to_have_count(1)
    assert await page.evaluate(SMALLEST_TEXT) >= 12

    crowd = [f"extra{n}" for n in range(12)]
    await heard(page, await gm.call("overlay.pause"))
    for id in crowd:
        await table.create(id, "ore", owner="p2", name="W" * 29 + " " + "W" * 30)
    await gm.call("combat.join", characters=crowd)
    wordy = {"character": crowd[0], "pool": "10d", "label": "W" * 500}
    await asyncio.gather(*[gm.call("ore.roll", **wordy) for _ in range(100)])
    await asyncio.gather(*[gm.call("willpower.gain", character=id, points=1) for id in crowd])
    await roll(gm, "the last")
    await heard(page, await gm.call("overlay.pause", paused=False))

    for width, height in SIZES:
        await page.set_viewport_size({"width": width, "height": height})
        await page.clock.run_for(1000)
        assert await page.evaluate(MISPLACED) == []
        await expect(page.locator(".label").last).to_have_text(wordy["label"])
        await expect(page.locator(".member")).to_have_count(13)
    # Only the newest 40 wait, and cards this large come one at a time.
    await page.clock.run_for(40 * 4000)
    await expect(page.locator(".label").last).to_have_text("the last")
    await page.clock.fast_forward(600_000)
    await page.clock.run_for(1000)
    await expect(page.locator(".card, .remark")).to_have_count(0)
