import pytest

from tests.plugins.helpers import conditions, hurt, marks, pick, sets
from tests.support.recovery import answer, party, refused, types, undoes
from tests.support.watching import all_told

AID = {"character": "doc", "target": "nova", "location": "torso"}


@pytest.mark.parametrize(("dice", "shock"), [([6, 6, 1], 2), ([9, 9, 9], 1), ([5, 5, 5], 5), ([7, 8, 9], 5)])
async def test_a_set_as_tall_as_the_damage_heals_its_width_and_a_failure_adds_a_shock(host, dice, shock):
    table = await party(host)
    await hurt(table, "nova", "torso", shock=4, killing=2)
    result = await table.gm.call("healing.first_aid", **AID, dice=dice)
    assert pick(result, "difficulty", "success") == (6, shock < 4)
    assert await marks(table, "nova") == {"torso": (shock, 2)}


async def test_the_difficulty_stops_at_ten(host):
    table = await party(host, wounds={"torso": {"boxes": 14, "shock": 12}})
    result = await table.gm.call("healing.first_aid", **AID, dice=[10, 10, 1])
    assert (result["difficulty"], await marks(table, "nova")) == (10, {"torso": (10, 0)})


async def test_each_hit_gets_one_try_and_a_failure_uses_it_without_being_a_new_hit(host):
    table = await party(host)
    for _ in range(2):
        await hurt(table, "nova", "torso", shock=2)
    for dice in ([1, 2, 3], [9, 9, 1]):
        await table.gm.call("healing.first_aid", **AID, dice=dice)
    assert "once for each injury" in await refused(table, table.p2, "healing.first_aid", **AID)
    await hurt(table, "nova", "torso", shock=1)
    await table.gm.call("healing.first_aid", **AID, dice=[9, 9, 1])
    assert await marks(table, "nova") == {"torso": (2, 0)}


async def test_an_injury_that_was_shaken_off_leaves_no_spare_try(host):
    table = await party(host)
    await hurt(table, "nova", "torso", shock=1)
    await table.p1.call("willpower.shake_off", character="nova", location="torso", shock=1)
    await hurt(table, "nova", "torso", shock=5)
    await table.gm.call("healing.first_aid", **AID, dice=[9, 9, 1])
    assert "once for each injury" in await refused(table, table.p2, "healing.first_aid", **AID)


async def test_a_player_can_bring_a_friend_round_and_everyone_sees_it(host):
    table = await party(host)
    await hurt(table, "nova", "head", shock=4)
    host.dice.script = [4, 4, 2]
    result = await table.p2.call("healing.first_aid", **{**AID, "location": "Head"})
    [healed] = await table.overlay.events(result, "healing.healed")
    assert (sets(result), healed["source"], healed["locations"]["head"]["shock"]) == ([(2, 4)], "first_aid", 2)
    assert await conditions(table, "nova") == set()


async def test_the_healing_waits_for_wiggle_dice(host):
    table = await party(host)
    await table.gm.call("character.update", character="doc", skills={"first_aid": "1wd"})
    await hurt(table, "nova", "torso", shock=3)
    host.dice.script = [8, 1]
    result = await table.p2.call("healing.first_aid", **AID)
    await refused(table, table.p2, "healing.first_aid", **AID)
    await answer(table.p2, result, [8])
    assert await marks(table, "nova") == {"torso": (1, 0)}


async def test_what_the_rules_forbid_changes_nothing(host):
    table = await party(host)
    await table.create("ann", "percentile")
    await hurt(table, "nova", "torso", shock=2)
    await hurt(table, "nova", "left_arm", killing=2)
    for change, words in [
        ({"character": "nova"}, "First Aid skill"),
        ({"equipment": False}, "equipment"),
        ({"location": "left arm"}, "only Shock"),
        ({"target": "ann"}, "Unknown Armies"),
    ]:
        assert words in await refused(table, table.gm, "healing.first_aid", **{**AID, **change})
    await refused(table, table.gm, "healing.first_aid", "invalid_params", **{**AID, "location": "tail"})
    for peer in (table.p1, table.overlay):
        await refused(table, peer, "healing.first_aid", "forbidden", **AID)
    await hurt(table, "doc", "head", shock=4)
    assert "unconscious" in await refused(table, table.p2, "healing.first_aid", **AID)
    await hurt(table, "nova", "head", killing=4)
    assert "dead" in await refused(table, table.p2, "healing.first_aid", **AID)


async def test_a_campaign_can_let_the_untrained_try(host):
    table = await party(host, "[settings.healing]\nfirst_aid_needs_skill = false")
    await hurt(table, "nova", "torso", shock=3)
    await table.gm.call("healing.first_aid", **{**AID, "character": "nova"}, dice=[3, 3])
    assert await marks(table, "nova") == {"torso": (1, 0)}


async def test_an_undo_gives_the_try_back(host):
    table = await party(host)
    await hurt(table, "nova", "torso", shock=3)
    await undoes(table, table.gm, "healing.first_aid", **AID, dice=[9, 9, 1])


async def test_others_see_the_roll_but_not_the_wounds_of_a_stranger_and_nothing_of_the_hidden(host):
    table = await party(host)
    seen = {}
    for id, hidden in (("thug", False), ("lurker", True)):
        await table.create(id, "ore", hidden=hidden)
        await hurt(table, id, "torso", shock=3)
        result = await table.gm.call("healing.first_aid", **{**AID, "target": id}, dice=[9, 9, 1])
        seen[id] = await types(table.p2, result)
    assert seen == {"thug": ["ore.rolled"], "lurker": []}
    assert "lurker" not in (await all_told(host, table.p2)).lower()
    await table.p2.fails("not_found", "healing.first_aid", **{**AID, "target": "lurker"})


async def test_a_blind_try_shows_only_its_change_to_the_sheet(host):
    table = await party(host)
    await hurt(table, "nova", "torso", shock=3)
    host.dice.script = [9, 9, 1]
    result = await table.p2.call("healing.first_aid", **AID, visibility="blind")
    assert (list(result), await types(table.p2, result)) == (["seq"], [])
    assert (await table.overlay.sheet("nova"))["wounds"]["torso"]["shock"] == 1
