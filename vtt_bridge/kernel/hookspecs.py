"""The hooks that the kernel itself calls."""

from vtt_bridge.kernel.transaction import Transaction
from vtt_bridge.kernel.values import Value


def before_command(tx: Transaction, method: str, params: Value) -> None:
    """Called with the checked params before any command runs. Raise `Refused` to veto it."""


def demo() -> None:
    """Return a list of `Call`s that a GM would make to set up this plugin's part of the demo campaign."""


HOOKS = (before_command, demo)
