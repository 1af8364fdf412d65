"""Who gets to see a fighter's dice, and what comes of them."""

from functools import reduce

from vtt_bridge.api import EVERYONE, GMS, Audience, Transaction, only_seat, viewers_of
from vtt_plugins.combat.state import Plan


def witnesses(tx: Transaction, *ids: str | None) -> Audience:
    return reduce(Audience.__and__, (viewers_of(id) for id in ids if id and tx.subject(id)), EVERYONE)


def as_secret_as_request(tx: Transaction, plan: Plan) -> Plan:
    """Sets resolve in a later command than the one that rolled them, so the plan remembers. It only ever narrows."""
    if tx.visibility == "public":
        return plan
    is_own = tx.visibility == "private" and (not plan.secret or plan.confidant == tx.seat.name)
    return plan.but(secret=True, confidant=tx.seat.name if is_own else None)


def keep_as_secret_as(tx: Transaction, plan: Plan) -> None:
    """Make a command about one plan no more public than the plan is."""
    if plan.confidant and plan.confidant != tx.seat.name and tx.seat.role == "gm":
        tx.narrow(privy_to(plan))
    elif plan.secret:
        tx.conceal("private" if plan.confidant == tx.seat.name else "blind")


def privy_to(plan: Plan) -> Audience:
    if not plan.secret:
        return EVERYONE
    return only_seat(plan.confidant) if plan.confidant else GMS
