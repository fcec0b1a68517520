"""Read a command, carry it out, tell what changed, and say what can be done next."""

from bertha_core.client.client import Client
from bertha_core.client.login import LoginTarget, log_in
from bertha_core.client.narration import seat_is_kept
from bertha_core.client.outcomes import Ask
from bertha_core.client.public_address import PublicAddress
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol.requests import Link
from bertha_tui.text.answering import follow
from bertha_tui.text.commands.dispatch import carry_out, is_command
from bertha_tui.text.dialogue import Dialogue, Goodbye
from bertha_tui.transport.connection import Connection


async def run_text(
    link: Link, connection: Connection, public_address: PublicAddress | None, target: LoginTarget
) -> None:
    talk = Dialogue(Client(link, public_address, "text"), connection, is_command)
    try:
        await _log_in(talk, target)
        await _take_commands(talk)
    except Goodbye as goodbye:
        if not goodbye.told:
            _say_goodbye(talk)
            if not connection.lost:
                talk.client.quit()


async def _log_in(talk: Dialogue, target: LoginTarget) -> None:
    outcome = await log_in(talk.client, target)
    if isinstance(outcome, Ask):
        talk.say("Welcome to Big Bertha, a game of rummy. Type a line, then press Enter.")
    try:
        remark = (await follow(talk, outcome)).message
    except Refusal as refusal:
        if not talk.client.is_attending:
            raise
        remark = refusal.message
    await talk.catch_up(prompting=False)
    talk.say(remark)


async def _take_commands(talk: Dialogue) -> None:
    while True:
        talk.client.note_dialog(None)
        await talk.catch_up(prompting=not talk.unread)
        try:
            await carry_out(talk, await talk.read_command())
        except Refusal as refusal:
            talk.say(refusal.message)
            talk.repeat_prompt()


def _say_goodbye(talk: Dialogue) -> None:
    talk.client.show_local(None)
    view = talk.client.view
    if view and view.you is not None and view.phase != "over":
        talk.say(seat_is_kept(view))
        talk.quote_way_back()
    talk.say("Goodbye.")
