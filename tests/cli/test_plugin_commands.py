import subprocess
import sys

from tests.support.command import ENVIRONMENT, read_until


def run_pytest(folder, **more):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", folder]
    return subprocess.run(command, cwd=folder, env={**ENVIRONMENT, **more}, capture_output=True, text=True).stdout


def test_a_new_plugin_works_on_a_running_server_and_passes_its_own_test(bridge):
    with bridge.serving(), bridge.started("watch") as watch:
        read_until(watch, "Watching")
        bridge("plugin", "new", "house-rules", "--campaign", "demo")
        read_until(watch, "reloaded")
        assert bridge.json("call", "house-rules.example", "bonus=2", "dice=5")["total"] == 7
    assert "1 passed" in run_pytest(bridge.data / "campaigns" / "demo" / "plugins")
    assert "already exists" in bridge.fails("plugin", "new", "house-rules")
    *_, last = bridge.json("plugin", "list")
    assert (last["name"], last["hooks"], last["methods"]) == ("house_rules", ["ore_wound"], ["house-rules.example"])
    assert last["source"].endswith("house-rules.py")


async def test_a_new_package_installs_and_loads_only_where_it_is_named(bridge, host, tmp_path, monkeypatch):
    bridge("plugin", "new", "luck", "--package", tmp_path / "luck")
    site = tmp_path / "site"
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--target", site, tmp_path / "luck"], check=True)
    assert "1 passed" in run_pytest(tmp_path / "luck", PYTHONPATH=str(site))
    monkeypatch.syspath_prepend(site)
    named, other = await host.table('plugins = ["luck"]'), await host.table(name="other")
    assert (await named.gm.call("luck.example", dice=[3]))["total"] == 3
    await other.gm.fails("unknown_method", "luck.example")


def test_names_that_cannot_work_are_refused(bridge):
    bridge("campaign", "create", "one")
    assert "cannot name a plugin" in bridge.fails("plugin", "new", "../up")
    assert "built-in" in bridge.fails("plugin", "new", "healing")


def test_check_names_the_file_the_line_and_the_fix_and_warns_of_lost_methods(bridge):
    bridge("campaign", "create", "one")
    folder = bridge.data / "campaigns" / "one"
    (folder / "plugins" / "mine.py").write_text("from vtt_bridge.api import hook\n@hook\ndef ore_wond(damage): ...")
    assert "(mine.py, line 2), there is no hook 'ore_wond'; did you mean 'ore_wound'?" in bridge.fails(
        "plugin", "check"
    )
    (folder / "plugins" / "mine.py").write_text(
        "from vtt_bridge.api import Plugin\nfrom vtt_plugins.contracts.healing import Healing\n"
        "class Mine(Plugin, Healing):\n    def cure(self, tx, target, cures, source): ..."
    )
    (folder / "campaign.toml").write_text('replace = { healing = "mine" }')
    checked = bridge("plugin", "check")
    assert "mine replaces healing but lacks healing.first_aid" in checked
    assert "one loads" in checked


def test_explain_walks_through_an_entry_and_the_one_that_asked_for_it(demo):
    asked = demo.json("call", "ore.attack", "character=nova", "target=guard", "weapon=laser pistol", "dice=8,8,1,2,3,4")
    hit = demo.json("call", "choice.answer", f"choice={asked['choice']}", "answer=8")
    explained = demo("explain", str(hit["seq"]))
    steps = [
        "coordination + ranged weapon: pool 6d+1wd",
        "Penetration 2: lar 1",
        "W+2 in K at width 3",
        "LAR 1 softens",
    ]
    assert [explained.index(step) for step in steps] == sorted(explained.index(step) for step in steps)
    assert "no entry 9999" in demo.fails("explain", "9999")
    demo("call", "log.undo", f"seq={asked['seq']}")
