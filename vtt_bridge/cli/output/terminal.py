"""Printing to a terminal. Names and labels come from other people, so they are never read as markup or escapes."""

import io
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import orjson
from rich.console import Console
from rich.text import Text

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_DATA_URL = re.compile(r"data:[\w.+/-]{1,40};base64,")


def prepare_streams() -> None:
    """Make output line-buffered, and UTF-8 in a pipe or a file. A terminal gets `?` for what its encoding lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows, Python would write to a pipe in a code page that holds few of the world's letters.
            is_settled = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if is_settled else "utf-8", errors="replace", line_buffering=True)


def can_ask() -> bool:
    """Whether standard input is a terminal, at which someone could answer a question."""
    if sys.stdin is None or not sys.stdin.isatty():
        return False
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        # Windows calls every character device a terminal, NUL included. Only a console has a mode.
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdin.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return True


def harmless(text: str) -> str:
    """Escape the characters that could control a terminal or reorder its text."""
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def say(*pieces: str | tuple[str, str]) -> None:
    """Print one line. A pair is a text and its style."""
    styled = [(piece, "") if isinstance(piece, str) else piece for piece in pieces]
    Console(soft_wrap=True).print(Text.assemble(*((harmless(text), style) for text, style in styled)))


def say_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(("Warning: ", "yellow"), warning)


def say_json(value: Any) -> None:
    sys.stdout.buffer.write(harmless(orjson.dumps(value).decode()).encode() + b"\n")
    sys.stdout.buffer.flush()


def say_table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    widths = [max(len(cell) for cell in column) for column in zip(heading, *rows, strict=True)]
    for row in (heading, *rows):
        line = "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        say((line, "bold" if row is heading else ""))


def say_value(value: Any, indent: str = "") -> None:
    """Print a result as an outline."""
    for line in _outline(value, indent):
        say(line)


def complain(message: str) -> None:
    """Print one line on standard error."""
    print(f"vtt-bridge: {harmless(' '.join(message.split()))}", file=sys.stderr)


def inline(value: Any) -> str:
    """A JSON value in words, on one line."""
    if isinstance(value, dict):
        return ", ".join(f"{key} {_nested(item)}" for key, item in value.items()) or "none"
    if isinstance(value, list):
        return ", ".join(map(_nested, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str) and (opening := _DATA_URL.match(value)):
        return f"{opening[0]}... ({len(value)} characters)"
    return "none" if value is None else str(value)


def _nested(value: Any) -> str:
    return f"({inline(value)})" if value and isinstance(value, dict | list) else inline(value)


def _outline(value: Any, indent: str) -> Iterator[str]:
    for key, item in value.items() if isinstance(value, dict) else (("-", item) for item in value):
        lead = f"{indent}{key}" if isinstance(value, list) else f"{indent}{key}:"
        inner = item.values() if isinstance(item, dict) else item if isinstance(item, list) else ()
        if any(isinstance(each, dict | list) and each for each in inner):
            yield lead
            yield from _outline(item, indent + "  ")
        else:
            yield f"{lead} {inline(item)}"
