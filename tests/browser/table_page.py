"""Using the table page as a person does, by the roles and names of what is on it."""

import json

from playwright.async_api import expect

from tests.support.browser import LAPTOP, address, needed
from vtt_bridge.server.web.files import CLIENTS

TABLET, SMALL_LAPTOP = (768, 1024), (1280, 720)
TOUCH = {"has_touch": True, "is_mobile": True}
# It looks after every change, so that even a moment on the page counts.
_LOOKOUT = """(secrets) => {
    window.seen = new Set();
    window.look = () => {
        const typed = [...document.querySelectorAll("input, textarea")].map((each) => each.value);
        const root = document.documentElement;
        const all = [root?.outerHTML, root?.textContent, ...typed].join("\\n");
        for (const secret of secrets) if (all.includes(secret)) seen.add(secret);
        return [...seen];
    };
    new MutationObserver(look).observe(document, { subtree: true, childList: true, characterData: true });
    addEventListener("input", look);
}"""

_IS_ON_TOP = """(control) => {
    const { x, y, width, height } = control.getBoundingClientRect();
    return control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


async def visit(browser, url, size=LAPTOP, secrets=()):
    page = await browser.page(size, reduced_motion="reduce", **(TOUCH if size[0] <= TABLET[0] else {}))
    page.set_default_timeout(15_000)
    if secrets:
        await page.add_init_script(f"({_LOOKOUT})({json.dumps(list(secrets))})")
    await page.goto(url)
    return page


async def sit(browser, host, seat, size=LAPTOP, *, token=None, via=None, secrets=()):
    """`via` is a Link for the page to go through."""
    page = await visit(browser, f"{address(via or host)}/#token={token or host.token(seat)}", size, secrets)
    await expect(button(page, "Campaign ", exact=False)).to_be_visible()
    return page


async def secrets_seen(page):
    """Those that have been anywhere in the page since it loaded, or since `look_afresh`."""
    return set(await page.evaluate("look()"))


async def look_afresh(page):
    await page.evaluate("seen.clear()")


def button(scope, name, exact=True):
    return scope.get_by_role("button", name=name, exact=exact)


def dialog(page):
    return page.get_by_role("dialog").last


def field(scope, label):
    return scope.get_by_label(label, exact=True).filter(visible=True)


def group(scope, name):
    return scope.get_by_role("group", name=name, exact=True)


def sheet(page):
    return page.get_by_role("article", name="Sheet of")


def entries(page):
    """Newest first. On a phone they may be on a tab that is not open."""
    return page.get_by_role("region", name="Feed", include_hidden=True).get_by_role("article", include_hidden=True)


async def told(page, words):
    await expect(entries(page).first).to_contain_text(words)


async def press(scope, *names):
    for name in names:
        await button(scope, name).click()


async def fill(scope, **values):
    """Each keyword is a label. A bool ticks a box, and a list of one picks from a menu."""
    for name, value in values.items():
        control = field(scope, name.replace("_", " ").capitalize()).first
        if isinstance(value, bool):
            await control.set_checked(value)
        elif isinstance(value, list):
            await control.select_option(label=value)
        else:
            await control.fill(str(value))


async def roll(page, trait):
    """Press a stat or a skill on the sheet, and roll it as it stands."""
    await press(sheet(page), trait)
    await send(page, "Roll")


async def give_to(form, seat):
    """Pick a seat that is new as a character's player."""
    await fill(form, played_by=["Someone new…"])
    await field(form, "The new player's name").fill(seat)


def prompts(page):
    return page.get_by_role("region", name="Waiting for you")


def fight(page):
    return page.get_by_role("region", name="Round")


class Finger:
    """It counts its taps, and never scrolls: a tap fails unless its control is in view with nothing over it."""

    def __init__(self):
        self.taps = 0

    async def tap(self, scope, *names):
        for name in names:
            control = button(scope, name)
            await expect(control).to_be_enabled()
            await expect(control).to_be_in_viewport(ratio=0.99)
            assert await control.evaluate(_IS_ON_TOP), f"something covers {name}"
            box, page = await control.bounding_box(), control.page
            point = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
            await (page.touchscreen.tap if page.viewport_size["width"] <= TABLET[0] else page.mouse.click)(*point)
            self.taps += 1

    def count(self):
        """The taps since the last count."""
        taps, self.taps = self.taps, 0
        return taps


async def add_row(scope, title, *texts):
    """Type into a new row of a list, from its first field on."""
    await button(group(scope, title), "Add to", exact=False).last.click()
    for at, text in enumerate(texts):
        if at:
            await scope.page.keyboard.press("Tab")
        await scope.page.keyboard.type(str(text))


async def send(page, verb, **values):
    """Fill in the open form and send it. It closes only if the server took it."""
    await fill(dialog(page), **values)
    await press(dialog(page), verb)
    # Not a count, so that a failure quotes the form and its complaint.
    await expect(page.get_by_role("dialog").locator("footer")).to_have_text([])


async def close(page):
    await press(dialog(page), "Close")
    await expect(page.get_by_role("dialog")).to_have_count(0)


async def open_sheet(page, name):
    await page.get_by_role("region", name="Table").get_by_role("button", name=name).last.click()
    await expect(sheet(page).get_by_role("heading", level=2)).to_contain_text(name)


async def open_action(page, name):
    await press(page, "All actions")
    await button(dialog(page), name, exact=False).first.click()


async def type_roll(page, notation, visibility="Public"):
    await field(page, "Who sees your rolls").select_option(label=visibility)
    await field(page, "Dice to roll").fill(notation)
    await field(page, "Dice to roll").press("Enter")


async def load_package(page, path):
    """Run a script from the packages of clients/. The debugger is not bound by the Content-Security-Policy."""
    file = CLIENTS / "node_modules" / path
    needed(file.is_file(), "the packages of clients/: run `npm ci` there")
    await page.evaluate(f"() => {{ {file.read_text(encoding='utf-8')} }}")
