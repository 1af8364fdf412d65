"""The packs that come with the bridge, the one that `pack new` writes, and the manual's."""

import json
import re
import tomllib

import jsonschema
import pytest

import vtt_packs
from tests.docs.test_manual import ROOT, blocks
from vtt_bridge.testing.pack_examples import play_examples
from vtt_protocol.errors import Refused

PACKS = {
    **vtt_packs.bundled(),
    "new": re.sub(r"(?m)^# ", "", vtt_packs.template()),
    "manual": "\n".join(blocks("docs/packs.md", "toml")),
}


@pytest.fixture(scope="module")
def validator():
    schema = json.loads((ROOT / "docs/reference/pack.schema.json").read_text(encoding="utf-8"))
    kind = jsonschema.validators.validator_for(schema)
    kind.check_schema(schema)
    return kind(schema)


@pytest.mark.parametrize("name", PACKS)
def test_its_examples_come_out_as_written_and_it_fits_the_schema(folder_with, validator, name):
    [(_, count, failures)] = play_examples(folder_with(**{name: PACKS[name]}))
    assert (count > 0, failures) == (True, [])
    validator.validate(tomllib.loads(PACKS[name]))
    with pytest.raises(jsonschema.ValidationError):
        validator.validate({**tomllib.loads(PACKS[name]), "settings": {"clock": {"round_seconds": "two"}}})


def test_all_of_them_work_together(playing):
    table = playing(**vtt_packs.bundled())
    titles = [[each["pack"] for each in table.p1.call("pack.sheet", character=id)["sections"]] for id in ("ann", "uma")]
    assert titles == [
        ["lasting-injuries", "luck", "wild-talents", "willpower-cap"],
        ["fatigue", "luck", "unknown-armies"],
    ]


def test_a_passion_works_once_a_session_and_an_obsession_always(playing):
    table = playing(ua=PACKS["unknown-armies"])
    table.gm.call("character.update", character="uma", obsession="struggle")
    table.p1.call("character.update", character="uma", fear="Dogs")

    def offered(answer, dice=(8, 1)):
        table.dice = list(dice)
        asked = table.p1.call("percentile.roll", character="uma", skill="struggle")["choice"]
        options = [each["value"] for each in table.p1.documents("choice")[asked]["options"]]
        return options, table.p1.call("choice.answer", choice=asked, answer=answer)["roll"]

    everything = ["Obsession: flip-flop", "Fear: flip-flop", "Fear: reroll", "keep"]
    assert offered("Fear: flip-flop") == (everything, 18)
    assert offered("Obsession: flip-flop") == (["Obsession: flip-flop", "keep"], 18)
    table.gm.call("session.start")
    assert offered("keep") == (everything, 81)
    # 58 would fail too, so a passion is not wasted on it.
    assert offered("keep", (8, 5)) == (["Obsession: flip-flop", "Fear: reroll", "keep"], 85)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (("success = true", "success = false"), "the result.success is true, not false"),
        (("{ luck = 1 }\n", "{ luck = 1 }\nrefused = 'no'\n"), "it is not refused"),
        (("after.ann = { luck = 1 }", "after.ann = { luck = 2 }"), "ann.luck is 1, not 2"),
        (("after.ann = { luck = 1 }", "says = 'Hurrah'"), "the feed lacks 'Hurrah'"),
        (("7, 7]", "7, 7, 7]"), "leaves 1 of its dice unrolled"),
        (("[1, 2, 7, 7]", "[7, 7]"), "nothing is asked that 'Push your luck' could answer"),
    ],
)
def test_an_example_that_is_wrong_says_how(folder_with, change, words):
    rules, mark, example = PACKS["new"].partition("[[examples]]")
    [(_, _, [failure])] = play_examples(folder_with(rules + mark + example.replace(*change)))
    assert re.match(r"the pack house, line \d+: in the example 'Luck buys a second try', ", failure)
    assert words in failure


def test_a_misspelt_skill_costs_no_experience(playing):
    table = playing(wt=PACKS["wild-talents"])
    table.gm.call("character.update", character="ann", experience=9)
    with pytest.raises(Refused, match="no skill that the rules know"):
        table.p1.call("action.wt.raise_a_skill", character="ann", skill="dodeg")
