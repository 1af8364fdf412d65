import pytest

from tests.plugins.helpers import brawl, d100, pick

GAUGES = ["violence", "helplessness", "unnatural", "self", "isolation"]


async def check(table, roll=None, gauge="violence", rank=2):
    dice = {"dice": d100(roll)} if roll else {}
    return await table.gm.call("madness.check", character="ann", gauge=gauge, rank=rank, **dice)


@pytest.mark.parametrize(
    ("hardened", "failed", "rank", "roll", "expected", "asks"),
    [
        (4, 0, 2, None, (False, 4, 0), False),
        (4, 0, 4, None, (False, 4, 0), False),
        (4, 0, 5, 60, (True, 5, 0), False),
        (0, 0, 2, 60, (True, 1, 0), False),
        (0, 0, 2, 61, (True, 0, 1), True),
        (9, 0, 10, 2, (True, 10, 0), False),
        (10, 0, 10, None, (False, 10, 0), False),
        (0, 4, 1, 99, (True, 0, 5), True),
        (0, 5, 1, None, (False, 0, 5), True),
        (3, 5, 3, None, (False, 3, 5), False),
    ],
)
async def test_a_check_rolls_mind_when_it_has_to(host, hardened, failed, rank, roll, expected, asks):
    table = await brawl(host, stats={"mind": 60}, madness={"violence": {"hardened": hardened, "failed": failed}})
    result = await check(table, roll, rank=rank)
    assert pick(result, "rolled", "hardened", "failed") == expected
    assert bool(result.get("choices")) == asks
    gauges = (await table.p2.sheet("ann"))["madness"]
    assert pick(gauges.pop("violence"), "hardened", "failed") == expected[1:]
    assert gauges == {name: {"hardened": 0, "failed": 0} for name in GAUGES[1:]}


@pytest.mark.parametrize("reaction", ["panic", "paralysis", "frenzy"])
async def test_the_owner_chooses_the_reaction_to_a_failure_once(host, reaction):
    table = await brawl(host)
    [choice] = (await check(table, 99))["choices"]
    assert ("choice", choice) in await table.p1.documents()
    assert ("choice", choice) not in await table.p2.documents()
    await table.p1.fails("invalid_params", "choice.answer", choice=choice, answer="shrug")
    result = await table.p1.call("choice.answer", choice=choice, answer=reaction)
    assert pick(result, "hardened", "failed") == (0, 1)
    assert (await table.p2.events(result, "madness.reacted"))[0]["reaction"] == reaction
    await table.p1.fails("conflict", "choice.answer", choice=choice, answer=reaction)


@pytest.mark.parametrize("notches", [[9, 10, 0, 0, 0], [6, 7, 7, 7, 7]])
async def test_the_notch_that_fills_a_second_gauge_or_makes_thirty_five_marks_a_sociopath(host, notches):
    table = await brawl(host, madness={name: {"hardened": n} for name, n in zip(GAUGES, notches, strict=True)})
    assert (await table.p1.sheet("ann"))["sociopath"] is False
    await check(table, 20, rank=10)
    assert (await table.p1.sheet("ann"))["sociopath"] is True
    sheet = await table.gm.call("character.update", character="ann", madness={"violence": {"hardened": 0}})
    assert sheet["sociopath"] is False


@pytest.mark.parametrize("rank", [0, 11])
async def test_a_rank_is_from_one_to_ten(host, rank):
    table = await brawl(host)
    await table.p1.fails("invalid_params", "madness.check", character="ann", gauge="self", rank=rank)


async def test_a_campaign_can_name_its_own_gauges(host):
    table = await brawl(host, '[settings.madness]\ngauges = ["Deep Water"]')
    await check(table, 20, "deep-water")
    assert (await table.p1.sheet("ann"))["madness"] == {"deep_water": {"hardened": 1, "failed": 0}}
