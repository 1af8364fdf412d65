"""The worst neighbours that a table can have: the heaviest work of each kind that another campaign may ask for.

Each sets its campaign up, does the work inside `scene.watched()`, checks that it was done, and says what it was.
"""

import asyncio
import base64
import gzip
import random
import zipfile
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import orjson
from pydantic import TypeAdapter

from benchmarks.load import Fault
from benchmarks.quiet import PATIENCE_SECONDS
from benchmarks.scene import CAMPAIGN, Scene
from benchmarks.seeding import SEATS, UNHURT, hero
from vtt_bridge.host.config.saved_text import _MOST_SAVED
from vtt_bridge.host.config.spreadsheets import MOST_ROWS
from vtt_bridge.store import Store
from vtt_plugins.characters.look import LONGEST_PICTURE
from vtt_plugins.contracts.characters import CharacterIds
from vtt_plugins.contracts.pools import Abilities
from vtt_plugins.contracts.powers import PowerList
from vtt_plugins.contracts.wounds import Marked
from vtt_plugins.imports.limits import MOST_BYTES, MOST_CELLS, MOST_CHARACTERS, MOST_VALUES
from vtt_protocol import BridgeError, Client, Entry

MOST_NAMED = TypeAdapter(CharacterIds).json_schema()["maxItems"]
"""How many characters one request can name, such as the fighters of `combat.start`."""
MOST_SKILLS = Abilities.model_json_schema()["properties"]["skills"]["maxProperties"]
MOST_POWERS = PowerList.model_json_schema()["properties"]["powers"]["maxProperties"]
# These have no limit in the code. The first two are about as large as Excel's sheets get.
BLANK_ROWS, COLUMNS, PORTRAITS, LOG_ENTRIES = 1_000_000, 16_384, 500, 100_000

_PARTY = ["name,body,coordination,sense,mind,charm,command", *(f"Recruit {n},3d,2d,2d,2d,2d,2d" for n in range(6))]


