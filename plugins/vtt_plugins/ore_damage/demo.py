"""Two Talents and their enemies, for the demo campaign."""

from typing import Any

from vtt_bridge.api import Call

_CHARACTERS: list[dict[str, Any]] = [
    {
        "id": "nova",
        "name": "Nova",
        "owner": "p1",
        "stats": {"coordination": "3d+1wd", "sense": 3, "charm": 3, "command": 3},
        "skills": {"ranged weapon": 3, "dodge": 2, "perception": 2},
        "weapons": ["laser pistol"],
        "armor": "kevlar vest class i",
    },
    {
        "id": "anvil",
        "name": "Anvil",
        "owner": "p2",
        "stats": {"body": "3d+2hd", "command": 4},
        "skills": {"brawling": 3, "melee weapon": 2, "endurance": 2},
        "weapons": ["baseball bat"],
        "armor": {"lar": 2},
    },
    {
        "id": "guard",
        "name": "Vault guard",
        "stats": {"coordination": 3},
        "skills": {"ranged weapon": 2, "brawling": 2},
        "weapons": ["carbine"],
        "armor": ["kevlar vest class ii", "riot helmet"],
    },
    {
        "id": "sniper",
        "name": "Rooftop sniper",
        "hidden": True,
        "stats": {"coordination": 4},
        "skills": {"ranged weapon": 3},
        "weapons": ["rifle"],
    },
]

CALLS = [Call(method="character.create", params={"system": "ore", **each}) for each in _CHARACTERS]
