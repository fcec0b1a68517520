"""Read a command, carry it out, tell what changed, and say what can be done next."""

from contextlib import suppress

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.session import Session
from bertha_tui.arrival import Arrival
from bertha_tui.terminal.connection import Connection
from bertha_tui.text.commands.dispatch import carry_out
from bertha_tui.text.commands.lobby import personal_command
from bertha_tui.text.dialogue import Dialogue, Goodbye
from bertha_tui.text.entry import enter
from bertha_tui.venue import Venue


async def run_text(
    session: Session, connection: Connection, venue: Venue | None, came: Arrival
) -> None:
    talk = Dialogue(session, connection, venue)
    try:
        await enter(talk, came)
        await _converse(talk)
    except Goodbye as goodbye:
        if not goodbye.told:
            _part(talk)


async def _converse(talk: Dialogue) -> None:
    while True:
        await talk.catch_up()
        try:
            await carry_out(talk, await talk.read(prompt=True))
        except Refusal as refusal:
            talk.say(refusal.message)
            talk.repeat_prompt()


def _part(talk: Dialogue) -> None:
    with suppress(Refusal):
        if talk.seen.you is not None and talk.seen.phase != "over":
            talk.say(f"Your seat at table {talk.seen.table} is kept.")
            if not talk.console.connection.login.visitor.key:
                talk.quote(*personal_command(talk))
    talk.say("Goodbye.")
