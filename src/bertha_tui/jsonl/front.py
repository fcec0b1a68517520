"""One reply to each request, in order, with the hub's news in between."""

import asyncio
from typing import Any

import msgspec
from msgspec.structs import replace

from bertha_core.client.login_target import LoginTarget
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.rate import Bucket
from bertha_core.hub.session import Session
from bertha_core.protocol.events import Farewell, InLobby
from bertha_core.protocol.replies import ViewReply
from bertha_core.protocol.requests import Hello
from bertha_core.protocol.views import TableView
from bertha_tui.jsonl.decode import read_object, to_request
from bertha_tui.jsonl.encode import flat_view, line
from bertha_tui.transport.connection import Connection
from bertha_tui.transport.lines import lines


async def run_json(session: Session, connection: Connection, target: LoginTarget) -> None:
    front = _Front(session, connection, target)
    tasks = [asyncio.create_task(front.answer()), asyncio.create_task(front.push())]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            task.result()
    finally:
        for task in tasks:
            task.cancel()


class _Front:
    def __init__(self, session: Session, connection: Connection, target: LoginTarget) -> None:
        self._session, self._connection, self._target = session, connection, target
        self._ended = False

    async def answer(self) -> None:
        rate = self._session.limits.requests_per_second
        unread = Bucket(2 * rate, rate)  # Lines that never reach the hub are slowed here.
        async for raw in lines(self._connection):
            await unread.wait()
            if isinstance(raw, bytes) and not raw.removeprefix(b"\xef\xbb\xbf").strip():
                continue
            reply = await self._reply(raw)
            self._write(self._news() + line(reply))
            if self._ended:
                return
            await self._connection.drain()

    async def push(self) -> None:
        while not self._ended:
            await self._session.wait_for_news()
            await self._connection.drain()
            if news := self._news():
                self._write(news)

    def _write(self, text: str) -> None:
        has_pty = self._connection.login.term is not None
        self._connection.write(text.replace("\n", "\r\n") if has_pty else text)

    async def _reply(self, raw: bytes | Refusal) -> dict[str, Any]:
        label = {}
        try:
            if isinstance(raw, Refusal):
                return _refused(raw)
            fields = read_object(raw, self._session.limits.json_depth)
            label = {"id": fields["id"]} if "id" in fields else {}
            request = to_request(fields)
            if isinstance(request, Hello) and request.token is None:
                request = replace(request, token=self._target.token)
            reply = await self._session.request(request)
        except Refusal as refusal:
            return _refused(refusal) | label
        if isinstance(reply, ViewReply):
            return {"ok": True} | label | {"view": flat_view(reply.view)}
        return {"ok": True, **label, **msgspec.to_builtins(reply)}

    def _news(self) -> str:
        text = ""
        for news in self._session.take_news():
            self._ended |= isinstance(news, Farewell)
            if isinstance(news, TableView):
                text += line({"event": "view", "view": flat_view(news)})
            elif not isinstance(news, InLobby):
                text += line(news)
        return text


def _refused(refusal: Refusal) -> dict[str, Any]:
    return {"ok": False, "error": refusal.code, "message": refusal.message}
