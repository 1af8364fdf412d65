"""A pack's `[inputs]`: params that it adds to other commands, which its expressions read from `input`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

import pydantic

from vtt_bridge.api import Value, name_key
from vtt_bridge.kernel.plugins.rules import KERNEL
from vtt_bridge.kernel.request import Options
from vtt_packs import limits
from vtt_packs.compiler import Compiler, check_plain_name
from vtt_packs.errors import Mistake, no_such
from vtt_packs.expressions.names import Reading, shape_along
from vtt_packs.expressions.shapes import Shape
from vtt_packs.generated import Generated

_NUMBER = Annotated[int, pydantic.Field(ge=-limits.LARGEST_NUMBER, le=limits.LARGEST_NUMBER)]
_TYPES: dict[str, tuple[Any, Any]] = {
    "text": (Annotated[str, pydantic.Field(max_length=100)], ""),
    "number": (_NUMBER, 0),
    "numbers": (Annotated[list[_NUMBER], pydantic.Field(max_length=limits.MOST_ENTRIES)], []),
    "check": (bool, False),
}
_TAKEN = {"character", *Options.model_fields, *dir(Value)}


def param_type(name: str, kind: str | Sequence[str]) -> tuple[Any, Any]:
    """The annotation and the blank value of what a sender fills in. `kind` is a type, or a list of choices."""
    check_plain_name(name, _TAKEN)
    if isinstance(kind, str):
        if name_key(kind) not in _TYPES:
            raise Mistake(f"{no_such('type', kind, _TYPES)}, or a list of choices")
        return _TYPES[name_key(kind)]
    if not kind:
        raise Mistake("a list of choices needs at least one")
    by_key = {name_key(each): each for each in kind}
    spelt = pydantic.BeforeValidator(lambda given: by_key.get(name_key(given), given) if type(given) is str else given)
    choices: Any = Literal[*kind]
    return Annotated[choices, spelt], kind[0]


def add_inputs(compiler: Compiler) -> None:
    """Add each input to its commands, and the name `input` to the pack's expressions."""
    methods, fields = compiler.rules.methods, dict[str, Any]()
    commands = [name for name, each in methods.items() if each.signature.makes_entry and each.code.plugin != KERNEL]
    commands = [name for name in commands if not name.startswith("action.")]
    for name, written in compiler.file.inputs.items():
        with compiler.source.at("inputs", name):
            annotation, blank = param_type(name, written.type)
            fields[name] = annotation, pydantic.Field(blank, description=written.about)
        model = pydantic.create_model("PackInput", __base__=Generated, **{name: fields[name]})
        for method in written.on:
            with compiler.source.at("inputs", name, "on"):
                if method not in commands:
                    raise Mistake(no_such("command", method, commands))
                signature = methods[method].signature
                if name in (*signature.params.model_fields, *signature.more_names):
                    raise Mistake(f"{method} already has a param {name}; choose another name")
            signature = replace(signature, extra_params=(*signature.extra_params, model))
            methods[method] = replace(methods[method], signature=signature)
    if fields:
        every = pydantic.create_model("Input", __base__=Generated, **fields)
        shape = Shape.of(every.model_json_schema())
        compiler.inputs["input"] = lambda path: Reading(
            lambda moment: moment.tx.extra(every), path[1:], shape_along(shape, path, 1)
        )
