"""The gains and losses that a GM rules on, and the outcome of a trauma check."""

from vtt_bridge.api import InvalidParams, Later, Refused, Transaction, owner_of, viewers_of
from vtt_plugins.contracts._parts import with_parts
from vtt_plugins.contracts.characters import Characters
from vtt_plugins.contracts.combat import Combat
from vtt_plugins.contracts.pool_notation import read_pool
from vtt_plugins.contracts.pools import ABILITIES
from vtt_plugins.contracts.willpower import WILL, Will, Willpower
from vtt_plugins.willpower.ledger import will_of
from vtt_plugins.willpower.messages import LoseParams, Outcome, TraumaFaced, VictoryParams

_WORDS = {"immune": "is beyond trauma", "passed": "holds up", "withdraw": "has to get away", "stay": "grits through it"}


def penalize(tx: Transaction, params: LoseParams) -> Will:
    """Take away the points that the GM gave, half for a tragedy or a defeat, or a victim's Base Will."""
    characters, points, reason = tx.use(Characters), params.points, params.reason
    id = with_parts(tx, characters.actor(tx, params.character), WILL).id
    if params.victim and points is None:
        points, reason = (
            will_of(tx, with_parts(tx, characters.find(tx, params.victim), WILL).id).base_will,
            reason or "save_me",
        )
    elif reason in ("tragedy", "defeat") and points is None:
        points = "half"
    elif points is None or params.victim:
        raise InvalidParams('give either the points to take (a number, or "half") or a victim')
    return tx.use(Willpower).lose(tx, id, points, reason or "loss")


def share_victory(tx: Transaction, params: VictoryParams) -> dict[str, int]:
    """Share a foe's Base Will among the victors, take half its Willpower, and return the shares."""
    characters = tx.use(Characters)
    foe = with_parts(tx, characters.find(tx, params.target), WILL).id
    victors = [with_parts(tx, characters.find(tx, id), WILL).id for id in dict.fromkeys(params.characters)]
    if foe in victors:
        raise Refused("nobody gains from their own defeat")
    will = will_of(tx, foe)
    prize = will.base_will or sum(read_pool(dice).pool.size for dice in _wits(tx, foe))
    share, remainder = divmod(prize, len(victors))
    shares = {id: share + (remainder if id == victors[0] else 0) for id in victors}
    for id in filter(shares.get, victors):
        with tx.aside(viewers_of(id)):
            tx.use(Willpower).gain(tx, id, shares[id], "victory")
    if will.base_will or will.willpower:
        with tx.aside(viewers_of(foe)):
            tx.use(Willpower).lose(tx, foe, "half", "defeat")
    return shares


def _wits(tx: Transaction, id: str) -> tuple[str, str]:
    """Read Mind and Command off the sheet, since a character with no Base Will could not roll its Command."""
    stats = ABILITIES.of(tx, id).stats
    return stats.mind, stats.command


def ask_how_to_cope(tx: Transaction, id: str, then: Later) -> None:
    prompt = f"{tx.use(Characters).get(tx, id).name} is shaken. Withdraw, or stay?"
    options = [("withdraw", "Leave the action, and lose half your Willpower"), ("stay", "Stay, and lose all of it")]
    tx.ask(prompt, then, to=owner_of(id), options=options, data={"character": id})


def announce_trauma(tx: Transaction, character: str, outcome: Outcome) -> None:
    text = f"{tx.use(Characters).get(tx, character).name} {_WORDS[outcome]}."
    tx.emit(TraumaFaced(character=character, outcome=outcome), text, to=viewers_of(character))


def is_blind(tx: Transaction, character: str) -> bool:
    """Whether a character's roll is blind. A GM's public command also rolls for fighters who declared in secret."""
    if tx.visibility == "public":
        return tx.has(Combat) and tx.use(Combat).acts_in_secret(tx, character)
    return tx.visibility == "blind"
