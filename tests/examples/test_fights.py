import re
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def play(name, folder):
    """What the overlay saw, and the lines of the GM's sheets."""
    done = subprocess.run([sys.executable, EXAMPLES / name], cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    feed, sheets = done.stdout.split("\nThe GM's sheets:\n")
    return feed, sheets.splitlines()


@pytest.fixture(scope="module")
def percentile(tmp_path_factory):
    return play("percentile_fight.py", tmp_path_factory.mktemp("elsewhere"))


@pytest.fixture(scope="module")
def ore(tmp_path_factory):
    return play("ore_fight.py", tmp_path_factory.mktemp("elsewhere"))


def test_the_percentile_fight_ends_as_the_rules_say(percentile):
    pipe, shot, stabs = 6 + 5 + 3, 42, (1 + 2 + 3) + (2 + 3 + 3)
    assert percentile[1] == [
        f"Dana: {50 - pipe} of 50 wound points; violence 4 hardened, 0 failed; standing",
        "Eli: 50 of 50 wound points; violence 0 hardened, 1 failed; standing",
        f"The bruiser: {60 - shot - stabs} of 60 wound points; violence 0 hardened, 0 failed; unconscious",
    ]


def test_the_overlay_follows_the_turns_to_the_last_choice(percentile):
    feed, _ = percentile
    assert re.findall("It is (.*)'s turn", feed) == ["Dana", "The bruiser", "Eli"] * 2
    assert "Eli freezes" in feed
    assert "wound points" not in feed


def test_the_ore_fight_ends_as_the_rules_say(ore):
    assert ore[1] == [
        "Flint: unhurt",
        # HAR 1 leaves width 2 of 3, and a rifle adds 2.
        "Moss: torso 4 Shock, 4 Killing",
        # LAR 2 cuts 3 Shock to 1, and turns 2 of the 3 Killing into Shock.
        "The smuggler: torso 3 Shock, 1 Killing",
        # A club adds 1 to width 3, and height 5 is the right arm.
        "The lookout: right_arm 4 Shock, 0 Killing",
    ]


def test_the_overlay_first_hears_of_the_lookout_when_it_is_revealed(ore):
    feed, _ = ore
    first = next(line for line in feed.splitlines() if "lookout" in line)
    assert first.endswith("The lookout appears.")
    assert "was undone" in feed


def test_the_evening_ends_as_the_rules_say(tmp_path):
    feed, sheets = play("evening.py", tmp_path)
    assert sheets == [
        # The blast's Killing on the leg was shaken off. Bed rest turns 1 of the torso's 2 into Shock.
        "Volt: Willpower 6; torso 1S 1K",
        # The fall left 1 Killing in a leg and 2 in the torso, and the doctor's width of 2 turns them all.
        "Brick: Willpower 6; torso 2S 0K, left_leg 1S 0K",
    ]
    # One falls to the arc, one to the punch, one to the grenade itself, and three to its Area dice.
    assert re.findall(r"The gang: (\d) down. \((\d) left", feed) == [("1", "5"), ("1", "4"), ("1", "3"), ("3", "0")]
    # Brick starts with 6, spends 1 on Inspiration, and then loses half of 5, rounded down.
    assert "Brick loses 2 Willpower (trauma), and has 3." in feed
    assert "Brick gobbles 1" in feed
