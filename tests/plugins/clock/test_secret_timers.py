import pytest

from tests.plugins.helpers import hurt, marks
from tests.support.recovery import party, types
from tests.support.watching import all_told


async def test_a_hidden_characters_timers_run_for_gms_alone(host):
    table = await party(host)
    await table.create("lurker", "ore", hidden=True, willpower=1)
    await table.gm.call("healing.resting", target="lurker", pool=4)
    await table.gm.call("environment.threat", targets=["lurker"], name="thirst", pool="2hd", label="lurker thirsts")
    await table.gm.call("environment.cold", targets=["lurker"], temperature="freezing", shelter="shelter")
    result = await table.gm.call("clock.advance", days=7)
    assert {"healing.rested", "ore.rolled", "willpower.changed"} <= set(await types(table.gm, result))
    for peer in (table.p1, table.overlay):
        assert await types(peer, result) == ["clock.advanced"]
        assert "lurker" not in (await all_told(host, peer)).lower()


async def test_a_timer_turns_secret_when_its_character_is_hidden_and_goes_when_it_is_deleted(host):
    table = await party(host)
    await table.gm.call("healing.resting", target="nova")
    await table.gm.call("character.hide", character="nova")
    assert await types(table.p1, await table.gm.call("clock.advance", days=1)) == ["clock.advanced"]
    await table.gm.call("character.delete", character="nova")
    assert await types(table.gm, await table.gm.call("clock.advance", days=1)) == ["clock.advanced"]


@pytest.mark.parametrize("visibility", ["private", "blind"])
async def test_a_secret_commands_timers_stay_secret_each_time_they_come_round(host, visibility):
    table = await party(host)
    await table.gm.call("environment.threat", targets=["nova"], name="thirst", visibility=visibility)
    result = await table.gm.call("clock.advance", days=3)
    assert (await table.p1.sheet("nova"))["wounds"]["torso"]["shock"] == 3
    for peer in (table.p1, table.overlay):
        assert await types(peer, result) == ["clock.advanced"]
        assert "thirst" not in await all_told(host, peer)


async def test_a_public_timer_stays_public_after_a_private_advance(host):
    table = await party(host)
    await table.gm.call("healing.resting", target="nova")
    unseen = await table.gm.call("clock.advance", days=1, visibility="private")
    seen = await table.gm.call("clock.advance", days=1)
    assert [await types(table.p2, each) for each in (unseen, seen)] == [[], ["healing.rested", "clock.advanced"]]


async def test_a_blind_treatment_does_not_show_its_outcome_before_it_takes_effect(host):
    table = await party(host)
    await hurt(table, "nova", "torso", killing=3)
    before = await table.p2.documents()
    host.dice.script = [2, 2, 1]
    care = {"character": "doc", "target": "nova", "location": "torso", "visibility": "blind"}
    await table.p2.call("healing.medicine", **care)
    assert await table.p2.documents() == before
    result = await table.gm.call("clock.advance", hours=3)
    assert (await types(table.p2, result), await marks(table, "nova")) == (["clock.advanced"], {"torso": (2, 1)})
