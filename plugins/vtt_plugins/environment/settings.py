"""The environment plugin's settings, and the rows of its tables."""

import re
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field

from vtt_bridge.api import Name, Settings, Value, look_up, name_key, rows
from vtt_plugins.contracts.clock import Span
from vtt_plugins.contracts.pool_notation import PoolText, read_pool_to_roll

Unit = Literal["round", "minute", "hour", "day"]

_WIDTH = re.compile(r"w(?:idth)?(?:\+([0-9]{1,3}))?")


def span(count: int, unit: Unit) -> Span:
    return Span(**{f"{unit}s": count})


def in_plain_words(**synonyms: str) -> BeforeValidator:
    """Build a validator that takes a word in any case or spacing, or one of its synonyms."""

    def read(given: object) -> object:
        return synonyms.get(name_key(given), name_key(given)) if isinstance(given, str) else given

    return BeforeValidator(read)


def _automatic(given: object) -> object:
    return "automatic" if isinstance(given, str) and name_key(given.rstrip("*")) == "automatic" else given


def _amount(given: int | str) -> int | str:
    if isinstance(given, str) and (found := _WIDTH.fullmatch("".join(given.lower().split()))):
        return f"width+{found[1]}" if found[1] else "width"
    if isinstance(given, str) or not 1 <= given <= 1000:
        raise ValueError('the damage of a threat is a number from 1, "width", or such as "width+1"')
    return given


def _rollable(pool: str) -> str:
    """Check that a pool can be rolled. Otherwise it would fail at the first interval, and hold up the clock."""
    if pool != "automatic":
        read_pool_to_roll(pool)
    return pool


class Threat(Value):
    """One pick from each of the five columns."""

    interval: Annotated[Unit | Literal["immediate"], in_plain_words(**{f"per_{unit}": unit for unit in get_args(Unit)})]
    pool: Annotated[Literal["automatic"] | PoolText, BeforeValidator(_automatic), AfterValidator(_rollable)]
    damage: Annotated[int | str, AfterValidator(_amount)]
    type: Annotated[Literal["shock", "killing", "both"], in_plain_words(shock_and_killing="both")]
    locations: Annotated[
        Literal["one", "two", "all"],
        in_plain_words(one_location="one", two_locations="two", two_adjacent_locations="two", all_locations="all"),
    ]
    armor: bool = False
    """Whether armour works against it."""

    def points(self, width: int) -> int:
        return self.damage if isinstance(self.damage, int) else width + int(self.damage.partition("+")[2] or 0)


class ImpactRow(Value):
    mph: float
    yards: float | None = None


class Shelter(Value):
    unit: Unit
    aliases: list[Name] = Field(default_factory=list)


class EnvironmentSettings(Settings, title="Wild Talents: hazards"):
    impact_every_location: bool = Field(default=False, title="Falls hurt every location in full")
    """Give each location the impact row's whole number, instead of rolling that many dice. A house guess."""
    armor_softens_impact: bool = Field(default=False, title="Armour softens falls")
    """Let armour work against falls and crashes. A house guess."""
    automatic_width: int = Field(default=2, ge=1, title="Width of an automatic threat")
    """The width of a threat that needs no roll. A house guess."""
    second_location: Literal["torso", "rolled"] = Field(default="torso", title="A threat's second location")
    """The other of two adjacent locations: the torso unless that was hit, or always one by a die. A house guess."""
    cold_shock: int = Field(default=1, ge=1, title="Shock from cold")
    """The Shock that a failed cold check puts in each limb. A house guess."""
    impacts: Annotated[dict[str, ImpactRow], rows(__package__, "impacts.toml")] = Field(
        default_factory=dict, title="Falls and crashes"
    )
    """By damage: the least speed, in miles an hour, and the least fall, in yards, that reach it."""
    threats: Annotated[dict[str, Threat], rows(__package__, "threats.toml")] = Field(
        default_factory=dict, title="Threats"
    )
    """Dangers that strike again and again, each with how often and how hard. A house guess."""
    shelters: Annotated[dict[str, Shelter], rows(__package__, "shelters.toml")] = Field(
        default_factory=dict, title="Shelter from cold"
    )
    """The unit of time that each kind of shelter counts its cold checks in."""


def cold_unit(shelter: str, wet: bool, settings: EnvironmentSettings) -> Unit:
    """Look up the unit of time that a shelter gives. Being wet makes it one shorter."""
    units: tuple[Unit, ...] = get_args(Unit)
    return units[max(units.index(look_up("shelter", shelter, settings.shelters)[1].unit) - wet, 0)]
