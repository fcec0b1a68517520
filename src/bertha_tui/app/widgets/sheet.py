"""The body of every screen but the table: lines that scroll, and say so, over a prompt."""

from collections.abc import Sequence
from typing import NamedTuple

from bertha_tui.app.spans import Line, Span, centred, fitted, wrapped
from bertha_tui.app.table.scene import Note
from bertha_tui.app.table.targets import ScrollTarget
from bertha_tui.app.widgets.area import Area

PAGE_ROWS = 10
_MOST_PROMPT_ROWS = 4


class SheetContent(NamedTuple):
    """`focus` are the rows to keep in sight."""

    lines: Sequence[Line]
    prompt: Note
    top: int = 0
    focus: range | None = None


class Sheet(Area[SheetContent]):
    # As last drawn: how many lines there were, the first one shown, and those that could be read.
    length = top = 0
    in_sight = range(0)

    def draw(self, model: SheetContent, width: int, height: int) -> list[Line]:
        text, role = model.prompt.text, model.prompt.role
        rows = wrapped(text, width - 2, role)[:_MOST_PROMPT_ROWS] if text else []
        prompt = [fitted(centred(row, width, role), width, role) for row in rows]
        room, lines = height - len(prompt), list(model.lines)
        self.length = len(lines)
        if len(lines) > room:
            return self._scrolled(model, width, room) + prompt
        self.top, self.in_sight = 0, range(len(lines))
        # The margin does not follow the prompt's length, so that rows stay where they are.
        margin = min(room - len(lines), max(0, 2 * (height - len(lines) - 1) // 5))
        blank: list[Line] = [[]]
        return (blank * margin + lines + blank * room)[:room] + prompt

    def _scrolled(self, model: SheetContent, width: int, room: int) -> list[Line]:
        top, last_top = model.top, len(model.lines) - room
        if model.focus:
            top = min(max(top, model.focus.stop + 1 - room), model.focus.start - 2)
        self.top = top = max(0, min(top, last_top))
        shown, start, stop = list(model.lines[top : top + room]), top, top + room
        if top > 0:
            shown[0] = centred([Span("▲ more above", "gold", ScrollTarget(-PAGE_ROWS))], width)
            start += 1
        if top < last_top:
            shown[-1] = centred([Span("▼ more below", "gold", ScrollTarget(PAGE_ROWS))], width)
            stop -= 1
        self.in_sight = range(start, stop)
        return shown
