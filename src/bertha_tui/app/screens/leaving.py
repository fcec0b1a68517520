"""Leaving a table. The first choice, and Ctrl+C again, keep the seat."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.content import Content
from textual.widgets import Static

from bertha_core.client.action import Action
from bertha_tui.app.screens.page import ModalPage
from bertha_tui.app.widgets.menu import Menu, MenuItem
from bertha_tui.app.widgets.parts import styled

_WAYS_OUT = ("step_out", "leave")


class LeavingScreen(ModalPage):
    TITLE = "Leave?"

    def compose_content(self) -> ComposeResult:
        way_back = []
        if command := self.client.command_to_keep:
            words = styled(self.state, "This command brings you back:\n", "panel.dim")
            way_back.append(Static(words + Content(command), classes="question"))
        yield VerticalGroup(*way_back, Menu(self.state, self._items, classes=""), classes="box")

    def _items(self) -> list[MenuItem]:
        actions = [action for action in self.client.actions() if action.id in _WAYS_OUT]
        if any(action.id == "leave" for action in actions):
            about = "The game is saved. You can come back at any time."
            items = [MenuItem("quit", "Quit, and keep my seat", self._quit, about=about)]
        else:
            items = [MenuItem("quit", "Quit", self._quit)]
        for action in actions:
            run = partial(self._do, action)
            items.append(MenuItem(str(action.id), action.label, run, about=action.about))
        return [*items, MenuItem("stay", "Stay", self.action_back)]

    def first_item(self) -> MenuItem:
        """With no seat to keep, most people want the lobby."""
        has_seat = any(item.id == "leave" for item in self.items)
        return self.items[0 if has_seat else 1]

    async def _quit(self) -> None:
        self.app.exit()

    async def _do(self, action: Action) -> None:
        await self.navigator.show(await self.client.do(action))
