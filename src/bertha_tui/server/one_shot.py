"""The SSH commands that print something and end. They neither enrol nor seat anyone."""

from collections.abc import Iterator
from contextlib import contextmanager

from bertha_core.client.status import status_line
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.session import Session
from bertha_core.protocol.requests import Hello
from bertha_tui.jsonl.encode import line
from bertha_tui.transport.connection import Connection

_UNKNOWN = "You are not known here. Use a key or a personal code that has played."


async def export(session: Session, connection: Connection, game: str, token: str | None) -> None:
    with _without_asking_the_phrase():
        _print(connection, await session.export(game, Hello(token=token)))


async def status(
    session: Session, connection: Connection, token: str | None, *, as_json: bool
) -> None:
    hub = session.hub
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
