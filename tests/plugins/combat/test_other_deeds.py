"""What is done with a method of its own, in the middle of a fight."""

import pytest

from tests.plugins.combat.arena import Arena, act, hit
from tests.plugins.helpers import conditions, hurt, marks

DERRINGER = '[settings.ore.weapons.derringer]\ndamage = "W in SK"\ncapacity = 1\n'
DEEDS = {
    "healing.first_aid": {"character": "ann", "target": "bob", "location": "torso"},
    "healing.medicine": {"character": "ann", "target": "bob", "location": "torso"},
    "minions.demoralize": {"character": "ann", "target": "mob"},
    "minions.check": {"character": "mob"},
    "stats.order": {"character": "ann", "target": "thug"},
    "weapon.reload": {"character": "ann", "weapon": "derringer"},
    "burn.extinguish": {"character": "ann", "target": "bob"},
}


@pytest.mark.parametrize("method", DEEDS)
async def test_a_deed_takes_the_fighters_action_for_the_round(host, method):
    arena, params = await Arena.open(host, DERRINGER), DEEDS[method]
    await arena.table.create("mob", "minions", owner="p1", count=20)
    await arena.edit("ann", stats={"command": 10}, skills={"first_aid": 1}, ammunition={"derringer": 0})
    await hurt(arena.table, "bob", "torso", shock=2, killing=2)
    await arena.edit("bob", conditions=["burning"])
    await arena.start("mob")
    await arena.gm.call("combat.declare", character=params["character"], action="pass")
    await arena.refuses("takes a fighter's action", method, arena.p1, **params)
    await arena.gm.call("combat.end")
    await arena.start("mob")
    await arena.p1.call(method, **params)
    await arena.refuses("already declared", "combat.declare", arena.p1, character=params["character"], target="thug")
    if method != "burn.extinguish":
        await arena.refuses("takes a fighter's action", method, arena.p1, **params)
    for _ in range(3):
        progress = await arena.next()
    assert (progress["round"], any(each["declared"] for each in progress["order"])) == (2, False)


async def test_the_rounds_of_all_the_attacks_in_a_roll_are_totalled(host):
    arena, shot = await Arena.open(host, DERRINGER), hit("thug", weapon="derringer")
    await arena.start()
    await arena.refuses("takes 2", "combat.declare", character="ann", **shot, also=[shot])
    await arena.refuses("takes 2", "combat.declare", character="ann", action="dodge", also=[shot, shot])


async def test_someone_pinned_and_panicking_can_swat_at_their_own_flames(arena):
    await arena.alone("thug", hit("ann", "wrestle"), dice=[5, 5, 1])
    await arena.edit("ann", conditions=["pinned", "burning", "panicking"])
    await arena.gm.call("burn.extinguish", character="ann", target="ann", dice=[5, 5, 1, 2])
    assert await conditions(arena.table, "ann") == {"pinned"}


@pytest.mark.parametrize(("declared_again", "outcome"), [(False, "lapsed"), (True, "succeeded")])
async def test_an_order_stops_what_was_declared_before_it(arena, declared_again, outcome):
    await arena.edit("thug", stats={"command": "10hd"})
    await arena.declare(ann=hit("bob"))
    await arena.gm.call("stats.order", character="thug", target="ann")
    if declared_again:
        await arena.gm.call("combat.declare", character="ann", **act("attack", "bob"))
    await arena.next(**({"dice": [7, 7, 1, 2]} if declared_again else {}))
    assert await arena.outcomes(await arena.next()) == [("ann", outcome)]
    assert bool(await marks(arena.table, "bob")) == declared_again
