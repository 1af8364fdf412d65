"""The characters contract, as other plugins use it."""

from collections.abc import Collection
from functools import lru_cache
from typing import Any

from vtt_bridge.api import (
    Forbidden,
    NotFound,
    Plugin,
    Refused,
    Settings,
    Transaction,
    owner_of,
    unknown,
    viewers_of,
)
from vtt_plugins.characters.look import LOOK
from vtt_plugins.characters.sheets import IDENTITY, Identity, parts
from vtt_plugins.contracts.characters import (
    CONDITIONS,
    DEAD,
    UNCONSCIOUS,
    Character,
    Characters,
    Conditions,
    ConditionsChanged,
    SheetPart,
    before_action,
)


class CharacterSettings(Settings):
    carried_only: bool = False
    """Players may attack only with their bare hands and the weapons and dice on their sheets."""


class Roster(Plugin, Characters):
    kinds = (IDENTITY, LOOK)
    settings: CharacterSettings

    def get(self, tx: Transaction, id: str) -> Character:
        identity, subject = tx.get(IDENTITY, id), tx.subject(id)
        if identity is None or subject is None:
            raise self._not_found(tx, id)
        return _character(id, identity.name, identity.system, subject.owner)

    def find(self, tx: Transaction, id: str, system: str | None = None) -> Character:
        if not tx.may_see(viewers_of(id)):
            raise self._not_found(tx, id)
        return _of_system(self.get(tx, id), system)

    def target(self, tx: Transaction, id: str, system: str | None = None) -> Character:
        character = self.find(tx, id, system)
        tx.narrow(viewers_of(id))
        return character

    def actor(self, tx: Transaction, id: str, system: str | None = None) -> Character:
        character = self.target(tx, id)
        if not tx.may_see(owner_of(id)):
            raise Forbidden(f"{id} is not yours to act for; a player acts for the characters that their seat owns")
        return _of_system(character, system)

    def party(self, tx: Transaction) -> list[Character]:
        subjects = {id: tx.subject(id) for id in tx.all(IDENTITY)}
        return [
            self.get(tx, id) for id, subject in subjects.items() if subject and subject.owner and not subject.hidden
        ]

    def has_part(self, tx: Transaction, character: Character, part: SheetPart[Any]) -> bool:
        return character.system in part.systems or part in parts(tx, character.system)

    def check_able(
        self, tx: Transaction, character: Character, deed: str, *, awake: bool = True, target: str | None = None
    ) -> None:
        _refuse_if(tx, character, deed, DEAD, *([UNCONSCIOUS] if awake else []))
        if awake:
            tx.collect(before_action, character=character, deed=deed, target=target)

    def check_awake(self, tx: Transaction, character: Character, deed: str) -> None:
        _refuse_if(tx, character, deed, DEAD, UNCONSCIOUS)

    def check_carried(self, tx: Transaction, character: Character, item: str, carried: Collection[str]) -> None:
        if self.settings.carried_only and tx.seat.role != "gm" and item not in carried:
            have = ", ".join(carried) or "no weapon"
            raise Refused(f"players may use only what they carry, and {character.name} has {have}, not {item}")

    def change_conditions(
        self, tx: Transaction, id: str, gain: Collection[str] = (), lose: Collection[str] = ()
    ) -> None:
        old = CONDITIONS.of(tx, id).conditions
        gained = [each for each in dict.fromkeys(gain) if each not in old]
        lost = [each for each in old if each in lose and each not in gain]
        if not gained and not lost:
            return
        tx.put(CONDITIONS, id, Conditions(conditions=[each for each in old if each not in lost] + gained))
        news = [f"{when} {', '.join(some)}" for when, some in (("now", gained), ("no longer", lost)) if some]
        text = f"{self.get(tx, id).name}: {'; '.join(news).replace('_', ' ')}."
        tx.emit(ConditionsChanged(character=id, gained=gained, lost=lost), text, to=viewers_of(id))

    def _visible(self, tx: Transaction) -> dict[str, Identity]:
        return {id: identity for id, identity in tx.all(IDENTITY).items() if tx.may_see(viewers_of(id))}

    def _not_found(self, tx: Transaction, id: str) -> NotFound:
        """Worded the same whether the character is hidden or was never there."""
        return NotFound(unknown("character", id, self._visible(tx)))


@lru_cache(maxsize=4096)
def _character(id: str, name: str, system: str, owner: str | None) -> Character:
    """One attack asks for its two characters nine times."""
    return Character(id=id, name=name, system=system, owner=owner)


def _refuse_if(tx: Transaction, character: Character, deed: str, *states: str) -> None:
    conditions = CONDITIONS.of(tx, character.id).conditions
    for state in states:
        if state in conditions:
            raise Refused(f"{character.name} is {state}, and cannot {deed}")


def _of_system(character: Character, system: str | None) -> Character:
    if system not in (None, character.system):
        raise Refused(f"{character.name} plays by the {character.system} rules, not {system}")
    return character
