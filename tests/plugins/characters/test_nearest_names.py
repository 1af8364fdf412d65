import pytest

from tests.plugins.helpers import brawl

NEW = {"id": "new", "name": "New", "system": "ore"}
HIT = {"target": "nova", "width": 2, "height": 8}


@pytest.mark.parametrize(
    ("method", "params", "nearest"),
    [
        ("character.get", {"character": "thgu"}, "thug"),
        ("character.create", {**NEW, "system": "percentle"}, "percentile"),
        ("character.create", {**NEW, "stats": {"cordination": 3}}, "coordination"),
        ("character.create", {**NEW, "skils": {}}, "skills"),
        ("character.create", {**NEW, "weapons": ["rifel"]}, "rifle"),
        ("character.create", {**NEW, "armor": "riot helmut"}, "riot_helmet"),
        ("character.create", {**NEW, "body_plan": "humna"}, "human"),
        ("character.update", {"character": "ann", "obsession": "strugle"}, "struggle"),
        ("character.update", {"character": "ann", "madness": {"violense": {"failed": 1}}}, "violence"),
        ("percentile.attack", {"character": "ann", "target": "thug", "weapon": "chainsw"}, "chainsaw"),
        ("madness.check", {"character": "ann", "gauge": "isolaton", "rank": 1}, "isolation"),
        ("ore.roll", {"character": "nova", "skill": "stelth"}, "stealth"),
        ("ore.roll", {"character": "nova", "stat": "comand"}, "command"),
        ("ore.damage", {**HIT, "weapon": "carbin"}, "carbine"),
        ("ore.damage", {**HIT, "weapon": "rifle", "cover": "car dor"}, "car_door"),
        ("ore.damage", {"target": "nova", "location": "left arn", "shock": 1}, "left_arm"),
    ],
)
async def test_a_misspelt_name_is_answered_with_the_nearest_one(host, method, params, nearest):
    table = await brawl(host)
    await table.create("nova", "ore")
    kind = "not_found" if method == "character.get" else "invalid_params"
    assert nearest in await table.gm.fails(kind, method, **params)
