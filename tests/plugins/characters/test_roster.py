import pytest

from tests.plugins.helpers import brawl, hurt, marks, pick


async def listed(peer):
    return {each["id"]: each["name"] for each in (await peer.call("character.list"))["characters"]}


async def test_a_percentile_sheet_takes_short_and_long_forms(table):
    skills = {"Struggle": 25, "Read Tarot": {"stat": "Soul", "value": 30}}
    await table.create("ann", "Percentile", stats={"Body": 65}, skills=skills, weapons=["Kitchen-Knife"])
    sheet = await table.gm.sheet("ann")
    assert sheet["stats"] == {"body": 65, "speed": 50, "mind": 50, "soul": 50}
    assert sheet["skills"] == {"struggle": {"stat": "body", "value": 25}, "read_tarot": {"stat": "soul", "value": 30}}
    assert pick(sheet, "wound_points", "weapons") == ({"current": 65, "max": 65}, ["knife"])


async def test_an_ore_sheet_takes_numbers_text_and_objects(table):
    skills = {"First Aid": 2, "dodge": "1d 1w", "sailing": {"stat": "Sense", "dice": 3}}
    await table.create("nova", "ore", stats={"body": 4, "MIND": "3D + 1HD"}, skills=skills)
    sheet = await table.gm.sheet("nova")
    assert pick(sheet["stats"], "body", "mind", "charm") == ("4d", "3d+1hd", "2d")
    found = {name: pick(skill, "stat", "dice") for name, skill in sheet["skills"].items()}
    assert found == {"first_aid": ("mind", "2d"), "dodge": ("coordination", "1d+1wd"), "sailing": ("sense", "3d")}


async def test_a_sheet_that_makes_no_sense_creates_nothing(table):
    for system, params in (
        ("ore", {"stats": {"body": "6d6"}}),
        ("ore", {"stats": {"body": True}}),
        ("ore", {"wound_points": {"current": 1}}),
        ("ore", {"wounds": {"head": {"shock": 5}}}),
        ("percentile", {"skills": {"tarot": 30}}),
        ("percentile", {"wound_points": {"current": 51}}),
        ("percentile", {"armor": {"lar": 1}}),
    ):
        await table.gm.fails("invalid_params", "character.create", id="x", name="X", system=system, **params)
    assert await listed(table.gm) == {}


async def test_an_id_is_used_once(host):
    table = await brawl(host)
    await table.gm.fails("conflict", "character.create", id="ann", name="Other", system="ore")
    await table.gm.fails("conflict", "character.copy", character="thug", id="ann")
    assert await listed(table.overlay) == {"ann": "Ann", "thug": "Thug"}


async def test_a_copy_has_the_whole_sheet_but_no_owner_and_goes_its_own_way(table):
    await table.create("nova", "ore", owner="p1", stats={"body": 4}, wounds={"head": {"shock": 1}}, willpower=7)
    await table.gm.call("character.copy", character="nova", id="twin", name="Twin")
    expected = {**await table.gm.sheet("nova"), "id": "twin", "name": "Twin", "owner": None}
    assert await table.gm.sheet("twin") == expected
    await hurt(table, "twin", "head", shock=1)
    assert [await marks(table, id) for id in ("nova", "twin")] == [{"head": (1, 0)}, {"head": (2, 0)}]


async def test_deleting_a_character_leaves_nothing_of_it_and_can_be_undone(host):
    table = await brawl(host)
    await table.p1.call("percentile.shift", character="ann", shift=10)
    await table.gm.call("madness.check", character="ann", gauge="self", rank=1, dice=[9, 9])
    before = await table.gm.documents()
    result = await table.gm.call("character.delete", character="ann")
    assert await listed(table.p1) == {"thug": "Thug"}
    left = await table.gm.documents()
    assert not [key for key, value in left.items() if key[1] == "ann" or "'ann'" in str(value)]
    await table.gm.call("log.undo", seq=result["seq"])
    assert await table.gm.documents() == before


async def test_a_player_acts_only_for_a_character_of_their_own(host):
    table = await brawl(host)
    roll = {"character": "ann", "skill": "struggle"}
    await table.p2.fails("forbidden", "percentile.roll", **roll)
    await table.p1.fails("forbidden", "character.update", character="ann", stats={"body": 99})
    await table.gm.call("character.update", character="ann", owner="p2")
    assert (await table.p2.call("percentile.roll", **roll))["chance"] == 25
    await table.p1.fails("forbidden", "percentile.roll", **roll)
    await table.gm.call("character.update", character="ann", owner=None)
    await table.p2.fails("forbidden", "percentile.roll", **roll)


async def test_a_character_cannot_play_by_another_games_rules(host):
    table = await brawl(host)
    assert "Ann has an Unknown Armies sheet" in await table.p1.fails(
        "refused", "ore.roll", character="ann", stat="body"
    )


@pytest.mark.parametrize("system", ["ore", "percentile"])
@pytest.mark.parametrize("setting", ["", "carried_only = true"])
async def test_a_campaign_can_hold_players_to_the_weapons_that_they_carry(host, system, setting):
    table = await host.table(f"[settings.characters]\n{setting}")
    await table.create("ann", system, owner="p1", weapons=["Pistol"])
    await table.create("thug", system)

    async def outcome(peer, weapon):
        host.dice.script = [9, 8]
        reply = await (await peer.send(f"{system}.attack", character="ann", target="thug", weapon=weapon))
        return reply["error"]["data"]["kind"] if "error" in reply else "rolled"

    outcomes = [await outcome(table.p1, weapon) for weapon in ("pistol", "fists", "rifle")]
    assert outcomes == ["rolled", "rolled", "refused" if setting else "rolled"]
    assert await outcome(table.gm, "rifle") == "rolled"
