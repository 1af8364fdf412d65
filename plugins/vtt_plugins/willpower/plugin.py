"""The gains and losses that only a GM can see have happened."""

from typing import Literal

from pydantic import Field

from vtt_bridge.api import InvalidParams, Name, Refused, Transaction, Value, command, viewers_of
from vtt_plugins.contracts.characters import CharacterId, CharacterIds, Characters
from vtt_plugins.contracts.clock import Clock
from vtt_plugins.contracts.pool_notation import read_pool
from vtt_plugins.contracts.pools import ABILITIES, SYSTEM, Pools
from vtt_plugins.contracts.willpower import Will
from vtt_plugins.contracts.wounds import Wounds
from vtt_plugins.willpower.endurance import Endurance
from vtt_plugins.willpower.ledger import will_of
from vtt_plugins.willpower.spending import Cost, Spending
from vtt_plugins.willpower.trauma import Trauma


class GainParams(Value):
    character: CharacterId
    reason: Name = "motivation"
    """Such as "motivation", "heroism" or "spectacular"."""
    points: Cost = 1


class LoseParams(Value):
    character: CharacterId
    points: Cost | Literal["half"] | None = None
    """May be left out with a victim, or for a "tragedy" or a "defeat", which cost half."""
    reason: Name | None = None
    victim: CharacterId | None = None
    """Someone whom the character tried and failed to save. The loss is their Base Will."""


class VictoryParams(Value):
    characters: CharacterIds = Field(min_length=1)
    """Who shares it. What does not divide evenly goes to the first."""
    target: CharacterId
    """Who was subdued, and loses half their own Willpower."""


class WillpowerPlugin(Endurance, Spending, Trauma):
    requires = (Characters, Clock, Pools, Wounds)

    @command("willpower.gain")
    def gain_command(self, tx: Transaction, params: GainParams) -> Will:
        """Award Willpower for a Motivation, for heroism, or for a spectacular performance."""
        return self.gain(tx, tx.use(Characters).actor(tx, params.character, SYSTEM).id, params.points, params.reason)

    @command("willpower.lose")
    def lose_command(self, tx: Transaction, params: LoseParams) -> Will:
        """Take Willpower away. What it cannot cover comes off Base Will."""
        characters, points, reason = tx.use(Characters), params.points, params.reason
        id = characters.actor(tx, params.character, SYSTEM).id
        if params.victim and points is None:
            points, reason = will_of(tx, characters.find(tx, params.victim, SYSTEM).id).base_will, reason or "save_me"
        elif reason in ("tragedy", "defeat") and points is None:
            points = "half"
        elif points is None or params.victim:
            raise InvalidParams('give either points (a number, or "half") or victim')
        return self.lose(tx, id, points, reason or "loss")

    @command("willpower.victory")
    def victory(self, tx: Transaction, params: VictoryParams) -> dict[str, dict[str, int]]:
        """Share out a subdued foe's Base Will or, if it has none, its Mind and Command. The result has the `shares`."""
        characters = tx.use(Characters)
        foe = characters.find(tx, params.target, SYSTEM).id
        victors = [characters.find(tx, id, SYSTEM).id for id in dict.fromkeys(params.characters)]
        if foe in victors:
            raise Refused("nobody gains from their own defeat")
        will = will_of(tx, foe)
        prize = will.base_will or sum(read_pool(dice).pool.size for dice in _wits(tx, foe))
        share, remainder = divmod(prize, len(victors))
        shares = {id: share + (remainder if id == victors[0] else 0) for id in victors}
        for id in filter(shares.get, victors):
            with tx.aside(viewers_of(id)):
                self.gain(tx, id, shares[id], "victory")
        if will.base_will or will.willpower:
            with tx.aside(viewers_of(foe)):
                self.lose(tx, foe, "half", "defeat")
        return {"shares": shares}


def _wits(tx: Transaction, id: str) -> tuple[str, str]:
    """As the sheet has them, since a character with no Base Will cannot use its Command."""
    stats = ABILITIES.of(tx, id).stats
    return stats.mind, stats.command
