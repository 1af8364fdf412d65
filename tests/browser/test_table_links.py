"""The table page's links: making them, losing them, and what a shared screen may show."""

import base64

from playwright.async_api import expect

from tests.browser import table_page as ui
from tests.browser.table_page import button, dialog, field, fill, press, send, sheet, sit, told
from tests.support.browser import address
from tests.support.link import Link
from vtt_bridge.server import address as addresses

READ_QR = """async (png) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (each) => each.charCodeAt(0))]));
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
    canvas.drawImage(image, 0, 0);
    return jsQR(canvas.getImageData(0, 0, image.width, image.height).data, image.width, image.height)?.data;
}"""


def trouble(page):
    return page.get_by_role("status").filter(has_text="Not connected to the bridge")


async def test_a_shared_screen_has_no_secret_and_no_link(browser, host, table):
    await table.create("ann", "ore", owner="p1")
    await table.create("thug", "ore", skills={"skulduggery": {"stat": "mind", "dice": 3}})
    await table.create("lurker-7", "ore", name="Zarquon", hidden=True, powers={"mindwipe": {"dice": 4, "attacks": 1}})
    await table.create("bo", "percentile", owner="p2", stats={"body": 73})
    for number in range(9):
        await table.create(f"extra{number}", "percentile")
    await table.gm.call("combat.start", characters=["ann", "lurker-7"])
    await table.gm.call("ore.roll", character="lurker-7", pool="2d+1wd")
    secrets = {"Zarquon", "Skulduggery", "Mindwipe", "73 / 73", "the ambush", "the trapdoor", "token="}
    async with Link(host) as link:
        token = host.token("gm")
        gm = await sit(browser, host, "gm", token=token, via=link, secrets=[*secrets, "lurker-7", "skulduggery", token])
        await press(gm, "Seats", "New link: p1")
        await expect(field(gm, "Invitation link")).to_be_visible()
        await ui.close(gm)
        await press(gm, "Clock")
        await dialog(gm).get_by_text("More", exact=True).click()
        await fill(dialog(gm), label="the trapdoor")
        await ui.close(gm)
        await ui.type_roll(gm, "4d # the ambush", "Private")
        await told(gm, "the ambush")
        for name in ("Bo", "Thug", "Zarquon"):
            await ui.open_sheet(gm, name)
        await field(gm, "Find a character").fill("Zarquon")
        assert await ui.secrets_seen(gm) >= secrets

        await gm.get_by_role("switch", name="Screen share").click()
        await ui.look_afresh(gm)
        assert await ui.secrets_seen(gm) == set()
        for name in ("Bo", "Thug"):
            await ui.open_sheet(gm, name)
        for name in ("Seats", "Edit", "New character"):
            await expect(button(gm, name)).to_have_count(0)
        for name in ("Stream", "Clock", "Call for a roll", "Add fighters"):
            await press(gm, name)
            await ui.close(gm)
        await press(sheet(gm), "Roll")
        await fill(dialog(gm), skill="skulduggerry")
        await press(dialog(gm), "Roll")
        await expect(dialog(gm).get_by_role("alert")).to_contain_text("Show why, on the shared screen")
        assert await ui.secrets_seen(gm) == set()
        await dialog(gm).get_by_text("Show why").click()
        await expect(dialog(gm).get_by_role("alert")).to_contain_text("skulduggery")
        await ui.close(gm)
        await ui.look_afresh(gm)

        link.cut()
        await expect(trouble(gm)).to_be_visible()
        await table.gm.call("ore.damage", target="lurker-7", location="head", shock=1)
        await table.gm.call("ore.roll", pool="4d", label="in the open")
        link.mend()
        await told(gm, "in the open")
        assert await ui.secrets_seen(gm) == set()
        await gm.reload()
        await told(gm, "in the open")
        await expect(gm.get_by_text("A choice waits for you")).to_be_visible()
        assert await ui.secrets_seen(gm) == set()

        await gm.get_by_role("switch", name="Screen share").click()
        await expect(sheet(gm)).to_be_visible()
        await expect(gm.get_by_role("region", name="Round")).to_contain_text("Zarquon")
        await expect(field(gm, "Dice to roll")).to_have_value("4d # the ambush")

        # A player has no switch, so must not inherit it from a GM who used the tab.
        await gm.get_by_role("switch", name="Screen share").click()
        await gm.goto(f"{address(link)}/#token={host.token('p1')}")
        await expect(button(gm, "Campaign test, as p1")).to_be_visible()
        await expect(field(gm, "Dice to roll")).to_have_value("")
        await ui.open_sheet(gm, "Ann")
        await expect(button(gm, "Body, 2d")).to_be_visible()
        await gm.close()


