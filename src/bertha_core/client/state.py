"""What one person has seen of the game, and their link to the hub."""

from collections.abc import Awaitable, Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, overload

from msgspec.structs import replace

from bertha_core.bots.coach import Outlook
from bertha_core.client.attention import is_awaited_anywhere, is_worth_telling, reason_to_ring
from bertha_core.client.hand import Group, still_grouped
from bertha_core.client.local_table import LocalTable
from bertha_core.client.narration import NO_TABLE, missed, unread
from bertha_core.client.public_address import PublicAddress
from bertha_core.client.trail import is_change
from bertha_core.engine.arranging import arranged, sorted_hand
from bertha_core.engine.cards import Card
from bertha_core.engine.laying import Position, staged
from bertha_core.engine.legal_moves import adds_for, swaps_for
from bertha_core.engine.moves import Lay, Move
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol import requests as ask
from bertha_core.protocol.events import (
    LET_IN,
    AnyMessage,
    Event,
    Farewell,
    InLobby,
    Message,
    OutlookReady,
    ProfileChanged,
    Said,
)
from bertha_core.protocol.prefs import Prefs, patched
from bertha_core.protocol.replies import OutlookReply, Reply, TablesReply
from bertha_core.protocol.requests import Link
from bertha_core.protocol.views import Bookmark, ChatLine, OpenClaim, Profile, TableView

FrontEnd = Literal["screen", "text", "page"]
_R = TypeVar("_R", bound=Reply)


@dataclass
class Update:
    """What the hub has sent since the last look. `messages` are the `events` to show as lines."""

    events: list[Event] = field(default_factory=list)
    messages: list[AnyMessage] = field(default_factory=list)
    ring: bool = False


