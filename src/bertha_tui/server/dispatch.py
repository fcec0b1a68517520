"""Hands each connection to the front end that it asked for."""

import logging
from contextlib import closing

from bertha_core.client.login_target import login_target
from bertha_core.client.public_address import PublicAddress
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.hub import Hub
from bertha_core.hub.players import account
from bertha_core.hub.players.auth import Visitor
from bertha_core.hub.session import Session
from bertha_core.hub.tasks import log_fault
from bertha_core.protocol import codes
from bertha_core.protocol.events import Farewell
from bertha_tui.app.run import run_app
from bertha_tui.jsonl.front import run_json
from bertha_tui.server import one_shot
from bertha_tui.text.front import run_text
from bertha_tui.transport.connection import Connection

log = logging.getLogger("bertha")

_VERBS = ("json", "text", "export", "status")
_LONGEST_COMMAND = 500
_USAGE = (
    "This is Big Bertha, a card game, and it runs no programs. After the address you can put "
    "nothing, a table's code, text, json, status, or export GAME."
)


async def receive(hub: Hub, public_address: PublicAddress | None, connection: Connection) -> None:
    """Serve one connection to its end. Whatever goes wrong in it stops here."""
    status, visitor = 1, connection.login.visitor
    try:
        if hub.stopping:
            raise Refusal("stopping", "The server is stopping. Your game is saved.")
        _thin_the_doorway(hub, visitor)
        with closing(Session(hub, visitor)) as session:
            await _front_end(session, public_address, connection)
            if player := session.player:
                log.info("logout from %s as %r", visitor.address, player.name)
                hub.tasks.start(account.note_visit(session))
        status = 0
    except Refusal as refusal:
        connection.complain(refusal.message)
    except Exception as error:
        log_fault("a connection", error)
        connection.complain("Sorry, something went wrong. Your game is saved: connect again.")
    finally:
        connection.finish(status)


def _thin_the_doorway(hub: Hub, visitor: Visitor) -> None:
    """A full server lets people in to show that they hold a seat, but not without number."""
    limits, home = hub.limits, visitor.household
    neighbours = {session for session in hub.sessions if session.household == home}
    for sessions, most in (
        (neighbours, limits.max_per_address + limits.max_pending_per_address),
        (hub.sessions, limits.max_sessions + limits.max_pending),
    ):
        if (excess := len(sessions) + 1 - most) > 0:
            unknown = [session for session in sessions if not session.player_id]
            for session in sorted(unknown, key=lambda session: session.since)[:excess]:
                session.inbox.put(Farewell("full", "This server is full. Please try again later."))


def _is_json(word: str) -> bool:
    return word.lower() in ("json", "--json")


async def _front_end(
    session: Session, public_address: PublicAddress | None, connection: Connection
) -> None:
    login = connection.login
    full_screen = login.term is not None and login.term.lower() != "dumb"
    words = login.command[:_LONGEST_COMMAND].split()
    verb = words.pop(0).lower() if words and words[0].lower() in _VERBS else ""
    rest = " ".join(words)
    has_code = bool(codes.token_in(rest) or codes.table_in(rest))
    # One word at a terminal is taken for a table's code, however badly it was typed.
    is_understood = not words or has_code or (len(words) == 1 and (full_screen or verb == "text"))
    target = login_target(login.user, None if verb == "export" else rest)
    if verb == "json" and not words:
        await run_json(session, connection, target, public_address)
    elif verb == "export" and len(words) == 1:
        await one_shot.export(session, connection, rest, target.token)
    elif verb == "status" and all(_is_json(word) or codes.is_token(word) for word in words):
        await one_shot.status(session, connection, target.token, as_json=any(map(_is_json, words)))
    elif verb not in ("", "text") or not is_understood:
        raise Refusal("usage", _USAGE)
    elif verb == "text" or not full_screen:
        await run_text(session, connection, public_address, target)
    else:
        await run_app(session, connection, public_address, target)
