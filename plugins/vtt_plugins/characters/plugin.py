"""The characters plugin: the contract that other plugins use, and the `character.*` methods."""

from collections.abc import Callable, Collection
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

from pydantic import Field

from vtt_bridge.api import (
    EVERYONE,
    Forbidden,
    InvalidParams,
    Plugin,
    Refused,
    Settings,
    Subject,
    Transaction,
    command,
    if_shown,
    owner_of,
    query,
    unknown,
    viewers_of,
)
from vtt_plugins.characters import messages, roster, sheets
from vtt_plugins.characters.look import LOOK
from vtt_plugins.characters.messages import CharacterParams, CopyParams, CreateParams, Listing, Systems, UpdateParams
from vtt_plugins.characters.notes import WRITINGS
from vtt_plugins.characters.roster import IDENTITY, Identity
from vtt_plugins.characters.wording import edit_in_words
from vtt_plugins.contracts.characters import DEAD, UNCONSCIOUS, Character, Characters, SheetPart, before_action
from vtt_plugins.contracts.wording import spoken

_OWNER_AND_MORE = (owner_of, if_shown, viewers_of)
_SCHEMAS: WeakKeyDictionary[type, dict[str, Any]] = WeakKeyDictionary()
"""The JSON schema of each part's model. Every page asks for them, and they are slow to make."""


class CharacterSettings(Settings, title="At the table"):
    carried_only: bool = Field(default=False, title="Players attack only with what they carry")
    """Players may attack only with their bare hands and the weapons and dice on their sheets."""


def _check_owner_edits(tx: Transaction, params: UpdateParams) -> None:
    """Refuse a player who would set anything but the fields that are open to a character's owner."""
    character = tx.use(Characters).actor(tx, params.character)
    parts = sheets.parts(tx, character.system)
    own = [name for part in parts if sheets.is_open_to_owner(tx, part) for name in part.model.model_fields]
    if closed := {*params.model_fields_set, *tx.more_params} - {"character", *own}:
        raise Forbidden(f"only a GM may set {spoken(min(closed))}; a player may set {', '.join(map(spoken, own))}")


def _described(tx: Transaction, part: SheetPart[Any]) -> dict[str, Any]:
    """A part's JSON schema, with what a page needs to draw it."""
    drawing = {"title": part.page_title, "place": part.page_place, "drawn_as": dict(part.drawn_as)}
    rights = {"owner_sees": part.seen_by in _OWNER_AND_MORE, "owner_edits": sheets.is_open_to_owner(tx, part)}
    if part.model not in _SCHEMAS:
        _SCHEMAS[part.model] = part.model.model_json_schema()
    return {**_SCHEMAS[part.model], "x-part": {**drawing, **rights}}


