from tests.support.campaigns import plugin

WATCH = plugin("""
    @hook
    def action_taken(tx, character):
        tx.note("action_taken", f"{character.id} acts")
""")


async def test_a_plugin_hears_of_a_deed_that_would_use_up_a_turn(host):
    table = await host.table(plugins={"watch": WATCH})
    await table.create("ann", "ore")
    await table.create("mob", "minions")
    result = await table.gm.call("minions.demoralize", character="ann", target="mob")
    assert [step["reason"] for step in result["trace"] if step["plugin"] == "watch"] == ["ann acts"]
