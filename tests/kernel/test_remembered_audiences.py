"""The state remembers whom each audience means. What it remembers must never outlast a change of subjects."""

import itertools

import pytest

from vtt_bridge.api import Refused, Subject, owner_of, viewers_of
from vtt_bridge.kernel.audience import overlap, settle
from vtt_bridge.testing import Table


@pytest.fixture
def game(tmp_path):
    (tmp_path / "campaign.toml").touch()
    game = Table(tmp_path)
    game.create("ann", "ore", owner="p1")
    return game


def may_see(tx):
    return tx.may_see(viewers_of("ann")), tx.may_see(owner_of("ann"))


def test_a_change_counts_within_its_command_after_it_and_once_it_is_undone(game):
    def hide(tx):
        before = may_see(tx)
        tx.set_subject("ann", Subject("p1", hidden=True))
        return before, may_see(tx)

    assert game.p1.run(hide) == ((True, True), (False, False))
    assert game.p1.run(may_see) == (False, False)
    game.gm.call("log.undo", seq=2)
    assert game.p1.run(may_see) == (True, True)


def test_a_command_that_fails_leaves_nothing_remembered(game):
    def take(tx):
        tx.set_subject("ann", Subject("p2"))
        assert may_see(tx) == (True, True)
        raise Refused("on second thoughts")

    with pytest.raises(Refused):
        game.p2.run(take)
    assert game.p2.run(may_see) == (True, False)


def test_the_overlap_of_two_audiences_is_who_is_in_both():
    subjects = {"ann": Subject("p1"), "bo": Subject("p2"), "orc": Subject(), "ghost": Subject("p1", hidden=True)}
    clauses = [("gms", ""), ("seat", "p1"), *itertools.product(("viewers", "shown", "owner"), subjects)]
    for one, other in itertools.product([(), *((each,) for each in clauses)], repeat=2):
        assert overlap(settle(one, subjects.get), settle(other, subjects.get)) == settle(one + other, subjects.get)
