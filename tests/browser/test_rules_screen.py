"""The GM's Rules screen: settings, tables, packs, the rule builder and trying a draft."""

import tomllib

import pytest
from playwright.async_api import expect

from tests.browser import table_page as ui
from tests.browser.table_page import button, dialog, field, press, sit
from tests.browser.test_table_access import AXE, OVERFLOW

LAPTOP, PHONE = (1280, 800), (390, 844)
AWKWARD = """<b>Ann's</b> "{rule}" \\"""


async def open_rules(browser, host, size=LAPTOP):
    page = await sit(browser, host, "gm", size)
    await press(page, "Rules")
    return page, page.get_by_role("dialog", name="Rules")


async def tab(rules, name):
    await rules.get_by_role("tab", name=name).click()


async def pick(scope, **labels):
    for name, label in labels.items():
        await field(scope, name.replace("_", " ").capitalize()).last.select_option(label=label)


async def new_pack(page, title):
    await press(page, "New pack")
    await field(dialog(page), "Title").fill(title)
    await press(dialog(page), "Start")


async def build_head_rule(rules, name):
    await pick(rules, when="The damage after all armour, just before it is marked")
    await press(rules, "+ Add a condition")
    await pick(rules, what_to_test="Location", compared_with="Head", what_to_do="Killing")
    await field(rules, "By or to").fill("1")
    await field(rules, "Name of the rule").fill(name)


async def shoot(rules, faces):
    await pick(rules, does="Attack", weapon="Pistol")
    await field(rules, "Faces of the dice").fill(faces)
    await press(rules, "Roll")


def own_settings(host):
    return tomllib.loads((host.folder.campaign("test") / "campaign.toml").read_text("utf-8")).get("settings", {})


async def test_settings_and_rows_are_changed_and_put_back(browser, host, table):
    page, rules = await open_rules(browser, host)
    await rules.get_by_role("tab", name="Packs").press("ArrowRight")
    await rules.get_by_role("switch", name="Players use real dice").press("Space")
    await expect(rules.get_by_role("switch", name="Players use real dice")).to_be_checked()
    assert (await table.p1.call("ore.roll", pool="2d", dice=[4, 4]))["success"]
    cap = field(rules, "Largest pool")
    await cap.fill("0")
    await cap.press("Enter")
    await expect(rules).to_contain_text("Not saved. It should be")
    await cap.fill("4")
    await cap.press("Enter")
    await expect(rules.get_by_role("listitem").filter(has_text="The most dice that are ever")).to_contain_text("Saved")
    assert len((await table.gm.call("ore.roll", pool="9d"))["faces"]) == 4
    await field(rules, "Search settings").fill("largest rolled")
    await press(rules, "Use the default")
    await expect(cap).to_have_value("10")
    await expect(cap).to_be_focused()

    async def weapons(news):
        await expect(rules.get_by_role("status")).to_have_text(news)
        return (await table.gm.call("table.get", table="ore.weapons"))["rows"]

    await tab(rules, "Tables")
    await field(rules, "Search all tables").fill("talents weapons carbine")
    await button(rules, "Carbine", exact=False).click()
    await field(dialog(page), "Damage").fill("W+3 in K")
    await press(dialog(page), "Save")
    assert (await weapons("Saved Carbine."))["carbine"]["damage"] == "W+3 in K"
    await button(rules, "Carbine changed", exact=False).click()
    await press(dialog(page), "Make a copy")
    await field(dialog(page), "Name").fill("Rail Gun")
    await press(dialog(page), "Add")
    assert (await weapons("Added Rail gun."))["rail_gun"]["damage"] == "W+3 in K"
    await button(rules, "Carbine changed", exact=False).click()
    await press(dialog(page), "Drop this row")
    assert "carbine" not in await weapons("Dropped Carbine.")
    await press(rules, "Bring back carbine")
    assert "carbine" in await weapons("Carbine is back.")
    assert list(own_settings(host)["ore"]) == ["weapons"]
    assert list(own_settings(host)["ore"]["weapons"]) == ["rail_gun"]


