"""Linking ES modules into one script.

This reads the imports and exports as Prettier lays them out, and refuses the forms that it does not know.
"""

import re
from pathlib import Path
from typing import NamedTuple

_LIST = re.compile(r'^(import|export) \{([\w\s,$]*)\}(?: from "(\.\.?/[^"]+)")?;$', re.MULTILINE)
_DECLARATION = re.compile(r"^export (?=(?:async function|function|class) ([\w$]+)|const ([\w$]+) =)", re.MULTILINE)
# A comment never starts in the middle of a word, as the marks in "image/*" and "ws://" do.
_COMMENT = re.compile(r"(?<![^\s(\[{.!])/\*.*?\*/|(?<!\S)//[^\n]*", re.DOTALL)
_UNHANDLED = re.compile(
    r"""^\s*(?:import|export)[\s{*"'].*|\bimport\.meta|\bimport\(\s*["'`]\..*|^(?:(?:const|let) .* = )?await .*""",
    re.MULTILINE,
)


class _Module(NamedTuple):
    variable: str
    exports: set[str]


def link(entry: Path) -> str:
    """Return one script that does what this module does, with all that it imports.

    Each module becomes a function that returns its exports, so its own names stay its own. Raises `ValueError` for a
    module that would not work that way.
    """
    modules: dict[Path, _Module] = {}
    blocks: list[str] = []

    def add(path: Path, importers: tuple[Path, ...]) -> _Module:
        if path in importers:
            raise ValueError(f"{path.name} imports itself through {importers[-1].name}; break the cycle")
        if path in modules:
            return modules[path]
        exports: dict[str, str] = {}

        def listed(found: re.Match[str]) -> str:
            pairs = [(words[0], words[-1]) for each in found[2].split(",") if (words := each.split())]
            if not found[3]:
                exports.update((outer, inner) for inner, outer in pairs)
                return ""
            source = add((path.parent / found[3]).resolve(), (*importers, path))
            if missing := [theirs for theirs, _ in pairs if theirs not in source.exports]:
                raise ValueError(f"{path.name} wants `{missing[0]}` from {found[3]}, which does not export it")
            if found[1] == "import":
                return f"const {{ {', '.join(f'{theirs}: {ours}' for theirs, ours in pairs)} }} = {source.variable};"
            exports.update((ours, f"{source.variable}.{theirs}") for theirs, ours in pairs)
            return ""

        body = _LIST.sub(listed, path.read_text(encoding="utf-8"))
        exports.update((found[1] or found[2],) * 2 for found in _DECLARATION.finditer(body))
        body = _DECLARATION.sub("", body)
        if left := _UNHANDLED.search(without_comments(body)):
            raise ValueError(
                f"{path.name} has `{left[0].strip()}`, which cannot go into one file; "
                "use named imports from relative paths, and export functions, classes and constants by name"
            )
        module = modules[path] = _Module(f"$module{len(modules)}", set(exports))
        returned = ", ".join(f"{name}: {value}" for name, value in exports.items())
        heading = f"// {path.parent.name}/{path.name}\nconst {module.variable} = (() => {{"
        blocks.append(f"{heading}\n{body}\nreturn {{ {returned} }};\n}})();\n")
        return module

    add(entry.resolve(), ())
    return "".join(blocks)


def without_comments(source: str) -> str:
    """Return a module's text for searching, not for running: part of a string that looks like a comment goes too."""
    return _COMMENT.sub("", source)
