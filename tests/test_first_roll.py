async def test_a_roll_reaches_the_whole_table(host, table):
    host.dice.script = [7, 3, 7, 1]
    result = await table.p1.call("ore.roll", pool="4d+1hd")
    assert (result["faces"], result["sets"], result["success"]) == ([10, 7, 7, 3, 1], [{"width": 2, "height": 7}], True)
    for peer in table.everyone:
        [rolled] = await peer.events(result, "ore.rolled")
        assert rolled["faces"] == [10, 7, 7, 3, 1]
