"""The server's marking against a model that writes in one box at a time."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.plugins.helpers import conditions, hurt, marks, seeded, victim

BOXES = {"head": 4, "torso": 10, "left_arm": 5, "right_leg": 5}
hits = st.lists(st.tuples(st.sampled_from(list(BOXES)), st.integers(0, 7), st.integers(0, 4)), min_size=1, max_size=6)


def modelled(hits, shock_stays=True, legs_overflow=True):
    body = {name: [" "] * count for name, count in BOXES.items()}

    def put(name, point):
        boxes = body[name]
        if " " in boxes:
            boxes[boxes.index(" ")] = point
        elif "S" in boxes:
            boxes[boxes.index("S")] = "K"
            if point == "K" and shock_stays:
                put(name, "S")
        elif name == "left_arm" or (name == "right_leg" and legs_overflow):
            put("torso", point)

    for name, shock, killing in hits:
        for point in "K" * killing + "S" * shock:
            put(name, point)
    return {name: (boxes.count("S"), boxes.count("K")) for name, boxes in body.items() if boxes[0] != " "}


async def played(table, hits):
    id = await victim(table)
    for hit in hits:
        await hurt(table, id, *hit)
    return await marks(table, id), await conditions(table, id)


@pytest.fixture(scope="module")
def lenient_table(live):
    host, run = live
    return run(host.table("[settings.ore]\ndisplaced_shock_stays = false\nlegs_overflow = false", name="lenient")), run


@seeded
@given(hits=hits)
def test_marks_match_the_model_fit_their_boxes_and_lose_nothing_while_the_target_lives(live_table, hits):
    table, run = live_table
    marked, results = run(played(table, hits))
    assert marked == modelled(hits)
    assert all(sum(marked[name]) <= BOXES[name] for name in marked)
    dead = marked.get("head") == (0, 4) or marked.get("torso") == (0, 10)
    assert ("dead" in results) == dead
    # Two Shock in one box make a Killing, so a Killing weighs two.
    assert dead or sum(s + 2 * k for s, k in marked.values()) == sum(s + 2 * k for _, s, k in hits)


@seeded
@given(hits=hits)
def test_marks_match_the_model_with_both_settings_off(lenient_table, hits):
    table, run = lenient_table
    assert run(played(table, hits))[0] == modelled(hits, shock_stays=False, legs_overflow=False)


@seeded
@given(data=st.data(), location=st.sampled_from(list(BOXES)))
def test_the_order_of_hits_makes_no_difference_to_one_location(live_table, data, location):
    table, run = live_table
    hit = st.tuples(st.just(location), st.integers(0, 4), st.integers(0, 2))
    hits = data.draw(st.lists(hit, min_size=2, max_size=4))
    first, second = (run(played(table, each))[0] for each in (hits, data.draw(st.permutations(hits))))
    assert first.get(location) == second.get(location)
