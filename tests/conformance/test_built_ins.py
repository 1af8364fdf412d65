import importlib
import pkgutil

from vtt_bridge.api import Contract
from vtt_plugins import conformance, contracts


def test_every_contract_has_a_conformance_class_that_is_run_here():
    modules = [
        importlib.import_module(each.name)
        for each in pkgutil.iter_modules(contracts.__path__, "vtt_plugins.contracts.")
    ]
    defined = {
        each for module in modules for each in vars(module).values() if Contract in getattr(each, "__bases__", ())
    }
    assert {getattr(conformance, name).contract for name in conformance.__all__} == defined
    assert {each.contract for name, each in globals().items() if name.startswith("Test")} == defined


class TestCharacters(conformance.CharactersConformance):
    pass


class TestClock(conformance.ClockConformance):
    pass


class TestCombat(conformance.CombatConformance):
    pass


class TestDamage(conformance.DamageConformance):
    pass


class TestEnvironment(conformance.EnvironmentConformance):
    pass


class TestHealing(conformance.HealingConformance):
    pass


class TestMadness(conformance.MadnessConformance):
    pass


class TestPercentile(conformance.PercentileConformance):
    pass


class TestPools(conformance.PoolsConformance):
    pass


class TestPowers(conformance.PowersConformance):
    pass


class TestWeaponQualities(conformance.WeaponQualitiesConformance):
    pass


class TestStats(conformance.StatsConformance):
    pass


class TestWillpower(conformance.WillpowerConformance):
    pass


class TestWounds(conformance.WoundsConformance):
    pass
