import pytest

from vtt_bridge.api import Conflict, Forbidden, InvalidParams, NotFound, adjust
from vtt_bridge.testing import Table
from vtt_plugins.contracts.percentile import percentile_chance
from vtt_plugins.contracts.pools import Attempt, Pools


def test_scripted_dice_are_used_in_order_across_commands(table):
    table.dice = [3, 9, 3, 7, 1]
    assert table.p1.call("ore.roll", pool=3)["faces"] == [9, 3, 3]
    assert table.p1.call("dice.roll", notation="2d")["faces"] == [7, 1]
    assert table.dice == []


def test_dice_past_the_script_are_the_same_at_every_table(table, tmp_path):
    faces = table.gm.call("ore.roll", pool=10)["faces"]
    assert len(set(faces)) > 1
    assert Table(tmp_path).gm.call("ore.roll", pool=10)["faces"] == faces


def test_a_face_that_the_die_lacks_is_an_error(table):
    table.dice = [11]
    with pytest.raises(InvalidParams, match="d10 cannot show 11"):
        table.gm.call("ore.roll", pool=1)


def test_a_seat_has_only_its_own_rights(table):
    table.create("ada", "ore", owner="kim")
    assert len(table.player("kim").call("ore.roll", character="ada", stat="body")["faces"]) == 2
    for seat in (table.p1, table.overlay):
        with pytest.raises(Forbidden):
            seat.call("ore.roll", character="ada", stat="body")


def test_a_seat_is_told_only_what_it_may_know(table):
    table.create("ada", "ore", owner="p1")
    table.p1.call("ore.roll", pool=2, visibility="private")
    assert "faces" not in table.p1.call("ore.roll", pool=2, visibility="blind")
    assert [len(seat.events("ore.rolled")) for seat in (table.gm, table.p1, table.p2)] == [2, 1, 0]
    assert [list(seat.documents("sheet.ore")) for seat in (table.gm, table.p1, table.p2)] == [["ada"], ["ada"], []]


def test_a_choice_waits_for_its_own_seat(table):
    table.dice = [6, 2]
    choice = table.p1.call("ore.roll", pool="2d+1wd")["choice"]
    assert (list(table.p1.documents("choice")), table.p2.documents("choice")) == ([choice], {})
    assert table.p1.call("choice.answer", choice=choice, answer=[2])["set"] == {"width": 2, "height": 2}
    assert table.p1.documents("choice") == {}


def test_undo_goes_latest_first(table):
    table.create("ada", "ore")
    first, second = (table.gm.call("ore.damage", target="ada", location="torso", shock=2)["seq"] for _ in range(2))
    with pytest.raises(Conflict) as conflict:
        table.gm.call("log.undo", seq=first)
    assert conflict.value.data["entries"] == [second]
    for seq, shock in ((second, 2), (first, 0)):
        table.gm.call("log.undo", seq=seq)
        assert table.sheet("ada")["wounds"]["torso"]["shock"] == shock
    with pytest.raises(NotFound):
        table.gm.call("log.undo", seq=99)


def test_undo_takes_the_answer_with_the_command(table):
    asked = table.p1.call("ore.roll", pool="2d+1wd")
    answered = table.p1.call("choice.answer", choice=asked["choice"], answer="best")
    table.gm.call("log.undo", seq=asked["seq"])
    assert table.gm.events("log.undone")[0]["entries"] == [asked["seq"], answered["seq"]]


def test_a_blind_roll_can_be_revealed(table):
    table.dice = [8, 8]
    seq = table.gm.call("ore.roll", pool=2, visibility="blind")["seq"]
    assert table.p1.entries == []
    table.gm.call("log.reveal", seq=seq)
    assert [each["faces"] for each in table.p1.events("ore.rolled")] == [[8, 8]]


def test_a_preview_leaves_nothing(table):
    assert table.gm.call("ore.roll", pool=2, dice=[4, 4], preview=True)["success"]
    assert table.gm.entries == []


def test_a_contract_can_be_called_directly_with_a_step_to_follow(table):
    table.dice, rolls = [5, 5], []
    roll = table.run(lambda tx: tx.use(Pools).roll(tx, Attempt(pool=2), table.later(rolls.append)))
    assert (roll.faces, rolls) == ([5, 5], [roll])
    assert table.p1.run(lambda tx: tx.seat.name) == "p1"


def test_a_watched_hook_is_recorded_and_answered(table):
    calls = table.watch(percentile_chance, adjust("a test", chance=70))
    assert table.gm.call("percentile.roll", chance=45)["chance"] == 70
    assert [each["chance"].chance for each in calls] == [45]


def test_watching_a_misspelt_hook_names_the_right_one(table):
    with pytest.raises(LookupError, match="percentile_chance"):
        table.watch("percentile_chanse")
