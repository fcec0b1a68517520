"""The server's end of the admin socket."""

import asyncio
import logging
import os
import tempfile
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, closing, suppress
from importlib.metadata import version
from pathlib import Path
from time import monotonic

import msgspec

from bertha_core.client.public_address import PublicAddress
from bertha_core.engine.refusal import Refusal
from bertha_core.hub import admin
from bertha_core.hub.hub import Hub
from bertha_core.hub.tasks import log_fault
from bertha_tui.server import backup, folders
from bertha_tui.server.admin_protocol import Answer, Order
from bertha_tui.server.settings import Settings
from bertha_tui.transport.unix_socket import listening_socket

log = logging.getLogger("bertha")


class AdminServer:
    """`facts` are the lines of `status` that only the caller knows."""

    def __init__(
        self,
        hub: Hub,
        settings: Settings,
        public_address: PublicAddress,
        facts: dict[str, str | int],
    ) -> None:
        self._hub, self._settings, self._venue, self._facts = hub, settings, public_address, facts
        self._opened = monotonic()

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        path = self._settings.data / folders.ADMIN_SOCKET
        with ExitStack() as stack:
            try:
                listener = stack.enter_context(listening_socket(path, 0o600))
                server = await asyncio.start_unix_server(self._accept, sock=listener)
                stack.enter_context(closing(server))
            except OSError as error:
                # Some file systems have no sockets. The family can play all the same.
                log.warning("no admin socket at %s: %s", path, error.strerror or error)
            yield

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._hub.tasks.start(self._attend(reader, writer))

    async def _attend(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(ConnectionError):
            try:
                answer = await self._carry_out(await _read_order(reader))
            except Refusal as refusal:
                answer = Answer(refusal.message, refused=True)
            except Exception as error:
                log_fault("an admin command", error)
                answer = Answer("Something went wrong. Look at the server's log.", refused=True)
            writer.write(msgspec.json.encode(answer) + b"\n")
            await writer.drain()

    async def _carry_out(self, order: Order) -> Answer:
        hub, subject = self._hub, order.subject
        match order.verb:
            case "status":
                about: dict[str, str | int] = {"version": version("big-bertha"), "pid": os.getpid()}
                about["minutes up"] = int(monotonic() - self._opened) // 60
                return Answer(rows=[about | self._facts | await admin.status(hub)])
            case "who":
                return Answer("Nobody is connected.", admin.who(hub))
            case "tables":
                return Answer("There are no tables.", await admin.tables(hub))
            case "bans":
                return Answer("Nobody is banned.", admin.bans(hub))
            case "kick":
                return Answer(admin.kick(hub, subject, address=order.address))
            case "ban":
                return Answer(await admin.ban(hub, subject, address=order.address))
            case "unban":
                return Answer(await admin.unban(hub, subject, address=order.address))
            case "close":
                return Answer(await admin.close_table(hub, subject))
            case "announce":
                return Answer(admin.announce(hub, subject))
            case "new-code":
                player = await admin.new_code(hub, subject)
                command = self._venue.command(player.token)
                return Answer(f"The old code no longer works. Give {player.name} this:\n{command}")
            case "forget":
                return Answer(await admin.forget(hub, subject))
            case "backup":
                return Answer(archive=await self._archive())

    async def _archive(self) -> bytes:
        """Sent over the socket, because the service may write nowhere but its own folder."""
        settings = self._settings
        try:
            with tempfile.TemporaryDirectory(dir=settings.data) as folder:
                copy = Path(folder, folders.DATABASE)
                await self._hub.journal.backup(copy)
                archive = await asyncio.to_thread(backup.packed, copy, settings.hostkeys)
        except OSError as error:
            message = f"Cannot make a copy in {settings.data}: {error.strerror}."
            raise Refusal("storage", message) from None
        log.info("admin made a backup")
        return archive


async def _read_order(reader: asyncio.StreamReader) -> Order:
    try:
        return msgspec.json.decode(await reader.readline(), type=Order)
    except (ValueError, msgspec.DecodeError):
        raise Refusal("bad_order", "That is too long, or not a command of this version.") from None
