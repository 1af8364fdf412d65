"""Shorthand that the tests of the rule plugins share."""

import itertools

from hypothesis import settings

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
_numbers = itertools.count(1)


def d100(roll):
    """The two faces that show this number."""
    return [roll // 10 % 10, roll % 10]


def pick(values, *keys):
    return tuple(values[key] for key in keys)


def sets(result):
    return [pick(each, "width", "height") for each in result["sets"]]


async def victim(table, **params):
    """Make an unhurt ORE character, and return its id."""
    id = f"victim{next(_numbers)}"
    await table.create(id, "ore", **params)
    return id


async def marks(table, id):
    """The Shock and Killing of each location that has any."""
    wounds = (await table.gm.sheet(id))["wounds"]
    return {name: pick(at, "shock", "killing") for name, at in wounds.items() if at["shock"] or at["killing"]}


async def conditions(table, id):
    return set((await table.gm.sheet(id))["conditions"])


async def hurt(table, id, location, shock=0, killing=0, **params):
    return await table.gm.call("ore.damage", target=id, location=location, shock=shock, killing=killing, **params)


async def shoot(table, id, weapon, width, height, **params):
    return await table.gm.call("ore.damage", target=id, weapon=weapon, width=width, height=height, **params)


async def points(table, id):
    return (await table.gm.sheet(id))["wound_points"]["current"]


async def brawl(host, toml="", plugins=None, **ann):
    """A percentile table with Ann, whom p1 plays, and a thug. Each has 50 wound points."""
    table = await host.table(toml, plugins)
    skills = {"struggle": {"stat": "body", "value": 25}, "firearms": {"stat": "speed", "value": 25}}
    await table.create("ann", "percentile", **{"owner": "p1", "stats": {"body": 50}, "skills": skills, **ann})
    await table.create("thug", "percentile", skills={"firearms": {"stat": "speed", "value": 40}})
    return table


async def attack(table, roll, character="ann", target="thug", skill="struggle", **params):
    return await table.gm.call(
        "percentile.attack", character=character, target=target, skill=skill, dice=d100(roll), **params
    )
