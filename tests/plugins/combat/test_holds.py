import pytest

from tests.plugins.combat.arena import Arena, act, hit
from tests.plugins.helpers import conditions, hurt, marks


async def pin(arena):
    await arena.alone("ann", hit("thug", "wrestle"), [1, 1, 2])


async def test_a_wrestle_deals_one_shock_floors_both_and_pins(arena):
    await pin(arena)
    assert await marks(arena.table, "thug") == {"torso": (1, 0)}
    assert await conditions(arena.table, "thug") == {"prone", "pinned"}
    assert await conditions(arena.table, "ann") == {"prone"}


async def test_a_pinned_character_can_attack_only_the_holder(arena):
    await pin(arena)
    for method in ("combat.act", "ore.attack"):
        await arena.refuses("is pinned", method, character="thug", target="bob")
    assert await arena.pool("thug", hit("ann")) == 4


async def test_a_campaign_can_let_the_pinned_attack_anyone(host):
    arena = await Arena.open(host, "[settings.combat]\npins_restrict = false")
    await pin(arena)
    assert await arena.pool("thug", hit("bob")) == 4


@pytest.mark.parametrize(
    ("by", "ours", "theirs", "is_free"),
    [
        ("height", [8, 8, 1], [7, 7, 7, 1], True),
        ("height", [7, 7, 7], [7, 7, 2, 1], True),
        ("height", [7, 7, 1], [7, 7, 2, 1], False),
        ("height", [1, 1, 2], [4, 3, 2, 1], True),
        ("width", [8, 8, 1], [7, 7, 7, 1], False),
    ],
)
async def test_an_escape_has_to_beat_the_holders_roll(host, by, ours, theirs, is_free):
    arena = await Arena.open(host, f'[settings.combat]\ncontests_by = "{by}"')
    await pin(arena)
    await arena.alone("thug", act("escape"), ours + theirs)
    assert ("pinned" not in await conditions(arena.table, "thug")) == is_free


async def test_a_choke_deals_one_shock_to_the_head_in_each_round(arena):
    await arena.play(ann=(hit("thug", "choke"), (2, 10)))
    await arena.next()
    assert await marks(arena.table, "thug") == {"head": (1, 0)}
    await arena.play(ann=(act("pass"),))
    await arena.next()
    assert await marks(arena.table, "thug") == {"head": (2, 0)}


async def test_a_choke_needs_the_head_or_a_pin(arena):
    await arena.alone("ann", hit("thug", "choke"), [3, 3])
    assert await conditions(arena.table, "thug") == set()
    await pin(arena)
    await arena.alone("ann", hit("thug", "choke"), [3, 3, 1])
    assert await conditions(arena.table, "thug") == {"prone", "pinned", "choking"}


@pytest.mark.parametrize(
    ("method", "more", "dice"),
    [("combat.act", {}, [10, 1]), ("combat.act", {"location": "head"}, [10, 1]), ("ore.attack", {}, [3, 3, 1, 2])],
)
async def test_piano_wire_deals_one_killing_a_round(arena, method, more, dice):
    await arena.gm.call(method, character="ann", target="thug", weapon="piano wire", dice=dice, **more)
    await arena.gm.call("clock.advance", rounds=2)
    assert await marks(arena.table, "thug") == {"head": (0, 3)}


async def test_only_the_holder_lets_go_and_that_ends_the_choke(host):
    arena = await Arena.open(host, "[settings.combat]\nchoke_damage = 2")
    await arena.alone("ann", hit("thug", "choke"), [10, 1])
    await arena.refuses("only whoever holds", "combat.release", arena.p2, "forbidden", target="thug")
    released = await arena.p1.call("combat.release", target="thug")
    assert await arena.p2.events(released, "combat.released") == [{"target": "thug"}]
    await arena.gm.call("clock.advance", rounds=3)
    assert await marks(arena.table, "thug") == {"head": (2, 0)}
    await arena.refuses("nobody is holding", "combat.release", target="thug")


async def test_a_holder_who_is_knocked_out_lets_go(arena):
    await pin(arena)
    await hurt(arena.table, "ann", "head", shock=4)
    assert await conditions(arena.table, "thug") == {"prone"}


async def test_a_pin_can_be_escaped_after_its_holder_is_deleted(arena):
    await pin(arena)
    await arena.gm.call("character.delete", character="ann")
    await arena.alone("thug", act("escape"), [1, 1, 2])
    assert await conditions(arena.table, "thug") == {"prone"}


async def test_a_new_holder_takes_the_place_of_the_old(arena):
    await pin(arena)
    await arena.alone("bob", hit("thug", "choke"), [10, 1])
    assert await conditions(arena.table, "thug") == {"prone", "choking"}
