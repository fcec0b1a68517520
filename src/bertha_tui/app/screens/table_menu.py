"""Everything that can be done at a table, so that no key has to be remembered."""

from collections.abc import Awaitable, Callable
from functools import partial

from bertha_core.protocol import requests as ask
from bertha_core.protocol.views import TableView
from bertha_tui.app import prompts
from bertha_tui.app.menu import Item, Menu
from bertha_tui.app.screens.plain import Invitation, WayBack
from bertha_tui.app.screens.settings import Settings
from bertha_tui.app.screens.table_form import pace_items
from bertha_tui.app.visit import Visit


class TableMenu(Menu):
    HEADING = "At the table"

    def __init__(self, visit: Visit, at_table: Callable[[str], Awaitable[None]]) -> None:
        super().__init__(visit)
        self._at_table = at_table

    def items(self) -> list[Item]:
        view, visit = self.visit.view, self.visit
        if not view:
            return []
        items = self._spectator(view) if view.you is None else self._player(view)
        items += [
            self._key("s", "Score sheet"),
            self._key("v", "Log of this deal"),
            self._key("/", "Say something"),
            self._key("c", "Chat history"),
            Item("Unmute the chat" if visit.prefs.muted else "Mute the chat", self._toggle_mute),
            Item("Your settings", lambda: self.navigator.open_page(Settings(visit))),
        ]
        if visit.public_address:
            items += [
                Item(
                    "Invitation to this table", lambda: self.navigator.open_page(Invitation(visit))
                ),
                Item("Your way back in", lambda: self.navigator.open_page(WayBack(visit))),
            ]
        return [*items, self._key("?", "Keys and rules"), self._key("q", "Leave")._replace(key="")]

    def _player(self, view: TableView) -> list[Item]:
        if not view.play or view.phase == "over":
            return []
        items = []
        if view.play.in_play:
            items += [self._key("o", "Sort by suit or by rank")]
            items += [self._key("g", "Group by the best plan"), self._key("h", "Hint")] * view.coach
            items += [
                self._key("<", "Shift this card left"),
                self._key(">", "Shift this card right"),
            ]
            if (seat := prompts.absentee(view)) is not None:
                items.append(self._key("b", f"Let a bot stand in for {view.names[seat]}"))
        adjourn = partial(self._ask, ask.Propose("adjourn"))
        finish = partial(self._ask, ask.Propose("finish"))
        return [
            *items,
            self._key("n", "Nudge whoever is awaited"),
            self._key("z", "Step away for a bit"),
            *pace_items(view.pace, view.clock, view.coach, self._configure),
            Item(
                "Ask to adjourn", adjourn, about="The game is saved for another day, if all agree."
            ),
            Item(
                "Ask to finish after this deal",
                finish,
                about="Ranked by hands made, then by score.",
            ),
        ]

    def _spectator(self, view: TableView) -> list[Item]:
        items = []
        for seat, chair in enumerate(view.chairs if view.phase != "over" else ()):
            if chair.bot:
                request, label = ask.Propose("seat", seat), f"Ask to take over from {chair.name}"
            elif chair.reclaimable:
                request, label = ask.Propose("reclaim", seat), f"I am {chair.name}: let me back in"
            else:
                continue
            items.append(Item(label, partial(self._ask, request), about="The players must agree."))
        return items

    def _key(self, key: str, label: str) -> Item:
        async def run() -> None:
            await self.back()
            await self._at_table(key)

        return Item(label, run, key)

    async def _ask(self, request: ask.Request) -> None:
        await self.back()
        await self.visit.ask(request)

    async def _configure(self, change: ask.Configure) -> None:
        await self.visit.ask(change)

    async def _toggle_mute(self) -> None:
        await self.visit.prefer(muted=not self.visit.prefs.muted)
        await self.back()

    async def press(self, key: str) -> None:
        await super().press("escape" if key == "tab" else key)
