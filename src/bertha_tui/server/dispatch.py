"""Hands each connection to the front end that it asked for, or prints `status` or `export`."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager

from bertha_core.client.login import login_target
from bertha_core.client.public_address import PublicAddress
from bertha_core.client.status import status_line
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.hub import Hub
from bertha_core.hub.players.visitor import Visitor
from bertha_core.hub.session import Session
from bertha_core.hub.tasks import log_fault
from bertha_core.protocol import codes
from bertha_core.protocol.events import Farewell
from bertha_core.protocol.requests import Hello
from bertha_tui.app.run import run_app
from bertha_tui.jsonl.encode import line
from bertha_tui.jsonl.front import run_json
from bertha_tui.text.front import run_text
from bertha_tui.transport.connection import Connection

log = logging.getLogger("bertha")

_VERBS = ("json", "text", "export", "status")
_LONGEST_COMMAND = 500
_UNKNOWN = "You are not known here. Use a key or a personal code that has played."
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
        _drop_oldest_pending(hub, visitor)
        with closing(hub.connect(visitor)) as session:
            await _front_end(hub, session, public_address, connection)
            if player := session.player:
                log.info("logout from %s as %r", visitor.address, player.name)
                hub.tasks.start(session.note_visit())
        status = 0
    except Refusal as refusal:
        connection.complain(refusal.message)
    except Exception as error:
        log_fault("a connection", error)
        connection.complain("Sorry, something went wrong. Your game is saved: connect again.")
    finally:
        connection.finish(status)


def _drop_oldest_pending(hub: Hub, visitor: Visitor) -> None:
    """Limit the visitors who have yet to log in: a full server lets them in to show a seat."""
    limits, home = hub.limits, visitor.household
    neighbours = {session for session in hub.online.visits if session.household == home}
    for sessions, most in (
        (neighbours, limits.max_per_address + limits.max_pending_per_address),
        (hub.online.visits, limits.max_sessions + limits.max_pending),
    ):
        if (excess := len(sessions) + 1 - most) > 0:
            unknown = [session for session in sessions if not session.player_id]
            for session in sorted(unknown, key=lambda session: session.since)[:excess]:
                session.inbox.put(Farewell("full", "This server is full. Please try again later."))


def _is_json(word: str) -> bool:
    return word.lower() in ("json", "--json")


async def _front_end(
    hub: Hub, session: Session, public_address: PublicAddress | None, connection: Connection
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
        await _export(session, connection, rest, target.token)
    elif verb == "status" and all(_is_json(word) or codes.is_token(word) for word in words):
        await _status(hub, session, connection, target.token, as_json=any(map(_is_json, words)))
    elif verb not in ("", "text") or not is_understood:
        raise Refusal("usage", _USAGE)
    elif verb == "text" or not full_screen:
        await run_text(session, connection, public_address, target)
    else:
        await hub.new_screens.wait(login.visitor.key or f"{login.visitor.household} {login.user}")
        await run_app(session, connection, public_address, target)


async def _export(session: Session, connection: Connection, game: str, token: str | None) -> None:
    """Print a record and end. Like `_status`, it neither enrols nor seats anyone."""
    with _without_asking_the_phrase():
        _print(connection, await session.export(game, Hello(token=token)))


async def _status(
    hub: Hub, session: Session, connection: Connection, token: str | None, *, as_json: bool
) -> None:
    with _without_asking_the_phrase():
        player = await session.recognise(Hello(token=token))
    if player is None:
        connection.complain(_UNKNOWN)
    yours = await hub.directory.of(player.id) if player else []
    if as_json:
        _print(connection, line(yours))
    else:
        _print(connection, "".join(f"{status_line(each, hub.clock.unix())}\n" for each in yours))


def _print(connection: Connection, text: str) -> None:
    connection.write(text.replace("\n", "\r\n") if connection.login.term else text)


@contextmanager
def _without_asking_the_phrase() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        if refusal.code != "phrase_needed":
            raise
        message = "This server is private. Use a key or a personal code that has played here."
        raise Refusal(refusal.code, message) from None
