"""A new maneuver with a new condition, and a new param on a built-in method.

Sand in the eyes does no damage, and leaves its target blinded until a GM takes that off the sheet. A reckless roll
has one die fewer, and its set is one wider.

    vtt-bridge call combat.act character=anvil target=guard maneuvers=throw_sand
    vtt-bridge roll 4d+1wd reckless=true
"""

from vtt_bridge.api import ExtraParams, Rows, adjust, hook
from vtt_plugins.contracts.characters import Characters, has_condition

MANEUVERS = Rows("combat.maneuvers", {"throw_sand": {"on": "melee", "cost": 1, "replaces_damage": True}})


class Reckless(ExtraParams):
    methods = ("ore.roll",)
    reckless: bool = False
    """Give up a die to make the set one wider."""


@hook
def combat_maneuver(tx, maneuver, blow):
    if maneuver == "throw_sand":
        tx.use(Characters).change_conditions(tx, blow.target, gain=["blinded"])


@hook
def ore_pool(tx, pool, attempt):
    blinded = 2 if attempt.character and has_condition(tx, attempt.character, "blinded") else 0
    reckless = 1 if tx.extra(Reckless).reckless else 0
    # An adjustment that changes nothing is left out of the trace.
    return [
        adjust("blinded", penalty=pool.penalty + blinded),
        adjust("reckless", penalty=pool.penalty + blinded + reckless),
    ]


@hook
def ore_reading(tx, reading):
    # With a wiggle die this runs in a later command, the answer. tx.extra still has what the roll was sent.
    if tx.extra(Reckless).reckless and reading.set:
        return adjust("reckless", set=reading.set.but(width=reading.set.width + 1))
    return None
