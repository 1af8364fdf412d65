"""`ore.attack` and `ore.damage`."""

from typing import Annotated

from pydantic import Field

from vtt_bridge.api import (
    Call,
    InvalidParams,
    Name,
    Plugin,
    Secret,
    Transaction,
    Value,
    command,
    hook,
    if_shown,
    look_up,
    step,
)
from vtt_plugins.contracts.characters import Character, CharacterId, Characters, SheetEdit
from vtt_plugins.contracts.damage import GEAR, Blow, Damage, Dealt, Layer, Layers, Rating
from vtt_plugins.contracts.pools import ABILITIES, SYSTEM, Attempt, DiceSet, Face, Pools, Roll, RollParams
from vtt_plugins.contracts.wounds import MOST_HARM, Harm, Wounds
from vtt_plugins.ore_damage import armor, demo, striking
from vtt_plugins.ore_damage.settings import DamageSettings, Weapon

_Points = Annotated[int, Field(ge=0, le=MOST_HARM)]


class AttackParams(RollParams):
    character: CharacterId
    """Who attacks."""
    target: CharacterId
    weapon: Name = "fists"
    """A row of the weapons table. Its skill is rolled, unless a pool, a stat or a skill is given."""
    cover: Layers = Field(default_factory=list)
    """What the target is behind: a row of the armour table, or {"name": ..., "covers": [locations]}."""


class DamageParams(Value):
    target: CharacterId
    weapon: Name | None = None
    """Goes with width and height."""
    width: Annotated[int, Field(ge=1, le=100)] | None = None
    height: Face | None = None
    location: Name | None = None
    """Goes with shock and killing."""
    shock: _Points | None = None
    killing: _Points | None = None
    penetration: Rating = 0
    """On top of the weapon's own."""
    cover: Layers = Field(default_factory=list)
    """What the target is behind, as for ore.attack."""
    ignore_armor: bool = False


class OreDamagePlugin(Plugin, Damage):
    requires = (Characters, Pools, Wounds)
    settings_table = "ore"
    settings: DamageSettings

    def strike(self, tx: Transaction, blow: Blow) -> Dealt:
        return striking.strike(tx, blow.but(cover=self._layers(tx, blow.target, blow.cover)), self.settings)

    @command("ore.attack", role="player")
    def attack(self, tx: Transaction, params: AttackParams) -> Roll:
        """Roll an attack. Its set's width gives the damage, and its height the location."""
        characters = tx.use(Characters)
        attacker = characters.actor(tx, params.character, SYSTEM)
        target = characters.target(tx, params.target, SYSTEM)
        name, weapon = look_up("weapon", params.weapon, self.settings.weapons)
        characters.check_able(tx, attacker, "attack")
        if not weapon.unarmed:
            characters.check_carried(tx, attacker, name, GEAR.of(tx, attacker.id).weapons)
        attempt = Attempt(**params.model_dump(exclude={"cover", "weapon"}), weapon=name, action="attack")
        if params.pool is None and not params.stat and not params.skill:
            attempt = self._with_weapon_skill(tx, attempt, attacker, name, weapon)
        blow = Blow(
            target=target.id, attacker=attacker.id, weapon=name, cover=self._layers(tx, target.id, params.cover)
        )
        return tx.use(Pools).roll(tx, attempt, tx.later(self.land, blow))

    @step("ore.land")
    def land(self, tx: Transaction, blow: Blow, roll: Roll) -> None:
        if roll.set:
            tx.confide(Secret(if_shown(blow.target), {"damage": self.strike(tx, blow.but(set=roll.set))}))

    @command("ore.damage")
    def damage(self, tx: Transaction, params: DamageParams) -> None:
        """Deal damage with no roll. The result has the `location`, `shock` and `killing` that got through."""
        target = tx.use(Characters).target(tx, params.target, SYSTEM)
        blow = Blow(target=target.id, **params.model_dump(include={"penetration", "cover", "ignore_armor"}))
        by_weapon = (params.weapon, params.width, params.height) != (None, None, None)
        by_points = (params.shock, params.killing) != (None, None)
        if params.weapon and params.width and params.height and not by_points and not params.location:
            name, _ = look_up("weapon", params.weapon, self.settings.weapons)
            blow = blow.but(weapon=name, set=DiceSet(width=params.width, height=params.height))
        elif params.location and by_points and not by_weapon:
            blow = blow.but(location=params.location, harm=Harm(shock=params.shock or 0, killing=params.killing or 0))
        else:
            raise InvalidParams("give either weapon, width and height, or location with shock or killing")
        tx.confide(Secret(if_shown(target.id), dict(self.strike(tx, blow))))

    @hook
    def sheet_changed(self, tx: Transaction, character: Character, edit: SheetEdit) -> None:
        if character.system != SYSTEM:
            return
        gear = GEAR.of(tx, character.id)
        if "weapons" in edit.given:
            gear = gear.but(weapons=[look_up("weapon", name, self.settings.weapons)[0] for name in gear.weapons])
        if "armor" in edit.given:
            gear = gear.but(armor=self._layers(tx, character.id, gear.armor))
        tx.put(GEAR, character.id, gear)

    @hook
    def demo(self) -> list[Call]:
        return demo.CALLS

    def _with_weapon_skill(
        self, tx: Transaction, attempt: Attempt, attacker: Character, name: str, weapon: Weapon
    ) -> Attempt:
        """A skill named after the weapon itself comes before the one in its row."""
        pools = tx.use(Pools)
        skill = name if name in ABILITIES.of(tx, attacker.id).skills else weapon.skill
        stat = weapon.stat or pools.stat_for(tx, attacker.id, skill) or pools.stat_for(tx, attacker.id, weapon.skill)
        return attempt.but(skill=skill, stat=stat)

    def _layers(self, tx: Transaction, wearer: str, layers: list[Layer]) -> list[Layer]:
        body = tx.use(Wounds).locations(tx, wearer) if layers else {}
        return [armor.filled_in(layer, self.settings.armor, body) for layer in layers]
