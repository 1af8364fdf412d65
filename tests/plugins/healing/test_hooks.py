from tests.plugins.helpers import hurt, marks, points
from tests.support.recovery import party

HERBS = """
from vtt_bridge.api import adjust, hook

@hook
def healing_cure(cure, location, source):
    if (location, source) == ("torso", "night"):
        return adjust("a poultice", killing=1)

@hook
def healing_recovery(recovery):
    return adjust("a tonic", points=recovery.points * 5)
"""


async def test_a_plugin_adjusts_the_cure_at_one_location_and_the_trace_names_it(host):
    table = await party(host, plugins={"herbs": HERBS})
    for location in ("torso", "left_leg"):
        await hurt(table, "nova", location, shock=2, killing=2)
    result = await table.gm.call("healing.rest", target="nova", kind="night")
    assert await marks(table, "nova") == {"torso": (1, 1), "left_leg": (1, 2)}
    assert "a poultice" in str(await table.p2.entry(result))


async def test_a_plugin_adjusts_wound_points_in_a_trace_for_gms_alone(host):
    table = await host.table(plugins={"herbs": HERBS})
    await table.create("ann", "percentile", owner="p1", wound_points={"current": 20})
    result = await table.gm.call("healing.rest", target="ann", kind="night")
    assert await points(table, "ann") == 30
    assert ["a tonic" in str(await peer.entry(result)) for peer in (table.gm, table.p1)] == [True, False]
