"""A One-Roll Engine fight on the docks: a wiggle die, armour, a hidden shooter and an undo.

Run it with `python examples/ore_fight.py`. It prints what the overlay sees.
"""

import asyncio

from local_table import local_table

CAST = [
    {
        "id": "flint",
        "name": "Flint",
        "owner": "p1",
        "stats": {"coordination": "2d+1wd"},
        "skills": {"ranged weapon": 2},
        "weapons": ["pistol"],
    },
    {
        "id": "moss",
        "name": "Moss",
        "owner": "p2",
        "stats": {"body": 3},
        "skills": {"melee weapon": 2},
        "weapons": ["club"],
        "armor": {"har": 1},
    },
    {"id": "smuggler", "name": "The smuggler", "armor": "kevlar vest class i"},
    {
        "id": "lookout",
        "name": "The lookout",
        "hidden": True,
        "skills": {"ranged weapon": 2},
        "weapons": ["rifle"],
    },
]


async def main() -> None:
    async with local_table() as (gm, p1, p2, _overlay):
        for character in CAST:
            await gm.call("character.create", system="ore", **character)

        # Flint's player sees a pair of 8s, and only then sets the wiggle die. The vest softens the hit.
        shot = await p1.call("ore.attack", character="flint", target="smuggler", weapon="pistol", dice=[8, 8, 3, 1])
        await p1.call("choice.answer", choice=shot["choice"], answer=[8])

        # The overlay is told nothing of a hidden character. Moss's heavy armour stops this narrow hit.
        await gm.call("ore.attack", character="lookout", target="moss", weapon="rifle", dice=[7, 7, 4, 2])
        await gm.call("character.reveal", character="lookout")

        # The GM picks the wrong target, takes it back, and shoots the right one.
        slip = await gm.call("ore.attack", character="lookout", target="flint", weapon="rifle", dice=[9, 9, 9, 5])
        await gm.call("log.undo", seq=slip["seq"])
        await gm.call("ore.attack", character="lookout", target="moss", weapon="rifle", dice=[9, 9, 9, 5])

        await p2.call("ore.attack", character="moss", target="lookout", weapon="club", dice=[5, 5, 5, 2, 1])

        sheets = [await gm.call("character.get", character=character["id"]) for character in CAST]

    print("\nThe GM's sheets:")
    for sheet in sheets:
        wounds = [
            f"{location} {boxes['shock']} Shock, {boxes['killing']} Killing"
            for location, boxes in sheet["wounds"].items()
            if boxes["shock"] or boxes["killing"]
        ]
        print(f"{sheet['name']}: {'; '.join(wounds) or 'unhurt'}")


if __name__ == "__main__":
    asyncio.run(main())
