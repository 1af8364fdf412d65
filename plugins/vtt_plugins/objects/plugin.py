"""The `object` system: a sheet with wounds and armour, and no will of its own."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from vtt_bridge.api import (
    Adjustment,
    InvalidParams,
    Name,
    Plugin,
    Refused,
    Settings,
    Transaction,
    Value,
    adjust,
    hook,
    if_shown,
    look_up,
    rows,
)
from vtt_plugins.contracts.characters import DESTROYED, Character, Characters, Conditions, SheetEdit, SheetPart
from vtt_plugins.contracts.damage import GEAR, Damage, Gear, Layer, Rating
from vtt_plugins.contracts.wounds import BUILD, INJURIES, Boxes, Build, Location, Wounds

SYSTEM = "object"

_Count = Annotated[int, Field(ge=1, le=10)]
_Boxes = Annotated[int, Field(ge=1, le=1000)]


class ObjectRow(Value):
    locations: _Count = 1
    boxes: _Boxes
    lar: Rating = 0
    har: Rating = 0
    weight: Annotated[float, Field(gt=0)] | None = None
    aliases: list[Name] = Field(default_factory=list)


class ObjectSettings(Settings, title="Wild Talents: damage"):
    objects: Annotated[dict[str, ObjectRow], rows(__package__, "objects.toml")] = Field(
        default_factory=dict, title="Objects"
    )
    """Things to break, each with its parts, wound boxes, armour, and weight in pounds."""


class Frame(Value):
    object: Name | None = None
    """A ready-made object to start the sheet from. It names a row of the objects table."""
    locations: _Count = 1
    """How many parts an object has. They share the ten heights as evenly as they can."""
    boxes: _Boxes = 4
    """The wound boxes that each part starts with."""


FRAME = SheetPart(
    "sheet.frame",
    Frame,
    if_shown,
    systems=(SYSTEM,),
    borrows=(BUILD, INJURIES, GEAR),
    system_title="Wild Talents object",
)


class ObjectsPlugin(Plugin):
    requires = (Characters, Wounds, Damage)
    kinds = (FRAME,)
    settings_table = "ore"
    settings: ObjectSettings

    @hook
    def sheet_start(self, character: Character, part: SheetPart[Any], given: Mapping[str, Any]) -> Value | None:
        if character.system != SYSTEM:
            return None
        name = given.get("object")
        row = look_up("object", name, self.settings.objects)[1] if isinstance(name, str) else ObjectRow(boxes=4)
        starts: dict[SheetPart[Any], Value] = {
            FRAME: Frame(locations=row.locations, boxes=row.boxes),
            BUILD: Build(body_plan=SYSTEM, weight=row.weight),
            GEAR: Gear(armor=[Layer(lar=row.lar, har=row.har)] if row.lar or row.har else []),
        }
        return starts.get(part)

    @hook
    def sheet_changed(self, tx: Transaction, character: Character, edit: SheetEdit) -> None:
        if character.system == SYSTEM and edit.before(FRAME) not in (None, FRAME.of(tx, character.id)):
            raise InvalidParams(
                "the object, locations and boxes only start a sheet; change its wounds, armour or weight instead"
            )

    @hook
    def body_of(self, tx: Transaction, target: str) -> dict[str, Location] | None:
        frame = tx.get(FRAME, target)
        if frame is None:
            return None
        return {
            f"part_{index + 1}": Location(
                role="part",
                boxes=frame.boxes,
                faces=[f for f in range(1, 11) if (f - 1) * frame.locations // 10 == index],
            )
            for index in range(frame.locations)
        }

    @hook
    def wounds_aftermath(
        self, tx: Transaction, results: Conditions, target: str, wounds: dict[str, Boxes]
    ) -> Adjustment | None:
        if all(boxes.all_killing for boxes in wounds.values()) and tx.get(FRAME, target):
            return adjust("every part is ruined", conditions=[*results.conditions, DESTROYED])
        return None

    @hook
    def before_action(self, character: Character, deed: str) -> None:
        if character.system == SYSTEM:
            raise Refused(f"{character.name} is an object, and cannot {deed}")
