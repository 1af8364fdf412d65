import json
import subprocess

from tests.support.command import ENVIRONMENT, read_until


def test_a_roll_is_told_in_words(demo):
    told = demo("roll", "4d # climbing", "--dice", "7,3,7,1")
    assert all(words in told for words in ("2×7", "[climbing]", "[real dice]")), told


def test_a_roll_takes_its_games_params_and_prints_json(demo):
    result = demo.json("roll", "3d", "difficulty=8", "--dice", "7,7,1")
    assert (result["sets"], result["success"]) == ([{"width": 2, "height": 7}], False)


def test_an_equals_sign_in_dice_is_not_a_param(demo):
    assert demo.json("roll", "1d100<=45", "--dice", "4,5")["chance"] == 45
    assert demo.json("roll", "1d+1ed=7", "difficulty=7", "--dice", "7")["set"] == {"width": 2, "height": 7}


def test_plain_dice_are_told_with_their_total(demo):
    assert "Nova rolls 2d6+3: [4 5]+3 = 12." in demo("roll", "2d6", "+", "3", "character=nova", "--dice", "4,5")


def test_a_call_prints_an_outline(demo):
    assert "name: Nova" in demo("call", "character.get", "character=nova").splitlines()


def test_call_alone_lists_the_methods(demo):
    assert "log.undo (GM) seq" in demo("call").splitlines()
    assert "log.undo" in [method["name"] for method in demo.json("call")["methods"]]


def test_a_refusal_is_one_line_with_the_nearest_name(demo):
    line = demo.fails("call", "character.get", "character=novaa")
    assert "'nova'" in line
    assert "[not_found]" in line


def test_params_are_read_by_their_types(demo):
    words = ["id=007", "name=1,2", "system=ore", "stats.body=4", "weapons=pistol,club", '{"hidden": true}']
    sheet = demo.json("call", "character.create", *words)
    assert (sheet["id"], sheet["name"], sheet["stats"]["body"]) == ("007", "1,2", "4d")
    assert (sheet["weapons"], sheet["hidden"]) == (["pistol", "club"], True)


def test_a_label_flag_is_always_text(demo):
    assert "[null]" in demo("roll", "2d", "--label", "null")


def test_a_word_that_is_no_param_gets_the_form_that_works(demo):
    assert "name=value" in demo.fails("call", "character.get", "nova")


def test_watch_shows_entries_as_they_happen(demo):
    since = str(demo.json("call", "state.snapshot")["seq"])
    with (
        demo.started("watch") as words,
        demo.started("watch", "--json", "--since", since, "--events", "clock.*") as lines,
    ):
        read_until(words, "Watching")
        seq = demo.json("call", "clock.advance", "minutes=3")["seq"]
        assert f"#{seq} " in read_until(words, "3 minutes")
        entry = json.loads(lines.stdout.readline())
        assert (entry["seq"], entry["events"][0]["data"]["seconds"]) == (seq, 180)


def test_a_terminal_is_asked_for_a_choice_until_the_answer_fits(demo):
    code, output, errors = demo.at_terminal("11\n6\n", "roll", "2d+1wd", "--dice", "6,2")
    assert (code, len(errors.splitlines()), output.count("Answer, or Enter")) == (0, 1, 2)
    assert "2×6" in output


def test_with_no_terminal_a_choice_waits_for_the_printed_command(demo):
    hint = demo("roll", "2d+1wd", "--dice", "6,2").splitlines()[-1]
    words = hint.partition("vtt-bridge ")[2].replace("...", "2").split()
    assert demo.json(*words)["sets"] == [{"width": 2, "height": 2}]


def test_markup_and_escape_codes_stay_text(demo):
    name, label = "[red]Rex[/red] :fire:", "\x1b[2J\x9b0m\u202e"
    told = demo("call", "character.create", "id=rex", f"name={name}", "system=ore", "--label", label)
    assert name in told
    assert "\\u001b[2J" in told
    log = demo("call", "log.read", "--json")
    assert label in [entry.get("label") for entry in json.loads(log)["entries"]]
    error = demo.fails("call", f"no.such{label}")
    assert not set("\x1b\x9b\u202e") & set(told + log + error)


def test_piped_output_is_utf_8_whatever_the_systems_encoding(demo):
    ascii_locale = ENVIRONMENT | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    since = demo.json("roll", "2d", "--label", "火 Łukasz")["seq"] - 1
    line = [*demo.program, "call", "log.read", f"since={since}", "--data", demo.data]
    assert "火 Łukasz".encode() in subprocess.run(line, env=ascii_locale, capture_output=True).stdout
    assert "火" in demo.fails("call", "character.get", "火")


def test_a_piped_roll_keeps_its_label(demo):
    assert "[火 Łukasz]" in demo("roll", "2d", "--label", "火 Łukasz")
