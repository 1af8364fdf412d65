"""The table page by keyboard and screen reader, on a small screen, with awkward names, and after a long evening."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.browser import table_page as ui
from tests.browser.table_page import button, dialog, field, press, sit, told
from tests.support.browser import PHONE, address

NARROWEST = {"width": 320, "height": 568}
MARKUP = "<img src=x onerror=alert(1)>"
LONG = "W" * 60
AXE = """async () => {
    const { violations } = await axe.run(document.querySelector("dialog[open]") ?? document, { preload: false });
    return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 120)}`));
}"""
# What sticks out sideways. Only a table is meant to scroll that way.
OVERFLOW = """() => [...(document.querySelector("dialog[open]") ?? document.body).querySelectorAll("*")]
    .filter((each) => !each.closest(".scroller, .unseen") && each.checkVisibility())
    .filter((each) => {
        const card = each.closest(".state > .block")?.getBoundingClientRect();
        if (card && each.getBoundingClientRect().right > card.right + 1) return true;
        const scrolls = getComputedStyle(each).overflowX === "auto" && each.scrollWidth > each.clientWidth + 1;
        return scrolls || each.getBoundingClientRect().right > document.documentElement.clientWidth + 1;
    })
    .map((each) => `overflow: ${each.outerHTML.slice(0, 80)}`).slice(0, 4)"""


@pytest.mark.parametrize("size", [ui.SMALL_LAPTOP, ui.TABLET, PHONE], ids=["laptop", "tablet", "phone"])
async def test_every_screen_is_accessible_and_fits_whatever_the_names(browser, host, table, size):
    skills = {"__proto__": {"stat": "mind", "dice": 1}, LONG: {"stat": "body", "dice": "2d+1wd"}}
    powers = {LONG: {"dice": 4, "attacks": 1}}
    await table.create("ann", "ore", name=LONG, owner="s" * 40, skills=skills, powers=powers, armor={"lar": 1})
    await table.create("constructor", "ore", name=MARKUP, conditions=["x" * 40])
    await table.create("bo", "percentile", name="__proto__", owner="p2")
    await table.gm.call("combat.start", characters=["ann", "constructor"])
    await table.gm.call("ore.roll", character="constructor", pool="9d+1wd", label=MARKUP + LONG)
    await table.gm.call("ore.roll", character="ann", pool="10d", visibility="private", dice=[8] * 10)
    await table.gm.call("call.roll", check="percentile", params={"stat": "mind"})
    page, faults = await ui.visit(browser, address(host), size), {}

    async def check(screen):
        found = await page.evaluate(OVERFLOW) + await page.evaluate(AXE)
        if size == PHONE:
            await page.set_viewport_size(NARROWEST)
            found += await page.evaluate(OVERFLOW)
            await page.set_viewport_size({"width": size[0], "height": size[1]})
        for fault in found:
            faults.setdefault(fault, screen)

    async def tab(name):
        if size != ui.SMALL_LAPTOP:
            await press(page.get_by_role("navigation"), name)

    await ui.load_package(page, "axe-core/axe.min.js")
    await check("door")
    await field(page, "Your link").fill(host.operator_token())
    await press(page, "Join")
    await told(page, "calls for")
    await check("table")
    await tab("Feed")
    await ui.entries(page).get_by_text("Trace").first.click()
    await expect(ui.entries(page).filter(has_text=MARKUP + LONG)).to_be_visible()
    await check("feed")
    for name in ("__proto__", MARKUP, LONG):
        await tab("Table")
        await ui.open_sheet(page, name)
        await check(f"sheet of {name}")
    assert await page.locator("img[onerror]").count() == 0

    async def check_dialog(opener, awaited):
        await button(page, opener, exact=False).first.click()
        await expect(dialog(page)).to_contain_text(awaited)
        await check(opener)
        await ui.close(page)

    await check_dialog("Edit", "Skills")
    await check_dialog("Body, 2d", "for a set")
    await press(page, "Attack with fists")
    await press(dialog(page), MARKUP, "Called shot", "Head")
    await expect(dialog(page)).to_contain_text("as declared")
    await check("a called shot")
    await ui.close(page)
    await check_dialog("Delete", "undo")
    await tab("Table")
    openers = {"Declare for": "Target", "Call for": "Check", "Remove fighters": LONG, "Tables": "Pistol"}
    openers |= {"All actions": "Area blast", "Seats": "not invited", "Stream": "OBS", "Campaign": "New campaign"}
    for opener, awaited in openers.items():
        await check_dialog(opener, awaited)
    assert not faults, "\n".join(f"{screen}: {fault}" for fault, screen in faults.items())


async def test_a_keyboard_is_enough_and_keeps_its_place(browser, host, table):
    await table.create("ann", "ore", owner="p1")
    page = await sit(browser, host, "p1")
    keys = page.keyboard

    async def tab_to(control):
        await expect(control).to_be_visible()
        for _ in range(60):
            if await control.evaluate("(it) => it === document.activeElement"):
                return
            await keys.press("Tab")
        pytest.fail(f"Tab never reaches {control}")

    async def others_play(id):
        await table.create(id, "ore", owner="p2")
        await table.gm.call("ore.damage", target="ann", location="torso", shock=1, label=f"after {id}")
        await told(page, f"after {id}")

    await tab_to(body := button(page, "Body, 2d"))
    host.dice.script = [4, 4]
    await keys.press("Enter")
    await keys.press("Enter")
    await expect(page.get_by_role("log")).to_contain_text("Ann rolls [4 4]")
    await others_play("aaron")
    await expect(body).to_be_focused()

    await keys.press("Space")
    await tab_to(bonus := button(dialog(page), "+1d"))
    await keys.press("Space")
    await others_play("abe")
    await expect(bonus).to_be_focused()
    host.dice.script = [6, 6, 6]
    await tab_to(button(dialog(page), "Roll"))
    await keys.press("Enter")
    await told(page, "[6 6 6]")
    await expect(body).to_be_focused()

    await tab_to(field(page, "Dice to roll"))
    host.dice.script = [5]
    await keys.type("1d+1wd\n")
    await expect(best := button(page, "Best: 5")).to_be_visible()
    await best.focus()
    await others_play("abel")
    await expect(best).to_be_focused()
    await keys.press("Enter")
    await told(page, "2×5")
    await expect(page.get_by_role("region", name="Waiting for you")).to_be_focused()


async def test_the_feed_is_bounded_and_reads_back_without_a_gap(browser, host, table):
    async def rolls(count):
        for _ in range(count // 100):
            results = await asyncio.gather(*[table.gm.call("ore.roll", pool="4d") for _ in range(100)])
        await told(page, f"#{results[-1]['seq']}")
        return results[-1]["seq"]

    async def numbers():
        times = await ui.entries(page).locator("time").all_text_contents()
        return [int(re.search(r"#(\d+)", each)[1]) for each in times]

    page = await sit(browser, host, "p1")
    newest = await rolls(2000)
    assert await numbers() == list(range(newest, newest - 120, -1))
    for shown in (160, 200):
        await press(page, "Earlier entries")
        await expect(ui.entries(page)).to_have_count(shown)
    newest = await rolls(100)
    assert await numbers() == list(range(newest, newest - 300, -1))

    # The window moves on while a page of earlier entries is on its way.
    await page.get_by_role("region", name="Feed").evaluate("(feed) => feed.scrollTo(0, 0)")
    await page.evaluate(HOLD_NEXT_REQUEST)
    await button(page, "Earlier entries").dispatch_event("click")
    newest = await rolls(100)
    await page.evaluate("release()")
    await expect(ui.entries(page)).to_have_count(160)
    assert await numbers() == list(range(newest, newest - 160, -1))


HOLD_NEXT_REQUEST = """() => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (frame) {
        if (!frame.includes("log.read")) return send.call(this, frame);
        WebSocket.prototype.send = send;
        window.release = () => this.send(frame);
    };
}"""
