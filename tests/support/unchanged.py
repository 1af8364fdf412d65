"""Checks that a command leaves the documents as they were."""


async def refused(table, peer, method, /, kind="refused", **params):
    """Assert that a call fails and changes nothing, and return the message."""
    before = await table.gm.call("state.snapshot")
    message = await peer.fails(kind, method, **params)
    assert await table.gm.call("state.snapshot") == before
    return message


async def undoes(table, method, /, **params):
    """Assert that a GM's command changes something, and that one undo puts it all back."""
    before = await table.gm.documents()
    result = await table.gm.call(method, **params)
    assert await table.gm.documents() != before
    await table.gm.call("log.undo", seq=result["seq"])
    assert await table.gm.documents() == before
