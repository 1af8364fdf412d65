"""What a browser fetches for the pages, and how it comes by new files."""

import shutil
from http import HTTPStatus

import pytest
from playwright.async_api import expect

from tests.browser import table_page as ui
from tests.browser.overlay_page import joined
from tests.support.browser import address
from vtt_bridge.server import bridge
from vtt_bridge.server.web import files, pages
from vtt_bridge.server.web.headers import respond


@pytest.fixture
def asked(monkeypatch):
    """The paths that reach the server, but for the socket's. The browser's own list includes what it had kept."""
    paths, route = [], bridge.route

    async def counted(request, *rest):
        response = await route(request, *rest)
        if response:
            paths.append(request.path)
        return response

    monkeypatch.setattr(bridge, "route", counted)
    return paths


@pytest.fixture
def upgrade(tmp_path, monkeypatch):
    """Serve a copy of the pages, and give a function that makes its script and its styles show an edition."""
    copy = shutil.copytree(files.CLIENTS, tmp_path / "clients", ignore=shutil.ignore_patterns("node_modules"))
    monkeypatch.setattr(files, "CLIENTS", copy)

    def install(edition):
        with (copy / "parts/dom.js").open("a") as script, (copy / "parts/parts.css").open("a") as style:
            script.write(f"document.documentElement.dataset.edition = {edition};\n")
            style.write(f"html {{ order: {edition} }}\n")

    install(1)
    return install


@pytest.fixture
async def page(browser, host, table, asked, upgrade):
    """A player's first visit, once it has compared versions. `loads` grows each time that it loads after that."""
    await table.create("ann", "ore", owner="p1")
    page = await ui.visit(browser, "about:blank")
    await visit(page, f"{address(host)}/#token={host.token('p1')}")
    page.loads = []
    page.on("load", page.loads.append)
    return page


def version_check(page):
    return page.expect_event("requestfinished", lambda request: request.resource_type == "fetch")


async def visit(page, url):
    await page.goto("about:blank")
    async with version_check(page):
        await page.goto(url)
    await expect(ui.sheet(page)).to_be_visible()


async def runs(page, edition):
    await expect(page.locator("html")).to_have_attribute("data-edition", str(edition))
    await expect(page.locator("html")).to_have_css("order", str(edition))
    await expect(ui.sheet(page)).to_be_visible()


async def reconnect(page, host):
    async with version_check(page):
        await host.restart()


async def test_a_second_visit_fetches_at_most_two_files(page, host, asked):
    assert sorted(path.rpartition(".")[2] for path in asked) == ["/", "/", "css", "js"]
    asked.clear()
    await visit(page, f"{address(host)}/")
    assert asked == ["/", "/"]
    # A browser with a window would fetch any other icon, and this one does not.
    assert (await page.locator("link[rel=icon]").get_attribute("href")).startswith("data:")

    for _ in range(2):
        asked.clear()
        await page.goto("about:blank")
        await page.goto(f"{address(host)}/overlay#token={host.token('overlay')}")
        await joined(page)
    assert asked == ["/overlay"]


async def test_the_next_visit_and_the_back_button_both_end_on_the_new_files(page, host, upgrade):
    upgrade(2)
    await visit(page, f"{address(host)}/")
    await runs(page, 2)
    await page.goto(f"{address(host)}/health")
    upgrade(3)
    await page.go_back()
    await runs(page, 3)


async def test_an_open_page_reloads_once_after_an_upgrade_and_not_after_a_restart(page, host, upgrade):
    await reconnect(page, host)
    await ui.type_roll(page, "2d # a draft")
    await ui.told(page, "a draft")
    assert page.loads == []

    upgrade(2)
    await host.restart()
    await runs(page, 2)
    await expect(ui.field(page, "Dice to roll")).to_have_value("2d # a draft")
    await ui.type_roll(page, "2d # after an upgrade")
    await ui.told(page, "after an upgrade")
    assert len(page.loads) == 1


async def test_the_reload_waits_for_what_is_being_typed_and_for_an_open_dialog(page, host, upgrade):
    await page.clock.install()
    dice = ui.field(page, "Dice to roll")
    await dice.fill("2d # half writ")
    upgrade(2)
    await reconnect(page, host)
    await expect(page.get_by_role("alert")).to_contain_text("has been updated")
    await page.clock.run_for(5000)
    await dice.press_sequentially("ten")
    await page.evaluate("document.body.appendChild(document.createElement('dialog')).show()")
    await dice.press("Enter")
    await ui.told(page, "half written")
    await page.clock.run_for(5000)
    await runs(page, 1)
    await page.evaluate("document.querySelector('dialog[open]').close()")
    await runs(page, 2)


async def test_html_that_stays_old_gives_a_working_page_and_no_endless_reloads(page, host, upgrade, monkeypatch):
    old, answer = pages._current("table").html, pages.answer

    def as_a_careless_proxy(request, path, policy):
        if request.headers.get("Sec-Fetch-Mode") == "navigate":
            return respond(HTTPStatus.OK, old, files.HTML_TYPE, policy)
        return answer(request, path, policy)

    monkeypatch.setattr(pages, "answer", as_a_careless_proxy)
    upgrade(2)
    # So the server is asked for hashes that it no longer has.
    await (await page.context.new_cdp_session(page)).send("Network.clearBrowserCache")
    await host.restart()
    await runs(page, 2)
    await reconnect(page, host)
    await ui.type_roll(page, "2d # still here")
    await ui.told(page, "still here")
    assert len(page.loads) == 1


async def test_a_page_with_no_storage_keeps_its_seat_and_says_what_to_do(page, host, upgrade):
    await page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('blocked'); }; }")
    upgrade(2)
    await host.restart()
    await expect(page.get_by_role("alert")).to_contain_text("Open your link again")
    await runs(page, 1)
