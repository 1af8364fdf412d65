from vtt_bridge.api import adjust
from vtt_bridge.testing import Table
from vtt_plugins.conformance.base import Conformance, conditions
from vtt_plugins.contracts.wounds import (
    INJURIES,
    Boxes,
    Harm,
    Location,
    Wounds,
    body_of,
    wounds_aftermath,
    wounds_marked,
)

HARM = Harm(shock=1, killing=1)


def boxes(table: Table) -> dict[str, Boxes]:
    return table.run(lambda tx: tx.use(Wounds).boxes(tx, "ada"))


def roomiest(table: Table) -> str:
    found = boxes(table)
    return max(found, key=lambda name: found[name].boxes)


def damage(table: Table) -> int:
    return sum(each.weight for each in boxes(table).values())


class WoundsConformance(Conformance):
    contract = Wounds

    def test_each_height_hits_exactly_one_location(self, table: Table) -> None:
        self.create(table)
        body = self.provider(table).locations("ada")
        assert sorted(face for location in body.values() for face in location.faces) == list(range(1, 11))

    def test_a_new_character_has_empty_boxes_at_each_location(self, table: Table) -> None:
        self.create(table)
        assert boxes(table).keys() == self.provider(table).locations("ada").keys()
        assert damage(table) == 0

    def test_marked_damage_is_stored_and_announced(self, table: Table) -> None:
        self.create(table)
        self.provider(table).mark("ada", {roomiest(table): HARM})
        hurt = {name: each for name, each in boxes(table).items() if each.weight}
        assert hurt
        assert table.run(lambda tx: INJURIES.of(tx, "ada").wounds).items() >= hurt.items()
        [event] = table.p1.events("wounds.marked")
        assert event["target"] == "ada"
        assert event["wounds"].items() >= {name: dict(each) for name, each in hurt.items()}.items()

    def test_the_wounds_of_a_character_who_is_not_shown_are_kept_from_players(self, table: Table) -> None:
        self.create(table, owner=None)
        self.provider(table).mark("ada", {roomiest(table): HARM})
        assert (len(table.gm.events("wounds.marked")), table.p1.events("wounds.marked")) == (1, [])

    def test_other_plugins_are_told_what_was_marked(self, table: Table) -> None:
        self.create(table)
        for hit in (True, False):
            before, calls = boxes(table), table.watch(wounds_marked)
            self.provider(table).mark("ada", {roomiest(table): HARM}, hit=hit)
            assert calls == [{"target": "ada", "before": before, "after": boxes(table), "hit": hit, "was_dead": False}]

    def test_far_more_damage_than_fits_is_no_error(self, table: Table) -> None:
        self.create(table)
        self.provider(table).mark("ada", dict.fromkeys(boxes(table), Harm(shock=1000, killing=1000)))
        assert damage(table) > 0

    def test_mending_gives_back_the_boxes_and_lifts_only_what_the_wounds_brought(self, table: Table) -> None:
        self.create(table, conditions=["cursed"])
        whole, location = boxes(table), roomiest(table)
        self.provider(table).mark("ada", {location: Harm(shock=whole[location].boxes)})
        self.provider(table).mend("ada", whole)
        assert (boxes(table), conditions(table)) == (whole, ["cursed"])

    def test_the_aftermath_decides_the_conditions(self, table: Table) -> None:
        self.create(table)
        table.watch(wounds_aftermath, adjust("a test", conditions=["marked"]))
        self.provider(table).reassess("ada")
        assert "marked" in conditions(table)

    def test_marking_asks_for_the_aftermath_of_the_new_wounds(self, table: Table) -> None:
        self.create(table)
        calls = table.watch(wounds_aftermath)
        self.provider(table).mark("ada", {roomiest(table): HARM})
        assert boxes(table) in [each["wounds"] for each in calls]

    def test_another_plugin_can_give_a_target_its_body(self, table: Table) -> None:
        self.create(table)
        body = {"shell": Location(role="part", faces=list(range(1, 11)), boxes=7)}
        table.watch(body_of, body)
        assert self.provider(table).locations("ada") == body
        assert boxes(table).keys() == {"shell"}
