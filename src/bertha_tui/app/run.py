"""Starting the app on a connection, and the last words after it."""

from functools import partial

from bertha_core.engine.refusal import Refusal
from bertha_core.hub import codes
from bertha_core.hub.requests import Hello
from bertha_core.hub.session import Session
from bertha_core.store.record import Record
from bertha_tui.app.app import BerthaApp
from bertha_tui.app.entering import enter
from bertha_tui.app.screens.replay import Replay
from bertha_tui.app.screens.welcome import Welcome
from bertha_tui.app.visit import Visit
from bertha_tui.arrival import Arrival
from bertha_tui.terminal.connection import Connection
from bertha_tui.terminal.look import detect
from bertha_tui.venue import Venue


async def run_app(
    session: Session, connection: Connection, venue: Venue | None, came: Arrival
) -> None:
    visit = Visit(session, venue, detect(connection.login))
    needed = await _try_hello(visit, came, came.token)
    first = partial(Welcome, came=came, wants_phrase=needed == "phrase_needed") if needed else None
    await BerthaApp(connection, visit, first).serve()
    words = [visit.parting] if visit.parting else []
    if visit.seen and visit.seen.you is not None and visit.seen.phase != "over" and not words:
        words.append("Your seat is kept, and the game is saved.")
    if visit.is_guest:
        words.append(f"Your way back in: {visit.way_back}")
    connection.write("".join(f"{line}\r\n" for line in words))


async def run_replay(session: Session, connection: Connection, record: Record) -> None:
    visit = Visit(session, None, detect(connection.login))
    await BerthaApp(connection, visit, partial(Replay, record=record)).serve()


async def _try_hello(visit: Visit, came: Arrival, token: str | None) -> str | None:
    """Get in with no questions, or say which has to be asked."""
    try:
        await enter(visit, came, Hello(token=token))
    except Refusal as refusal:
        if refusal.code in codes.REFUSALS:
            visit.notice = refusal.message
            return await _try_hello(visit, came, None)
        if refusal.code not in ("name_needed", "phrase_needed"):
            raise
        return refusal.code
    return None
