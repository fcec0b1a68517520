"""One connection's door to the hub: it hands each request to its part, and gives out events."""

import asyncio
import logging
from collections.abc import Awaitable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar, overload

from msgspec.structs import replace

from bertha_core.cpu.share import payer
from bertha_core.engine.moves import Move
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.archive.archive import Archive
from bertha_core.hub.claims import Claims
from bertha_core.hub.coaching import Coaching
from bertha_core.hub.lobby import Lobby, LobbyRequest
from bertha_core.hub.members import Members
from bertha_core.hub.notices.contact import Contacts
from bertha_core.hub.pads.pads import Pads
from bertha_core.hub.players.account import Accounts
from bertha_core.hub.players.auth import Auth
from bertha_core.hub.players.visitor import Visitor
from bertha_core.hub.rate import Allowance, Bucket
from bertha_core.hub.tables import actions, rematch
from bertha_core.hub.tables.directory import Directory
from bertha_core.hub.tables.presence import Shared
from bertha_core.hub.tables.runner import settle
from bertha_core.hub.tables.table import Table
from bertha_core.hub.tables.views import table_view
from bertha_core.hub.tasks import Tasks, log_fault
from bertha_core.hub.worker import Worker
from bertha_core.protocol import replies
from bertha_core.protocol import requests as ask
from bertha_core.protocol.events import Event, Farewell, InLobby, ProfileChanged, Topic
from bertha_core.protocol.replies import Reply
from bertha_core.protocol.views import Bookmark, Profile, TableView
from bertha_core.store.saved import Player

log = logging.getLogger("bertha")

# How long a connection that found the server full has to show that it holds a seat.
_OVERFLOW_SECONDS = 15
# Each of these refusals is logged, so it costs the visitor a second's worth of requests.
_TURNED_AWAY = ("full", "banned", "not_family")

# These can take a while, so the connection's next request does not wait for them.
_LongRequest = ask.GetHint | ask.GetOutlook | ask.ArchiveRequest
_T = TypeVar("_T")
_R = TypeVar("_R", bound=Reply)


