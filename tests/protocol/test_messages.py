import pytest
from hypothesis import given
from hypothesis import strategies as st

import vtt_protocol
from vtt_protocol.codecs import JSON, MSGPACK
from vtt_protocol.errors import error_from_wire
from vtt_protocol.messages import Change, Event, read_entry
from vtt_protocol.values import wire_copy

KINDS = (
    "bad_message unknown_method invalid_params unauthorized forbidden not_found "
    "refused conflict too_large rate_limited plugin_failed unavailable"
)
scalars = st.none() | st.booleans() | st.integers(-(2**53), 2**53) | st.floats(-1e300, 1e300) | st.text()
values = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=10)


@given(values)
def test_a_wire_value_is_the_same_after_either_codec(value):
    assert (
        wire_copy(value) == MSGPACK.decode(MSGPACK.encode(value)) == JSON.decode(JSON.encode(value).decode()) == value
    )


@pytest.mark.parametrize("kind", KINDS.split())
def test_each_kind_of_error_has_its_own_class(kind):
    error = error_from_wire({"code": -1, "message": "no", "data": {"kind": kind, "entries": [3]}})
    assert type(error) is getattr(vtt_protocol, kind.title().replace("_", ""))
    assert (error.kind, str(error), error.data) == (kind, "no", {"entries": [3]})


def test_an_unknown_kind_of_error_keeps_its_name():
    error = error_from_wire({"code": -1, "message": "no", "data": {"kind": "novel"}})
    assert (type(error), error.kind) == (vtt_protocol.BridgeError, "novel")


def test_unknown_fields_are_ignored():
    events, changes = [{"type": "a.b", "data": {}, "new": 1}], [{"kind": "k", "id": "i", "value": None, "new": 1}]
    entry = read_entry({"seq": 1, "time": "t", "seat": "s", "events": events, "changes": changes, "new": 1})
    assert (entry.events, entry.changes) == ([Event("a.b", {})], [Change("k", "i", None)])
