"""The qualities plugin's methods, steps and hooks."""

from pydantic import Field

from vtt_bridge.api import GMS, Adjustment, Button, Plugin, Refused, Settings, Transaction, adjust, command, hook, step
from vtt_plugins.contracts._parts import has_parts, with_parts
from vtt_plugins.contracts.characters import DEAD, Character, CharacterIds, Characters, SheetEdit, has_condition
from vtt_plugins.contracts.clock import Clock, Span
from vtt_plugins.contracts.damage import Blow, Damage, Landed
from vtt_plugins.contracts.pool_notation import Pool
from vtt_plugins.contracts.pools import ABILITIES, Attempt, PoolPlan, Pools, Roll
from vtt_plugins.contracts.qualities import BURNING, SWAT, WeaponQualities
from vtt_plugins.contracts.wounds import Wounds
from vtt_plugins.qualities import ammunition, area, burn, dazes
from vtt_plugins.qualities.burn import PANICKING, ExtinguishParams, Fire
from vtt_plugins.qualities.explosives import ArmorDestroyed, destroy_armor


class QualitySettings(Settings, title="Wild Talents: stats and powers"):
    power_daze_is_brief: bool = Field(default=True, title="A power's Daze is brief")
    """A power's Daze ends after one round. Otherwise it lasts as long as a weapon's."""


