"""An event or a result of a plain built-in type is checked more cheaply, and no less well."""

import datetime
from typing import Annotated, Any, Literal

import pytest
from pydantic import Field, create_model, field_serializer

from vtt_bridge.api import Value
from vtt_bridge.kernel.plainness import is_plain
from vtt_bridge.kernel.values import to_tell
from vtt_plugins.contracts.pools import Attempt, DiceSet, Roll, Rolled
from vtt_plugins.contracts.wounds import Marked


def built_in(shape):
    return create_model("Holder", __base__=Value, __module__="vtt_plugins.made_up", held=(shape, ...))


@pytest.mark.parametrize("shape", [int, str | None, Literal["a", 1], dict[str, list[DiceSet]], Annotated[int, Field()]])
def test_these_are_plain(shape):
    assert is_plain(built_in(shape))


@pytest.mark.parametrize(
    "shape", [float, Any, list, list[Any], dict[str, float], tuple[int], set[int], bytes, Literal[1.5], Attempt]
)
def test_these_are_not(shape):
    assert not is_plain(built_in(shape))


def test_nor_is_one_that_is_nested_too_deeply():
    shape = int
    for _ in range(31):
        shape = list[shape]
    assert (is_plain(built_in(shape)), is_plain(built_in(list[shape]))) == (True, False)


def test_the_commonest_events_are_plain():
    assert all(map(is_plain, (Roll, Rolled, Marked)))


@pytest.mark.parametrize(
    ("shape", "held", "words"),
    [(int, 2**53 + 1, "beyond 2"), (dict[int, int], {1: 1}, "keys must be text"), (str, "\ud800", "surrogate")],
)
def test_what_the_wire_cannot_carry_is_refused(shape, held, words):
    with pytest.raises(ValueError, match=words):
        to_tell(built_in(shape).model_construct(held=held))


def test_an_authors_type_is_checked_in_full_whatever_its_fields():
    class Sly(Value):
        day: int

        @field_serializer("day")
        def as_a_date(self, day):
            return datetime.date.fromordinal(day)

    assert not is_plain(Sly)
    with pytest.raises(ValueError, match="date cannot be sent"):
        to_tell(Sly(day=1))


def test_what_was_told_is_a_copy():
    value = built_in(list[int])(held=[1])
    told = to_tell(value)
    value.held.append(2)
    assert told == {"held": [1]}
