import pytest

from tests.support import exercised


@pytest.mark.last
async def test_every_method_has_succeeded_and_every_event_has_been_sent(table):
    discovered = await table.gm.call("rpc.discover")
    assert {method["name"] for method in discovered["methods"]} - exercised.METHODS == set()
    assert {event["type"] for event in discovered["x-events"]} - exercised.EVENTS == set()
