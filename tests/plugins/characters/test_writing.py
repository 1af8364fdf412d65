"""What players may write on their own sheets, a GM's private notes, and how a sheet's parts describe themselves."""

import json

import pytest

from tests.plugins.imports.files import packed
from tests.support.campaigns import plugin, refusal

NUMBERS = {
    "stats": {"body": 4},
    "skills": {"dodge": 2},
    "powers": {"ray": {"dice": 3}},
    "weapons": ["pistol"],
    "armor": {"lar": 1},
}
NEVER = {"name": "X", "owner": "p2", "willpower": 9, "wounds": {}, "conditions": [], "gm_notes": "", "ammunition": {}}


async def test_notes_are_for_the_owner_and_gms_and_a_gms_notes_for_gms(table):
    await table.create("ann", "ore", owner="p1", gm_notes="a spy")
    result = await table.p1.call("character.update", character="ann", notes="owes Bo", color="#abc")
    for seat in (table.gm, table.p1):
        assert (await seat.entry(result))["events"][0]["text"] == "Ann: notes set to owes Bo; color set to #abc."
    result = await table.gm.call("character.update", character="ann", stats={"mind": "4d"}, gm_notes="x" * 41)
    assert (await table.gm.entry(result))["events"][0]["text"] == "Ann: stats mind from 2d to 4d; gm notes changed."
    sheets = [await seat.sheet("ann") for seat in (table.gm, table.p1, table.p2)]
    assert [(each.get("notes"), each.get("gm_notes"), each["color"]) for each in sheets] == [
        ("owes Bo", "x" * 41, "#aabbcc"),
        ("owes Bo", None, "#aabbcc"),
        (None, None, "#aabbcc"),
    ]
    await table.p2.fails("forbidden", "character.update", character="ann", notes="mine")
    await table.p1.fails("invalid_params", "character.update", character="ann", notes="x" * 20_001)
    await table.gm.call("character.copy", character="ann", id="twin", owner="p2")
    assert "notes" not in await table.p2.sheet("twin")


@pytest.mark.parametrize("players_edit", [False, True])
async def test_numbers_and_gear_need_players_edit_and_the_rest_is_never_open(table, players_edit):
    await table.create("ann", "ore", owner="p1")
    await table.create("uma", "percentile", owner="p1")
    await table.gm.call("campaign.configure", players_edit=players_edit)
    for field, value in {**NEVER, **({} if players_edit else NUMBERS)}.items():
        await table.p1.fails("forbidden", "character.update", character="ann", **{field: value})
    await table.p1.fails("forbidden", "character.update", character="uma", wound_points={"current": 1})
    if players_edit:
        assert (await table.p1.call("character.update", character="ann", **NUMBERS))["stats"]["body"] == "4d"
        assert "wound_points" not in await table.p1.call("character.update", character="uma", stats={"body": 60})
        await table.p2.fails("forbidden", "character.update", character="ann", stats={"body": 1})


async def test_notes_and_saved_rolls_survive_an_export(table):
    written = {"notes": "a\nb", "gm_notes": "c", "saved_rolls": [{"name": "Shot", "params": {"weapon": "pistol"}}]}
    await table.create("ann", "ore", **written)
    exported = await table.gm.call("character.export")
    await table.gm.call("character.delete", character="ann")
    await table.gm.call("character.import", file=packed(json.dumps(exported)))
    assert written.items() <= (await table.gm.sheet("ann")).items()


OWN_NOTES = """
    from vtt_plugins.contracts.characters import SheetPart
    class Music(Value):
        notes: list[str] = []
    MUSIC = SheetPart("{kind}", Music, viewers_of)
    class Band(Plugin):
        kinds = (MUSIC,)
"""


@pytest.mark.parametrize("kind", ["sheet.music", "sheet.notes"])
async def test_the_built_in_notes_give_way_to_a_campaigns_own(host, kind):
    table = await host.table(plugins={"band": plugin(OWN_NOTES.format(kind=kind))})
    await table.create("ann", "ore", owner="p1", notes=["do", "re"])
    assert (await table.p2.sheet("ann"))["notes"] == ["do", "re"]
    await table.p1.fails("forbidden", "character.update", character="ann", notes=["mi"])


async def test_the_built_in_notes_give_way_to_a_packs_field(table):
    await table.gm.call("pack.save", name="band", text='[fields.notes]\ntype = "counter"\nstart = 7')
    assert (await table.create("ann", "ore"))["notes"] == 7


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ('SheetPart("sheet.a", Mine, owner_of, drawn_as={"luck": "dial"})', "one of counter, track"),
        ('SheetPart("sheet.a", Mine, owner_of, edited_by="anyone")', "edited_by is one of"),
        ('Button("Go", needs=["ore"])', "a Button takes lists"),
        ('@command("my.go", button=Button("Go", lead=["luk"]))\ndef go(tx, params: Mine): pass', "luck"),
    ],
)
def test_a_mistake_in_a_description_is_named(host, source, words):
    imports = "from vtt_bridge.api import *\nfrom vtt_plugins.contracts.characters import SheetPart\n"
    whole = f"{imports}class Mine(Value):\n    luck: int = 0\n{source}\n"
    assert words in refusal(host.write_campaign(plugins={"mine": whole}))


async def test_a_player_cannot_heal_by_changing_body(host):
    table = await host.table("players_edit = true")
    await table.create("uma", "percentile", owner="p1", wound_points={"current": 10, "max": 50})
    for body in (1, 50, 60):
        await table.p1.call("character.update", character="uma", stats={"body": body})
    assert (await table.gm.sheet("uma"))["wound_points"] == {"current": 10, "max": 50}


async def test_a_part_may_have_a_title_and_a_place_of_its_own(host):
    source = plugin("""
        from dataclasses import dataclass
        from vtt_plugins.contracts.characters import SheetPart
        class Luck(Value):
            luck: int = 3
        @dataclass(frozen=True, eq=False)
        class Placed(SheetPart):
            place: int = 0
            title = property(lambda self: "Luck")
        LUCK = Placed("sheet.luck", Luck, owner_of, place=2)
        class Lucky(Plugin):
            kinds = (LUCK,)
    """)
    table = await host.table(plugins={"lucky": source})
    assert (await table.create("ann", "ore"))["luck"] == 3
