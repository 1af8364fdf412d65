"""Who gets to see a fighter's dice, and what comes of them."""

from functools import reduce

from vtt_bridge.api import EVERYONE, GMS, Audience, Transaction, only_seat, viewers_of
from vtt_plugins.combat.state import Plan


def witnesses(tx: Transaction, *ids: str | None) -> Audience:
    return reduce(Audience.__and__, (viewers_of(id) for id in ids if id and tx.subject(id)), EVERYONE)


def as_secret_as_request(tx: Transaction, plan: Plan) -> Plan:
    """Sets resolve in a later command than the one that rolled them, so the plan has to remember."""
    return plan.but(secret=tx.visibility != "public", confidant=tx.seat.name if tx.visibility == "private" else None)


def privy_to(plan: Plan) -> Audience:
    if not plan.secret:
        return EVERYONE
    return only_seat(plan.confidant) if plan.confidant else GMS
