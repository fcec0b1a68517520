"""One connection, as the hub sees it: requests come in, and replies and events go out."""

import asyncio
import logging
from collections.abc import Awaitable, Coroutine
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar, overload

from bertha_core.cpu.share import payer
from bertha_core.engine.moves import Move
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.coaching import Coaching
from bertha_core.hub.inbox import Inbox
from bertha_core.hub.players import account
from bertha_core.hub.players.auth import Visitor
from bertha_core.hub.rate import Bucket
from bertha_core.hub.tables import actions, holidays, joining, rematch
from bertha_core.hub.tables.runner import settle
from bertha_core.hub.tables.table import Table
from bertha_core.hub.tables.views import table_view
from bertha_core.hub.tasks import log_fault
from bertha_core.protocol import replies
from bertha_core.protocol import requests as ask
from bertha_core.protocol.events import Event, Farewell, InLobby, ProfileChanged, Topic
from bertha_core.protocol.replies import Reply
from bertha_core.protocol.views import Profile, TableView
from bertha_core.store.saved import Player

if TYPE_CHECKING:
    from bertha_core.hub.hub import Hub

log = logging.getLogger("bertha")

# How long a connection that found the server full has to show that it holds a seat.
_OVERFLOW_SECONDS = 15
# Each of these refusals is logged, so it costs the visitor a second's worth of requests.
_TURNED_AWAY = ("full", "banned", "not_family")

_ForTheCoach = ask.GetHint | ask.GetOutlook
_T = TypeVar("_T")
_R = TypeVar("_R", bound=Reply)


