from tests.plugins.combat.arena import Arena, act, hit
from tests.plugins.helpers import marks


async def test_a_target_deleted_before_the_roll_costs_only_that_action(arena):
    await arena.declare(ann=hit("thug", also=[hit("bob")]), thug=hit("ann"))
    await arena.gm.call("character.delete", character="thug")
    await arena.refuses("gone or out of sight", "combat.roll", arena.p1, character="ann")
    await arena.next(dice=[7, 7, 1])
    await arena.next()
    assert await marks(arena.table, "bob") == {"torso": (2, 0)}


async def test_an_attack_on_a_target_deleted_after_the_roll_lapses(arena):
    await arena.ready(ann=(hit("thug"), (2, 7)), thug=(hit("ann"), (3, 7)))
    await arena.gm.call("character.delete", character="thug")
    assert await arena.outcomes(await arena.next()) == [("ann", "lapsed")]
    assert (await arena.next())["round"] == 2


async def test_a_spray_goes_on_at_the_targets_that_are_left(arena):
    await arena.ready(ann=(hit("thug", weapon="smg", spray=True, more_targets=["bob"]), (2, 7), (2, 1)))
    await arena.gm.call("character.delete", character="thug")
    await arena.next()
    assert await marks(arena.table, "bob") == {"torso": (2, 2), "left_leg": (2, 2)}


async def test_a_grenade_goes_off_although_a_bystander_was_deleted(arena):
    await arena.ready(ann=(hit("thug", weapon="dynamite", caught=["bob"]), (2, 7)))
    await arena.gm.call("character.delete", character="bob")
    await arena.next(dice=[7, 7])
    assert (await marks(arena.table, "thug"))["torso"] == (2, 2)


async def test_a_round_survives_a_restart_with_a_wiggle_die_waiting(arena, host):
    await arena.edit("ann", stats={"body": "3d+1wd"})
    await arena.declare(ann=hit("thug"), thug=act("dodge"))
    await arena.give("thug", (2, 6))
    host.dice.script = [8, 3, 1]
    rolled = await arena.p1.call("combat.roll", character="ann")
    await host.restart()
    arena = Arena(await host.seat())
    await arena.p1.call("choice.answer", choice=rolled["choice"], answer=[3])
    await arena.next()
    assert await arena.outcomes(await arena.next()) == [("thug", "succeeded"), ("ann", "stopped")]


async def test_a_maneuver_removed_from_the_campaign_does_not_hold_up_the_round(host):
    arena = await Arena.open(host, "[settings.combat.maneuvers.flourish]\ncost = 1")
    await arena.declare(ann=hit("thug", "flourish"), bob=hit("thug", "flourish"))
    await arena.give("bob", (2, 7))
    await host.stop()
    host.write_campaign()
    await host.start()
    arena = Arena(await host.seat())
    await arena.next()
    assert await arena.outcomes(await arena.next()) == [("bob", "lapsed"), ("ann", "lapsed")]


async def test_a_power_taken_off_the_sheet_does_not_hold_up_the_round(arena):
    await arena.edit("thug", powers={"ray": {"dice": "4d", "attacks": 1}})
    await arena.ready(ann=(act("feint", "thug"), (3, 7)), thug=(hit("ann", weapon="ray"), (2, 7)))
    await arena.edit("thug", powers={"ray": None})
    assert await arena.outcomes(await arena.next()) == [("ann", "succeeded"), ("thug", "lapsed")]
