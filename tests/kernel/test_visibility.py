import pytest

from tests.support.watching import all_told, whole_log


@pytest.mark.parametrize(
    ("sender", "visibility", "told"),
    [
        ("p1", "public", {"gm", "p1", "p2", "overlay"}),
        ("p1", "private", {"gm", "p1"}),
        ("p1", "blind", {"gm"}),
        ("gm", "private", {"gm"}),
        ("gm", "blind", {"gm"}),
    ],
)
async def test_a_roll_reaches_only_its_audience_by_any_route(host, table, sender, visibility, told):
    for _ in ("first", "retry"):
        await getattr(table, sender).call("ore.roll", pool="7d", visibility=visibility, label="psst", request_key="k")
    for peer in table.everyone:
        text, expected = await all_told(host, peer), peer.welcome["seat"] in told
        assert [word in text for word in ("faces", "success", "psst", "ore.rolled")] == [expected] * 4
        assert len(peer.entries) == len(await whole_log(peer)) == int(expected)


@pytest.mark.parametrize(
    ("method", "params"),
    [("ore.roll", {"pool": "3d+1wd"}), ("percentile.roll", {"chance": 40}), ("dice.roll", {"notation": "4d"})],
)
async def test_a_blind_sender_gets_only_seq_even_on_a_retry_after_a_restart(host, table, method, params):
    params = {**params, "visibility": "blind", "request_key": "k"}
    assert await table.p1.call(method, **params) == await table.p1.call(method, **params) == {"seq": 1}
    await host.restart()
    again = await host.join("p1", since=0)
    assert await again.call(method, **params) == {"seq": 1}
    assert (await again.documents(), again.entries) == ({}, [])


async def test_a_private_roll_reaches_every_connection_of_its_seat(host, table):
    others = [await host.join("p1"), await host.join("deputy", "gm")]
    result = await table.p1.call("ore.roll", pool=3, visibility="private")
    assert [len(await peer.events(result, "ore.rolled")) for peer in others] == [1, 1]


@pytest.mark.parametrize("word", ["secret", "gm", "Private", "", None, 0, True, ["blind"]])
async def test_an_unknown_visibility_is_an_error(table, word):
    await table.p1.fails("invalid_params", "ore.roll", pool=3, visibility=word)
    assert await table.gm.catch_up() == []


@pytest.mark.parametrize("visibility", ["private", "blind"])
async def test_a_secret_hit_shows_only_as_a_change_to_the_sheet(host, table, visibility):
    await table.create("ann", "ore", owner="p1")
    hit = await table.gm.call("ore.damage", target="ann", location="head", shock=2, visibility=visibility, label="psst")
    for peer in (table.p1, table.p2, table.overlay):
        entry = await peer.entry(hit)
        assert {(change["kind"][:6], change["id"]) for change in entry["changes"]} == {("sheet.", "ann")}
        assert not entry["events"] + entry.get("trace", [])
        assert "psst" not in await all_told(host, peer)
        assert (await peer.sheet("ann"))["wounds"]["head"]["shock"] == 2


async def test_a_public_roll_for_an_npc_shows_the_dice_but_not_the_skill_or_chance(host, table):
    await table.create("cop", "percentile", skills={"yodelling": {"stat": "body", "value": 37}})
    result = await table.gm.call("percentile.roll", character="cop", skill="yodelling", dice=[2, 1])
    for peer in table.everyone:
        [rolled] = await peer.events(result, "percentile.rolled")
        assert (rolled["roll"], rolled["success"]) == (21, True)
        text = (await all_told(host, peer)).lower()
        assert [word in text for word in ("yodelling", "chance", "wound_points")] == [peer is table.gm] * 3


async def test_a_hidden_character_is_named_to_nobody_but_gms(host, table):
    await table.create("bob", "percentile", owner="p1")
    await table.create("lurker", "percentile", hidden=True, owner="p2")
    await table.create("lurker-two", "ore", hidden=True)
    await table.gm.call("turns.start", characters=["lurker", "bob"])
    for _ in range(3):
        await table.gm.call("turns.next")
    await table.gm.call("percentile.damage", target="lurker", points=48)
    hit = await table.gm.call("ore.damage", target="lurker-two", location="head", shock=4)
    assert "unconscious" in (await table.gm.sheet("lurker-two"))["conditions"]
    await table.gm.call("log.undo", seq=hit["seq"])
    for peer in (table.p1, table.p2, table.overlay):
        await peer.fails("not_found", "character.get", character="lurkr")
        assert "lurker" not in (await all_told(host, peer)).lower()


async def test_a_hidden_character_gives_the_same_errors_as_a_missing_one(table):
    async def errors():
        replies = [
            await table.p1.send("character.get", character="orc"),
            await table.p1.send("ore.roll", character="orc", stat="body"),
            await table.p1.send("ore.attack", character="ann", target="orc", weapon="fists"),
        ]
        return [(await reply)["error"] for reply in replies]

    await table.create("ann", "ore", owner="p1")
    missing = await errors()
    await table.create("orc", "ore", hidden=True)
    assert await errors() == missing
    assert {error["data"]["kind"] for error in missing} == {"not_found"}


async def test_hiding_sends_null_for_each_document_that_a_seat_loses(table):
    await table.create("ann", "ore", owner="p1")
    known = await table.p2.documents()
    entry = await table.p2.entry(await table.gm.call("character.hide", character="ann"))
    assert {(change["kind"], change["id"]): change["value"] for change in entry["changes"]} == dict.fromkeys(known)
