"""The headers that keep a page to its own files, and a browser's copy up to date."""

import hashlib
import re
from collections.abc import Mapping
from email.utils import formatdate
from http import HTTPStatus
from urllib.parse import urlsplit

from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from vtt_bridge.server.address import Address

# Only what a policy's grammar can name, which leaves out IPv6 addresses. 'self' has to do for those.
_HOST = re.compile(r"[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)*\.?(:[0-9]{1,5})?")
# A weight of zero is a refusal.
_GZIP = re.compile(r"gzip(;q=[0.]*[1-9][0-9.]*)?")


def page_policy(request: Request, address: Address, *, overlay: bool = False, framed_by: str = "'none'") -> str:
    """A Content-Security-Policy. Some browsers do not count a page's own websocket as 'self'."""
    host = ",".join(request.headers.get_all("Host"))
    sockets = f" ws://{host} wss://{host}" if _HOST.fullmatch(host) else ""
    # A proxy may not pass on the name that the browser asked for.
    if address.public and _HOST.fullmatch((public := urlsplit(address.socket)).netloc) and public.netloc != host:
        sockets += f" {public.scheme}://{public.netloc}"
    return "; ".join(
        [
            "default-src 'none'",
            "script-src 'self'",
            # OBS adds its custom CSS as a style element.
            "style-src 'self' 'unsafe-inline'" if overlay else "style-src 'self'",
            "img-src 'self' data: blob:",
            f"connect-src 'self'{sockets}",
            "base-uri 'none'",
            "form-action 'none'",
            "require-trusted-types-for 'script'",
            *([] if overlay else [f"frame-ancestors {framed_by}"]),
        ]
    )


def accepts_gzip(request: Request) -> bool:
    offers = ",".join(request.headers.get_all("Accept-Encoding")).replace(" ", "").lower().split(",")
    return any(_GZIP.fullmatch(offer) for offer in offers)


def respond(status: HTTPStatus, body: bytes, type: str, more: Mapping[str, str]) -> Response:
    headers = {
        "Date": formatdate(usegmt=True),
        "Connection": "close",
        "Content-Type": type,
        "Content-Length": str(len(body)),
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",
        "Cache-Control": "no-store",
        **more,
    }
    return Response(status.value, status.phrase, Headers(headers), body)


def respond_with_file(request: Request, body: bytes, type: str, more: Mapping[str, str]) -> Response:
    """Build the response for a file, which a browser may keep but must ask about each time."""
    tag = f'"{hashlib.blake2b(body, digest_size=12).hexdigest()}"'
    held = {each.strip().removeprefix("W/") for each in ",".join(request.headers.get_all("If-None-Match")).split(",")}
    unchanged = not held.isdisjoint((tag, "*"))
    status = HTTPStatus.NOT_MODIFIED if unchanged else HTTPStatus.OK
    response = respond(status, body, type, {"ETag": tag, "Cache-Control": "no-cache", **more})
    if unchanged:
        response.body = b""
    return response
