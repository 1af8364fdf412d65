"""A house rule: a character with the condition "high_ground" attacks with one more die."""

from vtt_bridge.api import adjust, hook
from vtt_plugins.contracts.characters import has_condition


@hook
def ore_pool(tx, pool, attempt):
    holds_it = attempt.action == "attack" and attempt.character and has_condition(tx, attempt.character, "high_ground")
    return adjust("the high ground", bonus=pool.bonus + 1) if holds_it else None
