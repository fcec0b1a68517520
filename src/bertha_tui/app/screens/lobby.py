"""The lobby: the ways into a game, and everything that is not one."""

from collections.abc import Callable
from functools import partial
from time import time

from msgspec.structs import asdict

from bertha_core.client.narration import duration
from bertha_core.engine.phrasing import counted
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import Rules
from bertha_core.protocol import requests as ask
from bertha_core.protocol.history import Career
from bertha_core.protocol.views import Listing
from bertha_tui.app.entering import go_to
from bertha_tui.app.logo import logo
from bertha_tui.app.menu import Item, Menu
from bertha_tui.app.page import Action, Page
from bertha_tui.app.screens.help import Help
from bertha_tui.app.screens.history import History, Standings
from bertha_tui.app.screens.plain import WayBack
from bertha_tui.app.screens.question import Question
from bertha_tui.app.screens.settings import Settings
from bertha_tui.app.screens.table_form import TableForm
from bertha_tui.app.screens.tutorial import Tutorial
from bertha_tui.app.spans import Line, Span, centred, wrapped
from bertha_tui.app.visit import Visit
from bertha_tui.app.widgets.bars import Heading, Hint

_MOST_LISTED = 30
_RECENT_SECONDS = 2 * 86_400


class Lobby(Menu):
    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self._yours: list[Listing] = []
        self._others: list[Listing] = []
        self._latest = ""

    async def load(self) -> None:
        try:
            reply = await self.visit.ask(ask.Tables())
            if not self.is_mounted:
                self._latest = _latest((await self.visit.ask(ask.History())).history)
        except Refusal as refusal:
            self.visit.notice = refusal.message
            return
        under_cursor = self.items()[self.cursor].label if self.is_mounted else None
        self._yours = reply.yours
        codes = {each.table for each in self._yours}
        others = (each for each in reply.tables if each.table not in codes)
        self._others = sorted(others, key=lambda each: not _has_room(each))[:_MOST_LISTED]
        # Tables come and go under the cursor. It must not end up on another one.
        labels = [item.label for item in self.items()]
        self.cursor = labels.index(under_cursor) if under_cursor in labels else 0

    def heading(self) -> Heading:
        player = self.visit.session.player
        return Heading("Lobby", (player.name if player else "",), (Hint("?", "help"),))

    def above(self, width: int) -> list[Line]:
        lines = [*logo(self.visit, width), []]
        if self.visit.is_guest:
            keep = "Write this down. It brings you back to your seat:"
            lines += [centred(line, width) for line in wrapped(keep, width, "dim")]
            way_back = wrapped(self.visit.way_back or "", width, "strong")
            lines += [*(centred([Span(row[0].text, "strong", "w")], width) for row in way_back), []]
        return lines

    def items(self) -> list[Item]:
        online = self.visit.public_address is not None
        return [
            *(self._table("Back to", each) for each in self._yours),
            Item("Play now against bots", self._play_now, "p", about="You and three bots."),
            Item(
                "Learn to play", self._page(Tutorial), "l", about="A lesson of about five minutes."
            ),
            Item("Open a table", self._page(TableForm), "o", about="Choose seats, bots and rules."),
            *[Item("Join by code", self._ask_code, "j", about="The code is in your invitation.")]
            * online,
            *(self._table("Join" if _has_room(each) else "Watch", each) for each in self._others),
            Item(
                "Your past games",
                self._page(History),
                "g",
                self._latest,
                about="Your statistics, and replays.",
            ),
            *[Item("Standings", self._page(Standings), "t", about="Who has won most here.")]
            * online,
            Item("Settings", self._page(Settings), "s", about="Colours, the bell, and more."),
            *[
                Item(
                    "Your way back in", self._page(WayBack), "w", about="To copy; or link a device."
                )
            ]
            * online,
        ]

    def hints(self) -> tuple[Hint, ...]:
        return Hint("↑↓", "move"), Hint("enter", "choose"), Hint("q", "quit")

    async def press(self, key: str) -> None:
        self.visit.knows_way_back = True
        if key == "?":
            await self.navigator.open_page(Help(self.visit))
        elif key != "escape":  # One Escape too many should not end the connection.
            await super().press(key)

    def _page(self, page: Callable[[Visit], Page]) -> Action:
        return lambda: self.navigator.open_page(page(self.visit))

    def _table(self, verb: str, table: Listing) -> Item:
        state = "not started" if table.phase == "waiting" else "playing"
        state += f", {counted(table.free, 'seat')} free" * bool(table.free)
        state = "adjourned" if table.adjourned else state
        players = ", ".join(table.players)
        about = f"{state.capitalize()}; {table.preset or 'house'} rules."
        return Item(
            f"{verb} {table.table}",
            partial(go_to, self.visit, table.table),
            value=players,
            about=about,
        )

    async def _play_now(self) -> None:
        player = self.visit.session.player
        rules = (player and player.last_rules) or Rules()
        await self.visit.ask(ask.Create(4, asdict(rules), private=True))
        await self.visit.ask(ask.Start())

    async def _ask_code(self) -> None:
        text = "What is the table's code? It has six letters and digits, in capitals or not."
        await self.navigator.open_page(
            Question(self.visit, "Join by code", text, partial(go_to, self.visit))
        )


def _latest(career: Career) -> str:
    """For one whose game ended while they were away, and who expected to land at its table."""
    age = time() - career.games[0].ended if career.games else _RECENT_SECONDS
    if age >= _RECENT_SECONDS:
        return ""
    return f"{'won' if career.games[0].won else 'lost'} {duration(age)} ago"


def _has_room(table: Listing) -> bool:
    return table.phase == "waiting" and table.free > 0
