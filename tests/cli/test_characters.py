import json
import random
import subprocess

from tests.plugins.imports.files import SAMPLES, TYPED, sample
from tests.support.command import PIPES, words_of


def ended(bridge, *words):
    with bridge.started(*words) as process:
        return *process.communicate(), process.returncode


def test_a_plan_an_import_and_an_export(bridge, tmp_path):
    actor, out = tmp_path / "actor.json", tmp_path / "out.json"
    value = sample("wild-talents-2e.json") | {"name": "[red]Smith\x1b[2J"}
    value["system"]["biography"]["notes"] = random.Random(1).randbytes(150_000).hex()
    actor.write_text(json.dumps(value))
    with bridge.serving():
        plan, errors, code = ended(bridge, "character", "import", actor, "--owner", "p1")
        assert "Create [red]Smith\\u001b[2J (red-smith-2j, ore, played by p1)" in plan
        assert ("  Skills: brawling 3d" in plan, "add --yes" in errors, code) == (True, True, 1)
        assert "not_found" in bridge.fails("character", "export", out, "red-smith-2j")
        assert "Imported." in bridge("character", "import", actor, "--owner", "p1", "--yes")
        assert "Nothing to change." in bridge("character", "import", actor)
        bridge("character", "export", out, "red-smith-2j")
        [sheet] = json.loads(out.read_text())["characters"]
        assert (sheet["owner"], sheet["willpower"]) == ("p1", 11)
        bridge("call", "character.update", "character=red-smith-2j", "willpower=2")
        assert "Willpower: from 2 to 11" in bridge("character", "import", out, "--yes")
        assert "not an earlier export" in bridge.fails("character", "export", actor)
        assert "missing.csv" in bridge.fails("character", "import", tmp_path / "missing.csv")
        actor.write_bytes(random.Random(1).randbytes(900_000))
        assert "the file is too large" in bridge.fails("character", "import", actor, "--yes")


def test_a_million_blank_rows_go_in_and_an_export_that_cannot_come_back_says_so(bridge, tmp_path):
    party, out = tmp_path / "party.csv", tmp_path / "out.json"
    rows = "".join(f"Extra {n},ore,2\n" for n in range(200))
    party.write_text(f"name,system,body\n{rows}" + ",,,,,,,,,,,,,,\n" * 2**20)
    with bridge.serving():
        assert bridge("character", "import", party, "--yes").count("Create Extra") == 200
        printed = " ".join(bridge("character", "export", out).split())
        assert ("cannot be imported" in printed, "vtt-bridge campaign export" in printed) == (True, True)


def test_the_commands_in_a_plan_work_as_printed(bridge):
    file = SAMPLES / "wild-talents-2e.json"
    with bridge.serving() as server:
        link = server.links[0]
        printed = bridge("character", "import", file, "--yes", "--campaign", "demo", "--url", link)
        assert ("add --update anvil." in printed, link.partition("=")[2] in printed) == (True, False)
        undo = words_of(printed.partition("To take it back: ")[2])
        assert undo[-6:] == ["--url", server.url, "--campaign", "demo", "--data", str(bridge.data)]
        subprocess.run(undo, check=True, **PIPES)
        assert "not_found" in bridge.fails("call", "character.get", "character=anvil-2", "--url", server.url[:-3])
        assert "write --url like" in bridge.fails("call", "character.list", "--url", f"127.0.0.1:{server.port}")


def test_a_doubt_is_answered_as_the_plan_prints_it_and_stat_blocks_come_out(bridge, tmp_path):
    file, out = TYPED / "ua-forum.txt", tmp_path / "out.txt"
    with bridge.serving():
        plan = ended(bridge, "character", "import", file)[0]
        assert ("Glock 17 (pistol) rolls untrained" in plan, "Timetables: knows every route" in plan) == (
            True,
            True,
        )
        answers = [words_of(each.splitlines()[0]) for each in plan.split("To change that, add ")[1:]]
        (answer,) = [each for each in answers if "quick" in each[1]]
        assert "rolls Quick Draw (Firearms) 45%" in bridge("character", "import", file, *answer, "--yes")
        bridge("character", "export", out, "teo-brandvold", "--stat-blocks")
        assert "Speed Skills: Dodge 35%, Quick Draw (Firearms) 45%\n" in out.read_text(encoding="utf-8")
        assert "is there already" in bridge.fails("character", "export", out, "--stat-blocks")


def test_it_asks_at_a_terminal(bridge):
    with bridge.serving():
        for answer, expected in (("n\n", 1), ("y\n", 0)):
            code, output, _ = bridge.at_terminal(answer, "character", "import", SAMPLES / "party.csv")
            assert (code, "Create José Núñez" in output, "Apply this?" in output) == (expected, True, True)
        assert bridge.json("call", "character.get", "character=jose-nunez")["willpower"] == 12
