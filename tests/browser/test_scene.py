"""An evening from an empty campaign, with a GM, two players and an overlay, all through their pages."""

import json
import re

from playwright.async_api import expect

from tests.browser import table_page as ui
from tests.browser.table_page import button, dialog, field, fill, group, press, send, sheet, told
from tests.support.browser import PHONE, address

# Each secret as a page would show it, and as a frame would carry it.
SECRETS = {
    "hidden name": ("Zarquon", "Zarquon"),
    "hidden id": ("lurker-7", "lurker-7"),
    "blind faces": ("[9 9 9] 6 2", "[9, 9, 9, 6, 2]"),
    "private faces": ("[7 7 7] 5 1", "[7, 7, 7, 5, 1]"),
    "Ann's skill": ("Xenology", "xenology"),
    "the thug's skill": ("Skulduggery", "skulduggery"),
    "wound points": ("66 / 73", '"current": 66'),
}
SHOWN = [shown for shown, _ in SECRETS.values()]


async def known_to(page):
    seen, frames = await ui.secrets_seen(page), json.dumps(page.received)
    return (
        {name for name, (shown, _) in SECRETS.items() if shown in seen},
        {name for name, (_, sent) in SECRETS.items() if sent in frames},
    )


async def test_an_evening(browser, host):
    host.write_campaign()
    tokens = [host.operator_token()]
    gm = await ui.visit(browser, f"{address(host)}/#token={tokens[0]}", secrets=SHOWN)
    await make_characters(gm)
    links = await make_links(gm)
    tokens += [re.search("token=([^&]+)", link)[1] for link in links]
    ann = await ui.visit(browser, links[0], PHONE, SHOWN)
    bo = await ui.visit(browser, links[1], secrets=SHOWN)
    overlay = await ui.visit(browser, links[2], secrets=SHOWN)
    await expect(overlay.get_by_text("Ann", exact=True)).to_be_visible()
    for page in (ann, overlay):
        await expect(page.locator(".portrait img").first).to_have_js_property("naturalWidth", 192)
    await expect(sheet(ann)).to_have_css("--tint", "#4cc9f0")

    await roll_and_choose(host, gm, ann, bo, overlay)
    await roll_in_secret(host, gm, ann, bo)
    await host.restart()
    await fight(host, gm, ann)
    await run_the_world(host, gm, ann, bo)
    await ui.type_roll(bo, "45% # the last roll")
    for page in (gm, ann, bo):
        await told(page, "the last roll")
    await press(gm, "Stream")
    await press(dialog(gm), "Clear")
    await ui.type_roll(bo, "45% # goodnight")
    await expect(overlay.get_by_text("goodnight")).to_be_visible()

    assert await known_to(gm) == (set(SECRETS), set(SECRETS))
    assert await known_to(ann) == ({"Ann's skill", "private faces"},) * 2
    assert await known_to(bo) == await known_to(overlay) == (set(), set())
    for page in (gm, ann, bo, overlay):
        assert [url for url in page.requested if not url.startswith((f"{address(host)}/", "data:"))] == []
        assert [url for url in [page.url, *page.requested] if any(token in url for token in tokens)] == []


async def make_characters(gm):
    await press(gm, "Make a character")
    form = dialog(gm)
    await ui.give_to(form, "ann")
    await fill(form, name="Ann", colour="#4cc9f0", coordination=3, sense=3)
    picture = {"name": "ann.png", "mimeType": "image/png", "buffer": await gm.screenshot()}
    await field(form, "Picture").set_input_files(picture)
    await expect(form.get_by_role("img", name="The picture")).to_be_visible()
    await ui.add_row(form, "Skills", "Dodge", "", 2)
    await ui.add_row(form, "Skills", "Xenology", "mind", 1)
    await ui.add_row(form, "Weapons", "pistol")
    await ui.add_row(form, "Powers", "Arc", "4d", 1)
    await ui.add_row(form, "Armour", "", 1)
    await send(gm, "Create")
    for words in ("Xenology", "Pistol", "Arc Attacks 1 4d", "LAR 1"):
        await expect(sheet(gm)).to_contain_text(words)

    await press(gm, "New character")
    await fill(form, game=["Unknown Armies"], name="Bo", body=73)
    await ui.add_row(form, "Skills", "Notice", "mind", 40)
    await send(gm, "Create")

    await press(gm, "New character")
    await fill(form, name="Thug", coordination=4)
    await ui.add_row(form, "Skills", "Skulduggery", "mind", 3)
    await ui.add_row(form, "Weapons", "pistol")
    await send(gm, "Create")
    await ui.open_sheet(gm, "Thug")

    await press(gm, "New character")
    await form.get_by_text("More", exact=True).last.click()
    await send(gm, "Create", name="Zarquon", hidden=True, id="lurker-7")


