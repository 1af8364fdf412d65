async def test_whoever_gets_a_revealed_event_is_told_that_it_is_a_retelling(table):
    await table.create("ghost", "ore", hidden=True)
    await table.create("ann", "ore", owner="p1")
    blast = await table.gm.call("area.blast", area=1, caught=["ghost", "ann"], visibility="blind")
    entry = await table.overlay.entry(await table.gm.call("log.reveal", seq=blast["seq"]))
    assert entry["events"][0]["type"] == "log.revealed"
    assert {event["data"]["target"] for event in entry["events"][1:]} == {"ann"}
