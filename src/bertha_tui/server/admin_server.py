"""The server's end of the admin socket."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, asynccontextmanager, closing, suppress
from pathlib import Path

import msgspec

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.tasks import Tasks, log_fault
from bertha_tui.server import folders
from bertha_tui.server.admin_protocol import AdminReply, AdminRequest
from bertha_tui.transport.sockets import listening_socket

log = logging.getLogger("bertha")

Handler = Callable[[AdminRequest], Awaitable[AdminReply]]


@asynccontextmanager
async def admin_socket(data: Path, handle: Handler) -> AsyncIterator[None]:
    path, tasks = data / folders.ADMIN_SOCKET, Tasks()

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        tasks.start(_reply(handle, reader, writer))

    try:
        with ExitStack() as stack:
            try:
                listener = stack.enter_context(listening_socket(path, 0o600))
                stack.enter_context(closing(await asyncio.start_unix_server(accept, sock=listener)))
            except OSError as error:
                # Some file systems have no sockets. The family can play all the same.
                log.warning("no admin socket at %s: %s", path, error.strerror or error)
            yield
    finally:
        await tasks.stop()


async def _reply(
    handle: Handler, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    with closing(writer), suppress(ConnectionError):
        try:
            reply = await handle(await _read_request(reader))
        except Refusal as refusal:
            reply = AdminReply(refusal.message, refused=True)
        except Exception as error:
            log_fault("an admin command", error)
            reply = AdminReply("Something went wrong. Look at the server's log.", refused=True)
        writer.write(msgspec.json.encode(reply) + b"\n")
        await writer.drain()


async def _read_request(reader: asyncio.StreamReader) -> AdminRequest:
    try:
        return msgspec.json.decode(await reader.readline(), type=AdminRequest)
    except (ValueError, msgspec.DecodeError):
        message = "That is too long, or not a command of the version that is running."
        raise Refusal("bad_request", message) from None
