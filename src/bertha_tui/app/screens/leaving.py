"""Leaving a table. The first choice, and Ctrl+C again, keep the seat."""

from functools import partial

from bertha_core.hub.requests import Leave, StepOut
from bertha_tui.app.ink import Line, centred, wrapped
from bertha_tui.app.menu import Item, Menu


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
        seen, lobby = self.visit.seen, partial(self.visit.ask, StepOut())
        stay = Item("Stay", self.back)
        if not seen or seen.you is None or seen.phase == "over":
            return [Item("Go to the lobby", lobby), Item("Quit", self._quit), stay]
        saved = "The game is saved. You can come back at any time."
        gone = "A bot takes over, and you cannot come back." if seen.play else "The seat is freed."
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
        if self._sure or not (self.visit.seen and self.visit.seen.play):
            await self.visit.ask(Leave())
        self._sure = True
