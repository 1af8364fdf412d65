"""Changing a declaration, and the questions that a round leaves behind."""

import pytest

from tests.plugins.combat.arena import Arena, act, hit
from tests.plugins.helpers import hurt, marks


async def waiting(seat):
    return [id for kind, id in await seat.documents() if kind == "choice"]


async def test_a_player_can_change_a_declaration_until_someone_else_declares(arena):
    await arena.table.create("ghost", "ore", hidden=True)
    await arena.start("ghost")
    await arena.p1.call("combat.declare", character="ann", action="dodge")
    await arena.gm.call("combat.declare", character="ghost", action="pass")
    await arena.p1.call("combat.declare", character="ann", target="thug")
    await arena.p2.call("combat.declare", character="bob", target="ann")
    await arena.refuses("only a GM", "combat.declare", arena.p1, character="ann", action="dodge")
    await arena.p2.call("combat.declare", character="bob", action="dodge")
    await arena.gm.call("combat.declare", character="bob", action="pass")
    await arena.refuses("only a GM", "combat.declare", arena.p2, character="bob", action="dodge")


@pytest.mark.parametrize("phase", ["roll", "resolve"])
async def test_a_gm_changes_the_target_after_the_roll_and_the_dice_stand(arena, phase):
    await arena.declare(ann=hit("bob"))
    await arena.gm.call("combat.roll", character="ann", dice=[7, 7, 7, 1])
    if phase == "resolve":
        await arena.next()
    await arena.gm.call("combat.declare", character="ann", target="thug")
    for _ in range(1 + (phase == "roll")):
        await arena.next()
    assert (await marks(arena.table, "thug"), await marks(arena.table, "bob")) == ({"torso": (3, 0)}, {})
    await arena.refuses("can rewind", "combat.declare", character="ann", target="bob")


@pytest.mark.parametrize(
    ("change", "wounds"),
    [
        ({"bonus": 1, "dice": [1, 1, 2, 3, 4]}, {"left_leg": (2, 0)}),
        ({"reroll": True, "dice": [1, 1, 2, 3]}, {"left_leg": (2, 0)}),
        ({"bonus": 1, "reroll": False}, {"torso": (3, 0)}),
    ],
)
async def test_another_pool_is_rolled_afresh_unless_the_gm_says_otherwise(arena, change, wounds):
    await arena.ready(ann=(hit("bob"), (3, 7)))
    await arena.gm.call("combat.declare", character="ann", target="thug", **change)
    await arena.next()
    assert await marks(arena.table, "thug") == wounds


async def test_a_blind_roll_stays_blind_through_a_change(arena):
    await arena.declare(ann=hit("bob"))
    await arena.gm.call("combat.roll", character="ann", dice=[7, 7, 7, 1], visibility="blind")
    await arena.gm.call("combat.declare", character="ann", target="thug")
    await arena.next()
    assert await arena.outcomes(await arena.next(), arena.p1) == []


@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("ore.damage", {"target": "ann", "location": "head", "killing": 4}),
        ("character.update", {"character": "ann", "conditions": ["dead"]}),
        ("combat.next", {"force": True}),
        ("combat.skip", {"character": "ann"}),
        ("combat.override", {"character": "ann", "sets": []}),
        ("combat.declare", {"character": "ann", "action": "dodge"}),
        ("combat.leave", {"characters": ["ann"]}),
        ("combat.end", {}),
    ],
)
async def test_a_wiggle_question_goes_once_its_roll_cannot_count(arena, method, params):
    for id in ("ann", "bob"):
        await arena.edit(id, stats={"body": "2d+1wd"})
    await arena.declare(ann=hit("thug"))
    await arena.p1.call("combat.roll", character="ann")
    unrelated = await arena.p2.call("ore.roll", character="bob", stat="body")
    await arena.gm.call(method, **params)
    assert await waiting(arena.gm) == [unrelated["choice"]]


async def test_the_dead_hold_nobody_up(arena):
    await arena.edit("ann", stats={"body": "2d+1wd"})
    await arena.declare(ann=hit("thug"))
    await arena.p1.call("combat.roll", character="ann")
    await hurt(arena.table, "ann", "head", killing=4)
    assert (await arena.next())["phase"] == "resolve"


@pytest.mark.parametrize(
    "deed",
    [
        'tx.use(Characters).check_able(tx, tx.use(Characters).actor(tx, "ann"), "attack", target="thug")',
        'tx.use(Pools).roll(tx, Attempt(character="ann", stat="body", action="attack", target="thug"))',
    ],
    ids=["asks if it may attack", "only rolls one"],
)
async def test_a_plugins_own_attack_is_held_like_any_other(host, deed):
    plugin = f"""
        from vtt_bridge.api import command
        from vtt_plugins.contracts.characters import Characters
        from vtt_plugins.contracts.pools import Attempt, Pools

        @command("house.headbutt", role="player")
        def headbutt(tx):
            {deed}
    """
    arena = await Arena.open(host, plugins={"house": plugin})
    await arena.p1.call("house.headbutt")
    await arena.declare(ann=act("dodge"))
    await arena.refuses("acts in turn", "house.headbutt", arena.p1)
    await arena.gm.call("house.headbutt")


async def test_a_gms_change_for_another_fighter_counts_as_someone_declaring(arena):
    await arena.start()
    await arena.gm.call("combat.declare", character="thug", action="pass")
    await arena.p1.call("combat.declare", character="ann", target="thug")
    await arena.gm.call("combat.declare", character="thug", target="ann")
    await arena.refuses("only a GM", "combat.declare", arena.p1, character="ann", action="dodge")


async def test_a_new_roll_still_loses_the_die_that_a_hit_cost(arena):
    await arena.ready(ann=(hit("bob"), (3, 1)), bob=(hit("ann"), (2, 7)))
    await arena.gm.call("combat.resolve")
    await arena.gm.call("combat.declare", character="bob", target="thug", reroll=True, dice=[7, 7, 1, 2])
    await arena.next()
    assert await marks(arena.table, "thug") == {}


async def test_the_last_bullets_dice_stand_for_another_target_but_not_for_another_weapon(host):
    arena = await Arena.open(host, "[settings.ore.weapons.pistol]\ncapacity = 1")
    await arena.declare(ann=hit("bob", weapon="pistol"))
    await arena.gm.call("combat.roll", character="ann", dice=[7, 7, 1, 2])
    for weapon, words in (("pistol", "The dice stand."), ("fists", "It takes a new roll.")):
        result = await arena.gm.call("combat.declare", character="ann", target="thug", weapon=weapon)
        assert (await arena.gm.entry(result))["events"][0]["text"].endswith(words)
