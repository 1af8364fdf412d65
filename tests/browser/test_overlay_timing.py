"""The delay, undoing during it, the GM's pause and cues, and a hidden source."""

from playwright.async_api import expect

from tests.browser.overlay_page import answered, cast, ever_shown, heard, joined, open_overlay, roll, shoot

HEAT = """
[fields.heat]
type = "track"
title = "Police heat"
max = 5
seen_by = "all"

[fields.grit]
type = "counter"
start = 2
max = "actor.heat + 2"
seen_by = "all"

[fields.plot]
type = "text"
start = "the butler"
"""
# Counts, by label, the milliseconds for which each card is up.
STAYS = """() => {
    window.stays = {};
    setInterval(() => {
        for (const { textContent } of document.querySelectorAll(".label")) {
            stays[textContent] = (stays[textContent] ?? 0) + 100;
        }
    }, 100);
}"""
VISIBLE = "visible => dispatchEvent(new CustomEvent('obsSourceVisibleChanged', { detail: { visible } }))"


async def test_the_delay_holds_every_widget_and_swallows_what_is_undone(browser, host, table):
    gm = table.gm
    await cast(table)
    page = await open_overlay(browser, host, "delay=3", frozen=True)
    for secrecy in ("public", "blind"):
        await gm.call("log.undo", seq=(await shoot(gm, "a slip", visibility=secrecy))["seq"])
    await gm.call("combat.start", characters=["ann"])
    await gm.call("clock.advance", minutes=5)
    await heard(page, await roll(gm, "it stands"))
    await page.clock.run_for(2900)
    assert (await ever_shown(page)).strip() == ""
    await page.clock.run_for(200)
    await expect(page.locator(".label, .fight h2, .health")).to_have_text(["it stands", "Round 1", "Unhurt"])
    await expect(page.locator(".remark")).to_contain_text("5 minutes")

    # The hit falls due a second before its undo does.
    for secrecy in ("public", "blind"):
        slip = await shoot(gm, "a slip", visibility=secrecy)
        await heard(page, slip)
        await page.clock.run_for(1000)
        await heard(page, await gm.call("log.undo", seq=slip["seq"]))
        await page.clock.run_for(3100)
    shown = await ever_shown(page)
    assert [words for words in ("a slip", "Killing") if words in shown] == []

    await heard(page, await shoot(gm, "cleared"))
    await gm.call("overlay.cue", cue="clear")
    await expect(page.locator(".card")).to_have_count(0)
    await page.clock.run_for(3100)
    await expect(page.locator(".total")).to_have_text(["2 Shock", "2 Killing"])
    assert "cleared" not in await ever_shown(page)


async def test_a_packs_fields_and_a_hidden_character_keep_to_the_delay(browser, host, table):
    gm = table.gm
    await cast(table)
    await gm.call("combat.start", characters=["ann", "thug"])
    await gm.call("pack.save", name="heat", text=HEAT)
    page = await open_overlay(browser, host, "delay=0:03", frozen=True)

    async def after_the_delay(selector, before, after):
        await page.clock.run_for(2900)
        assert await page.locator(selector).all_text_contents() == before
        await page.clock.run_for(200)
        await expect(page.locator(selector)).to_have_text(after)

    async def read(value):
        await answered(page, lambda result: any(each["fields"][0]["value"] == value for each in result["sections"]))
        page.received.clear()

    # Ann is older than the pack, so no document holds these.
    await read(0)
    await after_the_delay(".meter", [], ["Will4 / 4", "Police heat0 / 5", "Grit2 / 2"])
    await gm.call("character.update", character="ann", heat=2)
    await read(2)
    await after_the_delay(".meter:last-of-type", ["Grit2 / 2"], ["Grit2 / 4"])
    await expect(page.locator(".track .on")).to_have_count(2)

    slip = await gm.call("character.update", character="ann", heat=5)
    await read(5)
    await page.clock.run_for(1000)
    await gm.call("log.undo", seq=slip["seq"])
    await read(2)
    await page.clock.run_for(3100)
    assert [words for words in ("5 / 5", "2 / 7", "butler") if words in await ever_shown(page)] == []

    await heard(page, await gm.call("ore.roll", character="ann", pool="2d"))
    await page.clock.run_for(3100)
    await heard(page, await gm.call("character.hide", character="ann"))
    await after_the_delay(".name", ["Ann", "Ann", "Thug", "Ann"], ["Thug"])


async def test_each_of_eight_rolls_at_once_stays_long_enough_to_read(browser, host, table):
    page = await open_overlay(browser, host, frozen=True)
    await page.evaluate(STAYS)
    for number in range(8):
        # A tall card needs the room of two.
        last = await table.gm.call("plain.roll", expression="40d6" if number == 5 else "2d6", label=str(number))
    await heard(page, last)
    await page.clock.run_for(20_000)
    stays = await page.evaluate("window.stays")
    assert list(stays) == list("01234567")
    assert min(stays.values()) >= 3900


async def test_pause_sample_clear_and_a_hidden_source(browser, host, table):
    gm = table.gm
    page = await open_overlay(browser, host, frozen=True)
    cards = page.locator(".card")
    paused = await gm.call("overlay.pause")
    assert await gm.call("overlay.cue", cue="sample") == {"overlays": 1}
    await expect(cards.first.locator(".tag")).to_have_text("sample")
    await expect(page.locator(".member .marks, .fight .marks")).to_have_text(["sample"] * 4)
    await page.clock.run_for(9000)
    await expect(page.locator(".triumph, .disaster")).to_have_count(2)
    await gm.call("overlay.cue", cue="clear")
    await expect(page.locator(".panel")).to_have_count(0)
    assert (await gm.call("state.snapshot"))["seq"] == paused["seq"]

    page.received.clear()
    await page.reload()
    await joined(page)
    await cast(table)
    await heard(page, await roll(gm, "it waited"))
    await page.clock.run_for(1000)
    await expect(page.locator(".panel")).to_have_count(0)
    await gm.call("overlay.pause", paused=False)
    await expect(page.locator(".label, .member .name")).to_have_text(["it waited", "Ann"])

    await page.evaluate(VISIBLE, False)
    await heard(page, await shoot(gm, "unwatched"))
    await page.evaluate(VISIBLE, True)
    await heard(page, await roll(gm, "watched"))
    await page.clock.run_for(1000)
    await expect(page.locator(".label, .total")).to_have_text(["watched", "2 Shock", "2 Killing"])
    assert "unwatched" not in await ever_shown(page)
