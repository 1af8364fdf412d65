async def test_a_retry_is_recognised_whatever_order_its_key_sorts_in(host, table):
    keys = ["m", "z", "a", "\U0001f3b2", "\uffff", "m\x00", "n"]
    first = [await table.p1.call("ore.roll", pool=8, request_key=key) for key in keys]
    assert [result["seq"] for result in first] == list(range(1, len(keys) + 1))
    assert [await table.p1.call("ore.roll", pool=8, request_key=key) for key in keys] == first
    await host.restart()
    again = await host.join("p1")
    assert [await again.call("ore.roll", pool=8, request_key=key) for key in reversed(keys)] == first[::-1]
