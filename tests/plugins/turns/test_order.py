import pytest

from tests.plugins.helpers import attack, brawl, d100, pick


@pytest.fixture
async def fight(table):
    for id, skill in (("slow", 20), ("quick", 60), ("middling", 40)):
        await table.create(id, "percentile", skills={"initiative": skill})
    await table.gm.call("turns.start", characters=["slow", "quick", "middling"])
    return table


async def turns(table, count):
    return [pick(await table.gm.call("turns.next"), "round", "acting") for _ in range(count)]


async def test_the_highest_initiative_skill_goes_first_in_every_round(fight):
    order = await fight.p1.call("turns.get")
    assert pick(order, "round", "order", "acting") == (1, ["quick", "middling", "slow"], "quick")
    assert await turns(fight, 3) == [(1, "middling"), (1, "slow"), (2, "quick")]


async def test_speed_rolls_put_the_best_result_first_and_the_worst_last(host):
    table = await host.table('[settings.percentile]\ninitiative = "roll"')
    rolls = {"worst": 100, "failed": 60, "passed": 40, "best": 1}
    for id in rolls:
        await table.create(id, "percentile", skills={"initiative": 90 if id == "worst" else 20})
    dice = [face for roll in rolls.values() for face in d100(roll)]
    result = await table.gm.call("turns.start", characters=list(rolls), dice=dice)
    assert result["order"] == ["best", "passed", "failed", "worst"]


async def test_a_fighter_who_is_down_is_passed_over(fight):
    await fight.gm.call("percentile.damage", target="middling", points=46)
    assert await turns(fight, 2) == [(1, "slow"), (2, "quick")]


async def test_a_newcomer_whose_place_has_passed_waits_for_the_next_round(fight):
    await fight.create("late", "percentile", skills={"initiative": 90})
    await fight.gm.call("turns.join", characters=["late"])
    assert await turns(fight, 3) == [(1, "middling"), (1, "slow"), (2, "late")]


@pytest.mark.parametrize(
    ("method", "params"),
    [("turns.leave", {"characters": ["middling"]}), ("character.delete", {"character": "middling"})],
)
async def test_the_fight_goes_on_when_the_acting_fighter_is_removed(fight, method, params):
    await turns(fight, 1)
    await fight.gm.call(method, **params)
    assert await turns(fight, 3) == [(1, "slow"), (2, "quick"), (2, "slow")]


async def test_there_is_one_fight_at_a_time(fight):
    await fight.gm.fails("refused", "turns.start", characters=["slow"])
    await fight.gm.call("turns.end")
    assert pick(await fight.p1.call("turns.get"), "round", "order") == (None, [])
    await fight.gm.fails("refused", "turns.next")


@pytest.mark.parametrize("mode", ["skill", "roll"])
async def test_a_hidden_fighter_takes_turns_that_only_gms_know_of(host, mode):
    table = await brawl(host, f'[settings.percentile]\ninitiative = "{mode}"', skills={"initiative": 60})
    await table.create("lurker", "percentile", hidden=True, skills={"initiative": 40})
    host.dice.script = [4, 5, 3, 5, 9, 5]
    await table.gm.call("turns.start", characters=["ann", "lurker", "thug"])
    assert await turns(table, 3) == [(1, "lurker"), (1, "thug"), (2, "ann")]
    for peer in (table.p1, table.overlay):
        assert (await peer.call("turns.get"))["order"] == ["ann", "thug"]
        await peer.documents()
        assert "lurker" not in str(peer.received).lower()
    await table.gm.call("character.reveal", character="lurker")
    assert (await table.p1.call("turns.get"))["order"] == ["ann", "lurker", "thug"]


@pytest.mark.parametrize("ending", ["turns.next", "turns.end"])
async def test_a_focus_shift_outlasts_the_turn_but_not_the_round(host, ending):
    table = await brawl(host)
    await table.gm.call("turns.start", characters=["ann", "thug"])
    await attack(table, 99, shift=20)
    await turns(table, 1)
    assert (await attack(table, 99, "thug", "ann", "firearms"))["chance"] == 60
    await table.gm.call(ending)
    assert (await attack(table, 99, "thug", "ann", "firearms"))["chance"] == 40
