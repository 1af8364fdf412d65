"""A new way to spend Willpower: a point buys one more gobble die for the next defence.

vtt-bridge call brace.buy character=nova
"""

from vtt_bridge.api import Kind, Value, adjust, command, hook, owner_of, reaction
from vtt_plugins.contracts.characters import Characters
from vtt_plugins.contracts.willpower import Willpower


class Braced(Value):
    dice: int = 0


BRACED = Kind("brace", Braced, seen_by=owner_of)


class BuyParams(Value):
    character: str


@command("brace.buy", role="player")
def buy(tx, params: BuyParams) -> Braced:
    """Spend a point of Willpower on a gobble die for the next dodge, block or Defends power."""
    characters = tx.use(Characters)
    buyer = characters.actor(tx, params.character, "ore")
    characters.check_awake(tx, buyer, "brace")
    tx.use(Willpower).spend(tx, buyer.id, 1, "brace")
    braced = Braced(dice=(tx.get(BRACED, buyer.id) or Braced()).dice + 1)
    tx.put(BRACED, buyer.id, braced)
    return braced


@hook
def willpower_way():
    """Lets a gift of Willpower be earmarked with only_for="brace"."""
    return "brace"


@hook
def combat_defense(tx, defense, character):
    braced = tx.get(BRACED, character)
    return adjust("braced with Willpower", gobble=defense.gobble + braced.dice) if braced else None


# A stage only works a value out, so the dice are used up here, whether or not the defence succeeded.
@reaction("combat.acted")
def use_up(tx, event):
    if event.action in ("dodge", "block", "defend"):
        tx.delete(BRACED, event.character)
