import pytest

from tests.plugins.combat.arena import Arena, act, hit
from tests.plugins.helpers import conditions, marks, sets


async def test_a_called_shot_with_six_dice_rolls_four_and_fixes_one(arena):
    await arena.edit("ann", stats={"body": 6})
    result = await arena.alone("ann", hit("thug", location="head"), [10, 1, 1, 1])
    assert result["faces"] == [10, 10, 1, 1, 1]
    assert await marks(arena.table, "thug") == {"head": (0, 2)}


async def test_a_called_shot_takes_any_set_that_lands_on_its_location(arena):
    await arena.play(ann=(hit("thug", location="torso"), (3, 1), (2, 8)))
    assert await marks(arena.table, "thug") == {"torso": (2, 0)}


async def test_an_expert_action_sets_a_die(arena):
    assert sets(await arena.alone("ann", act("skill", stat="body", face=6), [6, 1])) == [(2, 6)]


async def test_a_determined_action_cannot_botch(arena):
    assert (await arena.alone("ann", hit("thug"), [1, 2, 3, 4]))["botch"]
    assert not (await arena.alone("ann", hit("thug", "determined"), [1, 2, 3]))["botch"]


async def test_a_fast_attack_goes_sooner_and_hits_no_harder(arena):
    result = await arena.play(ann=(hit("thug", "fast"), (2, 7)), thug=(hit("ann"), (2, 9)))
    assert await arena.outcomes(result) == [("ann", "succeeded"), ("thug", "failed")]
    assert await marks(arena.table, "thug") == {"torso": (2, 0)}


@pytest.mark.parametrize(
    ("maneuver", "weapon", "torso"),
    [("powerful", "fists", (3, 0)), ("careful", "sword", (3, 0)), ("vicious", "club", (0, 3))],
)
async def test_a_maneuver_changes_the_damage(arena, maneuver, weapon, torso):
    await arena.alone("ann", hit("thug", maneuver, weapon=weapon), [7, 7, 1])
    assert await marks(arena.table, "thug") == {"torso": torso}


async def test_a_daze_costs_its_width_in_dice_for_its_width_in_rounds(arena):
    await arena.alone("ann", hit("thug", "daze"), [7, 7, 1])
    for dice in (2, 2, 4):
        assert await arena.pool("thug", hit("ann")) == dice
        await arena.gm.call("clock.advance", rounds=1)


async def test_a_disarmed_fighter_loses_the_attack_and_has_to_pick_the_weapon_up(arena):
    cut = hit("ann", weapon="sword")
    result = await arena.play(ann=(hit("thug", "disarm"), (4, 9), (3, 5)), thug=(cut, (2, 7)))
    assert await arena.outcomes(result) == [("ann", "succeeded"), ("thug", "lapsed")]
    await arena.next()
    await arena.refuses("has dropped the sword", "combat.declare", character="thug", **cut)
    await arena.play(thug=(act("pick_up"),))
    assert await arena.outcomes(await arena.play(thug=(cut, (2, 7)))) == [("thug", "succeeded")]


@pytest.mark.parametrize(("body", "height", "after"), [(5, 5, {"disarmed"}), (6, 5, set()), (2, 9, set())])
async def test_a_disarm_has_to_hit_the_arm_and_reach_the_targets_body(arena, body, height, after):
    await arena.edit("thug", stats={"body": body}, weapons=["pistol"])
    await arena.play(ann=(hit("thug", "disarm"), (2, height)))
    assert await conditions(arena.table, "thug") == after


async def test_a_shove_takes_a_die_and_does_no_damage(arena):
    result = await arena.play(ann=(hit("thug", "shove"), (3, 7)), thug=(hit("ann"), (2, 9)))
    assert await arena.p1.events(result, "combat.maneuvered") == [
        {"character": "ann", "target": "thug", "maneuver": "shove"}
    ]
    assert ("thug", "failed") in await arena.outcomes(result)
    assert await marks(arena.table, "thug") == {}