async def make_links(gm):
    await press(gm, "Seats", "Invite: ann")
    links = [await field(gm, "Invitation link").input_value()]
    await fill(dialog(gm), name="bo", plays=["Bo"])
    await press(gm, "Invite")
    await expect(gm.get_by_role("heading", name="Link for bo")).to_be_visible()
    links.append(await field(gm, "Invitation link").input_value())
    await ui.close(gm)
    await press(gm, "Stream", "Make the link")
    links.append(await field(gm, "Overlay link").input_value())
    await ui.close(gm)
    return links


async def roll_and_choose(host, gm, ann, bo, overlay):
    host.dice.script = [8, 8, 3, 2, 1]
    await ui.roll(ann, "Dodge, +2d")
    for page in (gm, ann, bo):
        await told(page, "Ann rolls [8 8] 3 2 1")
    await expect(overlay.get_by_text("2×8", exact=True)).to_be_visible()
    await ui.entries(gm).first.get_by_text("Trace").click()
    await expect(ui.entries(gm).first.get_by_role("listitem").first).to_contain_text("coordination + dodge")

    # Four dice all differ in 10 × 9 × 8 × 7 rolls of 10,000.
    await field(ann, "Dice to roll").fill("4d")
    await expect(ann.get_by_role("form", name="Roll dice")).to_contain_text("50% to succeed")
    host.dice.script = [5, 3]
    await ui.type_roll(ann, "2d+1wd # a leap")
    await expect(gm.get_by_text("Waiting for ann")).to_be_visible()
    await press(ann, "Face 3")
    await told(bo, "2×3")

    host.dice.script = [8, 8, 4, 4, 1]
    await press(ann, "Dodge, +2d", "All options")
    await expect(dialog(ann)).to_contain_text("70% to succeed")
    await send(ann, "Roll", choose_set=True)
    await press(ann, "2×4")
    await told(bo, "2×4")

    # Base Will is Charm and Command, 4. She gains 3, spends 1, and loses half.
    await ui.open_sheet(gm, "Ann")
    await press(gm, "Award Willpower")
    await send(gm, "Award Willpower", points=3)
    host.dice.script = [1, 2]
    await press(ann, "Trauma check")
    await send(ann, "Trauma check")
    await press(ann, "Inspiration")
    await send(ann, "Inspiration")
    await button(ann, "Leave the action", exact=False).click()
    await expect(sheet(ann)).to_contain_text("3 / 4")

    host.dice.script = [9, 8]
    await press(bo, "Violence: 0 hardened, 0 failed.")
    await send(bo, "Madness check", rank=3)
    await press(bo, "Bo freezes")
    await expect(button(bo, "Violence: 0 hardened, 1 failed.")).to_be_visible()

    host.dice.script = [2, 5]
    await press(gm, "Call for a roll")
    await send(gm, "Call", check=["Unknown Armies: stat or skill"], skill="notice")
    await press(group(bo, "Choice"), "Roll")
    await told(ann, "Bo rolls 25: success")


