"""A whole Wild Talents evening: a raid on a warehouse, and the week after it.

Run it with `python examples/evening.py`. It prints what the overlay sees.
"""

import asyncio

from local_table import Table, local_table

CAST = [
    {
        "id": "volt",
        "name": "Volt",
        "system": "ore",
        "owner": "p1",
        "stats": {"sense": 3, "charm": 3, "command": 3},
        "skills": {"athletics": 2},
        "powers": {"arc": {"dice": "4d+1wd", "attacks": 1}},
    },
    {
        "id": "brick",
        "name": "Brick",
        "system": "ore",
        "owner": "p2",
        "stats": {"body": 4, "sense": 2, "mind": 3, "command": 4},
        "skills": {"block": 2, "brawling": 2, "first aid": 2},
        "weapons": ["grenade"],
    },
    {"id": "gang", "name": "The gang", "system": "minions", "sample": "thugs", "count": 6, "shown": True},
]


async def round_one(table: Table) -> None:
    gm, p1, p2, _ = table
    await gm.call("combat.start", characters=["volt", "brick", "gang"])
    await gm.call("combat.declare", character="gang", target="brick", more_targets=["volt"])
    await p2.call("combat.declare", character="brick", action="block", also=[{"target": "gang"}])
    await p1.call("combat.declare", character="volt", target="gang", weapon="arc")

    await gm.call("combat.next")
    await gm.call("combat.roll", character="gang", dice=[7, 7, 6, 6, 9, 1])
    # Brick's two actions cost a die, and a point of Willpower buys it back.
    await p2.call("willpower.inspiration", character="brick")
    await p2.call("combat.roll", character="brick", dice=[8, 8, 5, 5, 2, 1])
    arc = await p1.call("combat.roll", character="volt", dice=[6, 6, 4, 1])
    await p1.call("choice.answer", choice=arc["choice"], answer="best")

    # Volt's 3×6 goes first, and the loss costs the gang a 7. Its 2×6 is still there, but meets Brick's block.
    await gm.call("combat.next")
    await gm.call("combat.next")
    await gm.call("combat.end")


async def the_way_out(table: Table) -> None:
    gm, p1, p2, _ = table
    # Four dice of Body throw the grenade. Then the gang, and Volt, who stood too close, each roll its Area dice.
    dice = [9, 9, 2, 1, 4, 5, 6, 1, 7, 8]
    await p2.call("ore.attack", character="brick", target="gang", weapon="grenade", caught=["volt"], dice=dice)
    await p1.call("willpower.shake_off", character="volt", location="left leg", killing=1)

    await gm.call("clock.advance", minutes=1)
    await gm.call("environment.impact", target="brick", yards=4, surface="hard", dice=[1, 7, 7])

    call = await gm.call("call.roll", check="trauma", seat="p2", label="What the grenade did")
    check = await p2.call("choice.answer", choice=call["choice"], answer="roll", dice=[9, 6, 4, 2])
    await p2.call("choice.answer", choice=check["choice"], answer="withdraw")


async def the_week_after(table: Table) -> None:
    gm, _, p2, _ = table
    await p2.call("healing.first_aid", character="brick", target="volt", location="torso", dice=[6, 6, 3, 2, 1])
    await gm.call("healing.resting", target="volt")
    await gm.call("healing.resting", target="brick", pool="4d")
    await gm.call("clock.advance", days=7, dice=[5, 5, 2, 1])


async def main() -> None:
    async with local_table() as table:
        for character in CAST:
            await table.gm.call("character.create", **character)
        for scene in (round_one, the_way_out, the_week_after):
            await scene(table)
        sheets = [await table.gm.call("character.get", character=hero) for hero in ("volt", "brick")]

    print("\nThe GM's sheets:")
    for sheet in sheets:
        wounds = [
            f"{place} {at['shock']}S {at['killing']}K"
            for place, at in sheet["wounds"].items()
            if at["shock"] or at["killing"]
        ]
        print(f"{sheet['name']}: Willpower {sheet['willpower']}; {', '.join(wounds)}")


if __name__ == "__main__":
    asyncio.run(main())