class ClientState:
    """The game as one person has seen it. The hub's changes are taken in only by `catch_up`.

    So a front end calls that after each action and whenever `wait_for_events` returns, then draws.
    `address` is None for a game in the local terminal.
    """

    def __init__(self, link: Link, address: PublicAddress | None, front_end: FrontEnd) -> None:
        self.address, self.front_end = address, front_end
        self.profile: Profile | None = None
        self.prefs = Prefs()
        self.tables = TablesReply((), ())
        self.local: LocalTable | None = None
        self.is_attending = self.is_newcomer = False
        self.own_command: str | None = None
        self.invitation_code: str | None = None
        # The chat line that is being typed, in a front end that has no memory of its own.
        self.chat_draft: str | None = None
        self.has_slip: dict[str, bool] = {}  # By game, once the coach has been through it.
        # What has been typed for a pad's next deal, by game and deal. It outlasts its form.
        self.pad_drafts: dict[tuple[str, int], tuple[str, ...]] = {}
        # How the login goes on if an organiser lets this visitor in.
        self.when_let_in: Callable[[], Awaitable[object]] | None = None
        # How many of this client's requests have changed something on the server.
        self.changes_made = 0
        self._link = link
        self._view: TableView | None = None
        self._chat: tuple[ChatLine, ...] = ()
        # What was said before the person came back to this table, until their next move.
        self._unread: list[str] = []
        self._untold = Update()
        # The game whose chat has been fetched, and what events have outdated since.
        self._chat_of: str | None = None
        self._has_old_tables = self._has_old_chat = True
        self._outlook: OutlookReady | OutlookReply | None = None
        self._groups: tuple[Group, ...] = ()
        self._unsaved_prefs: dict[str, Any] = {}
        self._rung_for: Hashable = None

    @property
    def view(self) -> TableView | None:
        """The table to show: a lesson or a replay if one is open. None in the lobby."""
        return self.local.view if self.local else self._view

    @property
    def table(self) -> TableView:
        if not (view := self.view):
            raise Refusal("no_table", NO_TABLE)
        return view

    @property
    def hidden_view(self) -> TableView | None:
        """The hub's table, while a lesson or a replay is shown in its place."""
        return self._view if self.local else None

    @property
    def place(self) -> Hashable:
        """Where the person is: it differs for the lobby, a waiting room, a game and a lesson."""
        return self.local or (self._view and (self._view.table, self._view.play is not None))

    @property
    def name(self) -> str:
        return self.profile.name if self.profile else ""

    @property
    def command_to_keep(self) -> str | None:
        """The command that brings this player back, if they have no key to do so."""
        return self.own_command if self.profile and self.profile.guest else None

    @property
    def claim(self) -> OpenClaim | None:
        """What this organiser is being asked. A vote at their table comes first."""
        view = self.view
        if self.local or (view and view.question and view.you in view.question.awaiting):
            return None
        return self.profile.claim if self.profile else None

    @property
    def missed(self) -> list[str]:
        """What has happened at this table since the person's own last move."""
        return [*missed(self._view), *self._unread] if self._view and not self.local else []

    @property
    def has_missed_much(self) -> bool:
        return is_worth_telling(self._view, self.missed, has_chat=bool(self._unread))

    @property
    def is_awaited(self) -> bool:
        """Whether a game waits for this person, for a title that says so."""
        return is_awaited_anywhere(self._view, self.tables)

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
        """The coach's last outlook in this deal. Drawing one a moment old avoids a flicker."""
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

    def login_command(self, code: str) -> str:
        """What to type in a terminal to come in with this code, to text mode if that is in use."""
        if not (address := self.address):
            return code
        if self.front_end != "text":
            return address.command(code)
        if address.relayed:
            return address.command(f"text {code}")
        return f"{address.command(code)} text"

    # Talking to the hub.

    @overload
    async def request(self, request: ask.Asking[_R]) -> _R: ...
    @overload
    async def request(self, request: Move) -> Reply: ...
    async def request(self, request: Any) -> Reply:
        if self.local and (reply := self.local.answer(request)) is not None:
            return reply
        answer: Reply = await self._link.request(request)
        self.changes_made += is_change(request)
        return answer

    async def attend(self, *, newcomer: bool = False) -> None:
        """Start following the profile, the lobby, the chat and the outlook. It needs a hello."""
        await self._link.request(ask.Follow(frozenset({"profile", "lobby", "outlook"})))
        self.is_attending, self.is_newcomer = True, newcomer
        if self.address:
            way = await self._link.request(ask.GetWayBack())
            self.own_command, self.invitation_code = self.login_command(way.code), way.invitation
        if self._unsaved_prefs:
            await self.prefer()

    async def prefer(self, **changes: Any) -> None:
        """Change preferences. Any that cannot be saved yet still hold for this connection."""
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
        """Send a change that the hub stores without sending a view, and make it here too."""
        before = self._view
        await self.request(request)
        if not self.local and self._view and before and self._view.play == before.play:
            self._view = replace(self._view, **change)

    async def await_outlook(self) -> Outlook | None:
        """The coach's outlook for the table as it stands, asked for if it has not come yet."""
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

    def bookmark(self) -> Bookmark | None:
        """What this player last had on their screen."""
        return self._link.bookmark()

    def has_events(self) -> bool:
        return self._link.has_events()

    async def wait_for_events(self) -> None:
        await self._link.wait_for_events()

    async def catch_up(self) -> Update:
        """Take in all that the hub has sent, and say what to show and whether to ring."""
        await self.take_in()
        if LET_IN in self._untold.events and self.when_let_in and not self.is_attending:
            with suppress(Refusal):  # Such as a server that is stopping.
                await self.when_let_in()
            await self.take_in()
        update, self._untold = self._untold, Update()
        return update

    async def take_in(self) -> None:
        """Bring the state up to date. What there is to show waits for `catch_up`."""
        update, before, events = self._untold, self._view, self._link.take_events()
        update.events += events
        for event in events:
            self._take(event, update)
        view = self._view
        if (before and before.game) != (view and view.game):
            self._chat, self._chat_of, self._unread = (), None, []
            if view and view.last_result:  # `missed` tells of the deals that ended here.
                update.messages = [each for each in update.messages if not _is_result(each, view)]
        elif before and view and before.last_move != view.last_move:
            self._unread = []
        reason = reason_to_ring(view)
        is_awaited = reason is not None and reason != self._rung_for
        has_started = view and view.play and not (before and before.play)
        if is_awaited or has_started:
            self.local = None  # The real table comes before a lesson or a replay.
        self._rung_for, update.ring = reason, (update.ring or is_awaited) and self.prefs.bell
        if self.is_attending:
            with suppress(Refusal):  # Such as a server that is stopping: its farewell says so.
                await self._fetch()

    def _take(self, event: Event, update: Update) -> None:
        match event:
            case TableView():
                if not self._view or self._view.game != event.game or self._view.you != event.you:
                    self._outlook = None
                self._view = event
                self._has_old_tables |= event.slow  # For the next game that waits.
            case InLobby():
                self._view, self._has_old_tables = None, True
            case OutlookReady():
                self._outlook = event
            case ProfileChanged(profile):
                update.ring |= profile.claim is not None and self.claim is None
                self.profile, self.prefs = profile, patched(profile.prefs, self._unsaved_prefs)
            case Said(name) if self.prefs.muted and name != self.name:
                self._has_old_chat = True
            case Message() if event == LET_IN:
                pass  # They can see that they are in.
            case Said() | Message() | Farewell():
                update.messages.append(event)
                self._has_old_chat |= isinstance(event, Said)
                update.ring |= isinstance(event, Message) and event.code == "nudge"

    async def _fetch(self) -> None:
        """Ask the hub for what is out of date: the lobby's tables and the chat."""
        if self._has_old_tables:
            self._has_old_tables = False
            self.tables = await self._link.request(ask.Tables())
        view = self._view
        if view and not view.pad and (self._has_old_chat or self._chat_of != view.game):
            self._has_old_chat = False
            self._chat = (await self._link.request(ask.GetChats())).chats
            if self._chat_of != view.game:
                self._chat_of, self._unread = view.game, unread(view, self.chat)


def _is_result(message: AnyMessage, view: TableView) -> bool:
    """Whether this message tells how a deal ended at this table."""
    if not isinstance(message, Message):
        return False
    return message.code == "deal_ended" and message.table == view.table
