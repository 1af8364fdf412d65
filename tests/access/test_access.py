from tests.access.rows import OTHER_WAYS, ROWS, SEATS, TOML, cast, prepare, undo
from tests.support.watching import close_code, kind_of, seqs


async def test_every_method_is_for_the_seats_that_its_row_names(host):
    table = await host.table(TOML)
    gm = table.gm
    operator = await (await host.connect()).hello(host.operator_token())
    public = await (await host.connect()).hello(host.operator_token(), public=True)
    host.store.tokens.issue("test", "spare", "gm", operator=True)
    seats = dict(zip(SEATS, (operator, gm, table.p1, table.p2, table.overlay, public), strict=True))
    methods = (await gm.call("rpc.discover"))["methods"]
    assert sorted(ROWS) == sorted(each["name"] for each in methods), "each method needs a row"
    commands = {each["name"] for each in methods if each["x-makes-entry"]}
    await cast(gm)

    async def all_there_is():
        folder = host.folder.campaign("test")
        kept = (folder / "campaign.toml").read_text(), host.folder.campaigns(), host.store.tokens.of_campaign("test")
        return len(await gm.catch_up()), kept

    wrong = []
    for method, row in sorted([*ROWS.items(), *OTHER_WAYS], key=lambda each: each[0] == "campaign.delete"):
        params, made = await prepare(gm, row)
        before = await all_there_is()
        # Those who may not go first, and the same request then works, so only the seat can be why they fail.
        for seat in (each for each in SEATS if each not in row.who):
            reply = await (await seats[seat].send(method, **params))
            if kind_of(reply) != ("bad_message" if method == "hello" else "forbidden"):
                wrong.append((method, seat, reply.get("error", "allowed")))
        if await all_there_is() != before:
            wrong.append((method, "a refusal changed something"))
        for seat in row.who:
            reply = await (await seats[seat].send(method, **params))
            if "error" in reply:
                wrong.append((method, seat, reply["error"]))
            elif method in commands and "preview" not in params:
                await undo(gm, [reply["result"]["seq"]])
            if method in ("log.reveal", "pack.remove"):
                params, _ = await prepare(gm, row)
        await undo(gm, made)
    assert wrong == []


async def test_no_method_works_before_hello(host, table):
    for count, method in enumerate(sorted(ROWS.keys() - {"hello"})):
        if count % 50 == 0:
            stranger = await host.connect()
        await stranger.fails("unauthorized", method, token=host.token("gm") if count == 0 else "")
    assert await table.gm.catch_up() == []


async def test_a_token_reaches_nothing_of_another_campaign(host, table):
    """The seats have the same names in both, and the intruder is an operator."""
    home, listener = table, await host.join("overlay", cues=True)
    await home.create("ann", "ore", owner="p1", request_key="same")
    asked = await home.p1.call("ore.roll", pool="2d+1wd", request_key="same", visibility="private")
    host.token("sam")
    tokens = (await home.gm.call("token.list"))["tokens"]
    before = await home.gm.documents(), len(await home.gm.catch_up())

    away = await host.table(name="away")
    gm = await (await host.connect()).hello(host.operator_token("away"), log=home.gm.welcome["log"], since=0)
    assert (gm.welcome["campaign"], gm.welcome["resumed"]) == ("away", False)
    assert (await gm.documents(), (await gm.call("log.read"))["entries"]) == ({}, [])
    for name in ("ann", "test/ann", "../test/ann", "test:ann"):
        assert kind_of(await (await gm.send("character.get", character=name))) in ("not_found", "invalid_params")
    for peer in (gm, away.p1):
        await peer.fails("not_found", "choice.answer", choice=asked["choice"], answer=[5])
    await gm.fails("not_found", "choice.cancel", choice=asked["choice"])
    for method in ("log.undo", "log.reveal"):
        await gm.fails("not_found", method, seq=asked["seq"])
    await gm.fails("invalid_params", "state.snapshot", campaign="test")
    await (await host.connect()).fails(
        "invalid_params", "hello", token=host.token("gm", campaign="away"), campaign="test"
    )
    await gm.fails("bad_message", "hello", token=host.token("gm"))
    assert {each["id"] for each in (await gm.call("token.list"))["tokens"]}.isdisjoint(each["id"] for each in tokens)
    for each in tokens:
        await gm.fails("not_found", "token.revoke", id=each["id"])
    await gm.fails("not_found", "token.revoke", seat="sam")
    assert (await away.p1.call("ore.roll", pool="2d+1wd", request_key="same", visibility="private"))["seq"] == 1
    assert (await away.gm.call("ore.roll", pool=2, request_key="same"))["seq"] == 2
    assert await gm.call("overlay.cue", cue="sample") == {"overlays": 0}
    await gm.call("campaign.configure", player_dice=True)
    await gm.call("token.revoke", seat="p1")
    assert await close_code(away.p1) == 4401

    await home.p1.fails("forbidden", "ore.roll", pool=2, dice=[1, 1])
    assert (await home.gm.documents(), len(await home.gm.catch_up())) == before
    assert (seqs(await listener.catch_up()), listener.cues) == ([1], [])
    assert {each["id"] for each in tokens} <= {each["id"] for each in (await home.gm.call("token.list"))["tokens"]}
