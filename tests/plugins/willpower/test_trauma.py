import pytest

from tests.support.recovery import answer, party, refused, types, will


async def outcomes(peer, result):
    return [each["outcome"] for each in await peer.events(result, "willpower.trauma_faced")]


async def test_a_match_on_command_and_stability_has_no_ill_effect(host):
    table = await party(host, skills={"stability": 2})
    result = await table.gm.call("willpower.trauma", character="nova", dice=[3, 3, 1, 2])
    assert (await outcomes(table.overlay, result), await will(table)) == (["passed"], (4, 4))


@pytest.mark.parametrize(
    ("start", "way", "after"),
    [(7, "withdraw", (4, 4)), (7, "stay", (0, 4)), (0, "withdraw", (0, 3)), (0, "stay", (0, 3))],
)
async def test_on_a_failure_the_owner_withdraws_for_half_or_stays_for_all(host, start, way, after):
    table = await party(host, willpower=start)
    result = await table.gm.call("willpower.trauma", character="nova", dice=[1, 2])
    await refused(table, table.p1, "choice.answer", "invalid_params", choice=result["choices"][0], answer="shrug")
    assert (await outcomes(table.p2, await answer(table.p1, result, way)), await will(table)) == ([way], after)
    await table.gm.call("log.undo", seq=result["seq"])
    assert await will(table) == (start, 4)


async def test_command_of_nine_dice_never_rolls(host):
    table = await party(host, stats={"command": 9})
    result = await table.p1.call("willpower.trauma", character="nova")
    assert (await types(table.gm, result), await outcomes(table.gm, result)) == (["willpower.trauma_faced"], ["immune"])


async def test_a_blind_failure_is_kept_from_the_player(host):
    table = await party(host)
    host.dice.script = [1, 2]
    result = await table.p1.call("willpower.trauma", character="nova", visibility="blind")
    assert (list(result), await table.p1.entry(result)) == (["seq"], None)
    assert "choice" in [kind for kind, _ in await table.gm.documents()]
