async def test_a_campaign_can_keep_healing_powers_off_killing_damage(host):
    table = await host.table("[settings.ore]\npowers_heal_killing = false")
    powers = {"knit": {"dice": "2hd", "heals": True}}
    await table.create("ann", "ore", powers=powers, wounds={"torso": {"shock": 3, "killing": 2}})
    await table.gm.call("miracle.use", character="ann", power="knit", location="torso")
    assert (await table.gm.sheet("ann"))["wounds"]["torso"] == {"boxes": 10, "shock": 1, "killing": 2}
