"""Starting the app on a connection, and the last words after it."""

from functools import partial

from bertha_core.client.login_target import LoginTarget
from bertha_core.client.public_address import PublicAddress
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.session import Session
from bertha_core.protocol import codes
from bertha_core.protocol.requests import Hello
from bertha_core.store.record import Record
from bertha_tui.app.app import BerthaApp
from bertha_tui.app.entering import enter
from bertha_tui.app.screens.replay import Replay
from bertha_tui.app.screens.welcome import Welcome
from bertha_tui.app.visit import Visit
from bertha_tui.terminal.look import detect
from bertha_tui.transport.connection import Connection


async def run_app(
    session: Session,
    connection: Connection,
    public_address: PublicAddress | None,
    target: LoginTarget,
) -> None:
    visit = Visit(session, public_address, detect(connection.login))
    needed = await _try_hello(visit, target, target.token)
    first = (
        partial(Welcome, target=target, wants_phrase=needed == "phrase_needed") if needed else None
    )
    await BerthaApp(connection, visit, first).serve()
    words = [visit.parting] if visit.parting else []
    if visit.view and visit.view.you is not None and visit.view.phase != "over" and not words:
        words.append("Your seat is kept, and the game is saved.")
    if visit.is_guest:
        words.append(f"Your way back in: {visit.way_back}")
    connection.write("".join(f"{line}\r\n" for line in words))


async def run_replay(session: Session, connection: Connection, record: Record) -> None:
    visit = Visit(session, None, detect(connection.login))
    await BerthaApp(connection, visit, partial(Replay, record=record)).serve()


async def _try_hello(visit: Visit, target: LoginTarget, token: str | None) -> str | None:
    """Get in with no questions, or say which has to be asked."""
    try:
        await enter(visit, target, Hello(token=token))
    except Refusal as refusal:
        if refusal.code in codes.REFUSALS:
            visit.notice = refusal.message
            return await _try_hello(visit, target, None)
        if refusal.code not in ("name_needed", "phrase_needed"):
            raise
        return refusal.code
    return None
