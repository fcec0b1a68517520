"""Leaving a table. The first choice, and Ctrl+C again, keep the seat."""

from functools import partial

from bertha_core.protocol.requests import Leave, StepOut
from bertha_tui.app.menu import Item, Menu
from bertha_tui.app.spans import Line, centred, wrapped


class Leaving(Menu):
    HEADING = "Leave?"

    _sure = False

    def above(self, width: int) -> list[Line]:
        if not self.visit.is_guest:
            return []
        way_back = wrapped(self.visit.way_back or "", width, "strong")
        lines = [*wrapped("This command brings you back:", width, "dim"), *way_back, []]
        return [centred(line, width) for line in lines]

    def items(self) -> list[Item]:
        view, lobby = self.visit.view, partial(self.visit.ask, StepOut())
        stay = Item("Stay", self.back)
        if not view or view.you is None or view.phase == "over":
            return [Item("Go to the lobby", lobby), Item("Quit", self._quit), stay]
        saved = "The game is saved. You can come back at any time."
        gone = "A bot takes over, and you cannot come back." if view.play else "The seat is freed."
        return [
            Item("Quit, and keep my seat", self._quit, about=saved),
            Item("Go to the lobby, and keep my seat", lobby, about=saved),
            Item(
                "Sure? Enter again gives it up" if self._sure else "Give up my seat for good",
                self._give_up,
                about=gone,
            ),
            stay,
        ]

    async def _quit(self) -> None:
        self.app.exit()

    async def _give_up(self) -> None:
        if self._sure or not (self.visit.view and self.visit.view.play):
            await self.visit.ask(Leave())
        self._sure = True
