"""What the overlay shows of a game, and what it keeps to itself."""

import json
import re
from pathlib import Path

from playwright.async_api import expect

from tests.browser.overlay_page import cast, ever_shown, has_class, open_overlay, roll, shoot
from tests.browser.table_page import dialog, field, fill, press, sit
from tests.support.browser import address

NUDGE = """
[[offers]]
name = "<b>Nudge</b>"
on = "ore"
effect = "change"

[fields.story]
type = "text"
seen_by = "all"

[fields.debts]
type = "list"
seen_by = "all"
""" + "".join(f'[fields.tally{n}]\ntype = "counter"\nseen_by = "all"\n' for n in range(10))
EXAMPLES = Path(__file__).parents[2] / "examples" / "plugins"
OMENS = '''
from vtt_bridge.api import EVERYONE, Event, Value, command, viewers_of
from vtt_plugins.contracts.characters import SheetPart

class Doom(Value):
    doom_points: int = 0

DOOM = SheetPart("sheet.doom", Doom, viewers_of, systems=("ore",))

class Seen(Event):
    """An omen."""
    type = "omen.seen"

@command("omen.see")
def see(tx, params: Doom) -> None:
    """Doom Ann."""
    tx.put(DOOM, "ann", params)
    tx.emit(Seen(), "A raven lands.", to=EVERYONE)
'''


async def test_an_ore_fight(browser, host, table):
    await cast(table)
    page = await open_overlay(browser, host, motion="no-preference")
    card = page.locator(".card").last
    await expect(page.locator(".member .name")).to_have_text(["Ann"])

    shot = {"character": "thug", "target": "ann", "weapon": "pistol", "pool": "5d+1wd", "label": "From the roof"}
    asked = await table.gm.call("ore.attack", **shot, dice=[8, 8, 2, 2, 5])
    await expect(card).to_contain_text("choosing")
    asked = await table.gm.call("choice.answer", choice=asked["choice"], answer=[8])
    await expect(card.locator(".used .die")).to_have_text(["8", "8", "8"])
    await expect(page.locator(".card")).to_have_count(1)
    await expect(card.locator(".set:not(.used) .die")).to_have_text(["2", "2"])
    await expect(card.locator(".loose .die")).to_have_text(["5"])
    await expect(card.locator(".name, .purpose, .label")).to_have_text(["Thug", "Attacks Ann · pistol", shot["label"]])
    await expect(card.locator(".outcome p")).to_have_text(["Ann is hit in the torso. (3 Shock and 3 Killing)"])
    await expect(page.locator(".member .total")).to_have_text(["3 Shock", "3 Killing"])

    await table.gm.call("log.undo", seq=asked["seq"])
    await expect(page.locator(".card")).to_have_count(0)
    await expect(page.locator(".member .health")).to_have_text("Unhurt")

    await table.gm.call("character.update", character="thug", stats={"sense": 4}, shown=True)
    await table.gm.call("combat.start", characters=["thug", "ann"])
    await expect(page.locator(".member .name")).to_have_text(["Ann", "Thug"])
    await expect(page.locator(".fight h2, .phase.now, .acting .name, .next .name")).to_have_text(
        ["Round 1", "declare", "Ann", "Thug"]
    )
    for fighter in ("ann", "thug"):
        await table.gm.call("combat.declare", character=fighter, action="dodge")
    await expect(page.locator(".remark")).to_have_count(2)
    await table.gm.call("combat.next")
    await table.gm.call("combat.next")
    await expect(page.locator(".card .name")).to_have_text(["Ann", "Thug"])
    assert "joins" not in await ever_shown(page)


async def test_percentile_rolls_and_gauges(browser, host, table):
    await table.create("dana", "percentile", owner="p1", madness={"violence": {"hardened": 4, "failed": 1}})
    page = await open_overlay(browser, host, "scale=0.5")
    await expect(page.locator(".hardened .on")).to_have_count(4)
    await expect(page.locator(".failed .on")).to_have_count(1)
    for dice, faces, look, words in [
        ([0, 0], "00", "disaster", "Critical failure"),
        ([0, 1], "01", "triumph", "Critical success"),
        ([3, 3], "33", "matched", "Matched success"),
        ([1, 0], "10", "good", "Success"),
    ]:
        await table.gm.call("percentile.roll", character="dana", chance=50, dice=dice)
        card = page.locator(".card").last
        await expect(card.locator(".dice, .result")).to_have_text([faces, words])
        await expect(card.locator(".tag")).to_have_text("typed in")
        await has_class(card, look)


async def test_a_gms_token_shows_no_secret_until_it_is_revealed(browser, host, table):
    await cast(table)
    await table.create("lurker", "ore", hidden=True)
    page = await open_overlay(browser, host, seat="gm")
    blind = await roll(table.p1, "blindly", visibility="blind")
    await roll(table.gm, "privately", visibility="private")
    await table.gm.call("ore.roll", character="lurker", skill="stealth")
    await table.gm.call("combat.start", characters=["ann", "lurker"])
    await table.gm.call("ore.roll", character="thug", skill="intimidation", label="openly")
    await expect(page.locator(".card .label")).to_have_text(["openly"])
    everything = (await ever_shown(page) + await page.content() + json.dumps(page.received)).lower()
    assert [word for word in ("blindly", "privately", "lurker", "intimidation", "vtt_") if word in everything] == []

    await table.gm.call("log.reveal", seq=blind["seq"])
    await expect(page.locator(".card").last.locator(".tag, .label")).to_have_text(["revealed", "blindly"])


