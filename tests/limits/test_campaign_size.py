import base64

import pytest

from tests.support.host import Host
from tests.support.watching import kind_of

LIMIT = 20_000


def stored(host):
    return sum(len(body) for (body,) in host.store.sql.run("SELECT body FROM entries"))


def warnings(entries):
    return [event["text"] for entry in entries for event in entry["events"] if event["type"] == "campaign.nearly_full"]


@pytest.mark.both_stores
async def test_gms_are_warned_and_then_nothing_is_added(tmp_path, database):
    async with Host(tmp_path, database=database, most_campaign_bytes=LIMIT) as host:
        table, sizes = await host.table(), []
        first = await table.p1.call("ore.roll", pool=2, request_key="first")
        while not kind_of(reply := await (await table.p1.send("ore.roll", pool=2))):
            sizes.append((stored(host), len(warnings(await table.gm.catch_up()))))
        assert (kind_of(reply), "allows it 0.02 MB" in reply["error"]["message"]) == ("refused", True)
        # The warning comes with the first command after four fifths.
        assert [warned for _, warned in sizes[1:]] == [int(before >= 16_000) for before, _ in sizes[:-1]]
        assert (sizes[-2][1], warnings(await table.p1.catch_up())) == (1, [])
        assert LIMIT - 1000 < stored(host) <= LIMIT

        assert await table.p1.call("ore.roll", pool=2, request_key="first") == first
        assert (await table.p1.call("ore.odds", pool=2))["success"] == pytest.approx(0.1)
        assert (await table.gm.call("campaign.backups"))["room"] == {"used": stored(host), "limit": LIMIT}
        full = stored(host)
        for _ in range(3):
            await host.restart()
            await (await host.join("gm")).fails("refused", "ore.roll", pool=2)
        assert stored(host) == full
        assert (await (await host.table(name="other")).gm.call("ore.roll", pool=2))["seq"] == 1

        host.options["most_campaign_bytes"] = LIMIT // 2
        await host.restart()
        backup = host.folder.backups("test") / (await (await host.join("gm")).call("campaign.back_up"))["name"]
        operator = await (await host.connect()).hello(host.operator_token("other"))
        await operator.call("campaign.upload", file=base64.b64encode(backup.read_bytes()).decode())
        assert "larger than" in await operator.fails("refused", "campaign.restore", name="copy")

        del host.options["most_campaign_bytes"]
        await host.restart()
        assert "seq" in await (await host.join("gm")).call("ore.roll", pool=2)
