import pytest

from tests.plugins.helpers import marks

SHOT = {"character": "nova", "target": "goon", "weapon": "pistol"}


@pytest.fixture
async def duel(table):
    await table.create("nova", "ore", owner="p1", stats={"coordination": 3}, skills={"ranged_weapon": 2})
    await table.create("goon", "ore")
    return table


async def test_an_attack_rolls_the_weapons_skill_and_lands_its_best_set_once(host, duel):
    host.dice.script = [3, 9, 3, 9, 1]
    result = await duel.p1.call("ore.attack", **SHOT)
    assert result["faces"] == [9, 9, 3, 3, 1]
    assert await marks(duel, "goon") == {"torso": (2, 2)}
    for peer in duel.everyone:
        [damaged] = await peer.events(result, "ore.damaged")
        assert (damaged["location"], damaged.get("killing")) == ("torso", 2 if peer is duel.gm else None)


@pytest.mark.parametrize(
    "params", [{"dice": [7, 8]}, {"dice": [7, 7], "difficulty": 8}, {"dice": [7, 7], "cover": "bulletproof glass"}]
)
async def test_a_miss_or_a_stopped_shot_marks_nothing(duel, params):
    await duel.gm.call("ore.attack", pool=2, **SHOT, **params)
    assert await marks(duel, "goon") == {}


async def test_an_attack_with_choices_lands_in_the_entry_of_the_last_answer(host, duel):
    host.dice.script = [8, 8, 3]
    first = await duel.p1.call("ore.attack", pool="3d+1wd", choose_set=True, cover={"lar": 1}, **SHOT)
    second = await duel.p1.call("choice.answer", choice=first["choice"], answer=[3])
    assert await marks(duel, "goon") == {}
    last = await duel.p1.call("choice.answer", choice=second["choice"], answer=3)
    assert [len(await duel.p2.events(each, "ore.damaged")) for each in (first, second, last)] == [0, 0, 1]
    assert await marks(duel, "goon") == {"left_arm": (2, 1)}


async def test_an_answer_does_not_show_a_target_that_was_hidden_meanwhile(host, duel):
    host.dice.script = [8]
    asked = await duel.p1.call("ore.attack", pool="1d+1wd", **SHOT)
    await duel.gm.call("character.hide", character="goon")
    result = await duel.gm.call("choice.answer", choice=asked["choice"], answer=[8])
    assert await marks(duel, "goon") == {"torso": (2, 2)}
    assert "goon" not in str(await duel.p2.entry(result)).lower()


@pytest.mark.parametrize(
    "params", [{}, {"weapon": "rifle", "width": 2}, {"shock": 1}, {"weapon": "rifle", "location": "head", "shock": 1}]
)
async def test_direct_damage_takes_one_whole_form(duel, params):
    await duel.gm.fails("invalid_params", "ore.damage", target="goon", **params)
