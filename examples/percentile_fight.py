"""A percentile fight in a parking garage: turn order, a focus shift and madness checks.

Run it with `python examples/percentile_fight.py`. It prints what the overlay sees.
"""

import asyncio

from local_table import local_table

CAST = [
    {
        "id": "dana",
        "name": "Dana",
        "owner": "p1",
        "skills": {"initiative": 45},
        "weapons": ["pistol"],
        "madness": {"violence": {"hardened": 4}},
    },
    {"id": "eli", "name": "Eli", "owner": "p2", "skills": {"initiative": 20, "struggle": 35}, "weapons": ["knife"]},
    {
        "id": "bruiser",
        "name": "The bruiser",
        "stats": {"body": 60},
        "skills": {"initiative": 30, "struggle": 40},
        "weapons": ["lead pipe"],
    },
]


async def main() -> None:
    async with local_table() as (gm, p1, p2, _overlay):
        for character in CAST:
            await gm.call("character.create", system="percentile", **character)
        await gm.call("turns.start", characters=["eli", "bruiser", "dana"])

        # Dana has never fired a gun. A focus shift lifts her chance from 15 to 45...
        await p1.call("percentile.attack", character="dana", target="bruiser", weapon="pistol", shift=30, dice=[4, 2])
        await gm.call("turns.next")
        # ...and the bruiser's chance to hit her from 40 to 70.
        await gm.call("percentile.attack", character="bruiser", target="dana", weapon="lead pipe", dice=[6, 5])
        await gm.call("turns.next")
        await p2.call("percentile.attack", character="eli", target="bruiser", weapon="knife", dice=[1, 2])

        # The shift ends with the round, so the same two rolls now miss.
        await gm.call("turns.next")
        await p1.call("percentile.attack", character="dana", target="bruiser", weapon="pistol", dice=[4, 2])
        await gm.call("turns.next")
        await gm.call("percentile.attack", character="bruiser", target="dana", weapon="lead pipe", dice=[6, 5])
        await gm.call("turns.next")
        await p2.call("percentile.attack", character="eli", target="bruiser", weapon="knife", dice=[2, 3])
        await gm.call("turns.end")

        # Dana has seen worse, and does not roll. Eli fails, and his player picks how it shows.
        await p1.call("madness.check", character="dana", gauge="violence", rank=3)
        check = await p2.call("madness.check", character="eli", gauge="violence", rank=3, dice=[8, 1])
        await p2.call("choice.answer", choice=check["choice"], answer="paralysis")

        sheets = [await gm.call("character.get", character=character["id"]) for character in CAST]

    print("\nThe GM's sheets:")
    for sheet in sheets:
        points, violence = sheet["wound_points"], sheet["madness"]["violence"]
        print(
            f"{sheet['name']}: {points['current']} of {points['max']} wound points;",
            f"violence {violence['hardened']} hardened, {violence['failed']} failed;",
            ", ".join(sheet["conditions"]) or "standing",
        )


if __name__ == "__main__":
    asyncio.run(main())
