"""Gathering all that a page's `index.html` names into one script and one stylesheet."""

import base64
import re
from pathlib import Path

from vtt_bridge.server.web.linker import link

_STYLESHEET = re.compile(r'^ *<link\s+rel="stylesheet"\s+href="assets/([^"]+)"\s*/?>\n', re.MULTILINE)
_SCRIPT = re.compile(r'<script\s+type="module"\s+src="assets/([^"]+)"\s*></script>')
_CHARSET = '<meta charset="utf-8" />'
_PICTURE = re.compile(r'"assets/([\w./-]+\.svg)"')
_PICTURE_IN_CSS = re.compile(r"""url\(["']?([\w./-]+\.svg)["']?\)""")


class Bundle:
    """The page in one folder of `clients`. Its pictures go inside its parts, so a browser need not ask about each.

    `script` and `style` raise `ValueError` if the sources would not work as one file.
    """

    def __init__(self, clients: Path, page: str) -> None:
        self._clients = clients
        self.source = self._with_pictures((clients / page / "index.html").read_text(encoding="utf-8"))

    def script(self) -> str:
        entries = _SCRIPT.findall(self.source)
        if len(entries) != 1:
            raise ValueError(f"index.html names {len(entries)} modules; name one, which imports the rest")
        return self._with_pictures(link(self._clients / entries[0]))

    def style(self) -> str:
        return "\n".join(_stylesheet(self._clients / name) for name in _STYLESHEET.findall(self.source))

    def html(self, *, meta: str, style: str, script: str) -> str:
        """Return the HTML with one more `meta` element, and these elements in place of those that name its sources."""
        html = with_meta(_STYLESHEET.sub("", self.source), meta)
        return _SCRIPT.sub(lambda _: f"{style}\n    {script}", html)

    def _with_pictures(self, text: str) -> str:
        return _PICTURE.sub(lambda found: _quoted_data_url(self._clients / found[1]), text)


def with_meta(html: str, meta: str) -> str:
    """Add an element at the top of a page's head."""
    return html.replace(_CHARSET, _CHARSET + meta, 1)


def _stylesheet(path: Path) -> str:
    text = path.read_text(encoding="utf-8")
    if re.search(r"^@import\b", text, re.MULTILINE):
        raise ValueError(f"{path.name} has `@import`, which cannot go into one file; add a link to index.html instead")
    return _PICTURE_IN_CSS.sub(lambda found: f"url({_quoted_data_url(path.parent / found[1])})", text)


def _quoted_data_url(picture: Path) -> str:
    return f'"data:image/svg+xml;base64,{base64.b64encode(picture.read_bytes()).decode()}"'
