"""Turning the `file` param into texts or JSON, and naming the cause when it is neither."""

import base64
import gzip
import io
import re
import unicodedata
import zlib
from typing import IO, Any, cast

import orjson

from vtt_bridge.api import InvalidParams, decode_text, read_workbook
from vtt_plugins.imports.limits import MOST_VALUES, has_too_many_values

_WHAT_WORKS = "import a stat block, a party list in CSV or a workbook, or the JSON that Foundry or Roll20 exports"
_PASTE = "copy the characters' text from it, and paste that"
_CONTAINER = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0")
_MOST_READ = 2**25 + 1
"""Enough for `read_workbook` to tell that a file is past its limit."""
_NOT_TEXT = {
    rb"(?s)PK\x03\x04.*word/document": f"a Word document; {_PASTE}",
    rb"(?s)PK\x03\x04.{,99}opendocument\.text": f"an OpenDocument text; {_PASTE}",
    rb"(?s)PK\x03\x04.*Index/Document\.iwa": "from Numbers or Pages; export it for Excel, or paste its text",
    rb"PK\x03\x04": "a zip file that is no workbook; unpack it and import what it holds, or restore it as a backup",
    rb"\xd0\xcf\x11\xe0": f"a Word document, or another Office file that is no workbook; {_PASTE}",
    rb"%PDF-": f"a PDF; {_PASTE}",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF": f"a picture; {_WHAT_WORKS}",
    rb"\{\\rtf": f"rich text; {_PASTE}",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml)": f"a web page or XML; {_PASTE}",
}
# A spreadsheet's title can start with a bracket too.
_JSON = re.compile(r'(\{\s*(["\'}/]|\w+\s*:|$)|\[\s*([{\[\]"]|$))')
# Text is normalised in short pieces, each with the accents that follow it, since one call would keep the GIL too long.
_PIECE = re.compile(r".{1,512}[^\0-\x7f]{0,64}", re.DOTALL)


def texts_of(file: str) -> dict[str, str]:
    """The texts in a file that came in base64, gzipped or not: a workbook's sheets by name, or one text named ""."""
    try:
        content = base64.b64decode("".join(file.split()), validate=True)
    except ValueError:
        raise InvalidParams("file takes the bytes of the file in base64, not its name or its text") from None
    stream: IO[bytes] = io.BytesIO(content)
    if content.startswith(b"\x1f\x8b"):
        stream = cast(IO[bytes], gzip.GzipFile(fileobj=stream))
    try:
        texts = _read(stream)
    except EOFError:
        raise InvalidParams("the file's gzip data is cut short") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise InvalidParams(f"the file's gzip data is damaged ({error})") from None
    except ValueError as error:
        raise InvalidParams(str(error)) from None
    if not any(text.strip() for text in texts.values()):
        raise InvalidParams("the file is empty")
    return {name: _composed(text) for name, text in texts.items()}


def _read(stream: IO[bytes]) -> dict[str, str]:
    opening = stream.read(1024)
    if _CONTAINER.match(opening):
        opening += stream.read(_MOST_READ)
        if (sheets := read_workbook(opening)) is not None:
            return sheets
        # A zip lists what it holds at its end.
        opening = opening[:1024] + opening[-(2**16) :]
    for pattern, words in _NOT_TEXT.items():
        if re.match(pattern, opening):
            raise ValueError(f"the file is {words}")
    stream.seek(0)
    if "\0" in (text := decode_text(stream)):
        raise ValueError(f"the file is not text; {_WHAT_WORKS}")
    return {"": text}


def _composed(text: str) -> str:
    return text if text.isascii() else "".join(unicodedata.normalize("NFC", each[0]) for each in _PIECE.finditer(text))


def json_in(text: str) -> Any:
    """Parse text that is meant as JSON. Any other text gives None."""
    if not _JSON.match(text.lstrip()[:4096]):
        return None
    if has_too_many_values(text):
        raise InvalidParams(f"the file's JSON is over the limit of {MOST_VALUES:,} values; split it")
    try:
        value = orjson.loads(text)
        orjson.dumps(value)  # Refuses nesting that is too deep to walk.
    except orjson.JSONDecodeError as error:
        is_cut = error.pos >= len(text.rstrip())
        fault = "is cut short" if is_cut else f"has a mistake ({error.msg})"
        raise InvalidParams(
            f"the file's JSON {fault} at line {error.lineno}, column {error.colno}; export it again"
        ) from None
    except orjson.JSONEncodeError:
        raise InvalidParams("the file's JSON is nested too deeply to be a character") from None
    return value
