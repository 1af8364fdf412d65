import base64
import gzip
import re

import pytest

from tests.support.fetching import fetch
from vtt_bridge.server.web import files, pages

SERVED = {
    "/assets/js/index.js?v=2": ("js/index.js", "text/javascript"),
    "/assets/parts/deep/dice.css": ("parts/deep/dice.css", "text/css"),
    "/assets/table/icon.svg": ("table/icon.svg", "image/svg+xml"),
}
KEPT_BACK = ["lint.js", "tools/lint.js", "js/package.json", "js/.hidden.js", "js/node_modules/other/index.js"]
PAGE = """<meta charset="utf-8" />
<link rel="icon" href="assets/table/icon.svg" />
<link rel="stylesheet" href="assets/parts/first.css" />
<link
  rel="stylesheet"
  href="assets/games/any/second.css"
/>
<script type="module" src="assets/table/main.js"></script>
"""
SOURCES = {
    "table/index.html": PAGE,
    "overlay/index.html": PAGE,
    "owlbear/index.html": "",
    "table/main.js": 'import { ICON } from "../games/any/look.js";\n',
    "games/any/look.js": 'export const ICON = "assets/table/icon.svg";\n',
    "parts/first.css": "first {}",
    "games/any/second.css": "second { background: url(../../table/icon.svg) }",
}


@pytest.fixture
def clients(tmp_path, monkeypatch):
    """The sources of two small pages, and other files that each hold their own name."""
    monkeypatch.setattr(files, "CLIENTS", tmp_path / "clients")
    names = [*(name for name, _ in SERVED.values()), *KEPT_BACK]
    for name, text in ({name: name for name in names} | SOURCES).items():
        (files.CLIENTS / name).parent.mkdir(parents=True, exist_ok=True)
        (files.CLIENTS / name).write_text(text)
    return files.CLIENTS


def policy(headers):
    return dict(each.split(" ", 1) for each in headers["Content-Security-Policy"].split("; "))


async def named_by(host, page="/"):
    """The paths of a page's stylesheet and script."""
    return [f"/{path}" for path in re.findall(r'"(assets/.+?)"', (await fetch(host.port, page))[2].decode())]


async def test_each_file_comes_with_its_type_and_head_has_no_body(host, clients):
    for path, (name, type) in SERVED.items():
        for method, expected in (("GET", name.encode()), ("HEAD", b"")):
            status, headers, body = await fetch(host.port, path, method)
            assert (status, headers.get_content_type(), body) == (200, type, expected)
            assert int(headers["Content-Length"]) == len(name)
            assert (headers["X-Content-Type-Options"], headers["Referrer-Policy"]) == ("nosniff", "no-referrer")
    assert (await fetch(host.port, "/nothing", "HEAD"))[::2] == (404, b"")
    status, headers, _ = await fetch(host.port, "/", "DELETE")
    assert (status, headers["Allow"]) == (405, "GET, HEAD")


async def test_nothing_else_is_served(host, clients):
    odd = ["js/../lint.js", "js/%2e%2e/lint.js", "js\\..\\lint.js", f"/{clients}/lint.js", "js", "", "table/index.html"]
    for name in KEPT_BACK + odd:
        assert (await fetch(host.port, f"/assets/{name}"))[0] == 404, name


async def test_a_browser_keeps_a_file_until_it_changes_and_new_files_need_no_restart(host, clients):
    _, headers, _ = await fetch(host.port, "/assets/js/index.js")
    assert headers["Cache-Control"] == "no-cache"
    held = {"If_None_Match": f'"other", W/{headers["ETag"]}'}
    assert (await fetch(host.port, "/assets/js/index.js", **held))[::2] == (304, b"")
    for name in ("index.js", "new.js"):
        (clients / "js" / name).write_text("edited")
        assert (await fetch(host.port, f"/assets/js/{name}", **held))[::2] == (200, b"edited")


@pytest.mark.parametrize("page", ["/", "/overlay?theme=neon"])
async def test_a_page_is_asked_about_each_time_and_its_two_files_are_kept_for_good(host, clients, page):
    _, headers, html = await fetch(host.port, page)
    assert (headers.get_content_type(), headers["Cache-Control"]) == ("text/html", "no-cache")
    assert (await fetch(host.port, page, If_None_Match=headers["ETag"]))[::2] == (304, b"")
    answers = [(await fetch(host.port, path))[1:] for path in await named_by(host, page)]
    assert [(headers.get_content_type(), headers["Cache-Control"]) for headers, _ in answers] == [
        (type, "public, max-age=31536000, immutable") for type in ("text/css", "text/javascript")
    ]
    style, script = (body for _, body in answers)
    assert style.startswith(b"first {}\nsecond {")
    icon = b'"data:image/svg+xml;base64,%s"' % base64.b64encode(b"table/icon.svg")
    assert [icon in each for each in (html, style, script)] == [True] * 3


