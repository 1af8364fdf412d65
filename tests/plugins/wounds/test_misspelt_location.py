async def test_a_misspelt_location_in_a_correction_is_answered_with_the_nearest_one(table):
    await table.create("nova", "ore")
    wounds = {"torzo": {"shock": 1}}
    assert "torso" in await table.gm.fails("invalid_params", "character.update", character="nova", wounds=wounds)