async def roll_in_secret(host, gm, ann, bo):
    host.dice.script = [9, 9, 9, 6, 2]
    await ui.type_roll(bo, "5d", "Blind")
    await expect(bo.get_by_role("alert")).to_contain_text("only the GM sees the result")
    await told(gm, "[9 9 9] 6 2")
    host.dice.script = [7, 7, 7, 5, 1]
    await ui.type_roll(ann, "5d", "Private")
    await told(ann, "[7 7 7] 5 1")
    await field(ann, "Who sees your rolls").select_option(label="Public")

    await ui.open_sheet(gm, "Zarquon")
    await ui.roll(gm, "Body, 2d")
    await press(gm, "Damage")
    await send(gm, "Damage", location="head", shock=4)
    await expect(sheet(gm)).to_contain_text("Unconscious")
    await ui.open_sheet(gm, "Thug")
    host.dice.script = [6, 6, 4, 2, 1]
    await ui.roll(gm, "Skulduggery, +3d")
    await told(bo, "Thug rolls [6 6]")
    await ui.open_sheet(gm, "Bo")
    await press(gm, "Damage")
    await send(gm, "Damage", points=7)
    await expect(sheet(gm)).to_contain_text("66 / 73")


async def fight(host, gm, ann):
    await press(gm, "Start a fight: Wild Talents")
    await send(gm, "Start", thug=True, zarquon=True)
    await press(gm, "Declare for Thug")
    await press(dialog(gm), "Ann")
    await send(gm, "Declare")
    await press(sheet(ann), "Dodge")
    await send(ann, "Declare")
    await press(gm, "On to rolling")
    # Her dodge finds no set, and the thug's 3×8 hits her torso.
    host.dice.script = [1, 2, 3, 4, 5, 6]
    await press(ann, "Roll for Ann")
    await told(gm, "Ann rolls")
    host.dice.script = [8, 8, 8, 1]
    await press(gm, "Roll the rest", "Resolve")
    # A pistol does width in Shock and Killing. LAR 1 leaves one Shock, and turns one Killing to Shock.
    await expect(sheet(ann).get_by_role("img", name="Torso: 2 Shock and 2 Killing in 10 boxes.")).to_be_visible()
    await press(gm, "Next round")
    await expect(gm.get_by_role("heading", name="Round 2")).to_be_visible()
    await press(gm, "End the fight", "End it")


async def run_the_world(host, gm, ann, bo):
    def arm(shock):
        return sheet(ann).get_by_role("img", name=f"Left arm: {shock} Shock and 0 Killing")

    await ui.open_sheet(gm, "Ann")
    await button(gm, "Left arm: 0 Shock", exact=False).click()
    await fill(dialog(gm), shock=3, killing=1)
    await expect(dialog(gm).get_by_role("status")).to_contain_text("left arm has 2 Shock")
    await expect(arm(0)).to_be_visible()
    await send(gm, "Damage")
    await expect(arm(2)).to_be_visible()
    # The GM's feed can be drawn after Ann's sheet, and until then its first entry is another.
    await told(gm, "left arm has 2")
    for verb, shock in (("Undo", 0), ("Redo", 2)):
        await button(ui.entries(gm).first, verb, exact=False).click()
        await press(dialog(gm), verb)
        await expect(arm(shock)).to_be_visible()
        await told(gm, "was undone")
        await expect(ui.entries(bo).filter(has_text="left arm has 2").locator("p").last).to_have_css(
            "text-decoration-line", "none" if shock else "line-through"
        )
    await press(gm, "Heal by rest")
    await send(gm, "Heal by rest", kind=["night"])
    await expect(arm(1)).to_be_visible()

    await press(gm, "Hazard")
    await send(gm, "Hazard", name="smoke", ann=True)
    await expect(sheet(gm)).to_contain_text("smoke")
    host.dice.script = [5, 5, 1, 2, 3, 4]
    await press(gm, "Clock")
    await send(gm, "Clock", minutes=1)
    await expect(bo.get_by_title("Game time")).to_contain_text("Day 1 · 00:01:0")
    await expect(sheet(ann).get_by_role("img", name="Right arm: 1 Shock")).to_be_visible()

    await press(gm, "Tables")
    await field(gm, "Search").fill("pistol")
    await expect(gm.get_by_role("row", name="Pistol W in SK")).to_be_visible()
    await ui.close(gm)
    await ui.open_sheet(gm, "Bo")
    await press(gm, "Heal")
    await send(gm, "Heal", points=7)
    await expect(sheet(gm)).to_contain_text("73 / 73")
