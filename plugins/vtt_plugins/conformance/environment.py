from vtt_bridge.api import adjust
from vtt_bridge.testing import Table
from vtt_plugins.conformance.base import Conformance
from vtt_plugins.conformance.wounds import damage
from vtt_plugins.contracts.damage import ore_damage, ore_wound
from vtt_plugins.contracts.environment import Environment, Impact, environment_impact

FALL = Impact(target="ada", yards=30, surface="hard")
CRASH = Impact(target="ada", mph=60, surface="hard")


class EnvironmentConformance(Conformance):
    contract = Environment

    def test_a_long_fall_hurts_at_once(self, table: Table) -> None:
        self.create(table)
        self.provider(table).impact(FALL)
        assert damage(table) > 0

    def test_a_fast_crash_hurts_at_once(self, table: Table) -> None:
        self.create(table)
        self.provider(table).impact(CRASH)
        assert damage(table) > 0

    def test_the_severity_can_be_adjusted_to_nothing(self, table: Table) -> None:
        self.create(table)
        calls = table.watch(environment_impact, adjust("a test", damage=0))
        self.provider(table).impact(FALL)
        assert ([each["impact"].target for each in calls], damage(table)) == (["ada"], 0)

    def test_the_damage_passes_the_usual_stages(self, table: Table) -> None:
        self.create(table)
        calls = table.watch(ore_damage)
        table.watch(ore_wound, adjust("a test", shock=0, killing=0))
        self.provider(table).impact(FALL)
        assert ({each["blow"].cause for each in calls}, damage(table)) == ({"impact"}, 0)