async def blank_rows(scene: Scene) -> str:
    """Import a short party list above blank rows, which are as wide as the limit on a file allows."""
    count = scene.size(BLANK_ROWS)
    blank = "," * (_MOST_SAVED // BLANK_ROWS - len("\r\n") - 1)
    return f"{await _import_party(scene, _PARTY, [blank] * count)} and {count:,} blank rows"


async def padded_columns(scene: Scene) -> str:
    """Import a short party list in a sheet of the full width, with as many rows as the limit on a file allows."""
    rows = [row + "," * (COLUMNS - 1 - row.count(",")) for row in _PARTY]
    blanks = ["," * (COLUMNS - 1)] * scene.size(_MOST_SAVED // len(rows[0] + "\r\n") - len(rows))
    return f"{await _import_party(scene, rows, blanks)} in {len(rows + blanks):,} rows of {COLUMNS:,} columns"


async def full_party(scene: Scene) -> str:
    """Import the most characters that a party list may hold, in the most cells: skills, and then unknown columns."""
    skills = [f"skill: Lore {number} (mind)" for number in range(scene.size(MOST_SKILLS))]
    others = range(scene.size(MOST_CELLS // (MOST_CHARACTERS + 1) - len(skills) - 2))
    heading = ["name", "system", *skills, *(f"remark {number}" for number in others)]
    rows = [
        heading,
        *([f"Recruit {n}", "ore", *["2d"] * (len(heading) - 2)] for n in range(scene.size(MOST_CHARACTERS))),
    ]
    return f"{await _import_party(scene, [','.join(row) for row in rows])} in {len(rows) * len(heading):,} cells"


async def full_file(scene: Scene) -> str:
    """Import the most characters that a JSON file may hold, filled to its limits on values and on bytes."""
    scene.start()
    async with scene.client() as gm:
        skills = {f"lore_{number}": {"stat": "mind", "dice": 2} for number in range(scene.size(MOST_SKILLS))}
        powers = {f"power_{number}": {"dice": 2, "attacks": 1} for number in range(scene.size(MOST_POWERS))}
        await gm.call("character.update", character="hero0", skills=dict.fromkeys(hero(0)["skills"]))
        await gm.call("character.update", character="hero0", skills=skills, powers=powers)
        export = await gm.call("character.export", characters=["hero0"])
        [sheet] = export["characters"]
        # Values are counted by commas and brackets. A few are kept for the picture and the file's own fields.
        while sum(map(orjson.dumps(sheet).count, b",[{")) > MOST_VALUES // MOST_CHARACTERS - 5:
            sheet["powers"].popitem()
        # A picture takes up the bytes that are left. It is blank, so that the file fits a request once gzipped.
        room = MOST_BYTES // MOST_CHARACTERS - len(orjson.dumps(sheet)) - 100
        sheet["picture"] = _picture(min(room, LONGEST_PICTURE), bytes)
        sheets = [{**sheet, "id": f"copy{n}", "name": f"Copy {n}"} for n in range(scene.size(MOST_CHARACTERS))]
        content = orjson.dumps({**export, "characters": sheets})
        await _import(scene, gm, content, len(sheets))
        last = await gm.call("character.get", character=sheets[-1]["id"])
    _expect("skills on the last sheet", len(last["skills"]), len(skills))
    each = f"{len(skills)} skills and {len(last['powers'])} powers"
    return f"{len(sheets)} characters with {each}, in {len(content) / 2**20:.1f} MiB"


async def portraits(scene: Scene) -> str:
    """Be the first to join, which loads the campaign, and take its snapshot."""
    scene.start()
    ids = await _add_portraits(scene)
    scene.restart()
    async with scene.watched(), scene.client() as gm:
        snapshot = await gm.call("state.snapshot")
    text = orjson.dumps(snapshot)
    _expect("portraits in the snapshot", text.count(b"data:image/png"), len(ids))
    return f"{len(ids)} portraits, in a snapshot of {len(text) / 1e6:.0f} MB"


async def character_export(scene: Scene) -> str:
    """Export as many portraits as a file may hold, and then all of them."""
    scene.start()
    ids, outcomes = await _add_portraits(scene), []
    async with scene.client() as gm, scene.watched():
        for named, count in ((ids[:MOST_CHARACTERS], len(ids[:MOST_CHARACTERS])), (None, len(ids) + len(SEATS))):
            try:
                export = await gm.call("character.export", **({"characters": named} if named else {}))
            except BridgeError as error:
                if "campaign export" not in error.message:
                    raise
                outcomes.append(f"{count} refused as too large to import")
            else:
                _expect("characters exported", len(export["characters"]), count)
                outcomes.append(f"{count} exported")
    return ", and ".join(outcomes)


async def campaign_export(scene: Scene) -> str:
    """Back up a long log and the portraits with the command line, while the server runs."""
    scene.start(entries := scene.size(LOG_ENTRIES))
    ids, file = await _add_portraits(scene), scene.folder / "backup.zip"
    async with scene.watched():
        scene.version.run("-m", "vtt_bridge", "campaign", "export", CAMPAIGN, file, "--data", scene.data)
    with zipfile.ZipFile(file) as archive, archive.open("log.jsonl") as log:
        _expect("entries in the archive", sum(1 for _ in log), entries + len(ids))
    return f"{entries:,} entries and {len(ids)} portraits, in {file.stat().st_size / 1e6:.0f} MB"


async def backup(scene: Scene) -> str:
    """Have the server itself back up a long log and the portraits."""
    scene.start(entries := scene.size(LOG_ENTRIES))
    ids = await _add_portraits(scene)
    async with scene.client() as gm, scene.watched():
        made = await gm.call("campaign.back_up")
    _expect("entries in the backup", made["entries"], entries + len(ids))
    return f"{entries:,} entries and {len(ids)} portraits, in {made['bytes'] / 1e6:.0f} MB"


async def restore(scene: Scene) -> str:
    """Have the server put a backup of a long log in that log's place, and then remove the old one."""
    scene.start(entries := scene.size(LOG_ENTRIES))
    with Store(scene.data) as store:
        token = store.tokens.create_operator(CAMPAIGN)
    async with Client(scene.server.url, token, timeout=PATIENCE_SECONDS) as operator:
        made = await operator.call("campaign.back_up")
        async with scene.watched():
            restored = await operator.call("campaign.restore", backup=made["name"], log=operator.welcome.log)
    _expect("entries restored", restored["entries"], entries)
    return f"{entries:,} entries"


async def year(scene: Scene) -> str:
    """Advance the clock while six characters rest, with wounds that take more than the year to heal."""
    scene.start()
    days = scene.size(365)
    wounds = {location: {**boxes, "shock": 499, "killing": 499} for location, boxes in UNHURT.items()}
    async with scene.client() as gm:
        for number in range(len(SEATS)):
            await gm.call("character.update", character=f"hero{number}", wounds=wounds)
            await gm.call("healing.resting", target=f"hero{number}")
        async with scene.watched():
            advanced = await gm.call("clock.advance", days=days)
    _expect("days passed", advanced["passed"] // 86_400, days)
    return f"{days} days, with {len(SEATS)} characters resting"


async def reload(scene: Scene) -> str:
    """Save a large table into the campaign's folder, and wait until the server has reloaded."""
    scene.start()
    count, draft = scene.size(MOST_ROWS), scene.folder / "ore.weapons.csv"
    rows = (f"blaster {n},W+{n % 5} in SK,{n % 3},zapper {n},from the catalogue\r\n" for n in range(count))
    draft.write_bytes(f"name,damage,penetration,aliases,notes\r\n{''.join(rows)}".encode())
    async with scene.client() as gm:
        async with scene.watched():
            draft.rename(scene.data / "campaigns" / CAMPAIGN / "tables" / draft.name)
            await _follow(gm, lambda entry: any(event.type.startswith("campaign.reload") for event in entry.events))
        await gm.call("table.get", table="ore.weapons", row=f"blaster_{count - 1}")
    return f"a table of {count:,} weapons"


async def combat_round(scene: Scene) -> str:
    """Roll and resolve a round in which every fighter shoots the next."""
    scene.start()
    async with scene.client() as gm:
        ids = await _add_extras(gm, scene.size(MOST_NAMED))
        await gm.call("combat.start", characters=ids)
        for id, target in zip(ids, [*ids[1:], ids[0]], strict=True):
            await gm.call("combat.declare", character=id, target=target, weapon="rifle")
        async with scene.watched():
            steps = [await gm.call("combat.next") for _ in ("to rolling", "roll", "resolve", "to the next round")]
        hits = await _count_events(gm, steps[2]["seq"], Marked.type)
    _expect("as the number of the next round", steps[-1]["round"], 2)
    # A fighter who is hit first loses a die, and may lose the attack with it.
    if hits < len(ids) / 8:
        raise Fault(f"only {hits} of {len(ids)} attacks marked damage")
    return f"{len(ids)} fighters, and {hits} hits"


async def forecast(scene: Scene) -> str:
    """Forecast a fight of four against four, which keeps every core busy."""
    scene.start()
    async with scene.client() as gm:
        ids, runs = await _add_extras(gm, 8, wounds={}), scene.size(200)
        async with scene.watched():
            result = await gm.call("fight.forecast", sides=[ids[:4], ids[4:]], runs=runs)
    _expect("fights played", result["runs"], runs)
    return f"{runs} fights of four against four"


async def player(scene: Scene) -> str:
    """Send the slowest request that is known for a player: several blasts at once, each catching a whole crowd."""
    scene.start()
    async with scene.client() as gm, scene.client(1) as attacker:
        ids = await _add_extras(gm, scene.size(MOST_NAMED))
        await gm.call("character.update", character="hero1", stats={"coordination": "20wd"})
        blast = {"target": "hero0", "weapon": "tank_cannon", "caught": ids, "cover": [{"lar": 1}] * 20}
        # A roll keeps ten dice, which make five pairs at the most.
        request = {**blast, "also": [blast] * 4, "bonus": 20, "wiggle": [10, 10, 9, 9, 8, 8, 7, 7, 6, 6]}
        async with scene.watched():
            acted = await attacker.call("combat.act", character="hero1", **request)
        blasts = await _count_events(gm, acted["seq"], "area.rolled")
    _expect("rolls of Area dice", blasts, 5 * (len(ids) + 1))
    return f"one combat.act with 5 blasts, each catching {len(ids)} characters"


async def replay(scene: Scene) -> str:
    scene.start(entries := scene.size(LOG_ENTRIES))
    async with scene.watched(), scene.client(since=0) as gm:
        count = await _follow(gm, lambda entry: entry.seq == entries)
    _expect("entries replayed", count, entries)
    return f"{entries:,} entries"


NEIGHBOURS: dict[str, Callable[[Scene], Awaitable[str]]] = {
    each.__name__.replace("_", "-"): each
    for each in (
        blank_rows,
        padded_columns,
        full_party,
        full_file,
        portraits,
        character_export,
        campaign_export,
        backup,
        restore,
        year,
        reload,
        combat_round,
        forecast,
        player,
        replay,
    )
}


def _expect(what: str, found: Any, wanted: Any) -> None:
    if found != wanted:
        raise Fault(f"{found} {what}, not {wanted}")


async def _import_party(scene: Scene, rows: Sequence[str], blanks: Sequence[str] = ()) -> str:
    """Import a CSV whose `rows` are a heading and then a character each."""
    scene.start()
    async with scene.client() as gm:
        await _import(scene, gm, "".join(f"{row}\r\n" for row in [*rows, *blanks]).encode(), len(rows) - 1)
    return f"{len(rows) - 1} characters"


async def _import(scene: Scene, gm: Client, content: bytes, characters: int) -> None:
    file = base64.b64encode(gzip.compress(content)).decode()
    async with scene.watched():
        report = await gm.call("character.import", file=file)
    _expect("characters created", sum(each["action"] == "created" for each in report["characters"]), characters)


async def _add_extras(gm: Client, count: int, **changes: Any) -> list[str]:
    sheets = [hero(len(SEATS) + number) | changes for number in range(count)]
    await asyncio.gather(*(gm.call("character.create", **sheet) for sheet in sheets))
    return [sheet["id"] for sheet in sheets]


async def _add_portraits(scene: Scene) -> list[str]:
    """Add characters with the largest picture allowed. It is noise, which compresses as little as a photograph."""
    ids = [f"sitter{number}" for number in range(scene.size(PORTRAITS))]
    async with scene.client() as gm:
        for id in ids:
            picture = _picture(LONGEST_PICTURE, random.randbytes)
            await gm.call("character.create", id=id, name=id, system="ore", picture=picture)
    return ids


def _picture(length: int, make_bytes: Callable[[int], bytes]) -> str:
    """Make a data URL of up to `length` characters, which starts as a PNG does."""
    label, signature = "data:image/png;base64,", b"\x89PNG\r\n\x1a\n"
    return label + base64.b64encode(signature + make_bytes((length - len(label)) // 4 * 3 - len(signature))).decode()


async def _count_events(gm: Client, seq: int, type: str) -> int:
    [entry] = (await gm.call("log.read", since=seq - 1, limit=1))["entries"]
    return sum(event["type"] == type for event in entry["events"])


async def _follow(client: Client, is_last: Callable[[Entry], bool]) -> int:
    """Read entries up to the last one wanted, and return how many there were."""
    count = 0
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            async for entry in client.entries():
                if not isinstance(entry, Entry):
                    raise Fault(f"the client lost its place: {entry}")
                count += 1
                if is_last(entry):
                    break
    except TimeoutError:
        raise Fault(f"gave up after {PATIENCE_SECONDS} s and {count:,} entries") from None
    return count
