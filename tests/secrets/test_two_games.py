"""A longer run: `VTT_SECRET_SEEDS=40 pytest -s tests/secrets/test_two_games.py`, or `=40:80` for other seeds."""

import os
import shutil
from collections import Counter

import pytest

from tests.secrets import commands
from tests.secrets.dice import BlindDice, PrivateDice
from tests.secrets.hidden import Hidden
from tests.secrets.sheets import Abilities, Injuries
from tests.secrets.twins import AUDITED, Tally, play
from tests.secrets.wound_points import WoundPoints
from tests.support import random_fight, random_play

SECRETS = (WoundPoints, Hidden, BlindDice, PrivateDice, Abilities, Injuries)
SEEDS = range(*map(int, os.environ.get("VTT_SECRET_SEEDS", "5").split(":")))
LENGTH = 300


@pytest.mark.timeout(480)
@pytest.mark.parametrize("seed", SEEDS)
async def test_games_that_differ_only_in_a_secret_look_the_same(tmp_path, seed):
    """One test plays every secret, since it takes all those games together to reach every plugin."""
    tallies = {secret: Tally() for secret in SECRETS}
    for secret, tally in tallies.items():
        await play(tmp_path / "games", secret(), seed, LENGTH, tally)
        shutil.rmtree(tmp_path / "games")
        print(f"\n{secret.name}: {tally.compared} steps, {tally.touched} on the secret, {tally.messages} messages")
        for reason, count in tally.left_out.most_common():
            print(f"  {count} left out: {reason}")
        assert tally.compared > 9 * tally.left_out.total(), tally.left_out
        assert tally.touched > tally.compared / 25

    plugins = tallies[Hidden].plugins
    sent, succeeded = (sum((getattr(t, name) for t in tallies.values()), Counter()) for name in ("sent", "succeeded"))
    # One seed can miss a rare move, which the others then make.
    moves = {
        *sent,
        *commands.MORE,
        *commands.UPKEEP,
        *random_fight.METHODS,
        *(method for method, *_ in random_play.MOVES),
    }
    print(f"{len(plugins.keys() & succeeded.keys())} of {len(plugins)} methods succeeded at least once")
    assert not plugins.keys() - moves, "give these methods a move in commands.py"
    assert {plugins[method] for method in (*succeeded, *AUDITED)} == set(plugins.values())
