"""Read a command, carry it out, tell what changed, and say what can be done next."""

from contextlib import suppress

from bertha_core.client.login_target import LoginTarget
from bertha_core.client.public_address import PublicAddress
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.session import Session
from bertha_tui.text.commands.dispatch import carry_out
from bertha_tui.text.commands.lobby import personal_command
from bertha_tui.text.dialogue import Dialogue, Goodbye
from bertha_tui.text.entry import enter
from bertha_tui.transport.connection import Connection


async def run_text(
    session: Session,
    connection: Connection,
    public_address: PublicAddress | None,
    target: LoginTarget,
) -> None:
    talk = Dialogue(session, connection, public_address)
    try:
        await enter(talk, target)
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
        if talk.view.you is not None and talk.view.phase != "over":
            talk.say(f"Your seat at table {talk.view.table} is kept.")
            if not talk.console.connection.login.visitor.key:
                talk.quote(*personal_command(talk))
    talk.say("Goodbye.")
