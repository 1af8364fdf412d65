async def test_a_preview_gives_the_real_result_and_stores_nothing(table):
    await table.create("ann", "ore", owner="p1")
    before = await table.gm.documents()
    hit = {"target": "ann", "location": "torso", "shock": 3}
    preview = await table.gm.call("ore.damage", **hit, preview=True)
    assert (preview["shock"], "seq" in preview) == (3, False)
    assert await table.gm.documents() == before
    assert len(await table.p1.catch_up()) == 1
    real = await table.gm.entry(await table.gm.call("ore.damage", **hit))
    assert (real["seq"], real["events"], real["changes"]) == (2, preview["events"], preview["changes"])


async def test_a_preview_never_rolls(host, table):
    host.dice.script = [9, 9]
    await table.gm.fails("invalid_params", "ore.roll", pool=2, preview=True)
    assert (await table.gm.call("ore.roll", pool=2, preview=True, dice=[3, 3]))["faces"] == [3, 3]
    assert host.dice.script == [9, 9]


async def test_a_previewed_answer_leaves_the_choice_waiting(table):
    choice = (await table.p1.call("ore.roll", pool="2d+1wd"))["choice"]
    await table.gm.call("choice.answer", choice=choice, answer=[1], preview=True)
    assert ("choice", choice) in await table.p1.documents()


async def test_a_player_cannot_preview(table):
    await table.p1.fails("forbidden", "ore.roll", pool="2hd", preview=True)


async def test_a_label_arrives_as_it_was_typed(table):
    label = '<img src=x> "=1+1"\n\N{GAME DIE}'
    result = await table.p1.call("ore.roll", pool=2, label=label)
    for peer in table.everyone:
        assert (await peer.entry(result))["label"] == label
