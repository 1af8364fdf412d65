import pytest

from tests.support.campaigns import plugin, refusal

LUCK = plugin("""
    class Points(Value):
        points: int

    class LuckSettings(Settings):
        start: int = 3

    LUCK = Kind("luck", Points, EVERYONE)

    class Luck(Plugin):
        settings: LuckSettings

        @command("luck.spend", role="player")
        def spend(self, tx, params: Points):
            had = tx.get(LUCK, "pot") or Points(points=self.settings.start)
            tx.put(LUCK, "pot", Points(points=had.points - params.points))
            return tx.get(LUCK, "pot")
""")
SLOW_CLOCK = plugin("""
    from vtt_plugins.clock import ClockPlugin

    class SlowClock(ClockPlugin):
        def advance(self, tx, span):
            return super().advance(tx, span.but(rounds=2 * span.rounds))
""")


def answering(value):
    return plugin(f"@query('house.answer')\ndef answer(tx):\n    return {{'answer': {value}}}")


async def test_a_plugin_class_has_settings_and_documents(host):
    table = await host.table("[settings.luck]\nstart = 10", {"luck": LUCK})
    assert (await table.p1.call("luck.spend", points=4))["points"] == 6
    assert (await table.overlay.documents())["luck", "pot"] == {"points": 6}


async def test_two_campaigns_each_run_their_own_file_of_one_name(host):
    tables = [await host.table(plugins={"house": answering(n)}, name=f"table{n}") for n in (1, 2)]
    assert [(await table.gm.call("house.answer"))["answer"] for table in tables] == [1, 2]
    await (await host.table()).gm.fails("unknown_method", "house.answer")


async def test_a_subclass_replaces_a_disabled_provider_and_keeps_its_settings(host):
    table = await host.table('disable = ["clock"]\n[settings.clock]\nround_seconds = 5', {"slow": SLOW_CLOCK})
    assert (await table.gm.call("clock.advance", rounds=1))["seconds"] == 10
    await table.create("ana", "percentile")
    await table.gm.call("turns.start", characters=["ana"])
    [advanced] = await table.gm.events(await table.gm.call("turns.next"), "clock.advanced")
    assert advanced["now"] == 20


async def test_a_disabled_provider_is_named_to_those_that_need_it(host):
    assert "the disabled plugin clock provides" in refusal(host.write_campaign(toml='disable = ["clock"]'))


async def test_a_file_cannot_take_the_name_of_a_built_in(host):
    assert "rename the file" in refusal(host.write_campaign(plugins={"clock": ""}))


MISTAKES = {
    "syntax": ("def broken(:", ["line 2"]),
    "raises on import": ("1 / 0", ["ZeroDivisionError", "line 2"]),
    "exits on import": ("raise SystemExit(3)", ["SystemExit"]),
    "misspelt hook": ("@hook\ndef ore_damge(): ...", ["ore_damge", "'ore_damage'"]),
    "misspelt argument": ("@hook\ndef ore_damage(damge): ...", ["damge", "'damage'"]),
    "async hook": ("@hook\nasync def ore_damage(damage): ...", ["async"]),
    "async command": ("@command('a.b')\nasync def b(tx): ...", ["async"]),
    "yielding command": ("@command('a.b')\ndef b(tx):\n    yield", ["yield"]),
    "yielding reaction": ("@reaction('ore.rolled')\ndef b(tx, event):\n    yield", ["yield"]),
    "keyword-only": ("@hook\ndef ore_damage(*, damage): ...", ["keyword-only"]),
    "wrapper": ("@hook(wrapper=True)\ndef ore_damage():\n    return (yield)", ["wrapper"]),
    "tryfirst": ("@hook(tryfirst=True)\ndef ore_damage(): ...", ["plugins = ["]),
    "two providers": (SLOW_CLOCK, ["clock and house", "Clock", "disable"]),
    "missing contract": ("class Tides(Contract): ...\nclass P(Plugin):\n    requires = (Tides,)", ["Tides"]),
    "requires with no comma": ("class Tides(Contract): ...\nclass P(Plugin):\n    requires = (Tides)", ["requires"]),
    "requires a name": ("class P(Plugin):\n    requires = ['clock']", ["requires"]),
    "hooks with no comma": ("def tide(tx): ...\nclass P(Plugin):\n    hooks = (tide)", ["hooks"]),
    "hooks by name": ("class P(Plugin):\n    hooks = ['tide']", ["hooks"]),
    "method clash": ("@command('ore.roll')\ndef roll(tx): ...", ["ore_pools", "ore.roll"]),
    "reserved method": ("@command('log.wipe')\ndef wipe(tx): ...", ["log.wipe"]),
    "untyped params": ("@command('a.b')\ndef b(tx, params): ...", ["Value"]),
    "kind clash": ("class V(Value): ...\nK = Kind('clock', V)", ["clock", "taken"]),
    "two classes": ("class A(Plugin): ...\nclass B(Plugin): ...", ["more than one"]),
}


@pytest.mark.parametrize(("source", "words"), MISTAKES.values(), ids=MISTAKES)
async def test_a_mistake_is_refused_at_load_by_name(host, source, words):
    folder = host.write_campaign(plugins={"house": plugin(source)})
    line = refusal(folder).replace(str(folder), "")
    assert [each for each in ("house", *words) if each not in line] == [], line
