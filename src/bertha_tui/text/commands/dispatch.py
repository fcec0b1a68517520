"""From a typed line to its command. A near miss is pointed out, and never acted on."""

import re
from difflib import get_close_matches
from functools import partial

from bertha_core.client.client import Client
from bertha_core.client.flows.lobby import go_to
from bertha_core.client.outcomes import Outcome
from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.protocol import codes
from bertha_tui.text import typed
from bertha_tui.text.answering import follow
from bertha_tui.text.commands.command import CommandHandler, act
from bertha_tui.text.commands.help import TOPICS
from bertha_tui.text.dialogue import Dialogue
from bertha_tui.text.prompts import id_words

COMMANDS = {
    name: command for topic in TOPICS for command in topic.commands for name in command.names
}


def is_command(client: Client, line: str) -> bool:
    if not client.is_attending:
        return False
    return _find(client, line) is not None or _table_code(client, line) is not None


async def carry_out(talk: Dialogue, line: str) -> None:
    is_late_answer, talk.is_late_answer = talk.is_late_answer, None
    if typed.bare(line) not in typed.REPEAT:
        talk.start_answer()
    if is_late_answer and is_late_answer(line):
        raise Refusal("changed", "That was for a question that is gone, so nothing was done.")
    if outcome := await _outcome(talk, line):
        talk.say((await follow(talk, outcome)).message)


async def _outcome(talk: Dialogue, line: str) -> Outcome | None:
    client = talk.client
    if not line.strip("/ "):
        talk.repeat_prompt()
        return await client.choose("go_on") if client.legal("go_on") else None
    if found := _find(client, line):
        handler, rest = found
        return await handler(talk, rest)
    if code := _table_code(client, line):
        return await go_to(client, code)
    raise Refusal("unknown_command", _why_not_a_command(client, line))


def _handlers(client: Client) -> dict[str, CommandHandler]:
    """Every command and action, by name. A command wins over an action of the same name."""
    actions = {id_words(each.id): partial(act, id=each.id) for each in client.actions()}
    return actions | {name: command.handler for name, command in COMMANDS.items()}


def _find(client: Client, line: str) -> tuple[CommandHandler, str] | None:
    """The command with the longest name that starts the line, and the rest of the line."""
    handlers = _handlers(client)
    for length in range(max(name.count(" ") + 1 for name in handlers), 0, -1):
        words = line.removeprefix("/").split(maxsplit=length)
        # Dictation ends a phrase with a full stop.
        name = re.sub(r"(?<=\w)[.,:!?]+$", "", id_words(" ".join(words[:length]).lower()))
        if name in handlers:
            return handlers[name], "".join(words[length:])
    return None


def _table_code(client: Client, line: str) -> str | None:
    """The table that a line names, in the lobby: a bare code, or a line of an invitation."""
    return None if client.view or _similar_commands(client, line) else codes.table_in(line)


def _similar_commands(client: Client, word: str) -> list[str]:
    names = [name for name in _handlers(client) if len(name) > 2]
    return get_close_matches(word[:20].lower(), names, 1, 0.7)


def _why_not_a_command(client: Client, line: str) -> str:
    try:
        cards = typed.cards(typed.words_of(line), client.hand) if client.hand else ()
    except Refusal:
        cards = ()
    if cards:
        return f"Say what to do first: {'meld' if cards[1:] else 'discard or add'}, then the cards."
    word = line.split()[0]
    if near := _similar_commands(client, word):
        advice = f"Did you mean {near[0]}?"
    elif word.isalpha() and not any(map(str.isascii, word)):
        advice = "Commands are in English letters. Change your keyboard, or type 0 for the menu."
    elif client.view:
        advice = "Type help for the commands, or say and a message to chat."
    else:
        advice = "Type help for the commands."
    return f"{quoted(word)} is not a command. {advice}"
