"""Spending Willpower on others, on oneself, and on dice."""

from typing import Annotated

from pydantic import Field

from vtt_bridge.api import (
    Adjustment,
    Declared,
    InvalidParams,
    Kind,
    Name,
    Refused,
    Transaction,
    Value,
    adjust,
    check,
    command,
    hook,
    look_up,
    owner_of,
    unknown,
)
from vtt_plugins.contracts.characters import Character, CharacterId, Characters
from vtt_plugins.contracts.combat import Combat, Phase
from vtt_plugins.contracts.pool_notation import PoolText
from vtt_plugins.contracts.pools import ABILITIES, SYSTEM, Attempt, PoolPlan, Pools, Skill, StatName
from vtt_plugins.contracts.powers import POWERS, Powers
from vtt_plugins.contracts.willpower import MOST_POINTS, WILL, Will, willpower_way
from vtt_plugins.willpower.ledger import Ledger, will_of

WAYS = ("gift", "improvement", "inspiration", "intuition", "resist", "shake_off", "stay_alive", "wake_up")
_AS_PRINTED = {"shake_it_off": "shake_off", "resist_influence": "resist"}
MOST_INSPIRATION = 2

Cost = Annotated[int, Field(ge=1, le=MOST_POINTS)]


class SpenderParams(Value):
    character: CharacterId


class SpendParams(SpenderParams):
    points: Cost = 1


class GiftParams(SpendParams):
    target: CharacterId
    only_for: Name | None = None
    """The one way in which the gift may be spent, such as "shake_off"."""


class ImproveParams(SpenderParams):
    points: Cost
    """The price."""
    stat: StatName | None = None
    skill: Name | None = None
    power: Name | None = None
    add: PoolText = "1d"
    """The dice that it gains."""


class Inspired(Value):
    dice: int


INSPIRED = Kind("willpower.inspiration", Inspired, owner_of)


def spender(tx: Transaction, id: str, deed: str, phase: Phase | None = None, *, awake: bool = True) -> Character:
    """The character who spends. In a combat round, it also has to be the right phase."""
    characters = tx.use(Characters)
    character = characters.actor(tx, id, SYSTEM)
    if awake:
        characters.check_awake(tx, character, deed)
    now = tx.use(Combat).phase(tx, id) if tx.has(Combat) else None
    if phase and now not in (None, phase):
        raise Refused(f"the time to {deed} is the {phase} phase, and this is the {now} phase")
    return character


class Spending(Ledger):
    kinds: Declared = (INSPIRED,)

    @command("willpower.gift", role="player")
    def gift(self, tx: Transaction, params: GiftParams) -> Will:
        """Give Willpower to another character."""
        giver = spender(tx, params.character, "give Willpower")
        target = tx.use(Characters).target(tx, params.target, SYSTEM)
        if target.id == giver.id:
            raise Refused("a gift has to go to someone else")
        params = params.but(only_for=_AS_PRINTED.get(params.only_for or "", params.only_for))
        ways = [*WAYS, *tx.collect(willpower_way)]
        if params.only_for and params.only_for not in ways:
            raise InvalidParams(unknown("way to spend Willpower", params.only_for, ways))
        after, had = self.spend(tx, giver.id, params.points, "gift"), will_of(tx, target.id).willpower
        will = self.gain(tx, target.id, params.points, "gift")
        if params.only_for and will.willpower > had:
            held = will.earmarked.get(params.only_for, 0) + will.willpower - had
            tx.put(WILL, target.id, will.but(earmarked={**will.earmarked, params.only_for: held}))
        return after

    @command("willpower.improve")
    def improve(self, tx: Transaction, params: ImproveParams) -> Will:
        """Add dice to one stat, skill or power, at a price that the GM names."""
        id = spender(tx, params.character, "improve").id
        if sum(map(bool, (params.stat, params.skill, params.power))) != 1:
            raise InvalidParams("give one of stat, skill and power")
        abilities = ABILITIES.of(tx, id)

        def more(dice: str) -> str:
            return check(Skill, {"dice": f"{dice}+{params.add}"}).dice

        if params.stat:
            stats = abilities.stats.but(**{params.stat: more(getattr(abilities.stats, params.stat))})
            tx.put(ABILITIES, id, abilities.but(stats=stats))
        elif params.skill:
            name = abilities.name_for(params.skill)
            skill = abilities.skills.get(name) or Skill(stat=tx.use(Pools).stat_for(tx, id, params.skill), dice="0d")
            tx.put(
                ABILITIES,
                id,
                abilities.but(skills={**abilities.skills, name: skill.but(dice=more(skill.dice))}),
            )
        else:
            listed = POWERS.of(tx, id)
            name, power = look_up("power", str(params.power), listed.powers if tx.has(Powers) else {})
            tx.put(POWERS, id, listed.but(powers={**listed.powers, name: power.but(dice=more(power.dice))}))
        return self.spend(tx, id, params.points, "improvement")

    @command("willpower.inspiration", role="player")
    def inspiration(self, tx: Transaction, params: SpendParams) -> Will:
        """Buy a bonus die, at a point each, for the character's next roll."""
        id = spender(tx, params.character, "buy Inspiration", "roll").id
        if tx.has(Combat) and tx.use(Combat).has_rolled(tx, id):
            raise Refused("Inspiration is bought before the dice are rolled")
        dice = (tx.get(INSPIRED, id) or Inspired(dice=0)).dice + params.points
        if dice > MOST_INSPIRATION:
            raise Refused(f"Inspiration adds at most {MOST_INSPIRATION} dice to a roll")
        tx.put(INSPIRED, id, Inspired(dice=dice))
        return self.spend(tx, id, params.points, "inspiration")

    @hook
    def ore_pool(self, tx: Transaction, pool: PoolPlan, attempt: Attempt) -> Adjustment | None:
        inspired = tx.get(INSPIRED, attempt.character) if attempt.character else None
        return adjust("Inspiration", aid=pool.aid + inspired.dice) if inspired else None

    @hook
    def ore_picked_up(self, tx: Transaction, attempt: Attempt) -> None:
        if attempt.character:
            tx.delete(INSPIRED, attempt.character)

    @command("willpower.intuition", role="player")
    def intuition(self, tx: Transaction, params: SpendParams) -> Will:
        """Raise Sense by a die for each point, for this round's order of declaring only."""
        character = spender(tx, params.character, "use Intuition", "declare")
        if not tx.has(Combat) or tx.use(Combat).phase(tx, character.id) is None:
            raise Refused(f"Intuition changes the order of a combat round, and {character.name} is not in one")
        tx.use(Combat).quicken(tx, character.id, params.points)
        return self.spend(tx, character.id, params.points, "intuition")

    @command("willpower.resist", role="player")
    def resist(self, tx: Transaction, params: SpendParams) -> Will:
        """Take a point of width, for each point spent, off a power that is changing the character."""
        id = spender(tx, params.character, "resist a power", "resolve").id
        if not tx.has(Powers):
            raise Refused("there are no powers to resist, since the miracles plugin is off")
        after = self.spend(tx, id, params.points, "resist")
        tx.use(Powers).resist(tx, id, params.points)
        return after
