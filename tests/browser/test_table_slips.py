"""The slips that people make on the table page, and what it does about each."""

from playwright.async_api import expect

from tests.browser import table_page as ui
from tests.browser.table_page import dialog, field, fill, press, send, sit, told
from tests.support.browser import address
from tests.support.link import Link


async def test_an_undo_that_conflicts_offers_a_rewind_which_asks_first(browser, host, table):
    for _ in range(3):
        await table.gm.call("clock.advance", hours=1)
    page = await sit(browser, host, "gm")
    taken_back = page.get_by_role("list", name="What is taken back").get_by_role("listitem")
    await press(page, "Rewind to here, entry 1")
    await expect(taken_back).to_contain_text([f"#{seq} Time passes: 1 hour." for seq in (1, 2, 3)])
    await press(dialog(page), "Cancel")
    await press(page, "Undo, entry 2")
    await expect(dialog(page)).to_contain_text("cannot be undone alone")
    await expect(taken_back).to_have_count(2)
    await press(dialog(page), "Rewind")
    await expect(page.locator(".entry.undone time")).to_contain_text(["#3", "#2"])
    await expect(page.locator(".entry.undone")).to_have_count(2)
    assert (await table.gm.documents())["clock", "now"] == {"seconds": 3600}
    await press(page, "Redo, entry 4")
    await press(dialog(page), "Redo")
    await expect(page.locator(".entry.undone time")).to_contain_text(["#4"])
    await expect(page.locator(".entry.undone")).to_have_count(1)
    await page.close()


async def test_a_form_that_is_closed_and_sent_again_takes_effect_once(browser, host, table):
    async with Link(host) as link:
        page = await sit(browser, host, "gm", via=link)
        await page.clock.install()
        await press(page, "Clock")
        await fill(dialog(page), hours=1)
        link.loses_replies = True
        await press(dialog(page), "Clock")
        while not await table.gm.catch_up():
            pass
        await ui.close(page)
        link.cut()
        await page.clock.fast_forward(31_000)
        await expect(page.get_by_role("alert")).to_contain_text("Sending it again is safe")
        link.mend()
        await page.reload()
        await press(page, "Clock")
        await send(page, "Clock")
        await expect(page.get_by_role("alert")).to_contain_text("already gone through, as entry 1")
        assert (await table.gm.documents())["clock", "now"] == {"seconds": 3600}
        await page.close()


async def test_percentile_numbers_and_a_seats_name_as_people_type_them(browser, host, table):
    host.token("Alice")
    page = await sit(browser, host, "gm")
    await press(page, "New character")
    await fill(dialog(page), game=["Unknown Armies"], name="Mara")
    await expect(dialog(page).locator("option[value=Alice]")).to_be_attached()
    await ui.give_to(dialog(page), "alice")
    await send(page, "Create", body="45%")
    sheet = await table.gm.sheet("mara")
    assert (sheet["owner"], sheet["stats"]["body"]) == ("Alice", 45)
    await press(page, "Real dice")
    for typed, words in (("88", "rolls 88"), ("7", "rolls 07"), ("100", "rolls 00")):
        await field(page, "Faces of real dice").fill(typed)
        await ui.roll(page, "Body, 45%")
        await told(page, words)
        await expect(field(page, "Faces of real dice")).to_have_value("")


async def test_in_a_round_a_weapon_declares_and_the_gm_is_asked_before_leaving_anyone_out(browser, host, table):
    await table.create("ann", "ore", owner="p1", stats={"sense": 1, "coordination": "2d+1wd"}, weapons=["pistol"])
    await table.create("thug", "ore")
    await table.gm.call("combat.start", characters=["ann", "thug"])
    gm, ann = await sit(browser, host, "gm"), await sit(browser, host, "p1")
    await press(ann, "Attack with pistol")
    await press(dialog(ann), "Thug")
    await send(ann, "Declare")
    await told(gm, "Ann will attack Thug (pistol)")
    await press(gm, "On to rolling")
    await expect(dialog(gm)).to_contain_text("No action this round for: Thug")
    await press(gm, "Go on")
    await press(ann.get_by_role("region", name="Waiting for you"), "Roll for Ann")
    await told(gm, "1 wiggle die to set")
    await expect(gm.get_by_text("Waiting for p1")).to_be_visible()
    await press(gm, "Roll the rest")
    await expect(dialog(gm)).to_contain_text("No sets this round for: Ann")
    await press(gm, "Go on")
    await told(gm, "Round 1: resolve")


async def test_a_new_tab_keeps_sharing_and_forgetting_leaves_no_seat_to_fall_back_on(browser, host, table):
    await table.create("lurker", "ore", hidden=True)
    first = await sit(browser, host, "gm")
    await first.get_by_role("switch", name="Screen share").click()
    second = await first.context.new_page()
    await second.goto(address(host))
    await expect(second.get_by_role("switch", name="Screen share")).to_be_checked()
    await expect(second.get_by_text("Nothing has happened yet")).to_be_visible()
    assert "Lurker" not in await second.content()
    await second.goto(f"{address(host)}/#token={host.token('p1')}")
    await press(second, "Campaign test, as p1", "Forget")
    await expect(second.get_by_role("status")).to_contain_text("Open the link")
    assert "vtt_" not in await second.evaluate("JSON.stringify([localStorage, sessionStorage])")
