import itertools

import pytest

from vtt_bridge.kernel.dice import system_dice


@pytest.mark.parametrize("sides", [1, 2, 6, 10, 100])
def test_system_dice_show_every_face_in_every_place_and_no_other(sides):
    # Fair dice miss some face with a chance below 1e-15.
    rolls = [system_dice(3, sides) for _ in range(45 * sides)]
    assert [set(place) for place in zip(*rolls, strict=True)] == [set(range(1, sides + 1))] * 3


def test_each_draw_of_the_generator_gives_another_outcome(monkeypatch):
    draws = itertools.count()
    monkeypatch.setattr("vtt_bridge.kernel.dice._entropy.randrange", lambda bound: next(draws) % bound)
    assert {tuple(system_dice(3, 6)) for _ in range(216)} == set(itertools.product(range(1, 7), repeat=3))


async def test_typed_faces_are_used_and_marked(host, table):
    typed = await table.gm.call("ore.roll", pool="3d+1hd+1wd", wiggle=[2], dice=[0, 4, 4])
    rolled = await table.gm.call("ore.roll", pool=3)
    assert sorted(typed["faces"]) == [2, 4, 4, 10, 10]
    assert (await table.overlay.entry(typed))["by_hand"] is True
    assert not (await table.overlay.entry(rolled)).get("by_hand")


async def test_typed_faces_go_in_the_order_rolled(table):
    assert (await table.gm.call("percentile.roll", chance=50, dice=[2, 7]))["roll"] == 27


@pytest.mark.parametrize("dice", [[], [1], [1, 2, 3], [1, 11], [1, -1], [1, 2.5], [1, True], [1, "2"], "12"])
async def test_faces_that_do_not_fit_are_refused(table, dice):
    assert "dice" in await table.gm.fails("invalid_params", "ore.roll", pool=2, dice=dice)
    assert await table.gm.catch_up() == []


async def test_players_type_faces_only_where_the_campaign_allows_it(host, table):
    await table.p1.fails("forbidden", "ore.roll", pool=2, dice=[5, 5])
    trusting = await host.table("player_dice = true", name="trusting")
    assert (await trusting.p1.call("ore.roll", pool=2, dice=[5, 5]))["faces"] == [5, 5]


def test_each_byte_from_the_operating_system_is_used_once_and_none_is_favoured(monkeypatch):
    monkeypatch.setattr("vtt_bridge.kernel.dice._entropy._unused", b"")
    monkeypatch.setattr("secrets.token_bytes", lambda size: bytes(range(256)) + bytes(size))
    # A d10 reads four bits of a byte, and passes over the values from 10 up.
    assert sorted(system_dice(1, 10)[0] for _ in range(160)) == sorted(list(range(1, 11)) * 16)
