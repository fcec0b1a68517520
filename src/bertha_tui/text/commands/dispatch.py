"""From a typed line to its command. A near miss is pointed out, and never acted on."""

import re
from difflib import get_close_matches

from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.protocol import codes
from bertha_tui.text import typed
from bertha_tui.text.commands import lobby
from bertha_tui.text.commands.guide import TOPICS
from bertha_tui.text.dialogue import Dialogue

COMMANDS = {
    name: command for topic in TOPICS for command in topic.commands for name in command.names
}
_LONGEST_NAME = max(len(name.split()) for name in COMMANDS)


async def carry_out(talk: Dialogue, line: str) -> None:
    if not (line := line.removeprefix("/").strip()):
        talk.repeat_prompt()
        return
    for length in range(_LONGEST_NAME, 0, -1):
        words = line.split(maxsplit=length)
        # Dictation ends a phrase with a full stop.
        name = re.sub(r"(?<=\w)[.,:!?]+$", "", " ".join(words[:length]).lower())
        if command := COMMANDS.get(name):
            await command.action(talk, "".join(words[length:]))
            return
    if not talk.session.table and codes.is_table_code(line) and not _near(line):
        await lobby.join(talk, line)
    else:
        raise Refusal("unknown_command", _guess(talk, line))


def _near(word: str) -> list[str]:
    return get_close_matches(word[:20].lower(), [name for name in COMMANDS if name[2:]], 1, 0.7)


def _guess(talk: Dialogue, line: str) -> str:
    try:
        cards = typed.cards(typed.words_of(line), talk.position.hand)
    except Refusal:
        cards = ()
    if cards:
        return f"Say what to do first: {'meld' if cards[1:] else 'discard or add'}, then the cards."
    word = line.split()[0]
    chat = ", or say and a message to chat" * bool(talk.session.table)
    advice = f"Type help for the commands{chat}."
    if near := _near(word):
        advice = f"Did you mean {near[0]}?"
    return f"{quoted(word)} is not a command. {advice}"
