"""What packs add to the table page."""

from playwright.async_api import expect

import vtt_packs
from tests.browser import table_page as ui
from tests.browser.table_page import button, dialog, field, group, press, sheet, sit, told
from tests.support.browser import PHONE

SECRET = '[fields.plot]\ntype = "text"\nseen_by = "gm"\nstart = "<b>the butler</b>"'


async def test_a_player_writes_a_passion_spends_it_and_gets_it_back(browser, host, table):
    await table.create("uma", "percentile", owner="p1", skills={"struggle": 40})
    player, gm = await sit(browser, host, "p1", PHONE, secrets=["butler"]), await sit(browser, host, "gm")
    for name in ("unknown-armies", "fatigue"):
        await table.gm.call("pack.save", name=name, text=vtt_packs.bundled()[name])
    await table.gm.call("pack.save", name="secret", text=SECRET)
    await press(sheet(player), "Edit Rage passion")
    await field(dialog(player), "Rage passion").fill("Bullies")
    await press(dialog(player), "Save")
    await expect(sheet(gm)).to_contain_text("Bullies")
    await expect(sheet(gm)).to_contain_text("<b>the butler</b>")

    await table.gm.call("percentile.roll", character="uma", skill="struggle", dice=[8, 1])
    await press(group(player, "Choice"), "Rage: flip-flop")
    unspent = sheet(gm).get_by_role("switch", name="Rage passion unspent")
    await expect(unspent).not_to_be_checked()
    await press(gm, "New session")
    await press(dialog(gm), "New session")
    await expect(unspent).to_be_checked()

    await press(sheet(gm), "Raise Experience")
    await expect(button(sheet(gm), "Experience: 1. Edit")).to_be_visible()
    await press(sheet(player), "Raise a skill (1 Experience)")
    await field(dialog(player), "Skill").fill("Struggle")
    await press(dialog(player), "Do it")
    await told(player, "is now 41")
    await press(sheet(player), "Push on")
    await expect(sheet(player)).to_contain_text("1 / 3")
    assert await ui.secrets_seen(player) == set()
    await gm.get_by_role("switch", name="Screen share").click()
    await expect(sheet(gm)).not_to_contain_text("butler")


async def test_a_gm_names_a_powers_extras(browser, host, table):
    await table.gm.call("pack.save", name="wt", text=vtt_packs.bundled()["wild-talents"])
    await table.create("ann", "ore", powers={"blast": {"dice": 4, "attacks": 1}})
    gm = await sit(browser, host, "gm")
    await press(sheet(gm), "Edit Extras, flaws and costs")
    await press(dialog(gm), "Add to extras")
    await field(dialog(gm), "Value, in extras").fill("burn")
    await press(dialog(gm), "Save")
    # Attacks costs 2 a die, and Burn 2 more.
    await expect(sheet(gm)).to_contain_text("Points: 16")
