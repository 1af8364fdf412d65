"""The example replacements keep their contracts, and built-in healing keeps its own over replaced wounds."""

import pytest

from tests.examples.test_plugins import FOLDER, ONE_TRACK
from vtt_bridge._pytest_plugin import table  # noqa: F401  (in memory, in place of the socket harness)
from vtt_plugins.conformance import HealingConformance, WoundsConformance

one_track = pytest.mark.campaign(ONE_TRACK, [FOLDER / "one_track.py"])


@one_track
class TestOneTrack(WoundsConformance):
    pass


@one_track
class TestBuiltInHealingOverOneTrack(HealingConformance):
    pass


@pytest.mark.campaign('replace = { healing = "gritty" }', [FOLDER / "gritty.py"])
class TestGritty(HealingConformance):
    pass
