"""Hooks as an author's file implements them."""

import pytest

from tests.conformance.campaign import campaign
from vtt_bridge.api import InvalidParams
from vtt_bridge.testing import Table


@pytest.fixture
def house(tmp_path):
    def open_table(source):
        return Table(campaign(tmp_path, house=f"\n        from vtt_bridge.api import adjust, hook\n{source}"))

    return open_table


@pytest.mark.parametrize(("action", "outcome"), [("block", "stopped"), ("dodge", "succeeded")])
def test_a_shield_gives_a_block_another_gobble_die(house, action, outcome):
    table = house("""
        @hook
        def combat_defense(defense, character, action):
            if (character, action) == ("ada", "block"):
                return adjust("a shield", gobble=defense.gobble + 1)
    """)
    for id in ("ada", "bo", "cy", "di"):
        table.create(id, "ore", stats={"body": 4, "coordination": 4})
    table.gm.call("combat.start", characters=["ada", "bo", "cy", "di"])
    table.gm.call("combat.declare", character="ada", action=action)
    for id in ("bo", "cy", "di"):
        table.gm.call("combat.declare", character=id, action="attack", target="ada")
    table.gm.call("combat.next")
    for id, height in (("ada", 9), ("bo", 8), ("cy", 7), ("di", 6)):
        table.gm.call("combat.override", character=id, sets=[{"width": 2, "height": height}])
    table.gm.call("combat.next")
    table.gm.call("combat.next")
    # A die breaks each pair, so the third attack is stopped only by the third die.
    assert {each["character"]: each["outcome"] for each in table.gm.events("combat.acted")}["di"] == outcome


def test_a_gift_can_be_earmarked_for_a_way_that_a_plugin_adds(house):
    table = house("""
        @hook
        def willpower_way():
            return "second_wind"
    """)
    table.create("ada", "ore")
    table.create("bo", "ore")
    table.gm.call("willpower.gift", character="ada", target="bo", points=2, only_for="second_wind")
    assert table.sheet("bo")["earmarked"] == {"second_wind": 2}
    with pytest.raises(InvalidParams, match="second_wind"):
        table.gm.call("willpower.gift", character="ada", target="bo", only_for="second_wnd")


def test_the_stages_of_a_percentile_attack_feed_one_another(house):
    table = house("""
        @hook
        def percentile_dice(dice):
            return adjust("nudged", roll=dice.roll - 1)

        @hook
        def percentile_reading(roll):
            return adjust("the lucky number", success=roll == 92)

        @hook
        def percentile_damage(attack):
            return adjust("by the tens", points=attack.roll.roll // 10)

        @hook
        def percentile_wound(damage):
            return adjust("a thick coat", points=damage.points - 2)

        @hook
        def percentile_aftermath(points):
            return adjust("bleeding", conditions=["bleeding"] if points.current == 43 else [])
    """)
    table.create("ada", "percentile")
    table.create("bo", "percentile")
    assert table.gm.call("percentile.attack", character="bo", target="ada", dice=[9, 3])["damage"] == 7
    assert table.sheet("ada")["conditions"] == ["bleeding"]


def test_the_stages_of_a_blow_feed_one_another(house):
    table = house("""
        @hook
        def ore_hit():
            return adjust("a low blow", location="left_leg")

        @hook
        def ore_armor(hit):
            return adjust("greaves", lar=1 if hit.location == "left_leg" else 0)

        @hook
        def wounds_aftermath(wounds):
            return adjust("a limp", conditions=["limping"] if wounds["left_leg"].shock else [])
    """)
    table.create("ada", "ore")
    dealt = table.gm.call("ore.damage", target="ada", weapon="fists", width=3, height=10)
    assert (dealt["location"], dealt["shock"]) == ("left_leg", 1)
    assert table.sheet("ada")["conditions"] == ["limping"]


def test_the_stages_of_a_madness_check_feed_one_another(house):
    table = house("""
        @hook
        def madness_stress(stress):
            return adjust("alone", rank=stress.rank + 1)

        @hook
        def madness_notches(notches, success):
            return adjust("quick to harden", hardened=notches.hardened + success)
    """)
    table.create("ada", "percentile", madness={"self": {"hardened": 2}})
    result = table.gm.call("madness.check", character="ada", gauge="self", rank=2, dice=[2, 3])
    assert (result["rolled"], result["hardened"]) == (True, 4)