@pytest.mark.parametrize(("toml", "at"), [("", "torso"), ('[settings.combat]\nfall_location = "head"', "head")])
async def test_a_knockdown_deals_one_shock_and_takes_a_round_to_get_up_from(host, toml, at):
    arena = await Arena.open(host, toml)
    await arena.alone("ann", hit("thug", "knockdown"), [1, 1, 1])
    assert await marks(arena.table, "thug") == {at: (1, 0)}
    await arena.refuses("has to stand", "combat.act", character="thug", action="move")
    await arena.alone("thug", act("stand"))
    assert await conditions(arena.table, "thug") == set()


@pytest.mark.parametrize(
    ("dice", "outcomes"), [([3, 3, 1], ["succeeded", "succeeded"]), ([3, 2, 1], ["failed", "lapsed"])]
)
async def test_getting_up_and_running_at_once_takes_an_athletics_roll(arena, dice, outcomes):
    await arena.edit("thug", conditions=["prone"])
    result = await arena.alone("thug", act("stand", also=[act("move")]), dice)
    assert [outcome for _, outcome in await arena.outcomes(result)] == outcomes


async def test_a_feint_takes_a_die_and_adds_one_to_the_next_action_against_that_target(arena):
    result = await arena.play([5, 5, 5, 1], ann=(act("feint", "thug"), (3, 8)), thug=(hit("ann"), (2, 9)))
    assert await arena.outcomes(result) == [("ann", "succeeded"), ("thug", "failed")]
    await arena.gm.call("combat.end")
    assert await arena.pool("ann", hit("bob")) == 4
    assert len((await arena.alone("ann", hit("thug"), [1, 2, 3, 4, 5]))["faces"]) == 5
    assert await arena.pool("ann", hit("thug")) == 4


HOBBLE = """
    from vtt_bridge.api import hook
    from vtt_plugins.contracts.characters import Characters

    @hook
    def combat_maneuver(tx, maneuver, blow):
        if maneuver == "hobble":
            tx.use(Characters).change_conditions(tx, blow.target, gain=["hobbled"])
"""
HOBBLE_ROW = '[settings.combat.maneuvers.hobble]\non = "melee"\ncost = 2\nreplaces_damage = true'


async def test_a_campaign_adds_a_maneuver_with_a_row_and_a_hook(host):
    arena = await Arena.open(host, HOBBLE_ROW, {"hobble": HOBBLE})
    await arena.alone("ann", hit("thug", "hobble"), [7, 7])
    assert (await conditions(arena.table, "thug"), await marks(arena.table, "thug")) == ({"hobbled"}, {})


async def test_what_the_rules_forbid_is_refused(arena):
    spray = hit("thug", weapon="smg", spray=True)
    for words, plan in [
        ("only once", hit("thug", "fast", "fast")),
        ("only once", hit("thug", "fast", also=[hit("bob", "fast")])),
        ("both careful and vicious", hit("thug", "careful", "vicious")),
        ("melee attack", hit("thug", "wrestle", weapon="pistol")),
        ("melee or thrown", hit("thug", "powerful", weapon="pistol")),
        ("called shot to an arm", hit("thug", "disarm", location="head")),
        ("called shot to the head", hit("thug", "choke", location="torso")),
        ("needs an opponent", hit("ann", "wrestle")),
        ("only at a distance", hit("thug", range="close")),
        ("only a spray or a group", hit("thug", more_targets=["bob"])),
        ("one spray", {**spray, "also": [spray]}),
        ("whole round", act("aim", "thug", also=[hit("thug")])),
        ("weapon that shoots", act("suppress", "thug")),
        ("two dice", act("suppress", "thug", weapon="smg", stat="body")),
        ("not pinned", act("escape")),
        ("already standing", act("stand")),
        ("dropped nothing", act("pick_up")),
    ]:
        await arena.refuses(words, "combat.act", arena.p1, character="ann", **plan)


async def test_an_incomplete_declaration_says_what_is_missing(arena):
    for words, plan in [
        ("needs a target", act()),
        ("needs a location", hit("thug", "called_shot")),
        ("needs the face", hit("thug", "expert")),
        ("knockdown", hit("thug", "nockdown")),
        ("needs a power", act("defend")),
        ("stat or a skill", act("skill")),
        ("what the cover is", act("cover")),
    ]:
        await arena.refuses(words, "combat.act", arena.p1, "invalid_params", character="ann", **plan)
