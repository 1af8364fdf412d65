"""The method with which a GM checks a draft of a pack, and plays a command under it, before saving it."""

import base64
import re
from typing import Annotated, Any

from pydantic import Field

from vtt_bridge.host import pack_folder
from vtt_bridge.host.config.saved_text import decode_text
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.host.fit import fit_data
from vtt_bridge.host.loader.load import Drafts
from vtt_bridge.host.loader.packs import MOST_CHARACTERS, pack_reader, read_pack
from vtt_bridge.host.pack_folder import Listed
from vtt_bridge.host.trial import Played, Trial, play
from vtt_bridge.kernel.dice import MOST_DICE
from vtt_bridge.kernel.plugins.rules import Rules
from vtt_bridge.kernel.state.documents import State
from vtt_bridge.kernel.values import Call, Value
from vtt_bridge.server.campaigns.runner import Runner, now, run_plugins
from vtt_bridge.server.session.caller import Caller
from vtt_bridge.server.session.methods.packs import PackParams
from vtt_bridge.server.session.methods.saving import current_files, without_paths
from vtt_protocol.errors import InvalidParams
from vtt_protocol.values import JsonObject


class TryParams(PackParams):
    text: str | None = None
    """The whole of its TOML."""
    file: Annotated[str, Field(max_length=6 * MOST_CHARACTERS)] | None = None
    """In place of `text`, a file's bytes in base64."""
    vocabulary: bool = False
    """Also say what a rule can be built from."""
    command: Call | None = None
    """A `method` and its `params`, to play under the rules as they are and under the draft."""
    faces: list[int] = Field(default_factory=list, max_length=MOST_DICE)
    """The first faces that the command rolls."""
    seed: int = 0
    """Decides the rest of them."""
    answers: list[Any] = Field(default_factory=list, max_length=20)
    """For the choices that the command asks. Each choice takes the first that is among its options."""


class Tried(Value):
    pack: Listed
    """The draft as `pack.list` would give it, with any `mistake`."""
    line: int | None = None
    """The line of the draft that the mistake is on."""
    warnings: list[str] = Field(default_factory=list)
    vocabulary: JsonObject | None = None
    """From the rules with the draft or, if it has a mistake, without."""
    before: Played | None = None
    after: Played | None = None


async def try_pack(caller: Caller, params: TryParams) -> Tried:
    """Check a draft of a pack, and play a command with and without it on the same dice. Nothing is stored."""
    files, campaign, name, text = await current_files(caller), caller.campaign, params.name, _text_of(params)
    draft = None
    try:
        await caller.services.background.disk.run(pack_folder.check_free, files.folder, name)
        draft = await files.load(Drafts(packs={name: text}))
        tried = Tried(pack=await draft.thread.run(_listed, name, text), warnings=draft.rules.warnings)
        if params.command:
            tried = tried.but(**await _play_both(caller, draft, params.command, params))
    except CampaignError as error:
        mistake = without_paths(str(error), files.folder)
        tried = Tried(pack=pack_folder.unreadable(name, text, mistake), line=_line_of(mistake, name))
    if params.vocabulary:
        thread, rules = (draft.thread, draft.rules) if draft else (campaign.thread, campaign.rules)
        tried = tried.but(vocabulary=await thread.run(_vocabulary, rules))
    return tried


def _text_of(params: TryParams) -> str:
    if params.text is not None and params.file is None:
        return params.text
    if params.file is None or params.text is not None:
        raise InvalidParams("give the pack's text, or else its file")
    try:
        text = decode_text(base64.b64decode(params.file, validate=True))
    except ValueError:
        text = "\0"
    if "\0" in text:
        raise InvalidParams("this file cannot be read as text; a pack is a plain text file whose name ends in .toml")
    return text


def _listed(name: str, text: str) -> Listed:
    return pack_folder.described(read_pack(name, text))


def _vocabulary(rules: Rules) -> JsonObject:
    return run_plugins(None, pack_reader().rule_vocabulary, rules)


def _line_of(mistake: str, name: str) -> int | None:
    """The line that a mistake names, unless it is of another file."""
    found = re.match(rf"the pack {re.escape(name)}(?:, line | is not valid TOML: .*\(at line )(\d+)", mistake)
    return int(found[1]) if found else None


async def _play_both(caller: Caller, draft: Runner, call: Call, params: TryParams) -> dict[str, Played]:
    """Play on a copy of the documents, so that the table waits only while that is made."""
    campaign = caller.campaign
    async with campaign.journal.turn():
        state = campaign.journal.state
        seq, documents = state.seq, await caller.services.background.compute.run(lambda: [*state])
    trial = Trial(caller.seat, call, now(), seq, documents, params.faces, params.seed, params.answers)
    upgrade = await draft.thread.run(lambda: fit_data(campaign.name, draft.rules, State(seq, documents), trial.time))
    return {
        "before": await campaign.thread.run(run_plugins, None, play, campaign.rules, trial),
        "after": await draft.thread.run(run_plugins, None, play, draft.rules, trial, upgrade),
    }