@pytest.mark.parametrize(
    ("offer", "encoding"),
    [("br, GZIP", "gzip"), ("gzip; q=0.5", "gzip"), ("gzip;q=1.0", "gzip"), ("gzip;q=0.0", None), ("br", None)],
)
async def test_a_pages_files_are_gzipped_for_a_browser_that_takes_it(host, clients, offer, encoding):
    for path in await named_by(host):
        _, headers, body = await fetch(host.port, path, Accept_Encoding=offer)
        assert (headers["Content-Encoding"], headers["Vary"]) == (encoding, "Accept-Encoding")
        assert (gzip.decompress(body) if encoding else body) == (await fetch(host.port, path))[2]


async def test_an_edit_renames_its_file_and_the_old_name_gives_the_new_text_but_is_not_kept(host, clients):
    held, (style, script) = (await fetch(host.port, "/"))[1]["ETag"], await named_by(host)
    (clients / "games/any/look.js").write_text('export const ICON = "edited";')
    assert (await fetch(host.port, "/", If_None_Match=held))[0] == 200
    same_style, new_script = await named_by(host)
    assert (same_style, new_script == script) == (style, False)
    status, headers, body = await fetch(host.port, script)
    assert (status, headers["Cache-Control"], b"edited" in body) == (200, "no-store", True)


async def test_the_version_follows_a_pages_contents_and_nothing_else(host, clients):
    versions = []
    for name in ("js/index.js", "table/main.js", "parts/first.css", "table/index.html", "table/icon.svg"):
        (clients / name).write_text((clients / name).read_text() + "\n")
        versions += re.findall(rb'name="version" content="(\w+)"', (await fetch(host.port, "/"))[2])
    assert len(set(versions)) == 5
    (clients / "js/index.js").write_text("not a part of this page")
    assert versions[-1] in (await fetch(host.port, "/"))[2]


async def test_each_page_is_built_once(host, clients, monkeypatch):
    built, bundle = [], pages.Bundle
    monkeypatch.setattr(pages, "Bundle", lambda clients, page: built.append(page) or bundle(clients, page))
    for page in ("/", "/overlay") * 2:
        for path in await named_by(host, page):
            await fetch(host.port, path)
    assert built == ["table", "overlay"]


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("table/main.js", "export default 1;", "main.js has `export default 1;`"),
        ("table/main.js", 'import { gone } from "./gone.js";', "gone.js"),
        ("games/any/look.js", "", "main.js wants `ICON`"),
        ("parts/first.css", '@import "other.css";', "first.css has `@import`"),
    ],
)
async def test_a_page_that_cannot_be_linked_is_served_as_its_sources(host, clients, caplog, name, text, complaint):
    (clients / name).write_text(text)
    assert (await named_by(host))[-1] == "/assets/table/main.js"
    assert complaint in caplog.text


async def test_the_pages_are_kept_to_their_own_files_and_socket(host, clients):
    table = policy((await fetch(host.port, "/", Host="den.local:8765"))[1])
    assert table == {
        "default-src": "'none'",
        "script-src": "'self'",
        "style-src": "'self'",
        "img-src": "'self' data: blob:",
        "connect-src": "'self' ws://den.local:8765 wss://den.local:8765",
        "base-uri": "'none'",
        "form-action": "'none'",
        "require-trusted-types-for": "'script'",
        "frame-ancestors": "'none'",
    }
    overlay = policy((await fetch(host.port, "/overlay", Host="den.local:8765"))[1])
    del table["frame-ancestors"]
    assert overlay == {**table, "style-src": "'self' 'unsafe-inline'"}
    for odd in ("*", "a; script-src *", "a b", "", "[::1]:8765"):
        assert policy((await fetch(host.port, "/", Host=odd))[1])["connect-src"] == "'self'"


async def test_the_overlay_file_is_a_download_with_a_policy_of_its_own(host):
    status, headers, body = await fetch(host.port, "/overlay.html")
    assert (status, headers.get_content_disposition(), headers["Content-Security-Policy"]) == (200, "attachment", None)
    assert b"Content-Security-Policy" in body
