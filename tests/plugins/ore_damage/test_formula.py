from hypothesis import given, settings
from hypothesis import strategies as st

from tests.plugins.helpers import seeded
from vtt_plugins.contracts.damage_formula import read_formula

KINDS = {"Shock": (1, 0), "S": (1, 0), "K": (0, 1), "SK": (1, 1), "Killing": (0, 1), "Shock and Killing": (1, 1)}
terms = st.tuples(st.sampled_from(["W", "Width", ""]), st.integers(0, 12), st.sampled_from(list(KINDS)))


@settings(seeded, max_examples=300)
@given(st.lists(terms, min_size=1, max_size=3), st.integers(2, 10), st.sampled_from([str, str.lower, str.upper]))
def test_a_formula_is_the_sum_of_its_terms(terms, width, case):
    written, shock, killing = [], 0, 0
    for word, number, kind in terms:
        written.append(f"{word}{f'+{number}' if number else ''} in {kind}" if word else f"{number} {kind}")
        amount = number + (width if word else 0)
        shock, killing = shock + amount * KINDS[kind][0], killing + amount * KINDS[kind][1]
    harm = read_formula(case(" + ".join(written))).at(width)
    assert (harm.shock, harm.killing) == (shock, killing)


def test_a_formula_never_comes_to_less_than_nothing():
    assert read_formula("W-3 in K").at(2).killing == 0


@settings(seeded, max_examples=500)
@given(st.lists(st.sampled_from(["W", "+", "-", "1", "999", " in ", "S", "K", " ", "(", "²"])).map("".join) | st.text())
def test_text_is_either_damage_of_a_named_kind_or_refused_with_a_form_that_works(text):
    try:
        read_formula(text).at(3)
    except ValueError as error:
        fine = "W+1 in SK" in str(error)
    else:
        fine = text.strip().lower().endswith(("s", "k", "shock", "killing"))
    assert fine
