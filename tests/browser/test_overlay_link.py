"""The overlay's link, its saved file, and the bridge coming and going."""

import json

import pytest
from playwright.async_api import expect

from tests.browser.overlay_page import blank_page, cast, ever_shown, joined, roll, shoot
from tests.support.browser import address
from tests.support.link import Link
from vtt_bridge.server.web.files import CLIENTS
from vtt_bridge.server.web.standalone import overlay_file

SAVED = '<script type="application/json" id="saved">null</script>'
# How OBS adds its Custom CSS: the older way and the newer.
INJECT = """([older, newer]) => {
    const sheets = [document.createElement("style"), document.createElement("style")];
    sheets[0].innerHTML = older;
    sheets[1].append(newer);
    document.head.append(...sheets);
}"""


async def restyled(page):
    await page.evaluate(INJECT, [":root { --text: rgb(1, 2, 3) }", ":root { --panel: rgb(4, 5, 6) }"])
    await expect(page.locator(".member")).to_have_css("color", "rgb(1, 2, 3)")
    await expect(page.locator(".member")).to_have_css("background-color", "rgb(4, 5, 6)")


async def test_the_link_its_options_and_its_end(browser, host, table):
    await cast(table)
    page, warnings, base = await blank_page(browser), [], f"{address(host)}/overlay"
    page.on("console", lambda line: warnings.append(line.text) if line.type == "warning" else None)
    await page.goto(base)
    await expect(page.locator("body")).to_contain_text("needs its link")

    options = "theme=light&delay=0s&position=middle&scale=9&widgets=party"
    await page.goto(f"{base}#token={host.token('stream', 'overlay')}&{options}")
    await expect(page.locator(".member")).to_have_css("color", "rgb(23, 26, 38)")
    assert page.url == f"{base}#{options}"
    assert sorted(each.split()[1] for each in warnings) == ["position", "scale"]
    await expect(page.locator(".notice")).to_contain_text("not “middle”")
    await page.reload()
    await restyled(page)
    await expect(page.locator(".region")).to_have_count(1)
    for element in ("html", "body", "main"):
        await expect(page.locator(element)).to_have_css("background-color", "rgba(0, 0, 0, 0)")

    await page.goto(f"{base}#delay=soon")
    await expect(page.locator("body")).to_contain_text("not “soon”. Nothing is shown")
    await expect(page.locator("main")).to_have_count(0)
    await page.goto(f"{base}#{options}")
    await expect(page.locator(".member")).to_be_visible()

    await table.gm.call("token.revoke", seat="stream")
    await expect(page.locator("body")).to_have_text("This overlay's link no longer works. Ask the GM for a new one.")


async def test_the_saved_file_waits_for_the_bridge_and_never_replays(browser, host, table, tmp_path):
    await cast(table)
    await roll(table.gm, "before it opened")
    async with Link(host) as link:
        saved = {"url": link.url, "token": host.token("overlay"), "options": {"theme": "neon", "hold": "600"}}
        text, file = overlay_file(CLIENTS), tmp_path / "overlay.html"
        assert text.count(SAVED) == 1
        file.write_text(text.replace(SAVED, SAVED.replace("null", json.dumps(saved))), encoding="utf-8")
        await host.stop()
        link.cut()
        page = await blank_page(browser)
        async with page.expect_websocket():
            await page.goto(file.as_uri())
        await host.start()
        link.mend()
        await joined(page)
        await roll(await host.join("gm"), "live")
        await expect(page.locator(".label")).to_have_text(["live"])
        await expect(page.locator("html")).to_have_attribute("data-theme", "neon")
        await restyled(page)

        link.cut()
        await host.restart()
        gm = await host.join("gm")
        await shoot(gm, "while it was away")
        await expect(page.locator(".member .health, .label")).to_have_text(["live", "Unhurt"])
        link.mend()
        await expect(page.locator(".member .total")).to_have_text(["2 Shock", "2 Killing"])
        await roll(gm, "live again")
        await expect(page.locator(".label")).to_have_text(["live", "live again"])
        shown = await ever_shown(page)
        assert [words for words in ("before it opened", "while it was away", "link", "connect") if words in shown] == []
        assert page.requested == [file.as_uri()]
        await page.close()


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("export default 1;", "export default"),
        ("export let count = 1;", "export let"),
        ('import * as all from "./other.js";', r"import \*"),
        ('import { pack } from "msgpack";', "msgpack"),
        ('const other = () => import("./other.js");', "import"),
        ("const here = import.meta.url;", "import.meta"),
        ("await null;", "await"),
        ('import { self } from "./main.js";', "cycle"),
        ('const end = "</script>";', "</script"),
    ],
)
def test_the_linker_refuses_what_it_cannot_link(tmp_path, source, complaint):
    (tmp_path / "overlay").mkdir()
    (tmp_path / "overlay" / "index.html").write_bytes((CLIENTS / "overlay" / "index.html").read_bytes())
    (tmp_path / "overlay" / "main.js").write_text(source, encoding="utf-8")
    with pytest.raises(ValueError, match=complaint):
        overlay_file(tmp_path)
