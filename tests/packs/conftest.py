import itertools
import textwrap

import pytest

from tests.support.campaigns import refusal
from tests.support.loops import pytest_asyncio_loop_factories  # noqa: F401
from vtt_bridge.testing import Table


@pytest.fixture
def folder_with(tmp_path):
    """Make a campaign's folder. The first text is the pack `house`, and others are given by name."""
    numbers = itertools.count()

    def make(house=None, toml="", **others):
        folder = tmp_path / f"campaign{next(numbers)}"
        (folder / "packs").mkdir(parents=True)
        (folder / "campaign.toml").write_text(toml, encoding="utf-8")
        for name, text in ({} if house is None else {"house": house}).items() | others.items():
            (folder / "packs" / f"{name}.toml").write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return folder

    return make


@pytest.fixture
def playing(folder_with):
    """A table in memory that plays by some packs, with p1's Ann and p2's Bob in ORE, and p1's Uma in percentile."""

    def make(*texts, **named):
        table = Table(folder_with(*texts, **named))
        table.create("ann", "ore", owner="p1", stats={"body": 3}, skills={"brawling": 2})
        table.create("bob", "ore", owner="p2")
        table.create("uma", "percentile", owner="p1", skills={"struggle": 40})
        return table

    return make


@pytest.fixture
def mistake_in(folder_with):
    """The words that some packs are refused with."""
    return lambda *texts, **named: refusal(folder_with(*texts, **named))
