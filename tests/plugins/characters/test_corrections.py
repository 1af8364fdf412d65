from tests.plugins.helpers import brawl, conditions, marks, pick, victim


async def update(table, id, **values):
    return await table.gm.call("character.update", character=id, **values)


async def test_objects_merge_and_null_removes_a_key(host):
    table = await brawl(host, stats={"mind": 70})
    sheet = await update(table, "ann", name="Anne", stats={"soul": 30}, skills={"Firearms": None, "struggle": 40})
    assert (sheet["name"], *pick(sheet["stats"], "mind", "soul")) == ("Anne", 70, 30)
    assert sheet["skills"] == {"struggle": {"stat": "body", "value": 40}}


async def test_conditions_follow_corrected_wound_points(host):
    table = await brawl(host)
    for current, expected in ((0, ["dead"]), (5, ["unconscious"]), (50, [])):
        sheet = await update(table, "ann", wound_points={"current": current})
        assert pick(sheet, "conditions", "condition") == (expected, expected[0] if expected else "unhurt")


async def test_a_change_of_body_keeps_the_damage_taken(host):
    table = await brawl(host, wound_points={"current": 40})
    assert (await update(table, "ann", stats={"body": 70}))["wound_points"] == {"current": 60, "max": 70}


async def test_conditions_follow_corrected_wounds_and_those_set_by_the_gm_stay(table):
    id = await victim(table, conditions=["cursed"])
    for shock, killing, expected in ((0, 4, {"dead"}), (1, 3, {"unconscious"}), (0, 3, set())):
        await update(table, id, wounds={"Head": {"shock": shock, "killing": killing}})
        assert await conditions(table, id) == {"cursed", *expected}


async def test_the_gm_can_overrule_a_condition_and_leave_the_wounds(table):
    id = await victim(table, wounds={"head": {"shock": 4}})
    assert await conditions(table, id) == {"unconscious"}
    await update(table, id, conditions=[])
    await update(table, id, name="Tough", stats={"mind": 3})
    assert (await conditions(table, id), await marks(table, id)) == (set(), {"head": (4, 0)})


async def test_a_correction_that_is_partly_wrong_changes_nothing(table):
    id = await victim(table)
    before = await table.gm.documents()
    wrong = {"name": "Other", "wounds": {"head": {"shock": 3, "killing": 2}}}
    await table.gm.fails("invalid_params", "character.update", character=id, **wrong)
    assert await table.gm.documents() == before
