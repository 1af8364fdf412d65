"""What a fight announces."""

from vtt_bridge.api import Event, Transaction, Value
from vtt_plugins.contracts.characters import Characters
from vtt_plugins.contracts.combat import Phase
from vtt_plugins.contracts.pools import DiceSet


def name_of(tx: Transaction, id: str) -> str:
    return tx.use(Characters).get(tx, id).name


class PhaseBegan(Event):
    """A phase of a combat round began."""

    type = "combat.phase_began"
    round: int
    phase: Phase


class Joined(Event):
    """A character entered the combat."""

    type = "combat.joined"
    character: str


class Left(Event):
    """A character left the combat."""

    type = "combat.left"
    character: str


class Ended(Event):
    """The combat is over."""

    type = "combat.ended"


class Intent(Value):
    action: str
    targets: list[str]
    weapon: str | None
    maneuvers: list[str]


class Declared(Event):
    """A fighter said what it will do. The owner and GMs also get the `params` that would declare it again."""

    type = "combat.declared"
    character: str
    actions: list[Intent]
    running: bool


class Acted(Event):
    """An action resolved. Its `outcome` is "succeeded", "failed", "stopped" by a defence, or "lapsed".

    After a move, the owner and GMs also get `yards`.
    """

    type = "combat.acted"
    character: str
    action: str
    target: str | None
    outcome: str
    set: DiceSet | None


class Gobbled(Event):
    """A defence took dice out of an attack."""

    type = "combat.gobbled"
    character: str
    attacker: str
    dice: int


class DieLost(Event):
    """A fighter lost a die from its tallest set, to a wound, a shove or a feint."""

    type = "combat.die_lost"
    character: str
    height: int


class Maneuvered(Event):
    """A maneuver had its effect on a target."""

    type = "combat.maneuvered"
    character: str
    target: str
    maneuver: str


class Released(Event):
    """A pin or a choke ended."""

    type = "combat.released"
    target: str


class KnockedBack(Event):
    """A blow threw its target some yards."""

    type = "combat.knocked_back"
    target: str
    yards: float


class Overridden(Event):
    """A GM replaced a fighter's sets."""

    type = "combat.overridden"
    character: str
    sets: list[DiceSet]


EVENTS = (
    PhaseBegan,
    Joined,
    Left,
    Ended,
    Declared,
    Acted,
    Gobbled,
    DieLost,
    Maneuvered,
    Released,
    KnockedBack,
    Overridden,
)
