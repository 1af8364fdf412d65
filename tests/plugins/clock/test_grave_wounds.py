import pytest

from tests.plugins.helpers import hurt, pick

GAS = {"name": "gas", "interval": "minute", "pool": "automatic", "damage": 1, "type": "killing", "locations": "one"}


@pytest.mark.parametrize(
    ("location", "face", "harm", "reason"),
    [
        ("torso", 7, {"shock": 9}, "Hero's torso is filled"),
        ("left_leg", 1, {"killing": 4}, "Hero's left leg is ruined"),
    ],
)
async def test_the_clock_stops_for_a_filled_torso_or_a_ruined_limb(table, location, face, harm, reason):
    await table.create("hero", "ore", owner="p1")
    await hurt(table, "hero", location, **harm)
    await table.gm.call("environment.threat", targets=["hero"], **GAS)
    assert pick(await table.gm.call("clock.advance", hours=1, dice=[face]), "passed", "stopped") == (60, reason)
