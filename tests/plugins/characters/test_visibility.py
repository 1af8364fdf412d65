import pytest

from tests.plugins.helpers import hurt

OPEN = {"name", "conditions"}
PARTY = {"ore": {"wounds", "willpower", "base_will"}, "percentile": {"madness"}}
OWN = {"stats", "skills"}
GM = {"ore": set(), "percentile": {"wound_points"}}


@pytest.mark.parametrize("system", ["ore", "percentile"])
@pytest.mark.parametrize("standing", [{}, {"shown": True}, {"owner": "p1"}])
async def test_each_seat_sees_its_share_of_a_sheet(table, system, standing):
    await table.create("kit", system, **standing)
    everything = OPEN | PARTY[system] | OWN | GM[system]
    public = OPEN | PARTY[system] if standing else OPEN
    shares = [everything, public | OWN if "owner" in standing else public, public, public]
    for peer, share in zip(table.everyone, shares, strict=True):
        assert (await peer.sheet("kit")).keys() & everything == share
        stored = {field for (_, id), value in (await peer.documents()).items() if id == "kit" for field in value}
        assert stored & everything == share


async def test_showing_a_character_can_be_taken_back(table):
    await table.create("kit", "ore")
    for shown in (True, False):
        await table.gm.call("character.update", character="kit", shown=shown)
        assert ("wounds" in await table.p1.sheet("kit")) == shown


async def test_a_hidden_character_and_its_copy_are_unknown_until_revealed(table):
    absent = await table.p1.fails("not_found", "character.get", character="wraiht")
    await table.create("wraith", "ore", hidden=True, owner="p1")
    await table.gm.call("character.copy", character="wraith", id="wraith2")
    await hurt(table, "wraith", "head", shock=4)
    assert await table.p1.fails("not_found", "character.get", character="wraiht") == absent
    for peer in (table.p1, table.overlay):
        assert (await peer.call("character.list"))["characters"] == []
        await peer.documents()
        assert "wraith" not in str(peer.received).lower()
    await table.p1.fails("not_found", "ore.roll", character="wraith", stat="body")
    result = await table.gm.call("character.reveal", character="wraith")
    assert len(await table.p2.events(result, "character.revealed")) == 1
    assert (await table.p2.sheet("wraith"))["conditions"] == ["unconscious"]


async def test_hiding_a_character_takes_its_documents_back(table):
    await table.create("kit", "ore", shown=True)
    held = {key for key in await table.p1.documents() if key[1] == "kit"}
    entry = await table.p1.entry(await table.gm.call("character.hide", character="kit"))
    assert {(each["kind"], each["id"]) for each in entry["changes"] if each["value"] is None} == held
    await table.p1.fails("not_found", "character.get", character="kit")
