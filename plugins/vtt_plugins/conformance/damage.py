import pytest

from vtt_bridge.api import Refused, adjust
from vtt_bridge.testing import Table
from vtt_plugins.conformance.base import Conformance
from vtt_plugins.conformance.wounds import HARM, damage, roomiest
from vtt_plugins.contracts import damage as hooks
from vtt_plugins.contracts.characters import Characters
from vtt_plugins.contracts.damage import Blow, Damage, Layer, Wielded
from vtt_plugins.contracts.pools import DiceSet

CLUB = Wielded(name="test_club", damage="W in SK", skill="melee_weapon", reach="melee")
BLOW = Blow(target="ada", weapon=CLUB.name, arms=CLUB, set=DiceSet(width=2, height=8))


class DamageConformance(Conformance):
    contract = Damage

    def test_a_blow_is_marked_and_announced_as_it_is_returned(self, table: Table) -> None:
        self.create(table)
        dealt = self.provider(table).strike(BLOW)
        [event] = table.p1.events("ore.damaged")
        assert {field: event[field] for field in dict(dealt)} == dict(dealt)
        assert damage(table) > 0

    def test_a_blow_passes_each_stage_and_is_then_reported(self, table: Table) -> None:
        self.create(table)
        names = ("ore_hit", "ore_armor", "ore_damage", "ore_wound", "ore_absorb", "ore_hurt", "ore_struck")
        calls = {name: table.watch(name) for name in names}
        self.provider(table).strike(BLOW)
        assert [name for name in names if not calls[name]] == []

    def test_damage_that_is_absorbed_is_not_marked(self, table: Table) -> None:
        self.create(table)
        table.watch(hooks.ore_absorb, True)
        self.provider(table).strike(BLOW)
        assert damage(table) == 0

    def test_spread_harm_can_be_adjusted_and_is_announced(self, table: Table) -> None:
        self.create(table)
        location = roomiest(table)
        table.watch(hooks.ore_wound, adjust("a test", shock=3, killing=0))
        dealt = self.provider(table).spread(Blow(target="ada", cause="cold"), {location: HARM})
        assert (dealt[location].shock, dealt[location].killing) == (3, 0)
        assert [event["cause"] for event in table.p1.events("ore.harmed")] == ["cold"]

    def test_another_plugin_can_name_a_weapon_and_change_it(self, table: Table) -> None:
        self.create(table)
        table.watch(hooks.weapon_named, CLUB)
        table.watch(hooks.ore_weapon, adjust("a test", penetration=4))
        arms = self.provider(table).weapon(CLUB.name, "ada")
        assert (arms.name, arms.penetration) == (CLUB.name, 4)

    def test_anyone_has_a_weapon_to_fall_back_on(self, table: Table) -> None:
        self.create(table)
        provider, ada = self.provider(table), table.run(lambda tx: tx.use(Characters).get(tx, "ada"))
        arms = provider.weapon(None, "ada")
        provider.check_wields(ada, arms, [])
        attempt = provider.attempt(ada, arms)
        assert (attempt.character, attempt.action) == ("ada", "attack")

    def test_a_character_of_another_system_is_no_target(self, table: Table) -> None:
        self.create(table)
        ada = table.run(lambda tx: tx.use(Characters).get(tx, "ada"))
        self.provider(table).check_target(ada)
        with pytest.raises(Refused):
            self.provider(table).check_target(ada.but(system="percentile"))

    def test_a_layer_keeps_the_rating_that_it_was_given(self, table: Table) -> None:
        self.create(table)
        assert [layer.lar for layer in self.provider(table).layers("ada", [Layer(lar=2)])] == [2]
