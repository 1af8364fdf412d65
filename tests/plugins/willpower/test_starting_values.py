import pytest

from tests.plugins.helpers import pick


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({}, (4, 4)),
        ({"stats": {"charm": 3, "command": 5, "mind": 4}}, (8, 8)),
        ({"stats": {"charm": "2d+1hd", "command": "1d+2wd"}}, (6, 6)),
        ({"base_will": 9}, (9, 9)),
        ({"willpower": 12}, (4, 12)),
    ],
)
async def test_both_start_as_the_dice_in_charm_and_command_unless_given(table, params, expected):
    await table.create("nova", "ore", owner="p1", **params)
    assert pick(await table.p2.sheet("nova"), "base_will", "willpower") == expected
