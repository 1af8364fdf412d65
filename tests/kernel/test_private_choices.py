async def test_a_private_command_asks_no_other_seat(table):
    await table.create("bob", "percentile", owner="p1")
    check = await table.gm.call(
        "madness.check", character="bob", gauge="self", rank=3, dice=[9, 9], visibility="private"
    )
    assert (await table.gm.documents())["choice", check["choice"]]["owner"] is None
    assert [kind for kind, _ in await table.p1.documents() if kind == "choice"] == []


async def test_a_gms_private_answer_keeps_the_next_question_from_the_player(host, table):
    host.dice.script = [3, 3, 7, 1]
    roll = await table.p1.call("ore.roll", pool="4d+1wd", choose_set=True)
    await table.gm.call("choice.answer", choice=roll["choice"], answer=[7], visibility="private")
    assert [kind for kind, _ in await table.p1.documents() if kind == "choice"] == []


async def test_a_wrong_count_of_wiggle_faces_is_refused_before_any_die_is_rolled(host, table):
    host.dice.script = [9, 9, 2]
    await table.p1.fails("invalid_params", "ore.roll", pool="3d+1wd", wiggle=[1, 1], visibility="blind")
    assert host.dice.script == [9, 9, 2]


async def test_a_read_ignores_a_key_that_a_command_has_used(table):
    await table.p1.call("ore.roll", pool=2, request_key="k")
    assert await table.p1.call("character.list", request_key="k") == {"characters": []}