class QualitiesPlugin(Plugin, WeaponQualities):
    requires = (Characters, Clock, Pools, Wounds, Damage)
    kinds = (ammunition.AMMUNITION, burn.FIRE, dazes.DAZE)
    events = (ammunition.Reloaded, burn.Extinguished, area.AreaRolled, dazes.Dazed, ArmorDestroyed)
    settings: QualitySettings

    @hook
    def ore_struck(self, tx: Transaction, blow: Blow, landed: Landed) -> None:
        arms = blow.arms
        if arms is None:
            return
        penetration, hurt = blow.penetration + arms.penetration, bool(landed.dealt.weight)
        if arms.area:
            hurt |= area.blast(tx, blow.but(follow_up=hurt), arms.area, penetration)
            others = [id for id in blow.caught if id != blow.target]
            area.blast_each(tx, blow.but(cover=[]), others, arms.area, penetration)
        elif arms.explosive and not blow.ignore_armor:
            destroy_armor(tx, blow, [landed.location], penetration)
        if arms.burn and landed.width:
            burn.ignite(tx, blow.but(follow_up=hurt), penetration, self._keep_burning)
        is_dazed = arms.daze and landed.width and has_parts(tx, tx.use(Characters).get(tx, blow.target), ABILITIES)
        if is_dazed and not has_condition(tx, blow.target, DEAD):
            # A subclass may have a settings class of its own, without this key.
            if arms.power and not arms.chemical and getattr(self.settings, "power_daze_is_brief", True):
                dazes.begin(tx, blow.target, landed.width, 1, False, self.wear_off)
            else:
                self.daze(tx, blow.target, landed.width, chemical=arms.chemical)

    @command("area.blast", button=Button("Blast", [ABILITIES], rolls=True, lead=["caught", "weapon", "area"]))
    def blast_command(self, tx: Transaction, params: area.BlastParams) -> None:
        """Set off a blast of Area dice, with no attacker and no direct hit."""
        area.set_off(tx, params)

    @hook
    def ore_missed(self, tx: Transaction, blow: Blow) -> None:
        if blow.arms and blow.arms.area:
            prompt = f"The {blow.arms.name.replace('_', ' ')} missed. Who is caught?"
            data = {"target": blow.target, "caught": blow.caught, "example": [blow.target]}
            tx.ask(prompt, tx.later(self.went_astray, blow.but(cover=[])), to=GMS, data=data)

    @step("area.caught")
    def went_astray(self, tx: Transaction, blow: Blow, answer: CharacterIds) -> None:
        area.check_caught(tx, answer)
        if blow.arms and blow.arms.area:
            area.blast_each(tx, blow, answer, blow.arms.area, blow.penetration + blow.arms.penetration)

    def _keep_burning(self, tx: Transaction, target: str) -> None:
        then = tx.later(self.burn_on, Fire(target=target))
        tx.use(Clock).schedule(tx, f"burn:{target}", Span(rounds=1), then, target)

    @hook
    def sheet_changed(self, tx: Transaction, character: Character, edit: SheetEdit) -> None:
        if "conditions" in edit.given and burn.light_from_sheet(tx, character):
            self._keep_burning(tx, character.id)

    _keep_nerve = staticmethod(burn.keep_nerve)

    @step("burn.tick")
    def burn_on(self, tx: Transaction, state: Fire) -> None:
        if burn.burn_for_a_round(tx, state.target):
            self._keep_burning(tx, state.target)
        else:
            burn.put_out(tx, state.target)

    @command("burn.extinguish", role="player")
    def extinguish(self, tx: Transaction, params: ExtinguishParams) -> Roll | None:
        """Try to put out a burning character, which also ends its panic."""
        characters = tx.use(Characters)
        target = characters.target(tx, params.target)
        helper = params.character or (None if tx.seat.role == "gm" else target.id)
        if helper:
            characters.take_action(tx, with_parts(tx, characters.actor(tx, helper), ABILITIES), SWAT, target=target.id)
        if not has_condition(tx, target.id, BURNING):
            raise Refused(f"{target.name} is not on fire")
        if helper is None:
            burn.put_out(tx, target.id)
            return None
        swat = Attempt(character=helper, stat="coordination", action="putting out flames", target=target.id)
        return tx.use(Pools).roll(tx, swat, tx.later(self.swatted, Fire(target=target.id)))

    @step("burn.swatted")
    def swatted(self, tx: Transaction, state: Fire, roll: Roll) -> None:
        if roll.success:
            burn.put_out(tx, state.target)

    @hook
    def before_action(self, tx: Transaction, character: Character, deed: str, target: str | None) -> None:
        # Panic without flames could never be swatted out, as when a GM takes only "burning" off the sheet.
        is_frantic = has_condition(tx, character.id, PANICKING) and has_condition(tx, character.id, BURNING)
        if is_frantic and (deed, target) != (SWAT, character.id):
            raise Refused(f"{character.name} is panicking, and can only swat at the flames to put them out")

    def daze(self, tx: Transaction, target: str, width: int, *, chemical: bool = False) -> None:
        dazes.begin(tx, target, width, width, chemical, self.wear_off)

    @step("daze.end")
    def wear_off(self, tx: Transaction, ended: dazes.Daze) -> None:
        daze = tx.get(dazes.DAZE, ended.target) or ended
        if left := {timer: dice for timer, dice in daze.penalties.items() if timer not in ended.penalties}:
            tx.put(dazes.DAZE, ended.target, daze.but(penalties=left))
        else:
            tx.delete(dazes.DAZE, ended.target)
            tx.use(Characters).change_conditions(tx, ended.target, lose=[dazes.DAZED])

    @hook
    def ore_pool(self, tx: Transaction, pool: PoolPlan, attempt: Attempt) -> Adjustment | None:
        daze = tx.get(dazes.DAZE, attempt.character) if attempt.character else None
        if daze is None or not has_condition(tx, daze.target, dazes.DAZED):
            return None
        return adjust("dazed", penalty=pool.penalty + max(daze.penalties.values()))

    @command("weapon.reload", role="player")
    def reload(self, tx: Transaction, params: ammunition.ReloadParams) -> None:
        """Fill a weapon to its capacity."""
        ammunition.reload(tx, params)

    @hook
    def ore_allowed(self, tx: Transaction, attempt: Attempt, pool: Pool) -> None:
        ammunition.after_firing(tx, attempt.character, [attempt, *attempt.also], pool)

    @hook
    def ore_picked_up(self, tx: Transaction, attempt: Attempt, pool: Pool) -> None:
        if attempt.character and (left := ammunition.after_firing(tx, attempt.character, [attempt], pool)):
            tx.put(ammunition.AMMUNITION, attempt.character, left)
