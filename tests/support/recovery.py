"""Shorthand for the tests of healing, Willpower, the environment and the clock."""

from tests.plugins.helpers import pick

LIMBS = ("left_arm", "right_arm", "left_leg", "right_leg")
BODY = ("head", "torso", *LIMBS)
MINUTE, HOUR, DAY = 60, 3600, 86400


async def party(host, toml="", plugins=None, **nova):
    """Nova, whom p1 plays, and Doc, whom p2 plays and who has 3d for first aid and medicine. Each has Willpower 4."""
    table = await host.table(toml, plugins)
    await table.create("nova", "ore", **{"owner": "p1", **nova})
    await table.create("doc", "ore", owner="p2", skills={"first_aid": 1, "medicine": 1})
    return table


async def will(table, id="nova"):
    """Willpower, and Base Will."""
    return pick(await table.gm.sheet(id), "willpower", "base_will")


async def refused(table, peer, method, kind="refused", /, **params):
    """Assert that a call is turned down and changes nothing, and return the message."""
    before = await table.gm.call("state.snapshot")
    message = await peer.fails(kind, method, **params)
    assert await table.gm.call("state.snapshot") == before
    return message


async def undoes(table, peer, method, **params):
    """Assert that a call changes something, and that one undo puts every document back."""
    before = await table.gm.documents()
    result = await peer.call(method, **params)
    assert await table.gm.documents() != before
    await table.gm.call("log.undo", seq=result["seq"])
    assert await table.gm.documents() == before


async def types(peer, result):
    """The types of the events that a seat got from a command."""
    return [event["type"] for event in (await peer.entry(result) or {"events": []})["events"]]


async def answer(peer, result, answer, **params):
    return await peer.call("choice.answer", choice=result["choices"][0], answer=answer, **params)
