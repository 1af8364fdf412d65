"""The parts of the overlay that need no page, run in Node: its options, its timeline and its story."""

import json
import re
import subprocess
from pathlib import Path

from tests.clients.node import CLIENTS, program

TIMELINE = Path(__file__).with_name("overlay_timeline.js")


def each_of(module, name, inputs, call="f(each)"):
    """What a module's export, as `f`, gives for each input."""
    source = f"""import {{ {name} as f }} from {json.dumps(module.as_uri())};
        console.log(JSON.stringify({json.dumps(list(inputs))}.map((each) => {call})));"""
    command = [program("node"), "--input-type=module"]
    return json.loads(subprocess.run(command, input=source.encode(), stdout=subprocess.PIPE, check=True).stdout)


def read(addresses):
    found = each_of(CLIENTS / "parts/overlay-options.js", "readOptions", addresses, "f(new URLSearchParams(each))")
    return dict(zip(addresses, found, strict=True))


def test_options_are_read_as_people_write_them():
    times = {"30": 30, "30s": 30, "30 sec": 30, "30 Seconds": 30, "1m30s": 90, "1 min 30": 90, "1:30": 90}
    times |= {"2 min": 120, "1,5": 1.5, "1,5 min": 90, ".5": 0.5, "5.": 5, "1e1": 10, "0": 0, "10m": 600}
    wanted = {f"delay={text}": ("delay", seconds) for text, seconds in times.items()} | {
        "Delay=6": ("delay", 6),
        "v=2&nocache&hold=1m": ("hold", 60),
        "scale=150%25": ("scale", 1.5),
        "scale=0,75x": ("scale", 0.75),
        "theme=Neon": ("theme", "neon"),
        "position=right top": ("position", "top-right"),
        "widgets=rolls, party": ("widgets", ["rolls", "party"]),
    }
    for address, found in read(wanted).items():
        name, value = wanted[address]
        assert (found["options"][name], found["faults"]) == (value, []), address


def test_what_cannot_be_read_is_a_fault_that_says_whether_a_delay_is_lost():
    lost = [f"delay={text}" for text in ("soon", "-5", "601", "11 min", "1:75", "1,500", "s", "30 30", "5h", "NaN")]
    lost += ["dealy=30", "dely=30", "delays=30", "delay:30", "delay30", "amp;delay=30", "theme=light?delay=30"]
    others = ["delay=", "hold=0", "scale=9", "scale=%25", "theme=pink", "them=light", "widgets=", "widgets=rolls,dice"]
    for address, found in read([*lost, *others]).items():
        assert [fault["losesDelay"] for fault in found["faults"]] == [address in lost], address


def test_a_fault_never_shows_a_token():
    [found] = read(["hold=9#token=vtt_secret"]).values()
    assert found["faults"][0]["words"].endswith("not “9#…”.")


def test_the_timeline():
    scripts = {
        "1:a=1 2:a=2": "+1 a=1 +2 a=2",
        "1:a=1 2:b=1 3:undo1,a=0": "+2 b=1 +3 a=0",
        # Nested, and then redone.
        "1:a=1 2:a=2 3:undo2,a=1 4:undo1,a=0": "+3 +4 a=0",
        "1:a=1 2:undo1,a=0 3:undo2,a=1": "+1 a=1 +3 a=1",
        "1:a=1 2:undo1,a=0 3:undo2,a=1 4:undo3,a=0": "+2 a=0 +4 a=0",
        # The command has already shown, and only its answer is held.
        "1:a=1 wait 2:a=2 3:undo1,undo2,a=0": "+1 a=1 +3 a=0",
        "1:a=1 wait 2:a=0 3:undo1,undo2": "+1 a=1 +3 a=0",
        # Blind: alone, with an answer, redone, and a change that merely happens to restore a value.
        "1:blind,a=1 2:blind,a=0": "a=0",
        "1:blind,a=1 2:blind,a=2,b=1 3:blind,a=0,b=0": "a=0 b=0",
        "1:blind,a=1 2:blind,a=0 3:blind,a=1": "a=1 a=1",
        "1:blind,a=1 2:a=2 3:blind,a=0": "a=1 +2 a=2 a=0",
        # A snapshot that holds the slip, and one that has lost a document.
        "1:snapshot,a=1,b=1 2:undo1,a=0": "b=1 +2 a=0",
        "1:snapshot,a=1": "a=1 b=null",
        "1:missed,a=1": "a=1",
        # A reading is left out if it was made from a slip, and not if the slip was someone else's.
        "1:a=1 1:reading,a=7": "+1 a=1 a=7",
        "1:a=1 1:reading,a=7 2:undo1,a=0": "+2 a=0",
        "1:b=1 1:reading,a=7 2:undo1,b=0": "a=7 +2 b=0",
        # A character that comes without a word and is hidden again is a slip, unless it has acted.
        "1:blind,c=1 2:blind,c=null": "c=null",
        "1:blind,c=1 2:acts 3:blind,c=null": "c=1 +2 c=null",
    }
    assert dict(zip(scripts, each_of(TIMELINE, "play", scripts), strict=True)) == scripts


def test_offers_stay_with_their_own_roll():
    def entry(seq, follows, *events, label="climb"):
        return {"seq": seq, "follows": follows, "seat": "p1", "method": "x.roll", "label": label, "events": events}

    def dice(face, type="x.rolling"):
        return {"type": type, "data": {"faces": [face]}}

    def offer(name):
        return {"type": "offer.taken", "data": {"name": name}}

    entries = [
        entry(1, None, dice(1)),
        entry(2, None, dice(2), label="jump"),
        entry(3, 1, offer("Luck"), dice(3)),
        entry(4, 3, offer("Nudge")),
        # The table is not sent entry 5, in which a die is picked.
        entry(6, 5, dice(6, "x.rolled")),
        entry(7, 2, dice(2, "x.rolled"), label="jump"),
    ]
    call = """(globalThis.narrator ??= new f({ get() {}, all: () => [] }, ["rolls"])).tell(each)
        .rolls.flatMap((roll) => roll.offers.map(({ name, was }) => `${name} on ${was.faces}`))"""
    both = ["Luck on 1", "Nudge on 3"]
    assert each_of(CLIENTS / "overlay/story.js", "Narrator", entries, call) == [[], [], both[:1], both, both, []]


def test_the_overlays_own_scripts_name_no_game():
    words = re.compile(r"\b(ore|percentile|combat|turns)[./]\w|\bwound|willpower|madness", re.IGNORECASE)
    found = {path.name: words.findall(path.read_text("utf-8")) for path in (CLIENTS / "overlay").glob("*.js")}
    assert "story.js" in found
    assert {name: each for name, each in found.items() if each} == {}
