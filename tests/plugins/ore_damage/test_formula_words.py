import pytest

from vtt_plugins.contracts.damage_formula import read_formula


@pytest.mark.parametrize(
    ("text", "expected"), [("Width in Shock", (3, 0)), ("2 Shock", (2, 0)), ("W in Shock + 1 Killing", (3, 1))]
)
def test_shock_spelt_out_deals_no_killing(text, expected):
    harm = read_formula(text).at(3)
    assert (harm.shock, harm.killing) == expected
