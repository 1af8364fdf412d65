"""How a character looks on a page or a stream."""

import base64
import re
from typing import Annotated

from pydantic import AfterValidator, Field

from vtt_bridge.api import Value, viewers_of
from vtt_plugins.contracts.characters import SheetPart

LONGEST_PICTURE = 40_000

_COLOR = re.compile(r"#([0-9a-f]{3}){1,2}")
# Never SVG, which can hold a script.
_PICTURE = re.compile(r"data:image/(png|jpeg|webp|gif);base64,(.*)", re.DOTALL)
_OPENINGS = {"png": rb"\x89PNG\r\n\x1a\n", "jpeg": rb"\xff\xd8\xff", "webp": rb"RIFF.{4}WEBP", "gif": rb"GIF8[79]a"}


def _checked_color(text: str) -> str:
    color = text.strip().lower()
    if not _COLOR.fullmatch(color):
        raise ValueError("write a colour as #rrggbb or #rgb, such as #4cc9f0")
    return color if len(color) == 7 else "#" + "".join(digit * 2 for digit in color[1:])


def _checked_picture(text: str) -> str:
    if len(text) > LONGEST_PICTURE:
        raise ValueError(f"it has {len(text)} characters, and the limit is {LONGEST_PICTURE}; use a smaller picture")
    if not (found := _PICTURE.fullmatch(text)):
        raise ValueError("give a png, jpeg, webp or gif as a data URL, which starts like data:image/png;base64,")
    try:
        content = base64.b64decode(found[2], validate=True)
    except ValueError:
        raise ValueError("what follows the comma is not base64") from None
    if not re.match(_OPENINGS[found[1]], content, re.DOTALL):
        raise ValueError(f"it is labelled as a {found[1]}, but holds something else")
    return text


Color = Annotated[str, AfterValidator(_checked_color)]
Picture = Annotated[str, AfterValidator(_checked_picture), Field(json_schema_extra={"maxLength": LONGEST_PICTURE})]


class Look(Value):
    color: Color | None = None
    """The character's colour. It is written like "#4cc9f0"."""
    picture: Picture | None = None
    """A small portrait. It is a png, jpeg, webp or gif, as a base64 data URL of up to 40,000 characters."""


LOOK = SheetPart("sheet.look", Look, viewers_of, edited_by="owner")
