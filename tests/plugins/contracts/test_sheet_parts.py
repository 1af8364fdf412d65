import pytest

LUCK = """
    from vtt_bridge.api import InvalidParams, Plugin, Value, hook, owner_of
    from vtt_plugins.contracts.characters import SheetPart

    class Luck(Value):
        luck: int = 0

    LUCK = SheetPart("sheet.luck", Luck, owner_of, systems=("ore", "fable"))

    class LuckPlugin(Plugin):
        kinds = (LUCK,)

        @hook
        def sheet_start(self, character, part):
            return Luck(luck=len(character.name)) if part is LUCK else None

        @hook
        def sheet_changed(self, tx, character, edit):
            before = edit.before(LUCK)
            if before and LUCK.of(tx, character.id).luck > before.luck + 1:
                raise InvalidParams("luck rises by one at a time")
"""


@pytest.fixture
async def table(host):
    return await host.table(plugins={"luck": LUCK})


@pytest.mark.parametrize("system", ["ore", "fable"])
async def test_a_plugins_part_is_started_copied_and_guarded_with_the_sheet(table, system):
    await table.create("nova", system, owner="p1")
    assert (await table.p1.sheet("nova"))["luck"] == 4
    assert "luck" not in await table.p2.sheet("nova")
    assert (await table.create("kit", system, luck=9))["luck"] == 9
    assert (await table.gm.call("character.copy", character="kit", id="twin"))["luck"] == 9


async def test_a_plugin_can_check_an_edit_against_the_sheet_as_it_was(table):
    await table.create("nova", "ore")
    assert "one at a time" in await table.gm.fails("invalid_params", "character.update", character="nova", luck=6)
    assert (await table.gm.call("character.update", character="nova", luck=5))["luck"] == 5


async def test_a_part_is_only_on_the_sheets_of_its_systems(table):
    assert "luck" not in await table.create("ann", "percentile")
    await table.gm.fails("invalid_params", "character.update", character="ann", luck=1)
