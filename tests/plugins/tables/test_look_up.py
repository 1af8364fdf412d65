from tests.support.unchanged import refused


async def test_every_listed_table_can_be_read_and_some_are_for_gms(table):
    every, public = [(await peer.call("table.list"))["tables"] for peer in (table.gm, table.overlay)]
    assert {"ore.weapons", "percentile.weapons"} < set(public) < set(every)
    for name in every:
        assert (await table.gm.call("table.get", table=name))["table"] == name
    assert "minions.samples" in every
    message = await refused(table, table.p1, "table.get", kind="invalid_params", table="minions.sample")
    assert "minions.samples" not in message


async def test_a_row_is_found_by_any_spelling_and_has_the_campaigns_values(host):
    table = await host.table('[settings.ore.weapons.railgun]\ndamage = "W+4 in K"\npenetration = 3')
    rows = (await table.p1.call("table.get", table="ORE.Weapons"))["rows"]
    assert (rows["railgun"]["penetration"], rows["rifle"]["damage"]) == (3, "W+2 in SK")
    assert list((await table.p1.call("table.get", table="ore.weapons", row="SMG"))["rows"]) == ["submachine_gun"]
    assert (await table.p1.call("table.get", table="ore.body effects", row="6"))["rows"]["6"]["lift"] == 1600
    await refused(table, table.p1, "table.get", kind="invalid_params", table="ore.weapons", row="spoon")


async def test_a_campaign_says_which_tables_are_public(host):
    table = await host.table('[settings.tables]\npublic = ["Minions.Samples", "ore.stat-levels"]')
    assert (await table.p1.call("table.list"))["tables"] == ["minions.samples", "ore.stat_levels"]
    await refused(table, table.p1, "table.get", kind="invalid_params", table="ore.weapons")
