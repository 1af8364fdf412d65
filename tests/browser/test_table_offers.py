"""The questions that a roll asks on the table page, and the GM's corrections."""

from playwright.async_api import expect

from tests.browser import table_page as ui
from tests.browser.table_page import group, press, send, sit, told
from tests.docs.test_manual import blocks
from tests.support.browser import PHONE


async def test_a_player_takes_the_manuals_offer_after_the_gm_has_set_the_dice(browser, host):
    table = await host.table(plugins={"dig_deep": blocks("docs/rolls.md", "python")[0]})
    await table.create("ann", "ore", owner="p1", stats={"body": 3})
    player, gm = await sit(browser, host, "p1", PHONE), await sit(browser, host, "gm")
    await table.gm.call("ore.roll", character="ann", stat="body", dice=[1, 2, 3])
    await gm.get_by_text("Waiting for p1").click()
    await press(gm, "Set dice")
    await send(gm, "Set", faces="4 5 6")
    await told(player, "Ann rolls 6 5 4: failure so far")
    host.dice.script = [7, 7, 1]
    await press(group(player, "Choice"), "Dig deep")
    await told(player, "success with 2×7")
    assert (await table.p1.sheet("ann"))["willpower"] == 2


async def test_an_expert_die_is_set_with_one_tap(browser, host, table):
    player = await sit(browser, host, "p1", PHONE)
    await ui.type_roll(player, "2d+1ed")
    host.dice.script = [8, 1]
    await press(group(player, "Choice"), "Face 8")
    await told(player, "success with 2×8")


async def test_reveal_is_offered_for_a_hidden_shot_and_the_victim_sees_the_hit(browser, host, table):
    await table.create("ann", "ore", owner="p1")
    await table.create("sniper", "ore", hidden=True)
    player, gm = await sit(browser, host, "p1", PHONE), await sit(browser, host, "gm")
    shot = await table.gm.call("ore.attack", character="sniper", target="ann", weapon="pistol", dice=[1, 1])
    await told(player, "Ann is hit in the left leg.")
    await press(gm, f"Reveal, entry {shot['seq']}")
    await expect(gm.get_by_role("alert")).to_contain_text("come out of hiding")
    await table.gm.call("character.reveal", character="sniper")
    await press(gm, f"Reveal, entry {shot['seq']}")
    await told(player, "Sniper attacks Ann")


async def test_the_gm_starts_a_contest_from_a_sheet(browser, host, table):
    await table.create("ann", "ore", owner="p1")
    await table.create("thug", "ore")
    gm = await sit(browser, host, "gm")
    await press(ui.sheet(gm), "Contest")
    host.dice.script = [7, 7, 1, 2]
    await send(gm, "Contest", thug=True, stat="body")
    await told(gm, "Ann beats Thug.")


async def test_players_delay_and_end_their_turns_and_the_gm_moves_a_fighter_up(browser, host, table):
    for id, skill, more in (("ann", 60, {"owner": "p1"}), ("cop", 40, {}), ("lurker", 20, {"hidden": True})):
        await table.create(id, "percentile", skills={"initiative": skill}, **more)
    await table.gm.call("turns.start", characters=["ann", "cop", "lurker"])
    player, gm = await sit(browser, host, "p1", PHONE), await sit(browser, host, "gm")
    await ui.button(player, "Delay for Ann").first.click()
    await told(gm, "It is Cop's turn.")
    await press(gm, "Next turn")
    await ui.button(player, "End turn for Ann").first.click()
    await told(gm, "It is Lurker's turn.")
    await expect(ui.button(player, "End turn for Ann")).to_have_count(0)
    await press(gm, "Move Ann up")
    await told(player, "The order of the fight changes.")
    assert (await table.gm.call("turns.get"))["order"] == ["ann", "cop", "lurker"]


async def test_the_gm_changes_only_the_target_of_a_called_shot(browser, host, table):
    for id in ("ann", "bob", "thug"):
        await table.create(id, "ore")
    await table.gm.call("combat.start", characters=["ann", "bob", "thug"])
    shot = {"weapon": "pistol", "maneuvers": ["called_shot"], "location": "head"}
    await table.gm.call("combat.declare", character="thug", target="ann", **shot)
    await table.gm.call("combat.next")
    gm = await sit(browser, host, "gm")
    await press(gm, "Change for Thug")
    await press(group(gm, "Target"), "Bob")
    await send(gm, "Declare")
    await told(gm, "Thug will attack Bob (pistol, called shot).")
