"""Pages that are only read: the deal's log, the chat so far, and the coach's review."""

from bertha_core.client.narration import turns
from bertha_core.protocol.requests import GetReview
from bertha_tui.app.menu import Menu
from bertha_tui.app.spans import Line, Span, wrapped
from bertha_tui.app.visit import Visit
from bertha_tui.app.widgets.middle import chat_lines


class _LatestFirstInSight(Menu):
    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self.top = 10**6


class DealLog(_LatestFirstInSight):
    HEADING = "This deal so far"

    def above(self, width: int) -> list[Line]:
        return [
            [Span(f"{'' if row else number or '':>3} ", "dim"), *line]
            for number, text in enumerate(turns(self.visit.view) if self.visit.view else ())
            for row, line in enumerate(wrapped(text, width - 4))
        ]


class ChatHistory(_LatestFirstInSight):
    HEADING = "Chat"

    def above(self, width: int) -> list[Line]:
        nothing = "You have muted the chat." if self.visit.prefs.muted else "Nobody has spoken yet."
        return chat_lines(self.visit.heard, width) or wrapped(nothing, width, "dim")


class Review(Menu):
    HEADING = "The coach looks back"

    _points: tuple[str, ...] = ()

    async def load(self) -> None:
        self._points = (await self.visit.ask(GetReview())).review

    def above(self, width: int) -> list[Line]:
        points = self._points or ("You missed no chance, and fed the next player nothing.",)
        return [line for text in points for line in (*wrapped(text, width), [])]
