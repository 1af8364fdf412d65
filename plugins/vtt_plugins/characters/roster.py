"""Looking characters up, checking their state, and changing their conditions."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

from vtt_bridge.api import EVERYONE, Conflict, Kind, NotFound, Refused, Subject, Transaction, Value, unknown, viewers_of
from vtt_plugins.characters.messages import Created, DisplayName
from vtt_plugins.contracts._parts import wrong_game
from vtt_plugins.contracts.characters import CONDITIONS, Character, Characters, Conditions, ConditionsChanged, Revealed


class Identity(Value):
    name: DisplayName
    system: str


IDENTITY = Kind("character", Identity, viewers_of)


def visible(tx: Transaction) -> dict[str, Identity]:
    """Read the names and systems of the characters that the sender may know of."""
    return {id: identity for id, identity in tx.all(IDENTITY).items() if tx.may_see(viewers_of(id))}


def not_found(tx: Transaction, id: str) -> NotFound:
    """Build the error for an unknown id. It is worded the same for a hidden character."""
    return NotFound(unknown("character", id, visible(tx)))


@lru_cache(maxsize=4096)
def character(id: str, name: str, system: str, owner: str | None) -> Character:
    """Build a `Character`. It is cached, since one attack asks for its two characters nine times."""
    return Character(id=id, name=name, system=system, owner=owner)


def refuse_if(tx: Transaction, character: Character, deed: str, *states: str) -> None:
    conditions = CONDITIONS.of(tx, character.id).conditions
    for state in states:
        if state in conditions:
            raise Refused(f"{character.name} is {state}, and cannot {deed}")


def of_system(tx: Transaction, character: Character, system: str | None) -> Character:
    """Return the character, or refuse it if it plays by another system than the one given."""
    if system is not None and system != character.system:
        raise wrong_game(tx, character, system)
    return character


def change_conditions(tx: Transaction, id: str, gain: Collection[str] = (), lose: Collection[str] = ()) -> None:
    old = CONDITIONS.of(tx, id).conditions
    gained = [each for each in dict.fromkeys(gain) if each not in old]
    lost = [each for each in old if each in lose and each not in gain]
    if not gained and not lost:
        return
    tx.put(CONDITIONS, id, Conditions(conditions=[each for each in old if each not in lost] + gained))
    news = [f"{when} {', '.join(some)}" for when, some in (("now", gained), ("no longer", lost)) if some]
    text = f"{tx.use(Characters).get(tx, id).name}: {'; '.join(news).replace('_', ' ')}."
    tx.emit(ConditionsChanged(character=id, gained=gained, lost=lost), text, to=viewers_of(id), victim=id)


def add(tx: Transaction, id: str, identity: Identity, subject: Subject) -> None:
    """Bring a character into play, with no sheet yet."""
    if tx.subject(id):
        raise Conflict(f"there is already a character {id!r}; choose another id, or edit that character")
    tx.set_subject(id, subject)
    tx.put(IDENTITY, id, identity)
    tx.use(Characters).target(tx, id)
    tx.emit(Created(character=id, name=identity.name), f"{identity.name} enters play.", to=EVERYONE)


def change_subject(tx: Transaction, character: Character, changes: Mapping[str, Any]) -> None:
    """Change a character's owner or flags, and announce it if it comes into view."""
    before = tx.subject(character.id) or Subject()
    tx.set_subject(character.id, before._replace(**changes))
    if before.hidden and changes.get("hidden") is False:
        tx.emit(Revealed(character=character.id, name=character.name), f"{character.name} appears.", to=EVERYONE)
