"""Starting the app on a connection, and the last words after it."""

from bertha_core.client.client import Client
from bertha_core.client.flows.replay import Replay
from bertha_core.client.login import LoginTarget, log_in
from bertha_core.client.outcomes import Done
from bertha_core.client.public_address import PublicAddress
from bertha_core.protocol.requests import Link
from bertha_core.store.record import Record
from bertha_tui.app.app import BerthaApp
from bertha_tui.app.state import AppState
from bertha_tui.terminal.look import detect
from bertha_tui.transport.connection import Connection


async def run_app(
    link: Link, connection: Connection, public_address: PublicAddress | None, target: LoginTarget
) -> None:
    state = _new_state(link, connection, public_address)
    outcome = await log_in(state.client, target)
    if isinstance(outcome, Done) and outcome.message:
        state.tell(outcome.message)
    await BerthaApp(connection, state, outcome).serve()
    if not (connection.lost or state.farewell):
        state.client.quit()
    connection.write("".join(f"{line}\r\n" for line in _last_words(state)))


async def run_replay(link: Link, connection: Connection, record: Record) -> None:
    state = _new_state(link, connection, None)
    state.client.show_local(Replay(record))
    await BerthaApp(connection, state, Done()).serve()


def _new_state(link: Link, connection: Connection, address: PublicAddress | None) -> AppState:
    client = Client(link, address, "screen")
    return AppState(client, detect(connection.login), connection.limits.chat_length)


def _last_words(state: AppState) -> list[str]:
    state.client.show_local(None)
    words, view = [], state.client.view
    if state.farewell:
        words.append(state.farewell)
    elif view and view.you is not None and view.phase != "over":
        words.append("Your seat is kept, and the game is saved.")
    if state.client.command_to_keep:
        words.append(f"Your way back in: {state.client.command_to_keep}")
    return words