async def test_a_rule_is_built_tried_saved_and_turned_off_without_loss(browser, host, table):
    await table.create("ann", "ore")
    await table.create("bob", "ore")
    page, rules = await open_rules(browser, host)
    await new_pack(page, "Gritty")
    await build_head_rule(rules, AWKWARD)
    await press(rules, "+ Add a change")
    await pick(rules, what_to_do="Say something")
    await field(rules, "Words").fill(AWKWARD)
    await press(rules, "Add the rule", "Try it now")
    await shoot(rules, "7 7")
    await expect(rules).to_contain_text("No rule of this pack took effect")
    await shoot(rules, "10 10")
    await expect(rules.locator("mark")).to_have_text(AWKWARD)
    await expect(rules.get_by_role("region", name="With this draft")).to_contain_text("3 Killing")
    await expect(rules.get_by_role("region", name="As the rules are now")).to_contain_text("2 Killing")

    text = await field(rules, "The pack's text").input_value()
    await field(rules, "The pack's text").fill(text.replace("hit.location", "hit.place"))
    await page.reload()
    await press(page, "Rules")
    await expect(rules.locator("[data-mistake]")).to_have_text("when = \"hit.place == 'head'\"")
    await expect(button(rules, "Line 6")).to_be_visible()
    await field(rules, "The pack's text").fill(text)
    await press(rules, "Save and turn on")
    await expect(switch := rules.get_by_role("switch", name="Gritty")).to_be_checked()
    shot = await table.gm.call(
        "ore.attack", character="ann", target="bob", weapon="pistol", dice=[10, 10], preview=True
    )
    assert AWKWARD in [event["text"] for event in shot["events"]]

    await switch.click()
    await expect(switch).not_to_be_checked()
    assert (await table.gm.call("pack.list"))["packs"] == []
    async with page.expect_download() as download:
        await press(rules, "Download Gritty")
    assert (await (await download.value).path()).read_text("utf-8") == text
    file = {"name": "Café Rules (1).toml", "mimeType": "text/plain", "buffer": 'title = "Café"'.encode("utf-16")}
    await rules.get_by_label("Pack file").set_input_files(file)
    await press(rules, "Save and turn on")
    await expect(rules.get_by_role("switch", name="Café")).to_be_checked()
    assert [pack["name"] for pack in (await table.gm.call("pack.list"))["packs"]] == ["cafe-rules"]

    await page.get_by_role("switch", name="Screen share", include_hidden=True).dispatch_event("click")
    await expect(page.get_by_role("dialog")).to_have_count(0)
    await expect(button(page, "Rules")).to_have_count(0)


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
async def test_every_tab_is_accessible_fits_and_names_games_by_their_titles(browser, host, table, size):
    await table.create("ann", "ore", name="W" * 60)
    await table.gm.call("pack.save", name="long", text=f'title = "{"W" * 60}"\n[settings.ore]\ncap = 12')
    page, rules = await open_rules(browser, host, size)
    await ui.load_package(page, "axe-core/axe.min.js")
    faults = {}

    async def check(screen, awaited):
        await expect(rules).to_contain_text(awaited)
        for fault in await page.evaluate(OVERFLOW) + await page.evaluate(AXE):
            faults.setdefault(fault, screen)
        assert "percentile" not in (await rules.inner_text()).lower(), screen

    await check("packs", "Ready made")
    await tab(rules, "Settings")
    await pick(rules, show="House guesses")
    await check("settings", "Layers of heavy armour")
    await tab(rules, "Tables")
    await check("tables", "Carbine")
    await tab(rules, "Packs")
    await new_pack(page, "Ours")
    await build_head_rule(rules, "W" * 60)
    await check("builder", "No mistakes")
    await press(rules, "Add the rule", "Try it now")
    await shoot(rules, "10 10")
    await check("trial", "Took effect")
    assert not faults, "\n".join(f"{screen}: {fault}" for fault, screen in faults.items())


async def test_what_a_pack_does_is_spelt_out_but_for_its_own_words(browser, host, table):
    rule = '[[rules]]\nname = "a_b >= c"\non = "ore_wound"\nset = { killing = "damage.killing + 1" }\n'
    await table.gm.call("pack.save", name="mine", text=f"{rule}when = \"hit.location == 'left_arm' && hit.width >= 3\"")
    _, rules = await open_rules(browser, host)
    await expect(rules.locator(".rules-does li").first).to_contain_text(
        "Rule 'a_b >= c': at Wild Talents wound, sets killing to damage's killing + 1 "
        "when hit's location is 'left_arm' and hit's width is at least 3."
    )
