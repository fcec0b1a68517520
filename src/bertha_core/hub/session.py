"""A front end's whole handle on the hub: send a request, receive news."""

import asyncio
import logging
from collections.abc import Awaitable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from msgspec.structs import asdict

from bertha_core.bots import coach
from bertha_core.engine.laying import Position
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.view import View
from bertha_core.hub import actions, archive, moving
from bertha_core.hub import requests as ask
from bertha_core.hub.caller import Caller
from bertha_core.hub.croupier import settle
from bertha_core.hub.door import Visitor
from bertha_core.hub.hub import Hub
from bertha_core.hub.news import Farewell, News, Said, TableView
from bertha_core.hub.rate import Bucket
from bertha_core.hub.table import Table, listing
from bertha_core.hub.tasks import log_fault
from bertha_core.hub.views import table_view
from bertha_core.store.record import Record, write_record
from bertha_core.store.saved import Player, Prefs

log = logging.getLogger("bertha")

PROTOCOL = 1
# How long a connection that found the server full has to show that it holds a seat.
_OVERFLOW_SECONDS = 15
# Each of these refusals is logged, so it costs the visitor a second's worth of requests.
_TURNED_AWAY = ("full", "banned", "not_family")

Reply = dict[str, Any]
_R = TypeVar("_R")


