from tests.plugins.helpers import hurt, marks, pick, victim
from tests.support.unchanged import refused

HOUSE = """
from vtt_bridge.api import Refused, adjust, hook
from vtt_plugins.contracts.damage import Wielded
from vtt_plugins.contracts.wounds import Location

@hook
def before_action(character, deed, target):
    if target == "priest":
        raise Refused(f"nobody may {deed} a priest")

@hook
def ore_allowed(attempt, pool):
    if pool.size == 9:
        raise Refused("nine is unlucky")

@hook
def ore_stat(skill):
    return adjust("wits", stat="mind") if skill == "brawling" else None

@hook
def ore_trait(dice, trait):
    return adjust("clever", normal=dice.normal + 1) if trait == "mind" else None

@hook
def power_strength(strength):
    return adjust("eclipse", dice="1d")

@hook
def weapon_named(name):
    return Wielded(name=name, damage="W in S", reach="melee", skill="brawling") if name == "chair" else None

@hook
def ore_weapon(weapon):
    return adjust("splinters", damage="W in K") if weapon.name == "chair" else None

@hook
def body_of(target):
    return {"blob": Location(role="torso", faces=list(range(1, 11)), boxes=7)} if target == "ooze" else None

@hook
def ore_absorb(blow):
    return blow.target == "ghost"

@hook
def ore_picked_up(tx, pool):
    tx.note("heard", f"picked up {pool}")

@hook
def ore_finished(tx, roll):
    tx.note("heard", f"finished {roll.set}")

@hook
def wounds_marked(tx, before, after, hit, was_dead):
    tx.note("heard", f"marked {before['blob'].killing} {after['blob'].killing} {hit} {was_dead}")

@hook
def ore_hurt(tx, blow):
    tx.note("heard", f"hurt {blow.target}")

@hook
def ore_struck(tx, landed):
    tx.note("heard", f"struck {landed.location}")

@hook
def ore_missed(tx, blow):
    tx.note("heard", f"missed {blow.target}")
"""


async def heard(table, result):
    return [step["reason"] for step in (await table.gm.entry(result))["trace"] if step["stage"] == "heard"]


async def test_a_plugin_shapes_an_attack_and_hears_each_part_in_order(host):
    table = await host.table(plugins={"house": HOUSE})
    await table.create("ooze", "ore")
    attack = {"character": await victim(table), "target": "ooze", "weapon": "chair"}
    hit = await table.gm.call("ore.attack", **attack, dice=[4, 4, 1])
    assert await marks(table, "ooze") == {"blob": (0, 2)}
    assert await heard(table, hit) == [
        "picked up 3d",
        "finished 2×4",
        "marked 0 2 True False",
        "hurt ooze",
        "struck blob",
    ]
    miss = await table.gm.call("ore.attack", **attack, dice=[4, 9, 1])
    assert await heard(table, miss) == ["picked up 3d", "finished None", "missed ooze"]


async def test_a_plugin_forbids_absorbs_and_weakens(host):
    table = await host.table(plugins={"house": HOUSE})
    id = await victim(table, powers={"fly": {"dice": 6, "useful": 1}})
    for other in ("priest", "ghost"):
        await table.create(other, "ore")
    assert await refused(table, table.gm, "ore.attack", character=id, target="priest") == "nobody may attack a priest"
    assert await refused(table, table.gm, "ore.roll", character=id, pool=8, bonus=1) == "nine is unlucky"
    await hurt(table, "ghost", "head", killing=4)
    assert await marks(table, "ghost") == {}
    assert pick(await table.gm.call("miracle.get", character=id, power="fly"), "dice", "range") == ("1d", 10)
