import pytest

from tests.plugins.helpers import pick
from tests.support.recovery import answer, party, refused, types, undoes, will


@pytest.mark.parametrize(("reason", "points"), [("motivation", 3), ("heroism", None), ("spectacular", None)])
async def test_the_gm_awards_a_point_or_a_named_amount_even_past_base_will(host, reason, points):
    table = await party(host)
    params = {"character": "nova", "reason": reason, **({"points": points} if points else {})}
    await refused(table, table.p1, "willpower.gain", "forbidden", **params)
    [changed] = await table.overlay.events(await table.gm.call("willpower.gain", **params), "willpower.changed")
    assert pick(changed, "change", "reason", "willpower", "base_will") == ("gain", reason, 4 + (points or 1), 4)


@pytest.mark.parametrize(
    ("roll", "gain"),
    [
        ({"pool": 3, "dice": [10, 10, 1]}, 1),
        ({"pool": 4, "dice": [10, 10, 10, 10]}, 1),
        ({"pool": 5, "dice": [10, 10, 3, 3, 3]}, 1),
        ({"pool": "2d+2hd", "dice": [10, 1]}, 0),
        ({"pool": "2d+1wd", "dice": [10, 1], "wiggle": [10]}, 0),
    ],
)
async def test_two_rolled_tens_give_one_point_used_or_not(host, roll, gain):
    table = await party(host)
    await table.gm.call("ore.roll", character="nova", **roll)
    assert await will(table) == (4 + gain, 4)


async def test_a_bare_pool_earns_nothing(host):
    table = await party(host)
    host.dice.script = [10, 10]
    assert await types(table.gm, await table.p1.call("ore.roll", pool=2)) == ["ore.rolled"]


@pytest.mark.parametrize("given", [True, False])
@pytest.mark.parametrize(("setting", "visibility"), [("", "blind"), ("natural_ten_is_automatic = false", "public")])
async def test_the_gm_is_offered_the_point_for_a_blind_roll_or_by_a_setting(host, setting, visibility, given):
    table = await party(host, f"[settings.willpower]\n{setting}")
    before = await table.p1.documents()
    host.dice.script = [10, 10]
    await table.p1.call("ore.roll", character="nova", stat="body", visibility=visibility)
    assert await table.p1.documents() == before
    [choice] = [id for kind, id in await table.gm.documents() if kind == "choice"]
    await table.gm.call("choice.answer", choice=choice, answer=given)
    assert await will(table) == (4 + given, 4)


async def test_a_blind_roll_that_waited_for_a_wiggle_die_is_still_only_offered(host):
    table = await party(host)
    rolled = await table.gm.call("ore.roll", character="nova", pool="2d+1wd", dice=[10, 10], visibility="blind")
    offered = await answer(table.gm, rolled, [1])
    assert await will(table) == (4, 4)
    given = await answer(table.gm, offered, True)
    assert (await will(table), await types(table.p1, given)) == ((5, 4), [])


async def test_a_character_made_while_the_plugin_was_off_earns_it_too(host):
    await party(host, 'disable = ["willpower"]')
    host.write_campaign()
    await host.restart()
    table = await host.seat()
    await table.gm.call("ore.roll", character="nova", stat="body", dice=[10, 10])
    assert await will(table) == (5, 4)


@pytest.mark.parametrize(
    ("foe", "after"),
    [
        ({"base_will": 7}, [(8, 4), (7, 4), (4, 7)]),
        ({"base_will": 0, "stats": {"mind": 5, "command": 3}}, [(8, 4), (8, 4), (0, 0)]),
        ({"base_will": 1}, [(5, 4), (4, 4), (0, 1)]),
    ],
)
async def test_victors_share_the_base_will_or_else_mind_and_command_and_the_foe_loses_half(host, foe, after):
    table = await party(host)
    await table.create("foe", "ore", **foe)
    result = await table.gm.call("willpower.victory", characters=["nova", "doc"], target="foe")
    assert [await will(table, id) for id in ("nova", "doc", "foe")] == after
    told = [each["character"] for each in await table.p1.events(result, "willpower.changed")]
    assert told == (["nova", "doc"] if after[1][0] > 4 else ["nova"])


async def test_a_victory_can_be_undone_and_is_never_over_oneself(host):
    table = await party(host)
    await undoes(table, table.gm, "willpower.victory", characters=["nova"], target="doc")
    assert "own defeat" in await refused(table, table.gm, "willpower.victory", characters=["nova"], target="nova")


@pytest.mark.parametrize(("start", "kind", "end"), [(1, "night", 2), (4, "night", 4), (6, "night", 6), (0, "week", 4)])
async def test_each_night_gives_a_point_while_below_base_will(host, start, kind, end):
    table = await party(host, willpower=start)
    await table.gm.call("healing.rest", target="nova", kind=kind)
    assert await will(table) == (end, 4)


async def test_a_plugin_adjusts_the_size_of_a_change(host):
    zeal = """
    from vtt_bridge.api import adjust, hook

    @hook
    def willpower_change(amount, change):
        return adjust("zeal", points=amount.points * 3) if change == "gain" else None
    """
    table = await party(host, plugins={"zeal": zeal})
    await table.gm.call("willpower.gain", character="nova", points=2)
    await table.gm.call("willpower.lose", character="nova", points=1)
    assert await will(table) == (9, 4)
