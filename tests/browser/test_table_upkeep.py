"""Looking after a campaign and its server from the page: backups, renaming, deleting and the network."""

import os

from playwright.async_api import expect

from tests.browser import table_page as ui
from tests.browser.table_page import button, dialog, field, fill, press, sit, told
from tests.support.browser import PHONE, address
from vtt_bridge.server import address as addresses


async def open_upkeep(page, what):
    await button(page, "Campaign ", exact=False).click()
    await press(dialog(page), what)


async def choose(page, file):
    async with page.expect_file_chooser() as chooser:
        await press(page, "Restore from a file")
    await (await chooser.value).set_files(file)


async def test_a_campaigns_whole_life(browser, host, table, tmp_path):
    # Large enough to go each way in several pieces.
    (host.folder.campaign("test") / "map.bin").write_bytes(picture := os.urandom(700_000))
    await table.p1.call("ore.roll", pool=2, label="before")
    gm, player = await sit(browser, host, "gm", token=host.operator_token()), await sit(browser, host, "p1", PHONE)
    await press(gm, "Close the guide")
    await open_upkeep(gm, "Backups")
    await expect(dialog(gm)).to_contain_text("every 15 minutes while the campaign changes, and 20 are kept")
    await press(gm, "Back up now")
    await expect(dialog(gm).get_by_role("listitem")).to_contain_text("up to entry 1")
    await table.p1.call("ore.roll", pool=2, label="after")
    await told(player, "after")
    await button(gm, "Restore:", exact=False).click()
    await press(gm, "Replace test")
    await expect(gm.get_by_text("test is back as it was")).to_be_visible()
    await expect(player.get_by_text("gone back to a backup")).to_be_visible()
    for page in (gm, player):
        await expect(ui.entries(page)).to_have_count(1)
        await told(page, "before")

    await open_upkeep(gm, "Rename")
    await fill(dialog(gm), new_name="Nïght' Shift")
    await press(dialog(gm), "Rename")
    await expect(button(player, "Campaign Night-Shift, as p1")).to_be_visible()
    await press(gm, "Campaign Night-Shift, as gm")
    await expect(dialog(gm).get_by_role("heading", level=3)).to_have_text(["New campaign", "This device"])
    await expect(gm.get_by_text("Set up your campaign")).to_have_count(0)
    await fill(dialog(gm), name="next")
    await press(gm, "Create", "Campaign next, as gm", "Night-Shift, as gm", "Campaign Night-Shift, as gm", "Delete")
    await fill(dialog(gm), its_name="next")
    await press(dialog(gm), "Delete")
    await expect(dialog(gm)).to_contain_text("Type Night-Shift to delete it")
    await fill(dialog(gm), its_name="night shift")
    async with gm.expect_download() as download:
        await press(dialog(gm), "Delete")
    await (await download.value).save_as(file := tmp_path / "last.zip")
    await expect(gm.get_by_text("Night-Shift is deleted")).to_be_visible()
    await expect(player.get_by_text("This link no longer works")).to_be_visible()
    assert host.folder.campaigns() == ["next"]

    await open_upkeep(gm, "Backups")
    await choose(gm, host.folder.campaign("next") / "campaign.toml")
    await expect(dialog(gm)).to_contain_text("not a zip file; choose a backup's zip file")
    await choose(gm, file)
    await expect(dialog(gm).get_by_role("button")).to_have_text(["×", "Bring it in"])
    await press(gm, "Bring it in")
    await expect(button(gm, "Campaign Night-Shift, as gm")).to_be_visible()
    await told(gm, "before")
    assert (host.folder.campaign("Night-Shift") / "map.bin").read_bytes() == picture


async def test_a_gm_who_is_no_operator_only_looks_and_downloads(browser, host, table):
    await table.gm.call("campaign.back_up")
    gm = await sit(browser, host, "gm")
    await press(gm, "Campaign test, as gm")
    await expect(dialog(gm).get_by_role("button")).to_have_text(["×", "Backups", "Network", "Forget"])
    await press(gm, "Network")
    await expect(dialog(gm)).to_contain_text("Whoever runs the server can open it")
    await press(dialog(gm), "Close")
    await press(dialog(gm), "Backups")
    await expect(dialog(gm).get_by_role("button")).to_have_text(["×", "Back up now", "Download"])
    async with gm.expect_download() as download:
        await button(gm, "Download:", exact=False).click()
    [made] = host.folder.backups("test").iterdir()
    assert (await (await download.value).path()).read_bytes() == made.read_bytes()


async def test_an_invitation_that_no_phone_can_use_leads_to_opening_the_server(browser, host, table, monkeypatch):
    monkeypatch.setattr(addresses, "_interfaces", lambda: [("wlan0", "192.168.1.20")])
    others = f"&also=other.gm.{host.operator_token(host.write_campaign('other').name)}"
    gm = await ui.visit(browser, f"{address(host)}/#token={host.operator_token()}{others}")
    await press(gm, "Seats", "New link: p1")
    await expect(dialog(gm)).to_contain_text("Only this computer can join")
    await press(gm, "Open to my network, and make a new link")
    await expect(dialog(gm)).to_contain_text("No other device has got through yet")
    assert (await field(gm, "Invitation link").input_value()).startswith(f"http://192.168.1.20:{host.port}/#token=")

    await press(gm, "Network")
    await expect(field(gm, "The table's address")).to_have_value(f"http://192.168.1.20:{host.port}/")
    host.bridge.services.listener.was_reached = True
    await expect(dialog(gm)).to_contain_text("another device has got through")
    typed = {
        "localhost:8765": "their own device",
        "100.64.0.1": f"lead to http://100.64.0.1:{host.port}/",
        "table.test": "lead to https://table.test/",
    }
    for text, outcome in typed.items():
        await fill(dialog(gm), its_address=text)
        await press(gm, "Use this address")
        await expect(dialog(gm)).to_contain_text(outcome)
    await press(gm, "Stop using that address")
    await gm.get_by_role("switch", name="Open to my network").click()
    await press(gm, "Close it")
    await expect(dialog(gm)).to_contain_text("Only this computer can join")

    await gm.goto(f"{address(host)}/#also=other.gm.forged")
    await gm.reload()
    await press(gm, "Campaign test, as gm", "other, as gm")
    await expect(button(gm, "Campaign other, as gm")).to_be_visible()