class Session:
    """The `Link` that a client holds. It calls the hub's parts, and none of them calls it."""

    def __init__(
        self,
        visitor: Visitor,
        shared: Shared,
        auth: Auth,
        lobby: Lobby,
        directory: Directory,
        pads: Pads,
        accounts: Accounts,
        members: Members,
        claims: Claims,
        contacts: Contacts,
        archive: Archive,
        coach: Worker,
        seat_requests: Allowance,
        tasks: Tasks,
    ) -> None:
        self._online, self._roster, self._missed = shared.online, shared.roster, shared.missed
        self._auth, self._lobby, self._directory = auth, lobby, directory
        self._accounts, self._contacts, self._archive = accounts, contacts, archive
        self._members, self._claims, self._rulebooks = members, claims, shared.rulebooks
        self._pads, self._seat_requests, self._tasks = pads, seat_requests, tasks
        self._visit = shared.online.open(visitor)
        limits, clock = shared.limits, shared.clock
        self.visitor, self.inbox, self.limits = visitor, self._visit.inbox, limits
        self._coaching = Coaching(coach, self._tasks, self.inbox.arrived.set)
        self._following: frozenset[Topic] = frozenset()
        self._profile_told: Profile | None = None
        requests, chats = limits.requests_per_second, limits.chats_per_second
        self._requests = Bucket(2 * requests, requests, clock)
        self._chats = Bucket(10 * chats, chats, clock)
        self._one_at_a_time = asyncio.Lock()
        seconds, farewell = limits.welcome_seconds, Farewell("timeout", "No answer came in time.")
        if no_room := self._lobby.why_no_room(self._visit):
            seconds, farewell = min(_OVERFLOW_SECONDS, seconds), Farewell("full", no_room)
        self._hello_deadline = clock.call_later(seconds, lambda: self.inbox.put(farewell))

    def close(self) -> None:
        self._hello_deadline.cancel()
        self._online.close(self._visit)
        self._archive.reviewer.forget(self.inbox)
        self._directory.step_out(self._visit)

    async def note_visit(self) -> None:
        """Store that the player and their device were seen just now."""
        await self._accounts.note_visit(self._visit)

    @property
    def player_id(self) -> str | None:
        return self._visit.player_id

    @property
    def player(self) -> Player | None:
        return self._roster.get(self.player_id)

    def view(self) -> TableView | None:
        """The table as this player may see it, or None in the lobby."""
        if self.player_id and (pad := self._pads.find(self.inbox.table)):
            return self._pads.view(pad, self.player_id)
        table = self._directory.table_of(self._visit)
        return table_view(table, self.player_id) if table and self.player_id else None

    def bookmark(self) -> Bookmark | None:
        return self._online.bookmark_for(self._visit, self.player)

    def keep_bookmark(self, bookmark: Bookmark | None) -> None:
        self._online.keep_bookmark(self._visit, bookmark)

    # Events.

    async def wait_for_events(self) -> None:
        await self.inbox.arrived.wait()

    def has_events(self) -> bool:
        return self.inbox.view_changed or self.inbox.arrived.is_set()

    def take_events(self) -> list[Event]:
        """Whatever has changed, as it now stands, and then any messages."""
        inbox, events = self.inbox, list[Event]()
        if "profile" in self._following and (player := self.player):
            claim = self._claims.oldest() if player.organiser else None
            profile = Profile(
                player.name,
                not player.keys,
                player.prefs,
                player.last_rules,
                player.organiser,
                claim,
            )
            if profile != self._profile_told:
                self._profile_told = profile
                events.append(ProfileChanged(profile))
        if inbox.view_changed:
            if view := self.view():
                events.append(view)
            elif "lobby" in self._following and self.player_id:
                events.append(InLobby())
            self._coaching.follow(view if "outlook" in self._following else None)
        if outlook := self._coaching.take_event():
            events.append(outlook)
        events += self._missed.take(self._visit)
        events += inbox.messages
        inbox.messages.clear()
        inbox.view_changed = False
        inbox.arrived.clear()
        return events

    # For commands that print something and end.

    async def recognise(self, hello: ask.Hello) -> Player | None:
        """Who the visitor is, if they may come in. They are neither enrolled nor seated."""
        return await self._shielded(self._auth.recognise(self.visitor, hello))

    async def export(self, game: str, hello: ask.Hello) -> str:
        return await self._archive.record_text(self.visitor, await self.recognise(hello), game)

    # Requests.

    def touch(self) -> None:
        """The person pressed a key, so they are not away."""
        self._online.note_use(self._visit)
        table = self._directory.table_of(self._visit)
        if table and self.player_id and table.presence.touch(self.player_id):
            table.publish()
            self._missed.fetch_soon([self.player_id])

    @overload
    async def request(self, request: ask.Asking[_R]) -> _R: ...
    @overload
    async def request(self, request: Move) -> Reply: ...
    async def request(self, request: Any) -> Reply:
        """Carry out a request. Gives its reply, or raises a Refusal."""
        await self._requests.wait()
        try:
            return await self._shielded(self._answer(request))
        except Refusal as refusal:
            if refusal.code in _TURNED_AWAY:
                self._requests.charge(self.limits.requests_per_second)
            raise

    def _shielded(self, work: Coroutine[Any, Any, _T]) -> Awaitable[_T]:
        """Run the work to its end even if the connection drops, so that disk and memory agree."""
        return asyncio.shield(self._tasks.start(work, payer()))

    async def _answer(self, request: ask.Request) -> Reply:
        try:
            async with self._one_at_a_time:
                if self._online.stopping:
                    raise Refusal("stopping", "The server is stopping. Your game is saved.")
                self._visit.check_open()
                request = ask.checked(request)
                if isinstance(request, ask.Hello):
                    return await self._hello(request)
                if isinstance(request, ask.Peek):
                    peek = self._auth.peek(self.visitor, request.token)
                    return replace(peek, claimed=self._claims.name_claimed_by(self._visit))
                if isinstance(request, ask.Claim) and not self.player_id:
                    return await self._claims.make(self._visit, request)
                if not (player := self.player):
                    raise Refusal("hello_first", "Say hello first, with your name.")
                if isinstance(request, ask.TableRequest):
                    return await self._at_table(player, request)
                if not isinstance(request, _LongRequest):
                    return await self._answer_short(player, request)
            return await self._answer_long(player, request)
        except Refusal:
            raise
        except Exception as error:
            log_fault(f"a {type(request).__name__} request", error)
            raise Refusal("fault", "Something went wrong on the server. Try again.") from None

    async def _hello(self, hello: ask.Hello) -> replies.HelloReply:
        if self.player_id:
            raise Refusal("already_greeted", "You have already said hello.")
        player, table = await self._lobby.arrive(self._visit, hello)
        self._hello_deadline.cancel()
        self._claims.withdraw(self._visit)
        await self._missed.fetch(player.id)
        log.info("login from %s as %r", self.visitor.address, player.name)
        return await self._accounts.welcome(self._visit, player, table)

    async def _at_table(self, player: Player, request: ask.TableRequest) -> Reply:
        if isinstance(request, ask.Leave) and self._pads.find(self.inbox.table):
            return await self._lobby.answer(self._visit, player, ask.StepOut())
        table = self._directory.here(self._visit)
        if isinstance(request, ask.Chat):
            return await self._say(player, table, request.text)
        if isinstance(request, ask.Propose) and table.state.seat_of(player.id) is None:
            # By address too, since a guest can come back as someone new.
            self._seat_requests.spend(player.id)
            self._seat_requests.spend(f"{table.state.code} {self._visit.household}")
        if isinstance(request, ask.Leave):
            await rematch.decline_by_leaving(self._directory, player, table)
        async with table.lock:
            # The seat may have gone to a newer connection while this one waited.
            self._directory.here(self._visit)
            self.touch()
            await actions.act(table, player, request)
            with suppress(Refusal):  # The request itself is safe; the runner retries the rest.
                await settle(table)
        if isinstance(request, ask.Start):
            with suppress(Refusal):
                await self._roster.update(player.id, last_rules=table.state.rules)
        return Reply()

    async def _say(self, player: Player, table: Table, text: str) -> Reply:
        if not self._chats.take():
            raise Refusal("rate_limited", "You are chatting too fast. Wait a moment.")
        async with table.lock:
            self._directory.here(self._visit)
            self.touch()
            line = await actions.say(table, player, text)
        await rematch.pass_on(self._directory, table, player, line)
        return Reply()

    async def _answer_short(self, player: Player, request: ask.Request) -> Reply:
        if isinstance(request, LobbyRequest):
            return await self._lobby.answer(self._visit, player, request)
        if isinstance(request, ask.PlayerRequest):
            return await self._accounts.answer(self._visit, player, request)
        if isinstance(request, ask.MemberRequest):
            return await self._members.answer(self._visit, player, request)
        if isinstance(request, ask.RulebookRequest):
            reply = await self._rulebooks.answer(player, request)
            if isinstance(request, ask.SaveRules):
                await self._roster.update(player.id, last_rules=reply.rulebooks[0].rules)
            return reply
        match request:
            case ask.Claim():
                raise Refusal("already_greeted", "You have already said hello.")
            case ask.Vouch():
                await self._claims.answer(player, request)
                return Reply()
            case ask.Notify():
                return await self._contacts.answer(player, request)
            case ask.Score() | ask.ChangePad():
                await self._pads.answer(self._visit, player, request)
                return Reply()
            case ask.GetView():
                view = self.view() or table_view(self._directory.here(self._visit), player.id)
                return replies.ViewReply(view)
            case ask.GetChats():
                table = self._directory.here(self._visit)
                return replies.ChatsReply(table.chat.lines_for(player.id, table.state))
            case ask.Follow(topics):
                if topics - self._following:  # What is newly followed is told at once.
                    self._profile_told = None
                    self.inbox.mark_view()
                self._following = topics
                return Reply()
        raise AssertionError(type(request))

    async def _answer_long(self, player: Player, request: _LongRequest) -> Reply:
        if isinstance(request, ask.ArchiveRequest):
            return await self._archive.answer(self._visit, player, request)
        view = table_view(self._directory.here(self._visit), player.id)
        if isinstance(request, ask.GetHint):
            return await self._coaching.hint(view)
        return await self._coaching.outlook(view)
