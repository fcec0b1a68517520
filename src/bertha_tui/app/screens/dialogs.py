"""One screen for each kind of dialog that the client can give, whatever it is about."""

from collections.abc import Awaitable, Callable, Hashable, Sequence
from functools import partial
from typing import ClassVar, Generic, TypeVar

from textual.binding import Binding

from bertha_core.client.outcomes import (
    Ask,
    Choice,
    Choose,
    Confirm,
    Copy,
    Dialog,
    Outcome,
    Part,
    Qr,
    Show,
)
from bertha_core.engine.refusal import Refusal
from bertha_tui.app.controls import Bindings
from bertha_tui.app.panels import Panel, Row, paragraph
from bertha_tui.app.parts import draw_parts
from bertha_tui.app.screens.sheet_page import BACK, CHOOSE, FAR, MOVING, SheetPage
from bertha_tui.app.spans import Line, wrapped
from bertha_tui.app.state import AppState
from bertha_tui.app.table.scene import Note
from bertha_tui.app.typed_line import TypedLine
from bertha_tui.app.widgets.bars import Heading

_D = TypeVar("_D", bound=Dialog)

LONGEST_ANSWER = 200
BY_NUMBER: Bindings = [Binding(str(n), f"number({n})", show=False) for n in range(1, 10)]


class DialogPage(SheetPage, Generic[_D]):
    BINDINGS: ClassVar[Bindings] = [*SheetPage.BINDINGS, *BY_NUMBER]

    def __init__(self, state: AppState, dialog: _D) -> None:
        super().__init__(state)
        self.dialog = dialog

    def stands(self) -> bool:
        return super().stands() and self.dialog.stands()

    async def answer(self, run: Callable[[], Awaitable[Outcome]]) -> None:
        """What comes of the answer takes this page's place. A refusal leaves it open."""
        outcome = await run()
        await self.navigator.close_page()
        await self.navigator.show(outcome)

    def numbered(self, choices: Sequence[Choice]) -> Panel:
        rows = []
        for number, choice in enumerate(choices, 1):
            key = str(number) if number < 10 else ""
            rows.append(
                Row(number, choice.label, partial(self.answer, choice.run), key, choice.about)
            )
        return Panel("", rows)

    def subject(self, action: str) -> Hashable:
        return self.heading().title if action == "number" else super().subject(action)

    async def action_number(self, number: int) -> None:
        if not any(row.id == number for row in self.rows):
            raise Refusal("no_row", f"There is no choice {number} here.")
        await self.action_click(number)


class ConfirmPage(DialogPage[Confirm]):
    """The cursor starts on No."""

    TITLE_TEXT = "Are you sure?"
    WIDEST = 60
    BINDINGS: ClassVar[Bindings] = [
        Binding("y", "yes", "yes"),
        Binding("n,escape,q", "back", "no"),
        *MOVING,
        CHOOSE,
    ]

    def columns(self) -> list[list[Panel]]:
        rows = [Row("no", "No", self.action_back, "n"), Row("yes", "Yes", self.action_yes, "y")]
        return [[Panel("", rows, paragraph(self.dialog.question, "panel.strong"))]]

    def subject(self, action: str) -> Hashable:
        if action in ("yes", "choose"):
            return self.dialog.question, self.cursor
        return None

    async def action_yes(self) -> None:
        await self.answer(self.dialog.yes)


class ChoosePage(DialogPage[Choose]):
    WIDEST = 60

    def heading(self) -> Heading:
        return Heading(self.dialog.question)

    def columns(self) -> list[list[Panel]]:
        panel = self.numbered(self.dialog.choices)
        return [[panel._replace(text=paragraph(self.dialog.question))]]


class ShowPage(DialogPage[Show]):
    @property
    def wants_mouse(self) -> bool:
        return not any(isinstance(part, Copy) for part in self.dialog.parts)

    def heading(self) -> Heading:
        return Heading(self.dialog.title)

    def above(self, width: int) -> list[Line]:
        apart = self._qr_apart()
        lines = self._drawn([part for part in self.dialog.parts if part is not apart], width)
        return [*lines, []] if lines and self.rows else lines

    def columns(self) -> list[list[Panel]]:
        panel = self.numbered(self.dialog.choices)
        if qr := self._qr_apart():
            number = len(panel.rows) + 1
            show = partial(self.navigator.show, Show(self.dialog.title, (qr,)))
            row = Row(number, "Show the QR code", show, str(number))
            panel = panel._replace(rows=[*panel.rows, row])
        return [[panel]] if panel.rows else []

    def _qr_apart(self) -> Qr | None:
        """A code cannot be scanned in halves, so where the page would scroll it gets its own."""
        parts = self.dialog.parts
        qr = next((part for part in parts if isinstance(part, Qr)), None)
        if qr is None or len(parts) == 1 or self.state.look.symbols == "ascii":
            return None
        lines = self._drawn(parts, min(self.room.width - 2, self.WIDEST), height=FAR)
        return qr if len(lines) > self.room.height - 5 else None

    def _drawn(self, parts: Sequence[Part], width: int, height: int = 0) -> list[Line]:
        is_ascii = self.state.look.symbols == "ascii"
        return draw_parts(parts, width, height or self.room.height - 2, is_ascii=is_ascii)

    def prompt(self) -> Note:
        if self.wants_mouse or self.dialog.choices:
            return super().prompt()
        return Note("Select the text and copy it, as in any other window.", "dim")


class AskPage(DialogPage[Ask]):
    """It stays open whatever happens at the table, so that no typing falls through it."""

    WIDEST = 60
    BINDINGS: ClassVar[Bindings] = [
        Binding("enter", "submit", "go"),
        BACK,
        Binding("down", "move(1)", show=False),
        Binding("up", "move(-1)", show=False),
    ]
    line: TypedLine

    def __init__(self, state: AppState, dialog: Ask) -> None:
        super().__init__(state, dialog)
        self.line = TypedLine(LONGEST_ANSWER, dialog.offered, offered=True)

    def heading(self) -> Heading:
        return Heading(self.dialog.title)

    def columns(self) -> list[list[Panel]]:
        return [[Panel("", text=self._question)]]

    def _question(self, width: int) -> list[Line]:
        lines = [*wrapped(self.dialog.question, width, "panel.strong"), [], self.line.drawn(width)]
        if self.dialog.about:
            lines += [[], *wrapped(self.dialog.about, width, "panel.dim")]
        return lines

    def prompt(self) -> Note:
        if self.line.offered:
            return Note("Press Enter, or type another.", "turn")
        return Note("Type it, then press Enter.", "turn")

    def subject(self, action: str) -> Hashable:
        return (self.dialog.question, self.line.text) if action == "submit" else None

    async def action_submit(self) -> None:
        await self.close_if_stale()
        await self.answer(partial(self.dialog.answer, self.line.text.strip()))

    async def action_back(self) -> None:
        await self.close_line(partial(AskPage, self.state, self.dialog))
