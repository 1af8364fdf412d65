import pytest

from tests.plugins.helpers import hurt, marks

CARE = {"character": "doc", "target": "npc", "location": "torso"}


@pytest.fixture
async def ward(table):
    await table.create("doc", "ore", owner="p1", skills={"first_aid": 2, "medicine": 2})
    await table.create("npc", "ore")
    await hurt(table, "npc", "torso", shock=4, killing=3)
    return table


async def test_only_those_who_see_the_wounds_learn_the_difficulty_of_first_aid(host, ward):
    host.dice.script = [6, 6, 1, 2]
    result = await ward.p1.call("healing.first_aid", **CARE, difficulty=2)
    assert (result["difficulty"], result["success"]) == (2, False)
    for seat, difficulty in ((ward.p1, 2), (ward.overlay, 2), (ward.gm, 7)):
        [roll] = [each for each in (await seat.entry(result))["events"] if each["type"] == "ore.rolled"]
        assert (roll["data"]["difficulty"], "7" in roll["text"]) == (difficulty, difficulty == 7)


async def test_every_refusal_about_unseen_wounds_is_the_same(ward):
    await ward.gm.call("healing.first_aid", **CARE, dice=[9, 9, 1, 2])
    await ward.gm.call("healing.medicine", **CARE, dice=[9, 9, 1, 2])
    tries = [
        (f"healing.{how}", {**CARE, "location": at}) for how in ("first_aid", "medicine") for at in ("torso", "head")
    ]
    for seat, different in ((ward.p1, 1), (ward.gm, 4)):
        assert len({await seat.fails("refused", method, **params) for method, params in tries}) == different


async def test_a_blind_treatment_does_not_stop_a_player_and_the_two_do_not_add_up(host, ward):
    await ward.gm.call("healing.medicine", **CARE, visibility="blind", dice=[2, 2, 3, 4])
    host.dice.script = [1, 1, 3, 4]
    await ward.p1.call("healing.medicine", **CARE)
    await ward.gm.call("clock.advance", hours=3)
    assert await marks(ward, "npc") == {"torso": (5, 2)}


async def test_a_player_cannot_roll_again_over_its_own_private_treatment(host, ward):
    host.dice.script = [1, 1, 3, 4]
    await ward.p1.call("healing.medicine", **CARE, visibility="private")
    assert "no good" in await ward.p1.fails("refused", "healing.medicine", **CARE)


async def test_nobody_rests_while_on_fire(ward):
    await ward.gm.call("character.update", character="npc", conditions=["burning"])
    assert "on fire" in await ward.gm.fails("refused", "healing.rest", target="npc", kind="night")
