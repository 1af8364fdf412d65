"""Mistakes that are easy to make in a plugin, and that once went unnoticed or brought a connection down."""

import pytest

HEAD = """
from pydantic import field_validator
from vtt_bridge.api import *
from vtt_plugins.contracts.characters import Characters
from vtt_plugins.contracts.wounds import Harm

class Note(Value):
    pair: tuple[int, int] = (1, 2)

class Said(Event):
    type = "house.said"
    left: int = 0

NOTE = Kind("house.note", Note, EVERYONE)
OWNED = Kind("house.owned", Note, owner_of)
"""


def doing(body):
    return {"house": f"{HEAD}\n@command('house.go', role='player')\ndef go(tx):\n    {body}\n"}


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("tx.put(NOTE, 'a', Note(), to=only_seat(tx.seat))", "name of a seat"),
        ("tx.emit(Said(), 'hi', to='p1')", "expected an audience"),
        ("raise Refused('no', have={'a'})", "set"),
        ("tx.roll(1, 6); tx.roll(1, 6.0)", "cannot roll 1d6.0"),
        ("return Harm().model_copy(update={'shock': float('nan')})", "not a finite number"),
        ("tx.put(OWNED, 'nobody', Note())", "no subject"),
    ],
)
@pytest.mark.filterwarnings("ignore:Pydantic serializer warnings")
async def test_it_fails_one_command_and_changes_nothing(host, body, words):
    table = await host.table(plugins=doing(body))
    assert words in await table.gm.fails("plugin_failed", "house.go")
    assert words not in await table.p1.fails("plugin_failed", "house.go")
    assert await table.gm.documents() == {}
    assert (await table.p1.call("ore.roll", pool=2))["seq"] == 1


@pytest.mark.parametrize(("slip", "words"), [("{}[n]", "KeyError"), ("__import__('sys').exit(3)", "SystemExit")])
async def test_a_validator_that_raises_is_the_plugins_fault(host, slip, words):
    picky = """
class Picky(Value):
    n: int
    @field_validator("n")
    @classmethod
    def look(cls, n):
        return SLIP
@command("house.go")
def go(tx, params: Picky): ...
"""
    table = await host.table(plugins={"house": HEAD + picky.replace("SLIP", slip)})
    assert words in await table.gm.fails("plugin_failed", "house.go", n=1)


async def test_a_document_with_a_tuple_reads_back(host):
    table = await host.table(plugins=doing("tx.put(NOTE, 'a', Note()); return tx.get(NOTE, 'a')"))
    assert (await table.gm.call("house.go"))["pair"] == [1, 2]


async def test_a_long_chain_of_reactions_runs_to_its_end(host):
    source = doing("tx.emit(Said(left=2000), 'go', to=EVERYONE)")["house"]
    source += (
        "@reaction(Said)\ndef again(tx, event):\n    if event.left: tx.emit(Said(left=event.left - 1), '', to=EVERYONE)"
    )
    table = await host.table(plugins={"house": source})
    assert len(await table.overlay.events(await table.gm.call("house.go"), "house.said")) == 2001


async def test_a_bad_adjustment_names_its_function_and_line(host):
    rule = "from vtt_bridge.api import *\n@hook\ndef ore_wound(damage):\n    return adjust('x', shock=-9)"
    table = await host.table(plugins={"house": rule})
    await table.create("ann", "ore")
    message = await table.gm.fails("plugin_failed", "ore.damage", target="ann", location="head", shock=1)
    assert "ore_wound, in house.py, line 2" in message


async def test_an_override_of_a_hook_stays_a_hook(host):
    rule = """
        from vtt_bridge.api import adjust
        from vtt_plugins.percentile import PercentilePlugin

        class Generous(PercentilePlugin):
            def percentile_chance(self, chance):
                return adjust("generous", chance=chance.chance + 7)
    """
    table = await host.table('disable = ["percentile"]', {"house": rule})
    assert (await table.gm.call("percentile.roll", chance=40))["chance"] == 47


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def ore_wound(damage): ...", "put @hook above it"),
        ("@command\ndef go(tx): ...", "needs a name"),
        ("@reaction('ore.roled')\ndef go(tx, event): ...", "did you mean 'ore.rolled'"),
        ("@reaction('ore.rolled')\n@reaction('ore.damaged')\ndef go(tx, event): ...", "two marks"),
    ],
)
async def test_it_is_refused_at_load_with_the_campaigns_folder(host, source, words):
    folder = host.write_campaign(plugins={"house": HEAD + source})
    message = await (await host.connect()).fails("unavailable", "hello", token=host.token("gm"))
    assert words in message
    assert str(folder) in message


async def test_undoing_a_delete_from_before_a_migration_upgrades_what_comes_back(host):
    old = "class Luck(Value):\n    luck: int = 3\nLUCK = SheetPart('sheet.luck', Luck, owner_of)"
    new = "class Luck(Value):\n    fate: int = 0\nLUCK = SheetPart('sheet.luck', Luck, owner_of, 2, "
    new += "lambda version, value: {'fate': 10 * value['luck']})"
    head = "from vtt_bridge.api import *\nfrom vtt_plugins.contracts.characters import SheetPart\n"
    table = await host.table(plugins={"house": head + old})
    await table.create("ann", "ore")
    deleted = await table.gm.call("character.delete", character="ann")
    host.write_campaign(plugins={"house": head + new})
    await host.restart()
    gm = await host.join("gm")
    await gm.call("log.undo", seq=deleted["seq"])
    assert (await gm.sheet("ann"))["fate"] == 30


async def test_types_that_cannot_be_described_fail_only_the_discovery(host):
    source = HEAD + "class Big(Value):\n    n: int = 2**70\n@command('house.go')\ndef go(tx, params: Big): ..."
    table = await host.table(plugins={"house": source})
    assert "2^53" in await table.gm.fails("plugin_failed", "rpc.discover")
    assert (await table.gm.call("house.go"))["seq"] == 1


async def test_campaigns_never_share_a_module_whatever_their_names(host):
    source = HEAD + "import sys\nN = {}\n@query('house.n')\ndef n(tx):\n    return dict(n=sys.modules[__name__].N)"
    first = await host.table(plugins={"c": source.format(1)}, name="a_b")
    await host.table(plugins={"b_c": source.format(2)}, name="a")
    assert await first.gm.call("house.n") == {"n": 1}


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("@hook\ndef before_command(): return Refused('no')", "write raise Refused"),
        ("@hook\ndef before_command(): return False", "write raise Refused"),
        ("@reaction('ore.rolled')\ndef after(tx, event): return adjust('x', a=1)", "only a stage hook"),
    ],
)
async def test_a_return_that_would_do_nothing_fails_the_command(host, source, words):
    table = await host.table(plugins={"house": HEAD + source})
    assert words in await table.gm.fails("plugin_failed", "ore.roll", pool=2)


async def test_a_result_that_cannot_be_sent_points_at_its_function(host):
    table = await host.table(plugins=doing("return {'a': object()}"))
    assert "from go, in house.py" in await table.gm.fails("plugin_failed", "house.go")
