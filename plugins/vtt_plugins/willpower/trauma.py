"""Trauma checks."""

from typing import Literal

from vtt_bridge.api import Event, Transaction, command, owner_of, step, viewers_of
from vtt_plugins.contracts.characters import CharacterId, Characters
from vtt_plugins.contracts.pools import SYSTEM, Attempt, Pools, Roll, RollOptions
from vtt_plugins.contracts.stats import Stats
from vtt_plugins.contracts.willpower import Will
from vtt_plugins.willpower.automatic import Whose
from vtt_plugins.willpower.ledger import Ledger, will_of

Outcome = Literal["immune", "passed", "withdraw", "stay"]
_WORDS = {"immune": "is beyond trauma", "passed": "holds up", "withdraw": "has to get away", "stay": "grits through it"}


class TraumaParams(RollOptions):
    character: CharacterId


class TraumaFaced(Event):
    """How a trauma check ended."""

    type = "willpower.trauma_faced"
    character: str
    outcome: Outcome


class Trauma(Ledger):
    events = (TraumaFaced,)

    @command("willpower.trauma", role="player")
    def trauma(self, tx: Transaction, params: TraumaParams) -> Roll | dict[str, bool]:
        """Roll Command and Stability. On a failure the owner withdraws and loses half, or stays and loses all."""
        characters = tx.use(Characters)
        character = characters.actor(tx, params.character, SYSTEM)
        characters.check_able(tx, character, "make a check", awake=False)
        if tx.has(Stats) and tx.use(Stats).has_gift(tx, character.id, "no_trauma"):
            _tell(tx, character.id, "immune")
            return {"success": True}
        attempt = Attempt(
            **params.options(), character=character.id, stat="command", skill="stability", action="trauma"
        )
        return tx.use(Pools).roll(tx, attempt, tx.later(self.checked, Whose(character=character.id)))

    @step("willpower.checked")
    def checked(self, tx: Transaction, state: Whose, roll: Roll) -> None:
        if roll.success:
            _tell(tx, state.character, "passed")
            return
        name = tx.use(Characters).get(tx, state.character).name
        options = [("withdraw", "Leave the action, and lose half your Willpower"), ("stay", "Stay, and lose all of it")]
        tx.ask(
            f"{name} is shaken. Withdraw, or stay?",
            tx.later(self.cope, state),
            to=owner_of(state.character),
            options=options,
            data=dict(state),
        )

    @step("willpower.trauma")
    def cope(self, tx: Transaction, state: Whose, answer: Literal["withdraw", "stay"]) -> Will:
        _tell(tx, state.character, answer)
        everything = max(will_of(tx, state.character).willpower, 1)
        return self.lose(tx, state.character, "half" if answer == "withdraw" else everything, "trauma")


def _tell(tx: Transaction, character: str, outcome: Outcome) -> None:
    text = f"{tx.use(Characters).get(tx, character).name} {_WORDS[outcome]}."
    tx.emit(TraumaFaced(character=character, outcome=outcome), text, to=viewers_of(character))
