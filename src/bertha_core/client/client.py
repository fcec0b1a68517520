"""One person's game, as any front end needs it: the state, what can be done, and doing it."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, overload

from msgspec.structs import replace

from bertha_core.bots.coach import Outlook
from bertha_core.client import actions
from bertha_core.client.action import Action
from bertha_core.client.devices import line_to_keep
from bertha_core.client.hand import Group, still_grouped
from bertha_core.client.local_table import LocalTable
from bertha_core.client.narration import missed, unread
from bertha_core.client.outcomes import Outcome
from bertha_core.client.public_address import PublicAddress
from bertha_core.client.situation import Situation, occasion_to_ring, situation
from bertha_core.client.slow_games import next_game
from bertha_core.engine.arranging import arranged, sorted_hand
from bertha_core.engine.cards import Card
from bertha_core.engine.laying import Position, staged
from bertha_core.engine.melds import End
from bertha_core.engine.moves import Lay, Move
from bertha_core.engine.options import adds_for, swaps_for
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import Rules
from bertha_core.protocol import requests as ask
from bertha_core.protocol.events import (
    ANALYSED,
    Event,
    Farewell,
    InLobby,
    Message,
    Notice,
    OutlookReady,
    ProfileChanged,
    Said,
)
from bertha_core.protocol.link import Link
from bertha_core.protocol.prefs import Prefs, patched
from bertha_core.protocol.replies import OutlookReply, Reply, TablesReply
from bertha_core.protocol.views import ChatLine, Profile, TableView

FrontEnd = Literal["screen", "text", "page"]
_R = TypeVar("_R", bound=Reply)


@dataclass
class News:
    """`events` is all that the hub sent. `messages` are those to be shown: no muted chat."""

    events: list[Event] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    ring: bool = False


class Client:
    """The state here is the table as the person has seen it: it changes only in `catch_up`.

    So a front end calls that after each action and whenever `wait_for_news` returns, then draws.
    `address` is None for a game in the local terminal.
    """

    def __init__(self, link: Link, address: PublicAddress | None, front_end: FrontEnd) -> None:
        self.address, self.front_end = address, front_end
        self.profile: Profile | None = None
        self.prefs = Prefs()
        self.tables = TablesReply((), ())
        self.local: LocalTable | None = None
        self.is_attending = self.is_newcomer = False
        # The command or code that brings this player back, unless only a fresh link will.
        self.way_back: str | None = None
        # What happened at this table before the person came back to it, until their next move.
        self.missed: list[str] = []
        self._link = link
        self._view: TableView | None = None
        self._chat: tuple[ChatLine, ...] = ()
        self._outlook: OutlookReady | OutlookReply | None = None
        self._groups: tuple[Group, ...] = ()
        self._unsaved_prefs: dict[str, Any] = {}
        self._rung_for: Hashable = None
        self._state_offered: tuple[object, ...] = ()
        self._offered: dict[tuple[tuple[Card, ...], Lay], list[Action]] = {}

    # The state.

    @property
    def view(self) -> TableView | None:
        """The table to show: a lesson or a replay if one is open. None in the lobby."""
        return self.local.view if self.local else self._view

    @property
    def table(self) -> TableView:
        if not (view := self.view):
            raise Refusal("no_table", "That is for when you are at a table.")
        return view

    @property
    def hidden_view(self) -> TableView | None:
        """The hub's table, while a lesson or a replay is shown in its place."""
        return self._view if self.local else None

    @property
    def place(self) -> Hashable:
        """It changes when the person needs another screen: lobby, waiting room, game or lesson."""
        return self.local or (self._view and (self._view.table, self._view.play is not None))

    @property
    def name(self) -> str:
        return self.profile.name if self.profile else ""

    @property
    def last_rules(self) -> Rules:
        return (self.profile and self.profile.last_rules) or Rules()

    @property
    def chat(self) -> tuple[ChatLine, ...]:
        return () if self.prefs.muted or self.local else self._chat

    @property
    def tray(self) -> Lay:
        return self.view.tray[-1] if self.view and self.view.tray else Lay()

    @property
    def position(self) -> Position | None:
        """The hand and the melds, as they would be with the tray's cards in their places."""
        play = self.view and self.view.play
        return staged(play.position, self.tray) if play and play.you is not None else None

    @property
    def hand(self) -> tuple[Card, ...]:
        """The cards that are not in the tray, in the order that the player holds them."""
        if not (position := self.position):
            return ()
        if order := self.table.order:
            return arranged(position.hand, order)
        return sorted_hand(position.hand, self.prefs.sort)

    @property
    def groups(self) -> tuple[Group, ...]:
        """Labelled stretches of the hand from its start, since it was last grouped."""
        return still_grouped(self._groups, self.hand) if self.view and self.view.order else ()

    @property
    def outlook(self) -> Outlook | None:
        """The coach's outlook for the table as it stands, once that has come."""
        if self.local:
            return self.local.outlook
        view, known = self._view, self._outlook
        if not (view and view.play and view.coach and known):
            return None
        is_current = (known.deal, known.moves) == (view.play.deal, len(view.play.log))
        return known.outlook if is_current else None

    @property
    def latest_outlook(self) -> Outlook | None:
        """It may be a moment old, which for drawing is better than a line that blinks."""
        view, known = self.view, self._outlook
        if self.local or not (view and view.play and view.play.in_play and view.coach and known):
            return self.outlook
        return known.outlook if known.deal == view.play.deal else None

    def fits(self, card: Card) -> frozenset[int]:
        """With the coach on, the melds that this card could be added to or swapped into."""
        if not ((position := self.position) and self.table.coach):
            return frozenset()
        melds = {add.meld for add in adds_for(position, card)}
        if position.rules.swap_twos:
            melds |= {swap.meld for swap in swaps_for(position, card)}
        return frozenset(melds)

    # What can be done.

    def situation(self, picked: Sequence[Card] = (), tray: Lay | None = None) -> Situation:
        view, tray = self.view, self.tray if tray is None else tray
        now = situation(view, tray, tuple(picked), self.outlook, next_game(self.tables, view))
        return self.local.situation(now) if self.local else now

    def actions(self, picked: Sequence[Card] = (), tray: Lay | None = None) -> list[Action]:
        """Those that cannot be done just now have a `why_not`. Worked out once for each state."""
        state = (
            self.view,
            self.local and self.local.chart,
            self.outlook,
            self.prefs,
            self.tables,
            self.profile,
        )
        if state != self._state_offered or len(self._offered) > 50:
            self._state_offered, self._offered = state, {}
        key = tuple(picked), self.tray if tray is None else tray
        if key not in self._offered:
            self._offered[key] = actions.gather(self, *key)
        return self._offered[key]

    async def do(self, action: Action) -> Outcome:
        """Refused if the action is no longer offered, as when a list changed under the cursor."""
        return await actions.do(self, action)

    async def choose(
        self,
        id: str | tuple[str, ...],
        picked: Sequence[Card] = (),
        *,
        meld: int | None = None,
        end: End | None = None,
        seat: int | None = None,
    ) -> Outcome:
        """Do the one action that fits, or ask which if several do, or say why none does."""
        ids = (id,) if isinstance(id, str) else id
        return await actions.choose(self, ids, tuple(picked), meld, end, seat)

    # Talking to the hub.

    @overload
    async def request(self, request: ask.Asking[_R]) -> _R: ...
    @overload
    async def request(self, request: Move) -> Reply: ...
    async def request(self, request: Any) -> Reply:
        if self.local and (reply := self.local.answer(request)) is not None:
            return reply
        answer: Reply = await self._link.request(request)
        return answer

    async def attend(self, *, newcomer: bool = False) -> None:
        """After a hello: keep the profile, the lobby, the chat and the outlook up to date."""
        await self._link.request(ask.Follow(frozenset({"profile", "lobby", "outlook"})))
        self.is_attending, self.is_newcomer = True, newcomer
        if self.address:
            self.way_back = line_to_keep(self, await self._link.request(ask.GetWayBack()))
        if self._unsaved_prefs:
            await self.prefer()

    async def prefer(self, **changes: Any) -> None:
        """Before a hello, or with a full disk, the choice still holds for this connection."""
        self.prefs = patched(self.prefs, changes)
        self._unsaved_prefs |= changes
        with suppress(Refusal):
            self.prefs = (await self._link.request(ask.SetPrefs(self._unsaved_prefs))).prefs
            self._unsaved_prefs = {}

    async def arrange(self, cards: Sequence[Card], groups: tuple[Group, ...] = ()) -> None:
        """Hold the cards in this order; with none, sorted."""
        await self._keep(ask.Arrange(tuple(cards)), order=tuple(cards))
        self._groups = groups

    async def keep_tray(self, steps: tuple[Lay, ...]) -> None:
        await self._keep(ask.KeepTray(steps), tray=steps)

    async def _keep(self, request: ask.Arrange | ask.KeepTray, **change: Any) -> None:
        """The hub stores these without sending a view."""
        before = self._view
        await self.request(request)
        if not self.local and self._view and before and self._view.play == before.play:
            self._view = replace(self._view, **change)

    async def await_outlook(self) -> Outlook | None:
        view = self.view
        if not self.outlook and view and view.coach and view.you is not None and not self.local:
            with suppress(Refusal):
                self._outlook = await self._link.request(ask.GetOutlook())
        return self.outlook

    def show_local(self, table: LocalTable | None) -> None:
        self.local, self._groups = table, ()

    def touch(self) -> None:
        """The person did something, so they are not away."""
        self._link.touch()

    def has_news(self) -> bool:
        return self._link.has_news()

    async def wait_for_news(self) -> None:
        await self._link.wait_for_news()

    async def catch_up(self) -> News:
        news, before = News(self._link.take_news()), self._view
        for event in news.events:
            self._take(event, news)
        view = self._view
        has_moved = (before and before.game) != (view and view.game)
        if has_moved:
            self._chat, self.missed = (), missed(view) if view else []
            if view and view.last_result:  # `missed` tells of the deals that ended here.
                news.messages = [each for each in news.messages if not _is_result(each, view)]
        elif before and view and before.last_move != view.last_move:
            self.missed = []
        occasion = occasion_to_ring(view)
        is_called = occasion is not None and occasion != self._rung_for
        has_started = view and view.play and not (before and before.play)
        if is_called or has_started:
            self.local = None  # The real table comes before a lesson or a replay.
        self._rung_for, news.ring = occasion, (news.ring or is_called) and self.prefs.bell
        if self.is_attending:
            with suppress(Refusal):  # Such as a server that is stopping: its farewell says so.
                await self._fetch(news, has_moved=has_moved)
        return news

    def _take(self, event: Event, news: News) -> None:
        match event:
            case TableView():
                if not self._view or self._view.game != event.game or self._view.you != event.you:
                    self._outlook = None
                self._view = event
            case InLobby():
                self._view = None
            case OutlookReady():
                self._outlook = event
            case ProfileChanged(profile):
                self.profile, self.prefs = profile, patched(profile.prefs, self._unsaved_prefs)
            case Said(name) if self.prefs.muted and name != self.name:
                pass
            case Said() | Notice() | Farewell():
                news.messages.append(event)
                news.ring |= isinstance(event, Notice) and event.code == "nudge"

    async def _fetch(self, news: News, *, has_moved: bool) -> None:
        if self.local and ANALYSED in news.events:
            await self.local.fetch_review(self)
        if InLobby() in news.events:
            self.tables = await self._link.request(ask.Tables())
        if not (view := self._view):
            return
        if view.slow and view.you is not None and view in news.events:
            self.tables = await self._link.request(ask.Tables())  # For the next game that waits.
        if has_moved or any(isinstance(each, Said) for each in news.events):
            self._chat = (await self._link.request(ask.GetChats())).chats
        if has_moved:
            self.missed += unread(view, self.chat)


def _is_result(message: Message, view: TableView) -> bool:
    return isinstance(message, Notice) and (message.code, message.table) == (
        "deal_ended",
        view.table,
    )
