"""Three fighters, and shorthand for putting them through a round."""

import json

from tests.plugins.helpers import pick

STATS = {"body": 4, "coordination": 4}


def act(action="attack", target=None, **more):
    return {"action": action, "target": target, **more}


def hit(target, *maneuvers, **more):
    return act("attack", target, maneuvers=list(maneuvers), **more)


class Arena:
    """Ann (p1), Bob (p2) and a thug, who declare in that order and fight with four dice."""

    def __init__(self, table):
        self.table, self.gm, self.p1, self.p2, self.overlay = table, *table.everyone

    @classmethod
    async def open(cls, host, toml="", plugins=None):
        table = await host.table(toml, plugins)
        for sense, (id, owner) in enumerate({"ann": "p1", "bob": "p2", "thug": None}.items(), 2):
            await table.create(id, "ore", owner=owner, stats={**STATS, "sense": sense})
        return cls(table)

    async def edit(self, id, **values):
        await self.gm.call("character.update", character=id, **values)

    async def start(self, *others):
        return await self.gm.call("combat.start", characters=["thug", "bob", "ann", *others])

    async def next(self, **params):
        return await self.gm.call("combat.next", **params)

    async def declare(self, **plans):
        """Get to the roll phase of a fresh round, with these declarations."""
        phase = (await self.gm.call("combat.get"))["phase"]
        if phase is None:
            await self.start()
        elif phase == "resolve":
            await self.next()
        for id, plan in plans.items():
            await self.gm.call("combat.declare", character=id, **plan)
        await self.next()

    async def give(self, id, *sets, **params):
        sets = [{"width": width, "height": height} for width, height in sets]
        return await self.gm.call("combat.override", character=id, sets=sets, **params)

    async def ready(self, **plans):
        """Get to the resolve phase. Each fighter has a declaration, and then its sets as (width, height)."""
        await self.declare(**{id: plan for id, (plan, *_) in plans.items()})
        for id, (_, *sets) in plans.items():
            await self.give(id, *sets)
        await self.next()

    async def play(self, dice=None, **plans):
        """Play a whole round, and return the result of the command that resolved it."""
        await self.ready(**plans)
        return await self.next(**({"dice": dice} if dice else {}))

    async def outcomes(self, result, seat=None):
        events = await (seat or self.gm).events(result, "combat.acted")
        return [pick(each, "character", "outcome") for each in events]

    async def alone(self, id, plan, dice=None, **params):
        return await self.gm.call("combat.act", character=id, **plan, **({"dice": dice} if dice else {}), **params)

    async def pool(self, id, plan):
        """How many dice an action outside a round has. It is undone afterwards."""
        result = await self.alone(id, plan)
        await self.gm.call("log.undo", seq=result["seq"])
        return len(result["faces"])

    async def refuses(self, words, method, seat=None, kind="refused", **params):
        before = await self.gm.documents()
        assert words in await (seat or self.gm).fails(kind, method, **params)
        assert await self.gm.documents() == before


async def all_heard(peer):
    await peer.catch_up()
    return json.dumps(peer.received).lower()
