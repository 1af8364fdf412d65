"""The madness rules, as pure functions."""

from collections.abc import Collection

from vtt_plugins.contracts.madness import MOST_FAILED, MOST_HARDENED, Notches

_SOCIOPATH_FULL_GAUGES, _SOCIOPATH_NOTCHES = 2, 35


def is_unmoved(gauge: Notches, rank: int) -> bool:
    return gauge.hardened >= rank


def is_broken(gauge: Notches) -> bool:
    return gauge.failed == MOST_FAILED


def notched(gauge: Notches, success: bool) -> Notches:
    if success:
        return gauge.but(hardened=min(MOST_HARDENED, gauge.hardened + 1))
    return gauge.but(failed=min(MOST_FAILED, gauge.failed + 1))


def is_sociopath(gauges: Collection[Notches]) -> bool:
    hardened = [gauge.hardened for gauge in gauges]
    return hardened.count(MOST_HARDENED) >= _SOCIOPATH_FULL_GAUGES or sum(hardened) >= _SOCIOPATH_NOTCHES
