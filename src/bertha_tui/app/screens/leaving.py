"""Leaving a table. The first choice, and Ctrl+C again, keep the seat."""

from functools import partial

from bertha_core.client.action import Action
from bertha_tui.app.panels import Panel, Row
from bertha_tui.app.screens.sheet_page import SheetPage
from bertha_tui.app.spans import Line, wrapped

_WAYS_OUT = ("step_out", "leave")


class LeavingPage(SheetPage):
    TITLE_TEXT = "Leave?"
    WIDEST = 60

    def columns(self) -> list[list[Panel]]:
        actions = [action for action in self.client.actions() if action.id in _WAYS_OUT]
        if any(action.id == "leave" for action in actions):
            about = "The game is saved. You can come back at any time."
            rows = [Row("quit", "Quit, and keep my seat", self._quit, about=about)]
        else:
            rows = [Row("quit", "Quit", self._quit)]
        for action in actions:
            rows.append(Row(action.id, action.label, partial(self._do, action), about=action.about))
        rows.append(Row("stay", "Stay", self.action_back))
        return [[Panel("", rows, self._way_back)]]

    def first_row(self) -> Row:
        """With no seat to keep, most people want the lobby."""
        has_seat = any(row.id == "leave" for row in self.rows)
        return self.rows[0 if has_seat else 1]

    def _way_back(self, width: int) -> list[Line]:
        if not (command := self.state.way_back_to_keep):
            return []
        words = wrapped("This command brings you back:", width, "panel.dim")
        return words + wrapped(command, width, "panel.strong")

    async def _quit(self) -> None:
        self.app.exit()

    async def _do(self, action: Action) -> None:
        await self.navigator.show(await self.client.do(action))
