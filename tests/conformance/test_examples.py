import pytest

from vtt_plugins.conformance import DamageConformance, EnvironmentConformance, HealingConformance, WoundsConformance

ONE_TRACK, GRITTY = (f"../../examples/plugins/{name}.py" for name in ("one_track", "gritty"))
one_track = pytest.mark.campaign('replace = { wounds = "one_track" }', [ONE_TRACK])


@one_track
class TestOneTrack(WoundsConformance):
    pass


@one_track
class TestHealingOverOneTrack(HealingConformance):
    pass


@one_track
class TestDamageOverOneTrack(DamageConformance):
    pass


@one_track
class TestEnvironmentOverOneTrack(EnvironmentConformance):
    pass


@pytest.mark.campaign('replace = { healing = "gritty" }', [GRITTY])
class TestGritty(HealingConformance):
    pass
