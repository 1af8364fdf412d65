import pytest

from tests.plugins.helpers import attack, brawl, conditions, pick, points

BELL = "[settings.percentile.weapons.bell]\nheavy = true\nlarge = true"


@pytest.mark.parametrize(
    ("weapon", "roll", "damage"),
    [
        (None, 17, 8),
        (None, 20, 12),
        (None, 5, 15),
        (None, 26, 0),
        ("Kitchen Knife", 17, 11),
        ("sword", 17, 14),
        ("chainsaw", 17, 17),
        ("chainsaw", 20, 21),
        ("pistol", 17, 17),
        ("pistol", 23, 23),
        ({"heavy": True}, 17, 11),
        ({"firearm": True, "heavy": True, "large": True}, 23, 23),
    ],
)
async def test_a_hit_deals_the_dice_added_or_with_a_firearm_the_roll(host, weapon, roll, damage):
    table = await brawl(host)
    result = await attack(table, roll, **({"weapon": weapon} if weapon else {}))
    assert (result["damage"], await points(table, "thug")) == (damage, 50 - damage)


@pytest.mark.parametrize(
    ("setting", "weapon", "roll", "usual", "changed"),
    [
        ("zero_face = 0", "fists", 20, 12, 2),
        ("oacowa_kills = false", "fists", 1, 100, 11),
        ("oacowa_kills = false", "pistol", 1, 100, 1),
        ("cap_firearms = true\nweapons.pistol.max_damage = 30", "pistol", 64, 64, 30),
        ("cap_firearms = false\nweapons.pistol.max_damage = 30", "pistol", 64, 64, 64),
        ("matched_weapon_hits = true", "knife", 44, 11, 44),
        ("matched_weapon_hits = true", "knife", 45, 12, 12),
        ("matched_weapon_hits = true", "fists", 44, 8, 8),
    ],
)
async def test_each_damage_setting_changes_its_own_case(host, setting, weapon, roll, usual, changed):
    for name, line, damage in (("usual", "", usual), ("changed", setting, changed)):
        table = await host.table(f"[settings.percentile]\n{line}", name=name)
        await table.create("ann", "percentile", skills={"struggle": 90})
        await table.create("thug", "percentile", stats={"body": 100})
        await attack(table, roll, weapon=weapon)
        assert await points(table, "thug") == 100 - damage, name


async def test_a_campaign_can_add_a_weapon(host):
    assert (await attack(await brawl(host, BELL), 17, weapon="bell"))["damage"] == 14


@pytest.mark.parametrize(("setting", "threshold"), [("", 5), ("unconscious_at = 10", 10)])
async def test_few_points_knock_out_and_none_kill(host, setting, threshold):
    table = await brawl(host, f"[settings.percentile]\n{setting}")
    for damage, expected in ((49 - threshold, set()), (1, {"unconscious"}), (99, {"dead"})):
        await table.gm.call("percentile.damage", target="thug", points=damage)
        assert await conditions(table, "thug") == expected
        if expected:
            await table.gm.fails("refused", "percentile.attack", character="thug", target="ann", skill="struggle")
    assert await points(table, "thug") == 0


async def test_only_a_gm_gets_figures_and_the_others_get_words(host):
    table = await brawl(host)
    unhurt = (await table.p1.sheet("thug"))["condition"]
    host.dice.script = [1, 7]
    result = await table.p1.call("percentile.attack", character="ann", target="thug", skill="struggle")
    assert "damage" not in result
    assert (await table.gm.events(result, "percentile.wounded"))[0]["damage"] == 8
    for peer in (table.p1, table.p2, table.overlay):
        [wounded] = await peer.events(result, "percentile.wounded")
        assert wounded["condition"] == (await peer.sheet("thug"))["condition"] != unhurt
        assert not {"damage", "wound_points"} & wounded.keys()
        assert "wound_points" not in str(peer.received)
        assert not any("points" in step["after"] for step in (await peer.entry(result))["trace"])


async def test_a_campaign_can_add_words_for_a_condition(host):
    table = await brawl(host, "[settings.percentile.conditions]\nwinded = 80")
    await attack(table, 17)
    assert (await table.p1.sheet("thug"))["condition"] == "winded"


@pytest.mark.parametrize(("setting", "seen"), [("", 1), ("secret_attacks = true", 0)])
async def test_attacks_on_the_party_can_be_made_secret(host, setting, seen):
    table = await brawl(host, f"[settings.percentile]\n{setting}")
    incoming, outgoing = await attack(table, 12, "thug", "ann"), await attack(table, 12)
    assert len(await table.p1.events(incoming, "percentile.rolled")) == seen
    assert len(await table.p1.events(outgoing, "percentile.rolled")) == 1
    assert await points(table, "ann") == 47


async def test_a_focus_shift_helps_the_shifter_and_whoever_shoots_back(host):
    table = await brawl(host, skills={})
    await table.gm.call("character.update", character="thug", wound_points={"current": 90, "max": 90})
    shot = await attack(table, 45, skill="firearms", weapon="pistol", shift=30)
    assert pick(shot, "chance", "success") == (45, True)
    assert (await attack(table, 99, "thug", "ann", "firearms", weapon="pistol"))["chance"] == 70
    assert (await table.p1.call("percentile.roll", character="ann", skill="firearms"))["chance"] == 15


@pytest.mark.parametrize(("setting", "chance"), [("", 55), ("shifts_add = false", 45)])
async def test_two_shifts_add_up_unless_the_campaign_takes_the_larger(host, setting, chance):
    table = await brawl(host, f"[settings.percentile]\n{setting}")
    await table.gm.call("percentile.shift", character="thug", shift=20)
    assert (await attack(table, 99, shift=10))["chance"] == chance


async def test_a_shift_is_at_most_thirty_and_cannot_be_taken_back_until_the_round_ends(host):
    table = await brawl(host)
    await table.p1.fails("invalid_params", "percentile.shift", character="ann", shift=31)
    await table.p1.call("percentile.shift", character="ann", shift=30)
    await table.p1.fails("refused", "percentile.shift", character="ann", shift=10)
    assert (await attack(table, 99, shift=30))["chance"] == 55
    await table.gm.call("clock.advance", rounds=1)
    assert (await attack(table, 99))["chance"] == 25
