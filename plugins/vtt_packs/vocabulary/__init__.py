"""What a rule can be built from, for a page that lets a GM pick it.

It is all read from what the compiler checks a pack against, so a plugin's stages and a pack's fields are in it too.
"""

from vtt_bridge.kernel.plugins.rules import Rules
from vtt_bridge.kernel.values import dump_nested
from vtt_packs.sheets import Sheets
from vtt_packs.vocabulary.moments import commands_to_try, moments
from vtt_packs.vocabulary.things import Things
from vtt_protocol.values import JsonObject


def describe_vocabulary(rules: Rules) -> JsonObject:
    """List the `moments` that a rule can be on and, by system, what is on `sheets` and the `commands` that roll."""
    sheets = Sheets(rules, set())
    things = {system: Things(rules, system) for system in sheets.systems}
    listed: JsonObject = dump_nested(
        {
            "moments": [*moments(rules, sheets.systems)],
            "sheets": {system: [*each.on_sheets(sheets)] for system, each in things.items()},
            "commands": {system: [*commands_to_try(rules, system)] for system in things},
        }
    )
    return listed
