import pytest

from vtt_bridge.api import Forbidden, NotFound, Refused
from vtt_bridge.testing import Table
from vtt_plugins.conformance.base import Conformance, conditions
from vtt_plugins.contracts.characters import (
    CONDITIONS,
    DEAD,
    UNCONSCIOUS,
    Character,
    Characters,
    before_action,
    sheet_changed,
    sheet_start,
)


class CharactersConformance(Conformance):
    contract = Characters

    def test_a_character_is_found_by_its_id(self, table: Table) -> None:
        self.create(table)
        ada = Character(id="ada", name="Ada", system=self.system, owner="p1")
        for method in ("get", "find", "target", "actor"):
            assert getattr(self.provider(table), method)("ada") == ada
        assert self.provider(table).has_part(ada, CONDITIONS)

    def test_a_wrong_id_or_system_is_turned_down(self, table: Table) -> None:
        self.create(table)
        with pytest.raises(NotFound):
            self.provider(table).find("nobody")
        with pytest.raises(Refused):
            self.provider(table).find("ada", "another_system")

    def test_only_the_owner_may_act_and_only_gms_know_of_the_hidden(self, table: Table) -> None:
        self.create(table)
        self.create(table, "spy", owner=None, hidden=True)
        assert table.p1.run(lambda tx: tx.use(Characters).actor(tx, "ada")).id == "ada"
        with pytest.raises(Forbidden):
            table.p2.run(lambda tx: tx.use(Characters).actor(tx, "ada"))
        with pytest.raises(NotFound):
            table.p1.run(lambda tx: tx.use(Characters).find(tx, "spy"))

    def test_the_party_is_those_with_an_owner(self, table: Table) -> None:
        self.create(table)
        self.create(table, "thug", owner=None)
        assert [each.id for each in self.provider(table).party()] == ["ada"]

    def test_only_a_difference_in_conditions_is_announced(self, table: Table) -> None:
        self.create(table)
        for _ in range(2):
            self.provider(table).change_conditions("ada", gain=["wet"], lose=["dry"])
        assert conditions(table) == ["wet"]
        assert table.p2.events("character.conditions_changed") == [{"character": "ada", "gained": ["wet"], "lost": []}]

    def test_the_dead_and_the_unconscious_cannot_act(self, table: Table) -> None:
        for state in (DEAD, UNCONSCIOUS):
            self.create(table, state, conditions=[state])
            for method in ("check_able", "check_awake"):
                with pytest.raises(Refused):
                    getattr(self.provider(table), method)(self.provider(table).get(state), "attack")

    def test_other_plugins_hear_of_new_sheets_and_of_deeds(self, table: Table) -> None:
        started, changed, deeds = table.watch(sheet_start), table.watch(sheet_changed), table.watch(before_action)
        self.create(table)
        self.provider(table).check_able(self.provider(table).get("ada"), "attack")
        assert {each["character"].id for each in started} == {each["character"].id for each in changed} == {"ada"}
        assert [each["deed"] for each in deeds] == ["attack"]
