"""What the manual states, against the code."""

import json
import re
from pathlib import Path

from tests.support.command import Command
from vtt_bridge.host.config import editing, patching
from vtt_bridge.host.forecast import running
from vtt_bridge.host.loader import packs
from vtt_bridge.host.workbooks import cells
from vtt_bridge.kernel.methods.choices import MOST_WAITING
from vtt_bridge.kernel.request import LONGEST_LABEL
from vtt_bridge.kernel.typed_dice import MOST_REPEATS
from vtt_bridge.server import bridge
from vtt_bridge.server.campaigns import registry
from vtt_bridge.server.log import replay
from vtt_bridge.server.session import handshake, session
from vtt_bridge.server.session.methods import forecasts, restoring
from vtt_bridge.server.wire import requests, sender, socket
from vtt_packs import limits
from vtt_plugins.calls import MOST_UNANSWERED
from vtt_plugins.clock.plugin import MOST_TIMERS
from vtt_plugins.dice import counting, expression, reading
from vtt_plugins.environment.hazards import MOST_HAZARDS
from vtt_plugins.forecast.fight import MOST_FIGHTERS
from vtt_protocol import rpc, values

DOCS = Path(__file__).parents[2] / "docs"
UNITS = {"": 1, " KiB": 2**10, " MiB": 2**20, " GiB": 2**30}


def numbers(text):
    found = re.findall(r"(2\^)?([\d,]*\d)( [KMG]iB)?", text)
    return [2 ** int(digits) if power else int(digits.replace(",", "")) * UNITS[unit] for power, digits, unit in found]


def test_the_table_of_limits_has_the_numbers_in_the_code():
    section = (DOCS / "guarantees.md").read_text(encoding="utf-8").partition("## Limits")[2].partition("\n## ")[0]
    stated = [numbers(line.split("|")[2]) for line in section.splitlines() if line.startswith("|")][2:]
    assert stated == [
        [rpc.MAX_REQUEST_BYTES],
        [rpc.MAX_FILE_REQUEST_BYTES],
        [bridge._MOST_FRAME_BYTES, socket.MOST_FRAGMENTS],
        [values.MAX_INTEGER, values.MAX_DEPTH],
        [requests.MOST_VALUES],
        [LONGEST_LABEL],
        [replay.MOST_ENTRIES, replay.MOST_BYTES],
        [session.MOST_IN_FLIGHT],
        [bridge.DEFAULT_RATE_LIMIT],
        [socket.MOST_PINGS_A_SECOND],
        [bridge.DEFAULT_CONNECTIONS],
        [bridge.SPARE_SOCKETS],
        [handshake.MOST_CONNECTIONS_A_SEAT[role] for role in ("gm", "player", "overlay")],
        [bridge.HANDSHAKE_SECONDS],
        [handshake.HELLO_SECONDS, handshake.MOST_BEFORE_HELLO],
        [sender.MOST_UNSENT_BYTES, sender.STALLED_SECONDS],
        [registry.MOST_IDLE, registry.IDLE_SECONDS],
        [],
        [restoring.MOST_UPLOAD_BYTES],
        [MOST_WAITING],
        [patching._MOST_VALUES, patching._DEEPEST, editing.LONGEST_CONFIG],
        [MOST_UNANSWERED],
        [MOST_HAZARDS],
        [MOST_TIMERS],
        [MOST_REPEATS],
        [reading.MOST_DICE, expression.MOST_ROLLED],
        [reading.MOST_SIDES, reading.LARGEST_TOTAL],
        [counting.MOST_STEPS],
        [cells.MOST_UNPACKED, cells.MOST_TEXT],
        [cells.MOST_CELLS],
        [cells.MOST_SECONDS, cells.MOST_MEMORY],
    ]


def test_the_limits_on_packs_are_those_in_the_code():
    table = (DOCS / "packs.md").read_text(encoding="utf-8").partition("| limit |")[2]
    assert [numbers(line.split("|")[2]) for line in table.splitlines()[2:] if line.startswith("|")] == [
        [packs.MOST_PACKS],
        [
            packs.MOST_CHARACTERS,
            limits.LONGEST_LINE,
            limits.MOST_FIELDS,
            limits.MOST_IN_A_SECTION,
            limits.MOST_EXPRESSIONS,
        ],
        [limits.LONGEST_EXPRESSION, limits.MOST_TERMS, limits.DEEPEST_EXPRESSION, limits.DEEPEST_LOOPS],
        [limits.LONGEST_CHAIN],
        [limits.MOST_STEPS_IN_A_RULE],
        [limits.MOST_STEPS_IN_AN_EXPRESSION, limits.MOST_STEPS_IN_A_COMMAND, limits.LARGEST_RESULT],
        [limits.LONGEST_TEXT, limits.MOST_ENTRIES],
    ]


def test_the_units_command_serves_and_prints_no_token(tmp_path):
    unit = (DOCS / "running.md").read_text(encoding="utf-8")
    [options] = re.findall(r"^ExecStart=\S+/vtt-bridge serve (.*) --data \S+$", unit, re.MULTILINE)
    command = Command(tmp_path)
    with command.serving(*options.split()) as server:
        token = command.local()["tokens"]["demo"]
        server.process.terminate()
        output, log = server.process.communicate()
    assert token not in server.banner + output + log
    assert "loaded a campaign" in [json.loads(line)["message"] for line in log.splitlines()]


def test_the_limits_of_a_forecast_are_those_in_the_code():
    table = (DOCS / "forecast.md").read_text(encoding="utf-8").partition("| limit |")[2].partition("\n\n")[0]
    size = [forecasts.MOST_RUNS, forecasts.MOST_SIDES, MOST_FIGHTERS]
    assert numbers(table) == [*size, forecasts.MOST_AT_ONCE, running.MOST_SECONDS]
