"""`vtt-bridge character`: client commands that bring characters in from files, and write them out."""

import asyncio
import base64
import gzip
import itertools
from pathlib import Path
from typing import Any

import click
import orjson

from vtt_bridge.cli.find_server import ServerOptions, Target, target_options, whereabouts_options
from vtt_bridge.cli.options import json_option
from vtt_bridge.cli.output.banner import as_typed, command_line
from vtt_bridge.cli.output.terminal import can_ask, say, say_json
from vtt_protocol import Client, Forbidden
from vtt_protocol.values import JsonObject

_PATIENCE = 30.0
_MOST_BYTES = 64 * 2**20
"""With a spreadsheet's padding, which the server drops before it applies its own limit."""
_MOST_OPTIONS = 8
_VERBS = {"created": ("Create", "green"), "updated": ("Update", "yellow"), "unchanged": ("No change to", "dim")}


@click.group()
def character() -> None:
    """Import and export characters."""


@character.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--yes", "-y", is_flag=True, help="Apply the plan without asking.")
@click.option("--owner", metavar="SEAT", help="The seat that plays them.")
@click.option("--hidden/--visible", default=None, help="Hide them from the players, or reveal them.")
@click.option("--update", "character", metavar="ID", help="The character to update, from a file that holds one.")
@click.option("--new", is_flag=True, help="Make new characters, even where the file matches some that are there.")
@click.option("--answer", "answers", metavar="ID=VALUE", multiple=True, help="Settle a doubt in the plan.")
@json_option
@whereabouts_options
def import_file(
    where: ServerOptions, file: Path, yes: bool, as_json: bool, answers: tuple[str, ...], **options: Any
) -> None:
    """Import stat blocks, a spreadsheet, a Foundry actor, a Roll20 character or an export. It shows its plan first."""
    target, params = where.locate(), {"file": _packed(file), **options, **_answers(answers)}
    plan = asyncio.run(_import(target, preview=True, **params))
    if not as_json:
        _show(file, plan)
    if not plan["changes"]:
        _finish(as_json, plan, "Nothing to change.")
        return
    if not yes and (as_json or not can_ask()):
        if as_json:
            say_json(plan)
        raise click.ClickException("nothing was changed; add --yes to apply this plan")
    if not yes and not click.confirm("Apply this?"):
        raise click.ClickException("nothing was changed")
    done = asyncio.run(_import(target, **params))
    undo = command_line("call", "log.undo", f"seq={done['seq']}", *where.options())
    _finish(as_json, done, f"Imported. To take it back{', with the same token' if where.token else ''}: {undo}")


@character.command()
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False))
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--stat-blocks", is_flag=True, help="Write them as text, to read or to paste.")
@target_options
def export(target: Target, file: Path, ids: tuple[str, ...], stat_blocks: bool) -> None:
    """Write characters to a file that `character import` reads: those named, or else all."""
    if stat_blocks:
        _write_stat_blocks(file, asyncio.run(_export(target, characters=list(ids) or None, stat_blocks=True))["text"])
        return
    exported = asyncio.run(_export(target, characters=list(ids) or None))
    if file.is_file() and (old := file.read_bytes()) and orjson.dumps(exported["format"]) not in old:
        raise click.ClickException(f"{file} is there already, and is not an earlier export; give another name")
    file.write_bytes(orjson.dumps(exported, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))
    say(f"Wrote {file}: {', '.join(each['name'] for each in exported['characters']) or 'no characters'}.")
    if "note" in exported:
        say((exported["note"], "yellow"))


def _write_stat_blocks(file: Path, text: str) -> None:
    """People edit their stat blocks, so a file of them is never taken for an earlier export."""
    if file.is_file() and file.stat().st_size:
        raise click.ClickException(f"{file} is there already; give another name, or delete it first")
    file.write_text(text, encoding="utf-8")
    say(f"Wrote {file}.")


def _answers(given: tuple[str, ...]) -> JsonObject:
    """The param that settles doubts, if there are any answers."""
    if not all("=" in each for each in given):
        raise click.BadParameter("write it as the plan shows it: ID=VALUE", param_hint="--answer")
    return {"answers": dict(each.rsplit("=", 1) for each in given)} if given else {}


def _packed(file: Path) -> str:
    """The file as `character.import` takes it: gzipped, in base64."""
    with file.open("rb") as opened:
        content = opened.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise click.ClickException(f"{file} is over the limit of {_MOST_BYTES // 2**20} MiB; split it")
    return base64.b64encode(content if content.startswith(b"\x1f\x8b") else gzip.compress(content)).decode()


async def _import(target: Target, **params: Any) -> JsonObject:
    async with Client(*target, timeout=_PATIENCE) as client:
        # Or else a large file would be refused for its size, which is not the cause.
        if client.welcome.role != "gm":
            raise Forbidden(f"importing is for GMs, and this seat's role is {client.welcome.role}")
        return await client.call("character.import", **params)


async def _export(target: Target, **params: Any) -> JsonObject:
    async with Client(*target, timeout=_PATIENCE) as client:
        return await client.call("character.export", **params)


def _finish(as_json: bool, result: JsonObject, words: str) -> None:
    if as_json:
        say_json(result)
    else:
        say(words)


def _show(file: Path, plan: JsonObject) -> None:
    say((f"{file.name}: {plan['format_name']}", "bold"))
    for each in plan["characters"]:
        facts = [
            each["id"],
            each["system"],
            each["owner"] and f"played by {each['owner']}",
            each["hidden"] and "hidden",
        ]
        say(_VERBS[each["action"]], f" {each['name']} ({', '.join(filter(None, facts))})")
        for line in (*each["summary"], *(change["text"] for change in each["changes"])):
            say(f"  {line}")
        for attack in each["attacks"]:
            say((f"  {attack['text']}", "yellow" if attack["untrained"] else ""))
        for id in each["namesakes"]:
            option = as_typed("--update", id)
            advice = f"add {option}" if len(plan["characters"]) == 1 else "give it that id in the file"
            say(
                (
                    f"  There is already a character of this or a like name: {id}. If they are the same, {advice}.",
                    "cyan",
                )
            )
        for note in each["notes"]:
            say((f"  {note}", "cyan"))
        for at, line in enumerate(each["noted"]):
            say("  To the notes: " if at == 0 else " " * 16, (line, "dim"))
        for doubt in each["doubts"]:
            _show_doubt(doubt)
    if plan["left_out"]:
        say(("Not carried over:", "bold"))
    by_reason = sorted(plan["left_out"], key=lambda each: each["reason"])
    for reason, fields in itertools.groupby(by_reason, key=lambda each: each["reason"]):
        say(f"  Because {reason}:")
        for each in fields:
            say(f"    {each['label']}", (f": {each['value']}" if each["value"] else "", "dim"))


def _show_doubt(doubt: JsonObject) -> None:
    labels = {option["value"]: option["label"] for option in doubt["options"]}
    others = [value for value in labels if value != doubt["answer"]]
    say((f"  {doubt['question']}", "yellow"), f" For now: {labels[doubt['answer']]}.")
    if others:
        listed = ", ".join(others[1:_MOST_OPTIONS]) + (", ..." if others[_MOST_OPTIONS:] else "")
        option = as_typed(f"{doubt['id']}={others[0]}")
        say((f"    To change that, add --answer {option}" + (f" (or {listed})" if listed else ""), "dim"))