async def test_plugins_and_hostile_names_show_as_text(browser, host):
    table = await host.table(plugins={"omens": OMENS, "two_dice": (EXAMPLES / "two_dice.py").read_text("utf-8")})
    name = "<img src=x onerror=alert(1)>"
    await table.create("ann", "ore", owner="p1", name=name)
    await table.create("thug", "ore", name="=1+1")
    await table.create("kit", "two_dice", owner="p2", brawn=2)
    page = await open_overlay(browser, host)
    await table.gm.call("omen.see", doom_points=3)
    await expect(page.locator(".remark")).to_have_text("A raven lands.")
    await expect(page.locator(".member .fields div")).to_have_text(
        ["Doom points3", "Hit points10", "Brawn2", "Grace0", "Wits0"]
    )
    await table.gm.call("two_dice.roll", dice=[6, 5])
    await expect(page.locator(".card .die")).to_have_text(["6", "5"])
    await expect(page.locator(".card").locator(".purpose, .result")).to_have_text(["Two Dice", "Success 11"])
    await expect(page.locator(".card .outcome")).to_contain_text("rolls 11")

    await shoot(table.gm, "<b>bold</b>")
    await table.gm.call("combat.start", characters=["ann"])
    await expect(page.locator(".member .name, .fighter .name")).to_have_text([name, name, "Kit"])
    await expect(page.locator(".card").last.locator(".name, .label")).to_have_text(["=1+1", "<b>bold</b>"])
    await expect(page.locator(".card").last.locator(".outcome")).to_contain_text(name)
    await expect(page.locator("img")).to_have_count(0)
    assert [url for url in page.requested if not url.startswith(f"{address(host)}/")] == []


async def test_a_rounds_roll_is_ready_and_gets_a_card_of_its_own_when_it_resolves(browser, host, table):
    await cast(table)
    page = await open_overlay(browser, host)
    card = page.locator(".card").last
    await table.gm.call("combat.start", characters=["thug", "ann"])
    await table.gm.call("combat.declare", character="thug", target="ann", weapon="fists")
    await table.gm.call("combat.next")
    await table.gm.call("combat.roll", character="thug", dice=[8, 8])
    await expect(card.locator(".result")).to_have_text("Ready 2×8")
    await table.gm.call("combat.next")
    await table.gm.call("combat.next")
    await expect(card.locator(".result")).to_have_text("Success 2×8")
    await expect(card.locator(".outcome")).to_contain_text("is hit in the torso")


async def test_an_offer_plain_dice_and_a_pack_with_much_to_say(browser, host, table):
    gm = table.gm
    await gm.call("pack.save", name="ours", text=NUDGE)
    await table.create("ann", "ore", owner="p1", story="Long ago. " * 200, debts={f"d{n}": n for n in range(100)})
    page = await open_overlay(browser, host, "scale=50%25")
    await expect(page.locator(".member .counter dd")).to_have_text(["0"] * 8)
    await expect(page.locator(".member .line dd").last).to_have_text("D0 (0), D1 (1), D2 (2), …")
    await expect(page.locator(".member .more")).to_have_text("and 2 more")
    heights = await page.locator(".member .line").evaluate_all("lines => lines.map(line => line.offsetHeight)")
    assert heights[0] == heights[1]

    card = page.locator(".card").last
    asked = await gm.call("ore.roll", character="ann", pool="3d", dice=[9, 5, 2])
    asked = await gm.call("choice.answer", choice=asked["choice"], answer="<b>Nudge</b>")
    await expect(card.locator(".offer, .result")).to_have_text(["<b>Nudge</b>", "choosing…"])
    for answer in (2, 9):
        asked = await gm.call("choice.answer", choice=asked["choice"], answer=answer)
    await expect(page.locator(".offer b, .card .dice, .result")).to_have_text(
        ["<b>Nudge</b>", "952", "995", "Success 2×9"]
    )

    host.dice.script = [1, 1, 2, 3, 1, 3]
    await gm.call("dice.roll", notation="3x 2dF")
    await expect(card.locator(".dice, .result b")).to_have_text(["−−", "−2", "0+", "1", "−+", "0"])
    await gm.call("plain.roll", expression="50d1000*1000", dice=[1000] * 50)
    await expect(card.locator(".more, .result b")).to_have_text(["and 10 more", "50,000,000"])


async def test_the_stream_dialog_reads_a_time_or_refuses_it(browser, host, table):
    gm = await sit(browser, host, "gm")
    await press(gm, "Stream")
    await fill(dialog(gm), delay="soon")
    await press(gm, "Make the link")
    await expect(dialog(gm)).to_contain_text("not “soon”")
    await expect(field(gm, "Overlay link")).to_have_count(0)
    await fill(dialog(gm), delay="1m 30s", scale="1,5")
    await press(gm, "Make the link")
    await expect(field(gm, "Overlay link")).to_have_value(re.compile(r"&delay=90&scale=1\.5$"))
    await fill(dialog(gm), hold="0")
    await expect(dialog(gm)).to_contain_text("not “0”")
    await expect(field(gm, "Overlay link")).to_have_count(0)
