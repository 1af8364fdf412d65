from tests.support.campaigns import plugin

WARD = plugin("""
    @hook
    def ore_absorb(tx):
        tx.note("ore_absorb", "a ward takes it")
        return True
""")


async def test_only_the_first_plugin_that_takes_a_hit_gets_it(host):
    table = await host.table(plugins={"first": WARD, "second": WARD})
    await table.create("ann", "ore")
    result = await table.gm.call("ore.damage", target="ann", location="head", shock=2)
    assert [step["plugin"] for step in result["trace"] if step["stage"] == "ore_absorb"] == ["first"]
    assert (await table.gm.sheet("ann"))["wounds"]["head"]["shock"] == 0
