"""A short evening's play in Firefox and in WebKit. It is one test, so that each browser starts once.

Each `shows` also fails on a page error, a violation of the Content-Security-Policy, or a flaw that probe.js knows.
"""

import random
import struct

from selenium.webdriver import Keys

from tests.other_browsers.page import Page
from tests.support.browser import LAPTOP, PHONE, address
from tests.support.link import Link

ANN = {"stats": {"coordination": 3, "mind": "3d+1wd"}, "skills": {"ranged_weapon": 2}, "weapons": ["pistol"]}
WITHOUT_WEBP = """const { toDataURL } = HTMLCanvasElement.prototype;
HTMLCanvasElement.prototype.toDataURL = function (type, quality) {
    return toDataURL.call(this, type.replace("webp", "png"), quality);
};"""
WITHOUT_CLIPBOARD = "Object.defineProperty(navigator, 'clipboard', { value: undefined })"
MISBEHAVE = """document.head.append(Object.assign(document.createElement("base"), { href: "/" }));
setTimeout(probe.until, 0, "no such condition", []);"""


async def test_an_evening(browser, host, table, tmp_path):
    await table.create("ann", "ore", owner="p1", **ANN)
    await table.create("guard", "ore", stats={"sense": 3})
    await table.create("uma", "percentile", owner="p2", skills={"firearms": 40})
    page = Page(browser)
    async with Link(host) as link:
        await page.open(f"{address(link)}/#token={host.token('p1')}", PHONE)
        await a_player_rolls_and_attacks(page, host)
        await the_seat_outlasts_a_reload_and_a_lost_link(page, table, link)
        await a_player_adds_a_photograph(page, table, tmp_path / "ann.bmp")

    await page.open(f"{address(host)}/#token={host.token('gm')}", LAPTOP)
    await the_gm_runs_a_round(page, host, table)
    await the_gm_rolls_the_other_game_and_invites_a_player(page, host)

    await page.open(f"{address(host)}/overlay#token={host.token('overlay')}&hold=600", LAPTOP)
    await the_overlay_shows_an_attack(page, host, table)

    # The probe would have noticed.
    await page.run(MISBEHAVE)
    await page.until("hasFaults", 2)


async def stats_are_in_two_level_columns(page):
    await page.shows(".sheet", "Ann")
    tops = await page.tops(".traits > *")
    assert tops.count(tops[0]) == 2


async def a_player_rolls_and_attacks(page, host):
    await stats_are_in_two_level_columns(page)
    host.dice.script = [7, 7, 3]
    await page.press("Mind, 3d+1wd")
    await page.shows("dialog", "100%")
    await page.send("Roll")
    await page.shows(".prompt", "Set 1 wiggle die")
    await page.press("Best: 7", "Feed")
    await page.shows(".feed .entry", "success with 3×7")

    host.dice.script = [2, 2, 9, 5, 1]
    await page.press("Sheet", "Attack with pistol", "Guard")
    await page.shows("dialog", "5d · 70% for a set")
    await page.send("Attack")
    await page.press("Feed")
    await page.shows(".feed .entry", "Guard is hit in the right leg")


async def the_seat_outlasts_a_reload_and_a_lost_link(page, table, link):
    await page.reload()
    await page.shows("h1", "as p1")
    await page.press("Feed")
    await page.shows(".feed .entry", "Guard is hit in the right leg")

    link.cut()
    await page.shows(".trouble", "Not connected")
    await table.gm.call("ore.roll", pool="2d", label="While the phone slept")
    link.mend()
    await page.shows(".feed .entry", "While the phone slept")


async def a_player_adds_a_photograph(page, table, path):
    """The grain makes it too large as a PNG, which is what Safari writes when it is asked for WebP."""
    pixels = bytes(random.Random(0).choices(range(120, 136), k=192 * 192 * 3))
    path.write_bytes(struct.pack("<2sI4xIIHHHH", b"BM", 26 + len(pixels), 26, 12, 192, 192, 1, 24) + pixels)
    await page.run(WITHOUT_WEBP)
    await page.press("Sheet", "Edit")
    await page.type("Picture", str(path))
    await page.shows("dialog .picture-input", "Remove")
    await page.send("Save")
    assert (await table.gm.sheet("ann"))["picture"].startswith("data:image/jpeg")


async def the_gm_runs_a_round(page, host, table):
    await stats_are_in_two_level_columns(page)
    await page.press("Start a fight: Wild Talents", "Guard")
    await page.shows("dialog", "Guard joins the combat")
    await page.send("Start")
    await table.p1.call("combat.declare", character="ann", action="dodge")
    await page.press("Declare for Guard", "Ann")
    await page.shows("dialog", "for a set")
    await page.send("Declare")
    await page.shows(".round", "will attack Ann")
    await page.press("On to rolling")
    await page.shows(".round", "Roll the rest")
    host.dice.script = [1, 2, 3]
    await table.p1.call("combat.roll", character="ann")
    await page.shows(".awaited", "Waiting for Guard")
    host.dice.script = [8, 8]
    await page.press("Roll the rest")
    await page.shows(".queue", "2×8")
    await page.press("Resolve")
    await page.shows(".feed .entry", "Ann is hit in the torso")

    host.dice.script = [8, 8, 6, 6, 3, 3, 2, 2]
    await page.choose("Who sees your rolls", "Private")
    await page.type("Dice to roll", "8d" + Keys.ENTER)
    await page.shows(".feed .entry", "[8 8] [6 6] [3 3] [2 2]")
    assert (await table.gm.catch_up())[-1]["visibility"] == "private"
    tops = await page.tops(".feed .entry:first-child .die")
    assert tops == [tops[0]] * 8, "eight dice fit on a line"


async def the_gm_rolls_the_other_game_and_invites_a_player(page, host):
    host.dice.script = [3, 9]
    await page.press("Uma", "Firearms")
    await page.shows("dialog", "40% to succeed")
    await page.send("Roll, private")
    await page.shows(".feed .entry", "39: success")

    # As on plain http, to any address but this computer's.
    await page.run(WITHOUT_CLIPBOARD)
    await page.press("Seats", "New link", "Copy")
    await page.shows("dialog button", "Copied")
    await page.press("Close", "Rules")
    await page.shows("dialog", "Wild Talents")


async def the_overlay_shows_an_attack(page, host, table):
    await page.shows(".member", "Ann")
    await table.gm.call("combat.end")
    host.dice.script = [10, 10, 9, 5, 1]
    await table.p1.call("combat.act", character="ann", target="guard", weapon="pistol")
    await page.shows(".card", "Guard is hit in the head")
    await page.shows(".card .used .die", "10")
