async def test_a_copy_has_the_results_of_its_wounds_but_no_condition_that_would_never_end(table):
    await table.create("ann", "ore", wounds={"head": {"shock": 4}})
    await table.gm.call("ore.damage", target="ann", weapon="taser", width=2, height=1)
    assert (await table.gm.sheet("ann"))["conditions"] == ["unconscious", "dazed"]
    copy = await table.gm.call("character.copy", character="ann", id="twin")
    assert copy["conditions"] == ["unconscious"]
    assert copy["wounds"]["left_leg"]["shock"] == 2


async def test_groups_and_objects_copy_whole(table):
    await table.create("mob", "minions", sample="ninjas", count=7)
    await table.create("van", "object", object="minivan")
    for id in ("mob", "van"):
        await table.gm.call("character.copy", character=id, id=f"{id}2")
        assert await table.gm.sheet(f"{id}2") == {**await table.gm.sheet(id), "id": f"{id}2"}


async def test_lowering_willpower_by_hand_trims_what_was_earmarked(table):
    await table.create("ann", "ore", willpower=5, earmarked={"shake_off": 4})
    assert (await table.gm.call("character.update", character="ann", willpower=1))["earmarked"] == {"shake_off": 1}
