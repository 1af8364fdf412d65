"""How far a power reaches, how much it moves, and how fast."""

from typing import Annotated

from pydantic import Field

from vtt_bridge.api import Refused, Settings, Value, rows
from vtt_plugins.contracts._tables import NOT_EMPTY
from vtt_plugins.contracts.damage import DamageText
from vtt_plugins.contracts.pool_notation import read_pool, row_for_dice
from vtt_plugins.contracts.powers import Power
from vtt_plugins.contracts.wording import counted, spoken

TOUCH_YARDS = 1
BOOSTER_FACTOR = 10.0


class Measures(Value):
    range: float
    """Yards."""
    mass: float
    """Pounds."""
    speed: float
    """Miles an hour, which is also yards a round."""


class MiracleSettings(Settings, title="Wild Talents: stats and powers"):
    power_damage: DamageText = Field(default="W in SK", title="Damage of a power")
    """The damage of a power with one Attacks level."""
    powers_heal_killing: bool = Field(default=True, title="Powers heal Killing")
    """A healing power removes its width in Killing as well as its width in Shock."""
    measures: Annotated[dict[str, Measures], rows(__package__, "measures.toml"), NOT_EMPTY] = Field(
        default_factory=dict, title="Reach of powers"
    )
    """By a power's dice: its range in yards, the pounds that it can move, and its top speed."""


def measure(power: Power, settings: MiracleSettings) -> Measures:
    """Work out a power's range, mass and speed. A capacity that it lacks is 0, or for range, touch."""
    row = row_for_dice(settings.measures, read_pool(power.dice).pool.size)
    boost = BOOSTER_FACTOR ** min(power.boosters, 30)
    return Measures(
        range=row.range * boost if "range" in power.capacities else TOUCH_YARDS,
        mass=row.mass * boost * 2.0 ** min(power.doublings, 30) if "mass" in power.capacities else 0,
        speed=row.speed * boost if "speed" in power.capacities else 0,
    )


def check_within(name: str, limits: Measures, yards: float | None, pounds: float | None, mph: float | None) -> None:
    asked = (
        ("range", yards, limits.range, "yards"),
        ("mass capacity", pounds, limits.mass, "pounds"),
        ("top speed", mph, limits.speed, "mph"),
    )
    for what, wanted, limit, unit in asked:
        if wanted is not None and wanted > limit:
            raise Refused(f"the {what} of {spoken(name)} is {counted(limit, unit)}, and this takes {wanted:g}")