class Session:
    def __init__(self, hub: Hub, visitor: Visitor) -> None:
        self.limits = limits = hub.limits
        self._hub, self._caller = hub, Caller(visitor)
        self._requests = Bucket(2 * limits.requests_per_second, limits.requests_per_second)
        self._chats = Bucket(10 * limits.chats_per_second, limits.chats_per_second)
        self._pleas = Bucket(5, 1 / 30)  # A watcher's requests for a seat.
        self._turn = asyncio.Lock()
        hub.callers.add(self._caller)
        crowded = moving.crowding(hub, self._caller)
        self._deadline = asyncio.get_running_loop().call_later(
            min(_OVERFLOW_SECONDS, limits.welcome_seconds) if crowded else limits.welcome_seconds,
            self._caller.inbox.put,
            Farewell("full", crowded)
            if crowded
            else Farewell("timeout", "No answer came in time."),
        )

    def close(self) -> None:
        self._deadline.cancel()
        self._hub.callers.discard(self._caller)
        self._caller.step_out()

    @property
    def player(self) -> Player | None:
        return self._hub.roster.get(self._caller.player)

    @property
    def at_table(self) -> bool:
        return self._caller.at is not None

    def view(self) -> TableView | None:
        table, player = self._caller.at, self._caller.player
        return table_view(table, player) if table and player else None

    def chat_history(self) -> tuple[Said, ...]:
        return tuple(self._caller.at.chat) if self._caller.at else ()

    async def wait_for_news(self) -> None:
        await self._caller.inbox.arrived.wait()

    def take_news(self) -> list[News]:
        """The latest view if it has changed, then any messages."""
        inbox = self._caller.inbox
        view = self.view() if inbox.view_changed else None
        news: list[News] = [view, *inbox.messages] if view else [*inbox.messages]
        inbox.messages.clear()
        inbox.view_changed = False
        inbox.arrived.clear()
        return news

    def touch(self) -> None:
        """The person pressed a key, so they are not away."""
        table, player = self._caller.at, self._caller.player
        if table and player and table.presence.touch(player):
            table.publish()

    async def request(self, request: ask.Request) -> Reply:
        """The reply, or a Refusal."""
        await self._requests.wait()
        return await self._shielded(self._in_turn(request))

    async def save_prefs(self, prefs: Prefs) -> None:
        await self._shielded(self._hub.roster.update(self._known().id, prefs=prefs))

    async def outlook(self, position: Position) -> coach.Outlook:
        """How near a hand is to its contract, unless the table has switched the coach off."""
        if self._caller.at and self._caller.at.game:
            self._coached()
        return await self._hub.coach.run(coach.outlook, position)

    async def hint(self, lesson: View, names: tuple[str, ...]) -> coach.Hint:
        """Advice on a view that the front end made itself, as the tutorial does."""
        return await self._hub.coach.run(coach.hint, lesson, names)

    async def record(self, game: str, hello: ask.Hello | None = None) -> Record:
        """A finished game. With `hello` the visitor is checked, but neither enrolled nor seated."""
        hub, visitor = self._hub, self._caller.visitor
        player = (
            await self._shielded(hub.door.recognise(visitor, hello)) if hello else self._known()
        )
        hub.door.check_guess(visitor, "game id")
        try:
            return await archive.record(hub.journal, game, player.id if player else None)
        except Refusal as refusal:
            if refusal.code == "no_such_game":
                hub.door.wrong_guess(visitor, "game id")
            raise

    async def record_text(self, game: str, hello: ask.Hello | None = None) -> str:
        """Writing a record replays the game, which is too long a job for the event loop."""
        return await self._hub.coach.run(write_record, await self.record(game, hello))

    def _shielded(self, work: Coroutine[Any, Any, _R]) -> Awaitable[_R]:
        """A connection that drops must not stop a change between the disk and memory."""
        return asyncio.shield(self._hub.tasks.start(work))

    async def _in_turn(self, request: ask.Request) -> Reply:
        try:
            async with self._turn:
                if self._hub.stopping:
                    raise Refusal("stopping", "The server is stopping. Your game is saved.")
                return await self._answer(ask.checked(request))
        except Refusal as refusal:
            if refusal.code in _TURNED_AWAY:
                self._requests.charge(self.limits.requests_per_second)
            raise
        except Exception as error:
            log_fault(f"a {type(request).__name__} request", error)
            raise Refusal("fault", "Something went wrong on the server. Try again.") from None

    async def _answer(self, request: ask.Request) -> Reply:
        hub, caller = self._hub, self._caller
        if isinstance(request, ask.Hello):
            return await self._hello(request)
        player = self._known()
        match request:
            case ask.Tables():
                yours = [listing(state, None) for state in await hub.journal.open_tables(player.id)]
                return {"tables": hub.public_tables(), "yours": yours}
            case ask.Create():
                return {"table": await moving.create(hub, caller, player, request)}
            case ask.Join(code) | ask.Watch(code):
                sit = isinstance(request, ask.Join)
                return {"table": await moving.go_to(hub, caller, player, code, sit=sit)}
            case ask.Rematch():
                return {"table": await moving.rematch(hub, caller, player, self._table())}
            case ask.StepOut():
                caller.step_out()
                return {}
            case ask.GetView():
                return {"view": table_view(self._table(), player.id)}
            case ask.GetHint():
                return asdict(await hub.coach.run(coach.hint, *self._coached(in_play=True)))
            case ask.GetReview():
                return {"review": await hub.coach.run(coach.review, *self._coached(in_play=False))}
            case ask.GetLinkCode():
                return {"code": hub.door.link_code(player)}
            case ask.Rename(name):
                if await hub.journal.open_tables(player.id):
                    raise Refusal(
                        "seated", "Finish or leave your games before you change your name."
                    )
                return {"name": (await hub.roster.rename(player.id, name)).name}
            case ask.History():
                return {"history": await archive.career(hub.journal, player.id)}
            case ask.Standings():
                return {"standings": await archive.standings(hub.journal, hub.roster)}
            case ask.Export(game):
                return {"record": await self.record_text(game)}
            case _:
                await self._at_table(player, request)
                return {}

    async def _hello(self, hello: ask.Hello) -> Reply:
        if self._caller.player:
            raise Refusal("already_greeted", "You have already said hello.")
        player, table = await moving.arrive(self._hub, self._caller, hello)
        self._deadline.cancel()
        log.info("login from %s as %r", self._caller.visitor.address, player.name)
        reply = {"protocol": PROTOCOL, "name": player.name, "table": table}
        return reply if self._caller.visitor.key in player.keys else reply | {"token": player.token}

    async def _at_table(self, player: Player, request: ask.TableRequest) -> None:
        table = self._table()
        if isinstance(request, ask.Chat) and not self._chats.take():
            raise Refusal("rate_limited", "You are chatting too fast. Wait a moment.")
        pleads = isinstance(request, ask.Propose) and table.state.seat_of(player.id) is None
        if pleads and not self._pleas.take():
            raise Refusal("rate_limited", "You have asked several times. Give the table a moment.")
        async with table.lock:
            self._table()  # The seat may have gone to a newer connection while this one waited.
            self.touch()
            await actions.act(table, player, request)
            with suppress(Refusal):  # The request itself is safe; the croupier retries the rest.
                await settle(table)
        if isinstance(request, ask.Start):
            with suppress(Refusal):
                await self._hub.roster.update(player.id, last_rules=table.state.rules)

    def _known(self) -> Player:
        if not (player := self.player):
            raise Refusal("hello_first", "Say hello first, with your name.")
        return player

    def _table(self) -> Table:
        if not (table := self._caller.at):
            raise Refusal("no_table", "You are not at a table. Create one or join one.")
        return table

    def _coached(self, *, in_play: bool | None = None) -> tuple[View, tuple[str, ...]]:
        seen = table_view(self._table(), self._known().id)
        if not seen.coach:
            raise Refusal("coach_off", "This table plays without the coach.")
        if seen.play is None or seen.you is None:
            raise Refusal("no_hand", "The coach helps once you have a hand.")
        if in_play is not None and in_play != seen.play.in_play:
            when = "while a deal is being played" if in_play else "once the deal has ended"
            raise Refusal("not_now", f"The coach can tell you that only {when}.")
        return seen.play, seen.names
