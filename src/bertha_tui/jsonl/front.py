"""One reply to each request, in order, with the hub's news in between."""

import asyncio
from collections import Counter
from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

import msgspec
from msgspec.structs import replace

from bertha_core.client.client import Client
from bertha_core.client.login import LoginTarget, log_in
from bertha_core.client.public_address import PublicAddress
from bertha_core.client.state import Update
from bertha_core.engine.cards import Card
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol import guidance as guided
from bertha_core.protocol.events import Farewell, InLobby, OutlookReady, ProfileChanged, Topic
from bertha_core.protocol.replies import ViewReply, WayBackReply
from bertha_core.protocol.requests import Arrange, Follow, Hello, Link, Request
from bertha_core.protocol.views import TableView
from bertha_tui.jsonl.actions import act, options
from bertha_tui.jsonl.decode import lines, read_object, to_request
from bertha_tui.jsonl.dialogs import Dialogs
from bertha_tui.jsonl.encode import flat_view, line
from bertha_tui.jsonl.guidance import guidance
from bertha_tui.jsonl.shapes import Ring
from bertha_tui.transport.connection import Connection

_TOPICS: dict[type, Topic] = {InLobby: "lobby", OutlookReady: "outlook", ProfileChanged: "profile"}


async def run_json(
    link: Link, connection: Connection, target: LoginTarget, address: PublicAddress | None = None
) -> None:
    session = _JsonSession(Client(link, address, "page"), connection, target)
    tasks = [
        asyncio.create_task(session.answer_requests()),
        asyncio.create_task(session.send_news()),
    ]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            task.result()
    finally:
        for task in tasks:
            task.cancel()


class _JsonSession:
    """One program's connection. One task answers its requests, and another sends it the news."""

    def __init__(self, client: Client, connection: Connection, target: LoginTarget) -> None:
        self._client, self._connection, self._target = client, connection, target
        self._dialogs = Dialogs(client.note_dialog)
        self._followed: frozenset[Topic] = frozenset()
        # The picked cards, once the program has asked for guidance; and the guidance last sent.
        self._picked: tuple[Card, ...] | None = None
        self._guidance_sent = 0
        # Held from taking news until it is written, so that nothing overtakes it.
        self._writing = asyncio.Lock()
        self._ended = False

    async def answer_requests(self) -> None:
        async for raw in lines(self._connection):
            await self._connection.pace()
            if self._connection.lost:  # What it had sent is dropped with it.
                return
            if isinstance(raw, bytes) and not raw.removeprefix(b"\xef\xbb\xbf").strip():
                continue
            await self._write(await self._reply(raw))
            if self._ended:
                return
            await self._connection.drain()

    async def send_news(self) -> None:
        while not self._ended:
            await self._client.wait_for_events()
            await self._connection.drain()
            await self._write()

    async def _reply(self, raw: bytes | Refusal) -> dict[str, Any]:
        if isinstance(raw, Refusal):
            return _refused(raw)
        label = {}
        try:
            fields = read_object(raw, self._connection.limits.json_depth)
            label = {"id": fields["id"]} if "id" in fields else {}
            request = to_request(fields)
            if isinstance(request, guided.GuidanceRequest):
                return {"ok": True, **label, **await self._ask_client(request)}
            return {"ok": True, **label, **await self._ask_hub(request)}
        except Refusal as refusal:
            return _refused(refusal) | label

    async def _ask_hub(self, request: Request) -> dict[str, Any]:
        if isinstance(request, Follow):
            await self._client.request(Follow(frozenset()))  # So that all is told afresh.
            await self._client.attend()
            self._followed = request.events
            return {}
        if isinstance(request, Hello) and request.token is None:
            request = replace(request, token=self._target.token)
        if isinstance(request, Arrange) and self._picked is not None:
            await self._client.arrange(request.cards)  # No view follows, but guidance must.
            return {}
        reply = await self._client.request(request)
        if isinstance(reply, ViewReply):
            return {"view": flat_view(reply.view)}
        if isinstance(reply, WayBackReply) and (address := self._client.address):
            reply = replace(reply, link=address.link(code=reply.secret))
        return dict(msgspec.to_builtins(reply))

    async def _ask_client(self, request: guided.GuidanceRequest) -> Mapping[str, Any]:
        client = self._client
        match request:
            case guided.Ping():
                return {}
            case guided.Close():
                client.note_dialog(None)
                return {}
            case guided.LogIn(table, token, resume, phrase, picked):
                given = self._target
                target = LoginTarget(
                    table or given.table, token or given.token, None, resume, bool(token), phrase
                )
                self._picked = picked
                async with self._writing:  # No screen is sent of the places on the way.
                    return self._dialogs.reply(await log_in(client, target))
            case guided.Answer():
                client.touch()
                async with nullcontext() if client.is_attending else self._writing:
                    return await self._dialogs.answer(request)
        if not client.is_attending:
            await client.attend()
        await self._write()
        match request:
            case guided.Options():
                return await options(client, request)
            case guided.Guide(picked):
                client.touch()
                self._picked, self._guidance_sent = picked, 0
                return {}
            case guided.Act():
                client.touch()
                return self._dialogs.reply(await act(client, request))

    async def _write(self, reply: dict[str, Any] | None = None) -> None:
        """Write whatever news has come, and then the reply if there is one."""
        async with self._writing:
            update = await self._client.catch_up()
            self._ended |= any(isinstance(each, Farewell) for each in update.messages)
            text = self._events(update) if self._picked is None else self._guidance(update)
            if reply is not None:
                text += line(reply)
            if text:
                has_pty = self._connection.login.term is not None
                self._connection.write(text.replace("\n", "\r\n") if has_pty else text)

    def _events(self, update: Update) -> str:
        text = ""
        for event in update.events:
            if isinstance(event, TableView):
                text += line({"event": "view", "view": flat_view(event)})
            elif type(event) not in _TOPICS or _TOPICS[type(event)] in self._followed:
                text += line(event)
        return text

    def _guidance(self, update: Update) -> str:
        """The news for a program that asked for guidance, which replaces the view event."""
        client, text, chat_length = self._client, "", self._connection.limits.chat_length
        if client.profile:
            if not Counter(self._picked) <= Counter(client.hand):
                self._picked = ()
            text = line(
                guidance(client, self._picked or (), self._dialogs.still_open(), chat_length)
            )
            was, self._guidance_sent = self._guidance_sent, hash(text)
            if was == self._guidance_sent:
                text = ""
        if update.ring:
            text += line(Ring())
        return text + "".join(map(line, update.messages))


def _refused(refusal: Refusal) -> dict[str, Any]:
    return {"ok": False, "error": refusal.code, "message": refusal.message}
