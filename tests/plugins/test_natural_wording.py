import pytest

from tests.plugins.helpers import hurt, marks, shoot


@pytest.fixture(autouse=True)
async def people(table):
    skills, powers = {"Mental Stability": 3, "first_aid": 1}, {"lift": {"dice": 3, "useful": 1}}
    await table.create("ann", "ore", owner="p1", skills=skills, powers=powers)
    await table.create("bob", "ore", stats={"body": 4})


async def test_mental_stability_is_stability(table):
    assert len((await table.gm.call("ore.roll", character="ann", skill="stability"))["faces"]) == 5
    await table.gm.call("willpower.improve", character="ann", skill="stability", points=1)
    assert len((await table.gm.call("ore.roll", character="ann", skill="mental stability"))["faces"]) == 6


async def test_hazards_take_the_words_of_the_rules(table):
    columns = {"pool": "Automatic", "damage": 1, "type": "Shock and Killing", "locations": "All locations"}
    await table.gm.call("environment.threat", targets=["bob"], name="acid", interval="Per round", **columns)
    await table.gm.call("clock.advance", rounds=1)
    assert list((await marks(table, "bob")).values()) == [(1, 1)] * 6
    result = await table.gm.call("environment.cold", targets=["ann"], temperature="Sub-zero")
    assert await table.gm.events(result, "environment.began") == [{"target": "ann", "name": "cold"}]


async def test_maneuvers_gifts_and_weeks_take_their_usual_names(table):
    result = await table.gm.call(
        "combat.act", character="bob", target="ann", maneuvers=["Powerful attack", "fast shot"]
    )
    [declared] = await table.gm.events(result, "combat.declared")
    assert declared["actions"][0]["maneuvers"] == ["powerful", "fast"]
    await table.gm.call("willpower.gift", character="bob", target="ann", only_for="Shake it off")
    assert (await table.gm.sheet("ann"))["earmarked"] == {"shake_off": 1}
    assert (await table.gm.call("clock.advance", weeks=2))["passed"] == 14 * 86400


@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("ore.attack", {"character": "ann", "target": "bob"}),
        ("combat.act", {"character": "ann", "target": "bob"}),
        ("miracle.use", {"character": "ann", "power": "lift"}),
        ("healing.first_aid", {"character": "ann", "target": "bob", "location": "torso"}),
        ("healing.medicine", {"character": "ann", "target": "bob", "location": "torso"}),
        ("minions.demoralize", {"character": "ann", "target": "mob"}),
        ("environment.impact", {"target": "ann", "yards": 2, "surface": "hard", "skill": "athletics"}),
    ],
)
async def test_a_roll_takes_a_difficulty_by_name(table, method, params):
    await table.create("mob", "minions")
    await hurt(table, "bob", "torso", shock=1, killing=1)
    assert (await table.gm.call(method, **params, difficulty="Extremely hard"))["difficulty"] == 7
    assert "difficulty" in await table.gm.fails("invalid_params", method, **params, difficulty="tricky")


async def test_sentences_use_plain_names_and_a_single_yard(table):
    await table.create("van", "object", locations=10)
    fall = await table.gm.call("environment.impact", target="bob", yards=1, surface="soft")
    assert "falls 1 yard:" in (await table.gm.entry(fall))["events"][0]["text"]
    assert "hit in part 3." in (await table.gm.entry(await shoot(table, "van", "pistol", 2, 3)))["events"][0]["text"]
    refusal = await table.p1.fails("refused", "willpower.shake_off", character="ann", location="left_leg", shock=1)
    assert "the left leg" in refusal
