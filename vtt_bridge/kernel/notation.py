"""`dice.roll`: typed dice notation, for whichever game's plugin can read it."""

from typing import Any

from pydantic import Field

from vtt_bridge.kernel.execute import dispatch
from vtt_bridge.kernel.names import quoted
from vtt_bridge.kernel.plugin import command
from vtt_bridge.kernel.request import Options, read_request
from vtt_bridge.kernel.transaction import Transaction
from vtt_bridge.kernel.values import Call, Value
from vtt_protocol.errors import InvalidParams
from vtt_protocol.values import JsonObject


class RollParams(Value):
    notation: str = Field(max_length=600)
    """Dice as a player would type them, in any game that the campaign has. Text after `#` is the label."""
    params: JsonObject = Field(default_factory=dict)
    """More params for the method that the notation stands for."""


@command("dice.roll", role="player")
def roll(tx: Transaction, params: RollParams) -> Any:
    """Roll typed dice notation. The result is that of the method which the notation stands for."""
    text, _, label = params.notation.partition("#")
    if misplaced := params.params.keys() & Options.model_fields:
        raise InvalidParams(f"{min(misplaced)} belongs beside notation, not inside params")
    call = _read(tx, text.strip())
    if label.strip():
        tx.label(label.strip())
    request = read_request(tx._rules, tx.seat, call.method, {**params.params, **call.params})
    tx._method, tx.more_params = call.method, request.more_params
    return dispatch(tx, request)


def _read(tx: Transaction, text: str) -> Call:
    objections = []
    for _, reader in tx._rules.notations:
        try:
            if isinstance(call := tx._run(reader, text), Call):
                return call
        except InvalidParams as objection:
            objections.append(objection)
    if objections:
        raise objections[0]
    examples = " or ".join(example for example, _ in tx._rules.notations)
    advice = f"try {examples}" if examples else "no plugin in this campaign reads dice notation"
    raise InvalidParams(f"cannot read {quoted(text)} as dice; {advice}")
