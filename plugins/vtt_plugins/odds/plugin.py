"""`ore.odds`, `percentile.odds` and `dice.odds`."""

from typing import Any

from pydantic import Field

from vtt_bridge.api import Call, Plugin, Refused, Transaction, Value, query
from vtt_plugins.contracts import percentile, pools
from vtt_plugins.contracts._parts import with_parts
from vtt_plugins.contracts.characters import Characters, SheetPart
from vtt_plugins.contracts.percentile import Check, Percentile
from vtt_plugins.contracts.pools import Attempt, Pools
from vtt_plugins.odds.counting import chance_of_set

_MOST_WIDTHS = 10


class PoolParams(pools.NamedOptions, pools.RollParams):
    width: int = Field(default=2, ge=2, le=100)
    """The least width that counts."""


class NotationParams(Value):
    notation: str = Field(max_length=600)
    params: dict[str, Any] = Field(default_factory=dict)
    """More params for the method that the notation stands for."""


class Bar(Value):
    group: str
    label: str
    probability: float


class Odds(Value):
    success: float
    """From 0 to 1."""
    title: str
    chart: list[Bar]
    pool: str | None = None
    """The dice that would be rolled, if they are a pool."""


class OddsPlugin(Plugin):
    requires = (Characters,)

    @query("ore.odds", role="overlay")
    def pool_odds(self, tx: Transaction, params: PoolParams) -> Odds:
        """Get the exact chance of a set, with wiggle dice set as well as they can be."""
        _check(tx, Pools, params.character, pools.ABILITIES)
        given = {**params.model_dump(exclude={"width"}), **params.options_in(tx)}
        pool, difficulty, gobble = tx.use(Pools).plan(tx, Attempt(**given))
        # Of all that a pool can name, only expert dice have an e.
        if "e" in str(params.pool or "").partition("#")[0].lower():
            raise Refused("the odds of a pool with expert dice are not worked out")
        if gobble:
            raise Refused("a house rule gives this roll gobble dice, and the odds of those are not worked out")
        widths = range(2, min(max(pool.size, 2), _MOST_WIDTHS) + 1)
        chart = [
            *(
                Bar(group="width, at least", label=str(w), probability=float(chance_of_set(pool, difficulty, w)))
                for w in widths
            ),
            *(
                Bar(group="height, at least", label=str(h), probability=float(chance_of_set(pool, h, params.width)))
                for h in range(1, 11)
            ),
        ]
        title = f"{pool}, for width {params.width} at difficulty {difficulty}"
        success = float(chance_of_set(pool, difficulty, params.width))
        return Odds(success=success, title=title, chart=chart, pool=str(pool))

    @query("percentile.odds", role="overlay")
    def percentile_odds(self, tx: Transaction, params: percentile.RollParams) -> Odds:
        """Get the exact chance of each way that a percentile roll can go."""
        _check(tx, Percentile, params.character, percentile.ABILITIES)
        rolls = tx.use(Percentile).outcomes(tx, Check(**dict(params)))
        counts = {
            "01": sum(roll.critical == "oacowa" for roll in rolls),
            "matched success": sum(roll.success and roll.match for roll in rolls),
            "other success": sum(roll.success and not roll.match and not roll.critical for roll in rolls),
            "other failure": sum(not roll.success and not roll.match and not roll.critical for roll in rolls),
            "matched failure": sum(not roll.success and roll.match for roll in rolls),
            "00": sum(roll.critical == "bohica" for roll in rolls),
        }
        chart = [Bar(group="result", label=label, probability=count / len(rolls)) for label, count in counts.items()]
        return Odds(success=sum(roll.success for roll in rolls) / len(rolls), title=f"{rolls[0].chance}%", chart=chart)

    @query("dice.odds", role="overlay")
    def notation_odds(self, tx: Transaction, params: NotationParams) -> Any:
        """Get the odds of typed dice. Notation that stands for `GAME.roll` is answered by `GAME.odds`."""
        character = params.params.get("character")
        call = tx.read_notation(params.notation, character if isinstance(character, str) else None)
        if call.method == "dice.roll":
            raise Refused("each roll of a repeat has the same odds; ask for those of one")
        return tx.call(Call(method=f"{call.method.partition('.')[0]}.odds", params={**params.params, **call.params}))


def _check(
    tx: Transaction, contract: type[Pools | Percentile], character: str | None, abilities: SheetPart[Any]
) -> None:
    if not tx.has(contract):
        raise Refused(f"this campaign has turned the {abilities.system_title} dice off")
    if character is not None:
        with_parts(tx, tx.use(Characters).actor(tx, character), abilities)
