"""`campaign.settings`: what each setting and table means, what it is, and what has set it."""

OWN = '''
from vtt_bridge.api import Plugin, Settings

class Grit(Settings):
    most_grit: int = 4
    """How much there can be. A house guess."""
    prices: dict[str, int] = {"ale": 1}

class Own(Plugin):
    settings: Grit
'''
PACK = """title = "Big pools"
[settings.ore]
cap = 12
weapons.rifle.penetration = 2
[settings.columns.ore.weapons]
noise = 1
"""
# From the rulings that the manual marks as house defaults, and the tables whose rows are.
HOUSE = """ore.reports_mishaps ore.har_layers ore.lar_layers ore.knockback_body combat.contests_by combat.pins_restrict
combat.choke_damage combat.fall_location combat.suppression_width combat.knockback_yards combat.person_weight
willpower.shake_off_revives environment.impact_every_location environment.armor_softens_impact environment.threats
environment.automatic_width environment.second_location environment.cold_shock minions.every_set_hits
minions.shock_to_remove minions.area_removes minions.demoralizing_removes percentile.shifts_add percentile.weapons
percentile.conditions healing.points_a_day"""


async def described(table):
    found = await table.gm.call("campaign.settings")
    return {".".join(each["path"]).removeprefix("settings."): each for each in found["settings"] + found["tables"]}


async def test_every_built_in_setting_is_explained_and_house_guesses_are_marked(table):
    found = await described(table)
    assert list(found)[:2] == ["player_dice", "players_edit"]
    assert set((await table.gm.call("table.list"))["tables"]) <= found.keys()
    assert {name for name, each in found.items() if each["house"]} == set(HOUSE.split())
    for each in found.values():
        words = f"{each['group']} {each['title']} {each['about']}"
        assert each["about"], words
        assert not any(jargon in words for jargon in ("_", "`", "ORE", "percentile")), words


async def test_each_layer_that_sets_something_is_named(host):
    table = await host.table("[settings.ore]\ncap = 14\nweapons.knife = false\narmor.padding.lar = 2")
    await table.gm.call("pack.save", name="big", text=PACK)
    folder = host.folder.campaign("test") / "tables"
    folder.mkdir(exist_ok=True)
    (folder / "ore.weapons.csv").write_text("name,penetration\nRifle,3\n", encoding="utf-8")
    found = await described(table)
    cap, weapons = found["ore.cap"], found["ore.weapons"]
    assert (cap["value"], cap["default"]) == (14, 10)
    assert [(each["kind"], each["value"]) for each in cap["set_by"]] == [("pack", 12), ("campaign", 14)]
    assert [each["name"] for each in weapons["set_by"]["rifle"]] == ["Big pools", "ore.weapons.csv"]
    assert (weapons["rows"]["rifle"]["penetration"], weapons["rows"]["rifle"]["noise"]) == (3, 1)
    assert weapons["type"]["properties"]["noise"] == {"type": "number", "default": 1}
    assert "knife" in weapons["default"].keys() & weapons["set_by"].keys() - weapons["rows"].keys()
    assert found["ore.armor"]["set_by"]["full_body_padding"][0]["key"] == "padding"


async def test_a_plugins_own_settings_are_described_and_those_of_one_that_is_off_are_not(host):
    found = await described(await host.table('disable = ["madness"]', plugins={"own": OWN}))
    grit = found["own.most_grit"]
    assert (grit["group"], grit["title"], grit["about"], grit["house"]) == (
        "Own",
        "Most grit",
        "How much there can be.",
        True,
    )
    assert (found["own.prices"]["rows"], found["own.prices"]["merges"]) == ({"ale": 1}, False)
    assert "madness.gauges" not in found
