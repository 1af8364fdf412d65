from vtt_bridge.api import adjust, hook


@hook
def percentile_chance(chance):
    return adjust("luck", chance=chance.chance + 10)
