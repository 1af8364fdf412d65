"""The table page and the overlay, each served as HTML that names one script and one stylesheet by their hashes.

A browser asks about the HTML at every visit, and keeps the other two for good.
"""

import functools
import gzip
import hashlib
import logging
import re
from collections.abc import Mapping
from http import HTTPStatus
from typing import NamedTuple

from websockets.http11 import Request, Response

from vtt_bridge.server.address import OVERLAY_PATH
from vtt_bridge.server.web import files
from vtt_bridge.server.web.bundle import Bundle, with_meta
from vtt_bridge.server.web.headers import accepts_gzip, respond, respond_with_file

logger = logging.getLogger("vtt_bridge")

_PAGES = {"/": "table", OVERLAY_PATH: "overlay"}
_HASHED = re.compile(rf"/assets/({'|'.join(_PAGES.values())})\.([0-9a-f]{{16}})(\.js|\.css)")
_FOR_GOOD = "public, max-age=31536000, immutable"


class _File(NamedTuple):
    hash: str
    plain: bytes
    gzipped: bytes


class _Page(NamedTuple):
    html: bytes
    by_suffix: dict[str, _File]


def answer(request: Request, path: str, policy: Mapping[str, str]) -> Response | None:
    if path in _PAGES:
        return respond_with_file(request, _current(_PAGES[path]).html, files.HTML_TYPE, policy)
    if not (named := _HASHED.fullmatch(path)):
        return None
    page, hash, suffix = named.groups()
    if not (file := _current(page).by_suffix.get(suffix)):
        return None
    # HTML from before an upgrade names files that are gone. It gets the new ones, which must not be kept by that name.
    headers = {**policy, "Cache-Control": _FOR_GOOD if hash == file.hash else "no-store", "Vary": "Accept-Encoding"}
    if accepts_gzip(request):
        return respond(HTTPStatus.OK, file.gzipped, files.ASSET_TYPES[suffix], {**headers, "Content-Encoding": "gzip"})
    return respond(HTTPStatus.OK, file.plain, files.ASSET_TYPES[suffix], headers)


def _current(page: str) -> _Page:
    return _built(page, files.stamp(*files.SERVED_FOLDERS))


@functools.lru_cache(maxsize=len(_PAGES))
def _built(page: str, stamp: files.Stamp) -> _Page:
    bundle = Bundle(files.CLIENTS, page)
    try:
        script, style = _file(bundle.script()), _file(bundle.style())
    except (ValueError, FileNotFoundError) as error:
        # An edit may use JavaScript that browsers know and the linker does not.
        logger.warning("the %s page is served as separate files, which is slower: %s", page, error)
        return _Page(with_meta(bundle.source, _version(repr(stamp))).encode(), {})
    # The links are relative, so they hold under a proxy's prefix.
    html = bundle.html(
        meta=_version(bundle.source + script.hash + style.hash),
        style=f'<link rel="stylesheet" href="assets/{page}.{style.hash}.css" />',
        script=f'<script type="module" src="assets/{page}.{script.hash}.js"></script>',
    )
    return _Page(html.encode(), {".js": script, ".css": style})


def _version(contents: str) -> str:
    """Build the element by which an open page learns that it is out of date, in `clients/table/upgrades.js`."""
    return f'<meta name="version" content="{_hash(contents)}" />'


def _file(text: str) -> _File:
    return _File(_hash(text), text.encode(), gzip.compress(text.encode(), compresslevel=6, mtime=0))


def _hash(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()
