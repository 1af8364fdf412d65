import base64
import json
import random

from playwright.async_api import expect

from tests.browser.table_page import button, dialog, field, fill, press, sit
from tests.plugins.imports.files import sample


async def test_a_gm_imports_after_seeing_the_plan_and_exports(host, table, browser):
    actor = sample("wild-talents-2e.json") | {"name": "<b>Anvil</b>"}
    actor["system"]["biography"]["notes"] = random.Random(1).randbytes(150_000).hex()
    page = await sit(browser, host, "gm")

    async def choose(content):
        await field(dialog(page), "File").set_input_files({"name": "a", "mimeType": "text/plain", "buffer": content})

    await press(page, "Import")
    await choose(b"%PDF-1.7")
    await expect(dialog(page)).to_contain_text("The file is a PDF")
    await choose(json.dumps(actor).encode("utf-16"))
    await fill(dialog(page), played_by=["p1"])
    for words in ("played by p1", "Create <b>Anvil</b>", "Steel Girder", "Skills: brawling 3d", "it is not equipped"):
        await expect(dialog(page)).to_contain_text(words)
    assert (await table.gm.call("character.list"))["characters"] == []
    await press(dialog(page), "Import")
    await expect(page.get_by_role("dialog")).to_have_count(0)
    assert (await table.p1.sheet("b-anvil-b"))["stats"]["command"] == "2d+1hd"

    async with page.expect_download() as download:
        await press(page, "Export")
    saved = (await (await download.value).path()).read_bytes()
    assert json.loads(saved)["characters"] == [await table.gm.sheet("b-anvil-b")]
    await table.gm.call("character.update", character="b-anvil-b", willpower=2)
    await press(page, "Import")
    await choose(saved)
    await expect(dialog(page)).to_contain_text("Willpower: from 2 to 11")
    await press(dialog(page), "Close")

    await page.get_by_role("switch", name="Screen share").click()
    player = await sit(browser, host, "p1")
    for each in (page, player):
        await expect(button(each, "Import").or_(button(each, "Export"))).to_have_count(0)


async def test_a_padded_party_list_imports_and_an_export_that_cannot_be_imported_says_so(host, table, browser):
    page, chance = await sit(browser, host, "gm"), random.Random(1)
    padded = b"name,body,mind\r\nAnn,3d,2d\r\n" + b",,,,,,,,,,\r\n" * 1_000_000
    await press(page, "Import")
    await field(dialog(page), "File").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": padded})
    await expect(dialog(page)).to_contain_text("Create Ann")
    await press(dialog(page), "Close")

    for number in range(30):
        picture = base64.b64encode(b"\x89PNG\r\n\x1a\n" + chance.randbytes(29_000)).decode()
        await table.create(f"extra-{number}", "ore", picture=f"data:image/png;base64,{picture}")
    async with page.expect_download():
        await press(page, "Export")
    await expect(page.get_by_text("vtt-bridge campaign export")).to_be_visible()
