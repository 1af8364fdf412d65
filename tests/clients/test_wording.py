"""What the table page makes of a real server's errors."""

from tests.clients.node import CLIENTS

ANN, UMA = {"character": "ann"}, {"character": "uma"}
FAULTS = {
    "Value (in skills, First Aid) should be at least 0 (you gave -5).": (
        "character.update",
        {**UMA, "skills": {"First Aid": {"stat": "mind", "value": -5}}},
    ),
    "Body (in stats) should be a whole number (you gave “lots; a_b is required”).": (
        "character.update",
        {**UMA, "stats": {"body": "lots; a_b is required"}},
    ),
    "First aid (in skills): cannot read “3x” as a pool; write it like 6d, or 4d+2hd+1wd for": (
        "character.update",
        {**ANN, "skills": {"first_aid": "3x"}},
    ),
    "In stats, there is no field “bdy”; did you mean “body”?": ("character.update", {**ANN, "stats": {"bdy": 2}}),
    "Name should have at least 1 character.": ("character.update", {**ANN, "name": ""}),
    'Id: “it\'s "me"!” cannot be an id:': ("character.create", {"id": 'it\'s "me"!', "name": "Me", "system": "ore"}),
    "Face (in also, row 2) should be at most 10 (you gave 11).": (
        "combat.act",
        {**ANN, "also": [{"action": "dodge"}, {"action": "dodge", "face": 11}]},
    ),
    "Extra time should be at least 0 (you gave -1); choose set should be true or false.": (
        "ore.roll",
        {"pool": "4d", "extra_time": -1, "choose_set": None},
    ),
    "There is no field “extra_tim”; did you mean “extra time”?": ("ore.roll", {"pool": "4d", "extra_tim": 1}),
    "Target is required.": ("ore.damage", {}),
    "There is no location “x_y.z”; choose from head, left arm, left leg, right arm, right leg, torso.": (
        "ore.damage",
        {"target": "ann", "location": "x_y.z", "shock": 1},
    ),
    "Targets should have at least 1 item, not 0; temperature should be freezing or sub zero (you gave “mild”).": (
        "environment.cold",
        {"targets": [], "temperature": "mild"},
    ),
    "Cannot read “2d6_x; 1.5” as plain dice; write them like 2d6+3, 4d6kh3, 3d6!, 4dF or d%.": (
        "dice.roll",
        {"notation": "2d6_x; 1.5"},
    ),
    "d6kh3 has to keep at least one die": ("dice.roll", {"notation": "d6kh3"}),
}


async def shown(node, messages):
    file = (CLIENTS / "table" / "wording.js").as_uri()
    return await node("return messages.map((await load(file)).forPeople)", messages=messages, file=file)


async def test_faults_are_put_in_plain_words_and_typed_text_is_left_alone(table, node):
    await table.create("ann", "ore")
    await table.create("uma", "percentile", name="Dr.No_2 'Ace' Lee")
    messages = [await table.gm.fails("invalid_params", method, **params) for method, params in FAULTS.values()]
    for words, start in zip(await shown(node, messages), FAULTS, strict=True):
        assert words.startswith(start)
    refusal = await table.gm.fails("refused", "ore.roll", **UMA, stat="body")
    assert await shown(node, [refusal]) == [
        "That takes the stats of a Wild Talents sheet, and Dr.No_2 'Ace' Lee has an Unknown Armies sheet."
    ]