class Session:
    def __init__(self, hub: "Hub", visitor: Visitor) -> None:
        self.hub, self.visitor, self.household = hub, visitor, visitor.household
        self.limits = limits = hub.limits
        self.inbox = Inbox()
        self.player_id: str | None = None
        self.since, self.number = hub.clock.unix(), next(hub.arrivals)
        self._table: Table | None = None
        self._following: frozenset[Topic] = frozenset()
        self._profile_told: Profile | None = None
        self._coaching = Coaching(hub.coach, hub.tasks, self.inbox.arrived.set)
        requests, chats = limits.requests_per_second, limits.chats_per_second
        self._requests = Bucket(2 * requests, requests, hub.clock)
        self._chats = Bucket(10 * chats, chats, hub.clock)
        self._turn = asyncio.Lock()
        hub.sessions.add(self)
        crowded = joining.crowding(hub, self)
        seconds, farewell = limits.welcome_seconds, Farewell("timeout", "No answer came in time.")
        if crowded:
            seconds, farewell = min(_OVERFLOW_SECONDS, seconds), Farewell("full", crowded)
        self._deadline = hub.clock.call_later(seconds, lambda: self.inbox.put(farewell))

    def close(self) -> None:
        self._deadline.cancel()
        self.hub.online.remove(self)
        self.hub.archive.reviewer.forget(self.inbox)
        self.step_out()

    def check_open(self) -> None:
        """A request that is still waiting when its connection drops is dropped with it."""
        if self not in self.hub.sessions:
            raise Refusal("disconnected", "This connection has closed.")

    # Where this session is.

    @property
    def player(self) -> Player | None:
        return self.hub.roster.get(self.player_id)

    @property
    def table(self) -> Table | None:
        """The table, unless this connection has since lost its place there."""
        if self._table and self._table.presence.inboxes.get(self.player_id or "") is not self.inbox:
            self._table = None
        return self._table

    def go_to(self, table: Table, player: Player) -> None:
        if self.table is not table:
            self.step_out()
        if self in self.hub.sessions:
            table.attach(player.id, self.inbox)
            self._table = table
        else:  # The connection dropped while this request was on its way to the disk.
            table.presence.touch(player.id)
            table.publish()

    def step_out(self) -> None:
        if self.table and self.player_id:
            self.table.detach(self.player_id)
        self._table = None

    def view(self) -> TableView | None:
        return table_view(self.table, self.player_id) if self.table and self.player_id else None

    # What a client calls: see protocol.link.

    async def wait_for_news(self) -> None:
        await self.inbox.arrived.wait()

    def has_news(self) -> bool:
        return self.inbox.view_changed or self.inbox.arrived.is_set()

    def take_news(self) -> list[Event]:
        """Whatever has changed, as it now stands, and then any messages."""
        inbox, news = self.inbox, list[Event]()
        if "profile" in self._following and (player := self.player):
            profile = account.profile(player)
            if profile != self._profile_told:
                self._profile_told = profile
                news.append(ProfileChanged(profile))
        if inbox.view_changed:
            if view := self.view():
                news.append(view)
            elif "lobby" in self._following and self.player_id:
                news.append(InLobby())
            self._coaching.follow(view if "outlook" in self._following else None)
        if outlook := self._coaching.take_event():
            news.append(outlook)
        news += self.hub.missed.take(self)
        news += inbox.messages
        inbox.messages.clear()
        inbox.view_changed = False
        inbox.arrived.clear()
        return news

    def touch(self) -> None:
        """The person pressed a key, so they are not away."""
        if self.table and self.player_id and self.table.presence.touch(self.player_id):
            self.table.publish()
            self.hub.missed.fetch_soon([self.player_id])

    @overload
    async def request(self, request: ask.Asking[_R]) -> _R: ...
    @overload
    async def request(self, request: Move) -> Reply: ...
    async def request(self, request: Any) -> Reply:
        """The reply, or a Refusal."""
        await self._requests.wait()
        return await self._shielded(self._in_turn(request))

    # Looking, without coming in.

    async def recognise(self, hello: ask.Hello) -> Player | None:
        """Who the visitor is, if they may come in. They are neither enrolled nor seated."""
        return await self._shielded(self.hub.auth.recognise(self.visitor, hello))

    async def export(self, game: str, hello: ask.Hello) -> str:
        return await self.hub.archive.record_text(self.visitor, await self.recognise(hello), game)

    # Answering.

    def _shielded(self, work: Coroutine[Any, Any, _T]) -> Awaitable[_T]:
        """A connection that drops must not stop a change between the disk and memory."""
        return asyncio.shield(self.hub.tasks.start(work, payer()))

    async def _in_turn(self, request: ask.Request) -> Reply:
        try:
            async with self._turn:
                if self.hub.stopping:
                    raise Refusal("stopping", "The server is stopping. Your game is saved.")
                self.check_open()
                request = ask.checked(request)
                if not isinstance(request, _ForTheCoach | ask.ArchiveRequest):
                    return await self._answer(request)
                player = self._known()
            # No move waits behind these.
            if isinstance(request, ask.ArchiveRequest):
                return await self.hub.archive.answer(self, player, request)
            return await self._ask_coach(request, table_view(self.here(), player.id))
        except Refusal as refusal:
            if refusal.code in _TURNED_AWAY:
                self._requests.charge(self.limits.requests_per_second)
            raise
        except Exception as error:
            log_fault(f"a {type(request).__name__} request", error)
            raise Refusal("fault", "Something went wrong on the server. Try again.") from None

    async def _answer(self, request: ask.Request) -> Reply:
        hub = self.hub
        if isinstance(request, ask.Hello):
            return await self._hello(request)
        player = self._known()
        if isinstance(request, ask.PlayerRequest):
            return await account.answer(self, player, request)
        if isinstance(request, ask.TableRequest):
            await self._at_table(player, request)
            return Reply()
        match request:
            case ask.Follow(events):
                self._follow(events)
                return Reply()
            case ask.Tables():
                public, yours = await hub.directory.public(), await hub.directory.of(player.id)
                holiday = hub.shared.holiday_ends(player.id)
                return replies.TablesReply(tuple(public), tuple(yours), holiday)
            case ask.Create():
                return replies.TableReply(await joining.create(hub, self, player, request))
            case ask.Join(code) | ask.Watch(code):
                sit = isinstance(request, ask.Join)
                code = await joining.go_to(hub, self, player, code, sit=sit)
                await hub.missed.fetch(player.id)
                return replies.TableReply(code)
            case ask.Rematch():
                return replies.TableReply(await rematch.accept(hub, self, player, self.here()))
            case ask.Decline(held_at):
                await rematch.decline(hub, self, player, held_at)
                return Reply()
            case ask.TakeHoliday(days):
                await holidays.declare(hub, player, days)
                return replies.HolidayReply(hub.shared.holiday_ends(player.id))
            case ask.Notify():
                return await hub.contacts.answer(player, request)
            case ask.StepOut():
                self.step_out()
                return Reply()
            case ask.GetView():
                return replies.ViewReply(table_view(self.here(), player.id))
            case ask.GetChats():
                return replies.ChatsReply(tuple(self.here().chat))
        raise AssertionError(type(request))

    async def _ask_coach(self, request: _ForTheCoach, view: TableView) -> Reply:
        match request:
            case ask.GetHint():
                return await self._coaching.hint(view)
            case ask.GetOutlook():
                return await self._coaching.outlook(view)

    async def _hello(self, hello: ask.Hello) -> replies.HelloReply:
        if self.player_id:
            raise Refusal("already_greeted", "You have already said hello.")
        player, table = await joining.arrive(self.hub, self, hello)
        self._deadline.cancel()
        await self.hub.missed.fetch(player.id)
        log.info("login from %s as %r", self.visitor.address, player.name)
        return await account.welcome(self, player, table)

    def _follow(self, events: frozenset[Topic]) -> None:
        """Whatever is newly followed is told at once, as it stands."""
        if events - self._following:
            self._profile_told = None
            self.inbox.mark_view()
        self._following = events

    async def _at_table(self, player: Player, request: ask.TableRequest) -> None:
        table = self.here()
        if isinstance(request, ask.Chat) and not self._chats.take():
            raise Refusal("rate_limited", "You are chatting too fast. Wait a moment.")
        if isinstance(request, ask.Propose) and table.state.seat_of(player.id) is None:
            # By address too, since a guest can come back as someone new.
            self.hub.pleas.spend(player.id)
            self.hub.pleas.spend(f"{table.state.code} {self.household}")
        if isinstance(request, ask.Leave):
            await rematch.decline_by_leaving(self.hub, self, player)
        async with table.lock:
            self.here()  # The seat may have gone to a newer connection while this one waited.
            self.touch()
            await actions.act(table, player, request)
            with suppress(Refusal):  # The request itself is safe; the runner retries the rest.
                await settle(table)
        if isinstance(request, ask.Start):
            with suppress(Refusal):
                await self.hub.roster.update(player.id, last_rules=table.state.rules)

    def _known(self) -> Player:
        if not (player := self.player):
            raise Refusal("hello_first", "Say hello first, with your name.")
        return player

    def here(self) -> Table:
        if not (table := self.table):
            raise Refusal("no_table", "You are not at a table. Create one or join one.")
        return table
