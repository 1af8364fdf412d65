"""One line swaps a subsystem for a subclass with one other rule. It conforms, and its dependants follow it."""

import pytest

from tests.conformance.campaign import replacing
from vtt_bridge.api import Refused
from vtt_bridge.testing import Table
from vtt_plugins import conformance


class Swapped:
    @pytest.fixture
    def table(self, tmp_path):
        return Table(replacing(tmp_path, self.name, self.rule))


def marks(table, id="ada"):
    wounds = table.sheet(id)["wounds"]
    return {name: (at["shock"], at["killing"]) for name, at in wounds.items() if at["shock"] or at["killing"]}


class TestDoubledRecovery(Swapped, conformance.PercentileConformance):
    name = "percentile"
    rule = "def restore(self, tx, target, points): return super().restore(tx, target, 2 * points)"

    def test_healing_follows_it_and_madness_still_rolls(self, table):
        table.create("ada", "percentile", wound_points={"current": 20, "max": 50})
        table.gm.call("healing.restore", target="ada", points=5)
        assert table.sheet("ada")["wound_points"]["current"] == 30
        assert table.gm.call("madness.check", character="ada", gauge="self", rank=3, dice=[2, 3])["hardened"] == 1


class TestNoLowSets(Swapped, conformance.PoolsConformance):
    name = "ore_pools"
    rule = """
        def roll(self, tx, attempt, then=None):
            return super().roll(tx, self._harder(attempt), then)

        def plan(self, tx, attempt):
            return super().plan(tx, self._harder(attempt))

        def _harder(self, attempt):
            return attempt.but(difficulty=max(attempt.difficulty, 5))
    """

    def test_attacks_follow_it(self, table):
        table.create("ada", "ore")
        table.create("bo", "ore")
        for face, expected in ((4, {}), (8, {"torso": (2, 0)})):
            table.gm.call("ore.attack", character="bo", target="ada", weapon="fists", dice=[face, face])
            assert marks(table) == expected


class TestKillingAlsoShocks(Swapped, conformance.WoundsConformance):
    name = "wounds"
    rule = """
        def mark(self, tx, target, harms, *, hit=True):
            worse = {name: harm.but(shock=harm.shock + harm.killing) for name, harm in harms.items()}
            super().mark(tx, target, worse, hit=hit)
    """

    def test_damage_follows_it_and_healing_works_over_it(self, table):
        table.create("ada", "ore")
        table.gm.call("ore.damage", target="ada", location="torso", killing=2)
        assert marks(table) == {"torso": (2, 2)}
        table.gm.call("healing.rest", target="ada", kind="night")
        assert marks(table) == {"torso": (1, 2)}


class TestOneShockAtATime(Swapped, conformance.HealingConformance):
    name = "healing"
    rule = """
        def cure(self, tx, target, cures, source):
            super().cure(tx, target, {name: each.but(shock=min(each.shock, 1)) for name, each in cures.items()}, source)
    """

    def test_a_healing_miracle_and_rest_follow_it(self, table):
        table.create("ada", "ore", wounds={"torso": {"shock": 6}}, powers={"mend": {"dice": "3d", "heals": True}})
        table.gm.call("miracle.use", character="ada", power="mend", location="torso", dice=[9, 9, 9])
        assert marks(table) == {"torso": (5, 0)}
        table.gm.call("healing.rest", target="ada", kind="night")
        assert marks(table) == {"torso": (4, 0)}


class TestEverythingIsSoft(Swapped, conformance.EnvironmentConformance):
    name = "environment"
    rule = "def impact(self, tx, impact): super().impact(tx, impact.but(surface='soft'))"

    def test_a_fall_on_concrete_is_like_one_on_a_mattress(self, table, tmp_path):
        (tmp_path / "plain").mkdir()
        (tmp_path / "plain" / "campaign.toml").touch()

        def fall(table, surface):
            table.create("ada", "ore")
            table.dice = [8] * 100
            table.gm.call("environment.impact", target="ada", yards=10, surface=surface)
            return marks(table)

        soft, hard = (fall(Table(tmp_path / "plain"), surface) for surface in ("soft", "hard"))
        assert fall(table, "hard") == soft != hard


class TestDearerSpending(Swapped, conformance.WillpowerConformance):
    name = "willpower"
    rule = "def spend(self, tx, character, points, way): return super().spend(tx, character, points + 1, way)"

    def test_inspiration_costs_more_and_still_adds_its_die(self, table):
        table.create("ada", "ore", owner="p1", base_will=4, willpower=3)
        assert table.p1.call("willpower.inspiration", character="ada")["willpower"] == 1
        assert len(table.p1.call("ore.roll", character="ada", stat="body")["faces"]) == 3
        with pytest.raises(Refused, match="costs 2"):
            table.p1.call("willpower.inspiration", character="ada")