async def test_a_lost_link_a_refusal_and_a_revoked_token_lose_nothing(browser, host, table):
    await table.create("ann", "ore", owner="sam")
    async with Link(host) as link:
        page = await sit(browser, host, "sam", via=link)
        await ui.type_roll(page, "6q # climbing")
        await expect(page.get_by_role("alert")).to_contain_text("6d")
        await expect(field(page, "Dice to roll")).to_have_value("6q # climbing")

        link.cut()
        await expect(trouble(page)).to_be_visible()
        await press(page, "Body, 2d")
        await press(dialog(page), "Roll", "Close")
        await press(page, "Body, 2d")
        await press(dialog(page), "Roll", "Close")
        await press(page, "Mind, 2d", "All options")
        await fill(dialog(page), bonus=1)
        for _ in range(3):
            await field(dialog(page), "Bonus").press("Enter")
        await expect(dialog(page).get_by_role("alert")).to_contain_text("will be sent as soon as the bridge is back")
        link.mend()
        await told(page, "mind")
        await expect(trouble(page)).to_have_count(0)
        events = [event["type"] for entry in await table.gm.catch_up() for event in entry["events"]]
        assert events.count("ore.rolled") == 2

        await press(page, "Mind, 2d", "All options")
        await fill(dialog(page), difficulty="fiendish")
        await press(dialog(page), "Roll")
        await expect(dialog(page).get_by_role("alert")).to_contain_text("fiendish")
        await table.gm.call("token.revoke", seat="sam")
        await expect(page.get_by_text("This link no longer works. Ask")).to_be_attached()
        await press(dialog(page), "Roll")
        await expect(dialog(page).get_by_role("alert")).to_contain_text("no longer works, so nothing was sent")
        await ui.close(page)
        await field(page, "Your link").fill(f"{address(host)}/#token={host.token('sam')}")
        await press(page, "Join")
        await expect(page.get_by_text("no longer works")).to_have_count(0)
        assert page.url == f"{address(link)}/"
        await expect(field(page, "Dice to roll")).to_have_value("6q # climbing")

        await page.reload()
        await press(page, "Mind, 2d", "All options")
        await expect(field(dialog(page), "Difficulty")).to_have_value("fiendish")
        await send(page, "Roll", difficulty="hard")

        await press(page, "Campaign test, as sam", "Forget")
        await expect(page.get_by_role("status")).to_contain_text("Open the link that your GM sent you")
        await page.close()


async def test_a_roll_whose_answer_never_came_is_safe_to_send_again(browser, host, table):
    await table.create("ann", "ore", owner="p1")
    async with Link(host) as link:
        page = await sit(browser, host, "gm", via=link)
        await page.clock.install()
        await press(page, "Real dice")
        await field(page, "Dice to roll").fill("2d")
        for count, again in enumerate(["Try again", "Roll"], 1):
            await field(page, "Faces of real dice").fill(f"{count} {count}")
            link.loses_replies = True
            await press(page, "Roll")
            while len(await table.gm.catch_up()) <= count:
                pass
            link.cut()
            await page.clock.fast_forward(31_000)
            await expect(page.get_by_role("alert")).to_contain_text("Sending it again is safe")
            link.mend()
            await press(page, again)
            await expect(field(page, "Faces of real dice")).to_have_value("")
            assert len(await table.gm.catch_up()) == 1 + count
        await page.close()


async def test_an_operator_makes_a_campaign_and_its_links(browser, host, table, monkeypatch, tmp_path):
    gm = await sit(browser, host, "gm", token=host.operator_token())
    await press(gm, "Campaign test, as gm")
    await fill(dialog(gm), name="test")
    await press(gm, "Create")
    await expect(dialog(gm)).to_contain_text("There is already a campaign test")
    await send(gm, "Create", name="night shift")
    await expect(button(gm, "Campaign night-shift, as gm")).to_be_visible()

    await press(gm, "Stream")
    await fill(dialog(gm), theme=["neon"])
    await press(gm, "Make the link")
    async with gm.expect_download() as download:
        await press(gm, "Save as a file")
    await (await download.value).save_as(file := tmp_path / "overlay.html")
    overlay = await ui.visit(browser, file.as_uri())
    await expect(overlay.locator("html")).to_have_attribute("data-theme", "neon")
    await ui.close(gm)
    await press(gm, "Seats")
    await expect(dialog(gm).get_by_role("listitem").filter(has_text="overlay")).to_contain_text("here")
    await ui.close(gm)
    await ui.type_roll(gm, "4d # on the stream")
    await expect(overlay.get_by_text("on the stream")).to_be_visible()

    await press(gm, "Seats")
    await fill(dialog(gm), name="helper", role=["GM"])
    await press(gm, "Invite")
    await expect(dialog(gm)).to_contain_text("This link works only on this computer")
    await expect(dialog(gm).get_by_role("img", name="QR code")).to_have_count(0)
    helper = await ui.visit(browser, await field(gm, "Invitation link").input_value())
    await press(helper, "Campaign night-shift, as helper")
    await expect(dialog(helper).get_by_role("heading", level=3)).to_have_text(["This device"])

    # Only the link's text changes. The server still listens on loopback, and nothing visits this address.
    monkeypatch.setattr(addresses, "_interfaces", lambda: [("wlan0", "192.168.1.20")])
    host.bridge.services.listener.address = addresses.Address("0.0.0.0", host.port)
    await press(gm, "New link: helper")
    picture = await gm.get_by_role("img", name="QR code").screenshot()
    link = await field(gm, "Invitation link").input_value()
    assert link.startswith(f"http://192.168.1.20:{host.port}/#token=")
    await expect(dialog(gm)).not_to_contain_text("only on this computer")
    await ui.load_package(gm, "jsqr/dist/jsQR.js")
    assert await gm.evaluate(READ_QR, base64.b64encode(picture).decode()) == link

    await press(gm, "Remove: helper")
    await press(dialog(gm), "Remove")
    await expect(helper.get_by_text("This link no longer works")).to_be_attached()
