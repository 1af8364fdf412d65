"""Tests that any provider of a contract should pass. Subclass one as `TestMine`. See docs/testing.md."""

# ruff: noqa: E402
import pkgutil

import pytest

# Before the imports, or a failed assert would not show its values.
pytest.register_assert_rewrite(*(f"{__name__}.{module.name}" for module in pkgutil.iter_modules(__path__)))

from vtt_plugins.conformance.characters import CharactersConformance
from vtt_plugins.conformance.clock import ClockConformance
from vtt_plugins.conformance.combat import CombatConformance
from vtt_plugins.conformance.damage import DamageConformance
from vtt_plugins.conformance.environment import EnvironmentConformance
from vtt_plugins.conformance.healing import HealingConformance
from vtt_plugins.conformance.madness import MadnessConformance
from vtt_plugins.conformance.percentile import PercentileConformance
from vtt_plugins.conformance.pools import PoolsConformance
from vtt_plugins.conformance.powers import PowersConformance
from vtt_plugins.conformance.qualities import WeaponQualitiesConformance
from vtt_plugins.conformance.stats import StatsConformance
from vtt_plugins.conformance.willpower import WillpowerConformance
from vtt_plugins.conformance.wounds import WoundsConformance

__all__ = [
    "CharactersConformance",
    "ClockConformance",
    "CombatConformance",
    "DamageConformance",
    "EnvironmentConformance",
    "HealingConformance",
    "MadnessConformance",
    "PercentileConformance",
    "PoolsConformance",
    "PowersConformance",
    "StatsConformance",
    "WeaponQualitiesConformance",
    "WillpowerConformance",
    "WoundsConformance",
]
