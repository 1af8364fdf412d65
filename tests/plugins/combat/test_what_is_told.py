import pytest

from tests.plugins.combat.arena import act, all_heard, hit

MIND = {"mind": {"dice": 5, "useful": 1, "influences": True}}


async def said(seat, result):
    return " ".join(event["text"] for event in (await seat.entry(result))["events"])


@pytest.mark.parametrize("visibility", ["private", "blind"])
@pytest.mark.parametrize("roller", ["p1", "gm", None])
async def test_a_secret_declaration_stays_secret_whoever_rolls_it(arena, visibility, roller):
    await arena.start()
    await arena.p1.call("combat.declare", character="ann", action="skill", stat="body", visibility=visibility)
    await arena.next()
    if roller:
        await getattr(arena, roller).call("combat.roll", character="ann")
    await arena.next()
    await arena.next()
    for seat, hears in ((arena.p2, False), (arena.p1, visibility == "private"), (arena.gm, True)):
        heard = await all_heard(seat)
        assert ('"type": "ore.rolled"' in heard, '"type": "combat.acted"' in heard) == (hears, hears)


@pytest.mark.parametrize("in_a_round", [False, True])
async def test_resisting_a_secret_power_does_not_tell_its_width(arena, in_a_round):
    await arena.edit("thug", powers=MIND)
    if in_a_round:
        await arena.play(thug=(act("power", "ann", power="mind", visibility="blind"), (4, 7)))
    else:
        use = {"character": "thug", "power": "mind", "target": "ann"}
        await arena.gm.call("miracle.use", **use, visibility="blind", dice=[7, 7, 7, 7, 1])
    result = await arena.p1.call("willpower.resist", character="ann")
    for seat, width in ((arena.p1, None), (arena.gm, 3)):
        assert [each.get("width") for each in await seat.events(result, "miracle.resisted")] == [width]
    assert "width" not in await said(arena.p1, result)


async def test_how_far_someone_moves_is_for_its_owner(arena):
    result = await arena.alone("ann", act("move"))
    assert ("15 yards" in await said(arena.p1, result), "15" in await said(arena.p2, result)) == (True, False)


async def test_a_dodge_that_cannot_stop_gunfire_is_explained(arena):
    result = await arena.play(ann=(act("dodge"), (3, 9)), thug=(hit("ann", weapon="pistol"), (2, 7)))
    assert "cannot stop gunfire" in await said(arena.overlay, result)


async def test_suppressing_fire_with_no_set_is_no_failure(arena):
    await arena.declare(ann=act("suppress", "thug", weapon="pistol"))
    result = await arena.gm.call("combat.roll", character="ann", dice=[1, 2])
    assert (result["success"], result["botch"]) == (True, False)
    assert await said(arena.overlay, result) == "Ann rolls for suppressing fire, 2 1."