class CharactersPlugin(Plugin, Characters):
    kinds = (IDENTITY, LOOK, *WRITINGS)
    events = (messages.Created, messages.Updated, messages.Deleted)
    settings: CharacterSettings
    _player_guards: ClassVar[dict[str, Callable[..., None]]] = {"character.update": _check_owner_edits}

    def get(self, tx: Transaction, id: str) -> Character:
        identity, subject = tx.get(IDENTITY, id), tx.subject(id)
        if identity is None or subject is None:
            raise roster.not_found(tx, id)
        return roster.character(id, identity.name, identity.system, subject.owner)

    def find(self, tx: Transaction, id: str, system: str | None = None) -> Character:
        if not tx.may_see(viewers_of(id)):
            raise roster.not_found(tx, id)
        return roster.of_system(tx, self.get(tx, id), system)

    def target(self, tx: Transaction, id: str, system: str | None = None) -> Character:
        character = self.find(tx, id, system)
        tx.narrow(viewers_of(id))
        return character

    def actor(self, tx: Transaction, id: str, system: str | None = None) -> Character:
        character = self.target(tx, id)
        if not tx.may_see(owner_of(id)):
            raise Forbidden(f"{character.name} is not yours to act for; a player acts only for their own characters")
        return roster.of_system(tx, character, system)

    def party(self, tx: Transaction) -> list[Character]:
        seated = (id for id in tx.all(IDENTITY) if (subject := tx.subject(id)) and subject.owner and not subject.hidden)
        return [self.get(tx, id) for id in seated]

    def has_part(self, tx: Transaction, character: Character, part: SheetPart[Any]) -> bool:
        return character.system in part.systems or part in sheets.parts(tx, character.system)

    def check_able(
        self, tx: Transaction, character: Character, deed: str, *, awake: bool = True, target: str | None = None
    ) -> None:
        roster.refuse_if(tx, character, deed, DEAD, *([UNCONSCIOUS] if awake else []))
        if awake:
            tx.collect(before_action, character=character, deed=deed, target=target)

    def check_awake(self, tx: Transaction, character: Character, deed: str) -> None:
        roster.refuse_if(tx, character, deed, DEAD, UNCONSCIOUS)

    def check_carried(self, tx: Transaction, character: Character, item: str, carried: Collection[str]) -> None:
        if self.settings.carried_only and tx.seat.role != "gm" and item not in carried:
            have = ", ".join(map(spoken, carried)) or "no weapon"
            raise Refused(f"players may use only what they carry, and {character.name} has {have}, not {spoken(item)}")

    def change_conditions(
        self, tx: Transaction, id: str, gain: Collection[str] = (), lose: Collection[str] = ()
    ) -> None:
        roster.change_conditions(tx, id, gain, lose)

    @command("character.create", more_params=sheets.sheet_models)
    def create(self, tx: Transaction, params: CreateParams) -> dict[str, Any]:
        """Make a character, and get its sheet."""
        if params.system not in sheets.systems(tx):
            raise InvalidParams(unknown("system", params.system, sheets.systems(tx)))
        subject = Subject(params.owner, params.hidden, params.shown)
        roster.add(tx, params.id, Identity(name=params.name, system=params.system), subject)
        character = self.get(tx, params.id)
        sheets.write_sheet(tx, character, tx.more_params)
        return sheets.read_sheet(tx, character)

    @command("character.update", more_params=sheets.sheet_models)
    def update(self, tx: Transaction, params: UpdateParams) -> dict[str, Any]:
        """Set any value on a sheet, as a logged correction. Objects merge, and null removes a key."""
        given = params.model_dump(exclude={"character"}, exclude_unset=True)
        given = {key: value for key, value in given.items() if value is not None or key == "owner"}
        values = {**given, **tx.more_params}
        character = self.actor(tx, params.character)
        if not values:
            raise InvalidParams("give something to change, such as the name, the owner or a stat")
        text = f"{character.name}: {edit_in_words(sheets.read_sheet(tx, character), values)}."
        tx.emit(messages.Updated(character=character.id, values=values), text, to=tx.sender)
        tx.put(IDENTITY, character.id, Identity(name=given.pop("name", character.name), system=character.system))
        by_owner = tx.players_edit and tx.seat.role == "player"
        sheets.write_sheet(tx, self.get(tx, character.id), tx.more_params, by_owner=by_owner)
        roster.change_subject(tx, self.get(tx, character.id), given)
        return sheets.read_sheet(tx, self.get(tx, character.id))

    @command("character.hide")
    def hide(self, tx: Transaction, params: CharacterParams) -> dict[str, Any]:
        """Take a character, and all that it does from now on, out of everyone's sight but the GMs'."""
        return self.update(tx, UpdateParams(character=params.character, hidden=True))

    @command("character.reveal")
    def reveal(self, tx: Transaction, params: CharacterParams) -> dict[str, Any]:
        """Bring a hidden character into view. What it did while hidden stays secret."""
        return self.update(tx, UpdateParams(character=params.character, hidden=False))

    @command("character.copy")
    def copy(self, tx: Transaction, params: CopyParams) -> dict[str, Any]:
        """Make a character with another's sheet: its wounds too, but only the conditions that those bring."""
        with tx.aside():
            source = self.actor(tx, params.character)
        original = tx.subject(source.id) or Subject()
        subject = Subject(params.owner, original.hidden if params.hidden is None else params.hidden, original.shown)
        roster.add(tx, params.id, Identity(name=params.name or source.name, system=source.system), subject)
        sheets.copy_sheet(tx, source, self.get(tx, params.id))
        return sheets.read_sheet(tx, self.get(tx, params.id))

    @command("character.delete")
    def delete(self, tx: Transaction, params: CharacterParams) -> None:
        """Remove a character, with its sheet, timers and waiting choices. It can be undone."""
        # The rest of the command, such as a fight that moves on, must not be tied to a character who is gone.
        with tx.aside():
            character = self.actor(tx, params.character)
            event = messages.Deleted(character=character.id, name=character.name)
            tx.emit(event, f"{character.name} is removed.", to=EVERYONE)
        tx.set_subject(character.id, None)

    @query("character.get", role="overlay")
    def sheet(self, tx: Transaction, params: CharacterParams) -> dict[str, Any]:
        """Get a sheet, as far as this seat may see it."""
        return sheets.read_sheet(tx, self.find(tx, params.character))

    @query("character.list", role="overlay")
    def listing(self, tx: Transaction) -> Listing:
        """List the characters that this seat may know of."""
        listed = [
            messages.Listed(id=id, name=each.name, system=each.system, owner=subject.owner, hidden=subject.hidden)
            for id, each in roster.visible(tx).items()
            if (subject := tx.subject(id))
        ]
        return Listing(characters=listed)

    @query("character.systems", role="overlay")
    def systems(self, tx: Transaction) -> Systems:
        """List the game systems, with the parts of each one's sheet and their fields."""
        found = {system: sheets.parts(tx, system) for system in sheets.systems(tx)}
        every = dict.fromkeys(part for parts in found.values() for part in parts)
        return Systems(
            systems={system: [part.name for part in parts] for system, parts in found.items()},
            parts={part.name: _described(tx, part) for part in every},
            titles={system: part.system_title for part in every if part.system_title for system in part.systems},
        )
