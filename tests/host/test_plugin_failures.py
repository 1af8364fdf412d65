import pytest

from tests.support.campaigns import plugin

FAULTY = """
class Note(Event):
    type = "faulty.noted"
    value: object

NOTE = Kind("faulty.note", Note, EVERYONE)

@hook
def ore_reading(tx):
    tx.put(NOTE, "a", Note(value=1))
    tx.emit(Note(value=1), "Noted.", to=EVERYONE)
    {}
"""
IN_ITS_OWN_CODE = [
    "1 / 0",
    "raise SystemExit(1)",
    "ore_reading(tx)",
    *(
        f"tx.emit(Note(value={value}), 'Noted.')"
        for value in ("b'x'", "float('nan')", "2**60", "{1: 2}", "object()", "'\\ud800'")
    ),
]
IN_WHAT_IT_RETURNS = ["return 5", "return adjust('typo', sett=None)", "return adjust('wrong', set='high')"]


@pytest.mark.parametrize("fault", IN_ITS_OWN_CODE + IN_WHAT_IT_RETURNS)
async def test_a_failing_plugin_changes_nothing_and_only_the_gm_learns_why(host, fault):
    source = plugin(FAULTY.format(fault))
    table = await host.table(plugins={"faulty": source})
    before = await table.gm.call("state.snapshot")

    for_gm = await table.gm.fails("plugin_failed", "ore.roll", pool=2)
    assert "plugin faulty" in for_gm
    if fault in IN_ITS_OWN_CODE and "ore_reading" not in fault:
        assert f"faulty.py, line {len(source.splitlines())}" in for_gm
    await table.p1.fails("plugin_failed", "ore.roll", pool=2)
    assert "faulty" not in str(table.p1.received)

    assert await table.gm.call("state.snapshot") == before
    assert [await peer.catch_up() for peer in table.everyone] == [[]] * 4
    assert (await table.p1.call("percentile.roll", chance=50))["seq"] == before["seq"] + 1


@pytest.mark.parametrize("result", ["[1]", "'done'", "{'raw': b'x'}"])
async def test_a_result_that_cannot_go_on_the_wire_fails_the_command(host, result):
    table = await host.table(plugins={"odd": plugin(f"@command('odd.go')\ndef go(tx):\n    return {result}")})
    assert "plugin odd" in await table.gm.fails("plugin_failed", "odd.go")
    assert await table.gm.catch_up() == []


async def test_before_command_can_veto(host):
    veto = plugin("""
        @hook
        def before_command(method, params):
            if method == "ore.roll" and params.pool == 9:
                raise Refused("nine dice are unlucky here")
    """)
    table = await host.table(plugins={"veto": veto})
    assert await table.p1.fails("refused", "ore.roll", pool=9) == "nine dice are unlucky here"
    allowed = await table.p1.call("ore.roll", pool=8)
    assert [entry["seq"] for entry in await table.gm.catch_up()] == [allowed["seq"]]
