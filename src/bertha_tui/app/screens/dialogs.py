"""One modal screen for each kind of dialog that the client can give, whatever it is about."""

from collections.abc import Awaitable, Callable, Hashable, Sequence
from functools import partial
from typing import ClassVar, Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalGroup
from textual.content import Content
from textual.widgets import Static

from bertha_core.client.outcomes import (
    Ask,
    Choice,
    Choose,
    Confirm,
    Copy,
    Dialog,
    Done,
    Form,
    Outcome,
    Qr,
    Show,
)
from bertha_core.client.trail import dialogs_on_the_way
from bertha_core.engine.refusal import Refusal
from bertha_tui.app.screens.base import BerthaScreen, Bindings
from bertha_tui.app.screens.page import BACK, CHOOSE, FAR, MOVING, ModalPage
from bertha_tui.app.state import AppState
from bertha_tui.app.table.scene import Sentence
from bertha_tui.app.widgets.bars import Heading
from bertha_tui.app.widgets.line import LineInput
from bertha_tui.app.widgets.menu import Density, Menu, MenuItem
from bertha_tui.app.widgets.parts import part_widgets
from bertha_tui.app.widgets.scroller import rows_needed

_D = TypeVar("_D", bound=Dialog)

LONGEST_ANSWER = 200
_LONGEST_LINES = 4000
BY_NUMBER: Bindings = [Binding(str(n), f"number({n})", show=False) for n in range(1, 10)]
# As `max-width` in the stylesheet.
_SHOW_WIDTH = 76


def screens_for(outcome: Outcome) -> list[Dialog]:
    """A dialog that is come back to, after those that stay open under it."""
    if isinstance(outcome, Done):
        return []
    is_login = outcome.trail and outcome.trail.action == "log_in"
    stays = Ask if is_login else Form
    return [*(each for each in dialogs_on_the_way(outcome) if isinstance(each, stays)), outcome]


def dialog_on_show(screens: Sequence[BerthaScreen]) -> tuple[Dialog | None, str]:
    """The topmost that can be come back to, and what has been typed in it."""
    for screen in reversed(screens):
        if isinstance(screen, DialogScreen) and screen.dialog.trail:
            return screen.dialog, screen.line.typed if screen.line else ""
    return None, ""


class DialogScreen(ModalPage, Generic[_D]):
    def __init__(self, state: AppState, dialog: _D) -> None:
        super().__init__(state)
        self.dialog = dialog

    def stands(self) -> bool:
        return super().stands() and self.dialog.stands()

    async def answer(self, run: Callable[[], Awaitable[Outcome]]) -> None:
        """What comes of the answer takes this screen's place. A refusal leaves it open."""
        outcome = await run()
        await self.app.pop_screen()
        await self.navigator.show(outcome)


class NumberedDialog(DialogScreen[_D]):
    """A dialog whose choices can be made by their numbers."""

    BINDINGS: ClassVar[Bindings] = BY_NUMBER

    def numbered(self, choices: Sequence[Choice]) -> list[MenuItem]:
        items = []
        for number, choice in enumerate(choices, 1):
            key, run = str(number) if number < 10 else "", partial(self.answer, choice.run)
            items.append(MenuItem(number, choice.label, run, key, choice.about))
        return items

    def subject(self, action: str) -> Hashable:
        return self.heading().title if action == "number" else super().subject(action)

    async def action_number(self, number: int) -> None:
        if not any(item.id == number for item in self.items):
            raise Refusal("no_row", f"There is no choice {number} here.")
        await self.action_click(number)


class ConfirmDialog(DialogScreen[Confirm], inherit_bindings=False):
    """The cursor starts on No."""

    TITLE = "Are you sure?"
    BINDINGS: ClassVar[Bindings] = [
        Binding("y", "yes", "yes"),
        Binding("n,escape,q", "back", "no"),
        *MOVING,
        CHOOSE,
    ]

    def compose_content(self) -> ComposeResult:
        items = [
            MenuItem("no", "No", self.action_back, "n"),
            MenuItem("yes", "Yes", self.action_yes, "y"),
        ]
        yield VerticalGroup(
            Static(Content(self.dialog.question), classes="question"),
            Menu(self.state, lambda: items, classes=""),
            classes="box",
        )

    def subject(self, action: str) -> Hashable:
        return (self.dialog.question, self.cursor) if action in ("yes", "choose") else None

    async def action_yes(self) -> None:
        await self.answer(self.dialog.yes)


class ChooseDialog(NumberedDialog[Choose]):
    def heading(self) -> Heading:
        return Heading(self.dialog.question)

    def compose_content(self) -> ComposeResult:
        yield VerticalGroup(
            Static(Content(self.dialog.question), classes="question"),
            Menu(self.state, partial(self.numbered, self.dialog.choices), classes=""),
            classes="box",
        )


class ShowDialog(NumberedDialog[Show]):
    @property
    def wants_mouse(self) -> bool:
        return not any(isinstance(part, Copy) for part in self.dialog.parts)

    def heading(self) -> Heading:
        return Heading(self.dialog.title)

    def compose_content(self) -> ComposeResult:
        title, apart = self.dialog.title, self._codes_apart()
        extras = [
            (f"Show a QR code of {qr.what}", partial(self.navigator.show, Show(title, (qr,))))
            for qr in apart
        ]
        copies = (part for part in self.dialog.parts if isinstance(part, Copy))
        extras += [(f"Copy {part.what}", partial(self._copy, part)) for part in copies]
        items = self.numbered(self.dialog.choices)
        for number, (label, run) in enumerate(extras, len(items) + 1):
            items.append(MenuItem(number, label, run, str(number)))
        parts = [part for part in self.dialog.parts if part not in apart]
        widgets = part_widgets(self.state, parts, self._width, self.window.height - 2)
        yield from widgets
        if items:
            if widgets:
                widgets[-1].add_class("before-menu")
            yield Menu(self.state, lambda: items)

    @property
    def _width(self) -> int:
        return min(self.window.width - 2, _SHOW_WIDTH)

    def _codes_apart(self) -> list[Qr]:
        """A code cannot be scanned in halves, so where the page would scroll each gets its own."""
        parts = self.dialog.parts
        codes = [part for part in parts if isinstance(part, Qr)]
        if not codes or len(parts) == 1 or self.state.look.symbols == "ascii":
            return []
        widgets = part_widgets(self.state, parts, self._width, FAR)
        rows = sum(rows_needed(each, self._width, Density.TIGHT) + 1 for each in widgets)
        return codes if rows > self.window.height - 6 else []

    async def _copy(self, part: Copy) -> None:
        self.app.copy_to_clipboard(part.text)
        self.state.tell("Copied, if your terminal allows it. If not, select it with the mouse.")


class AskDialog(DialogScreen[Ask], inherit_bindings=False):
    """It stays open whatever happens at the table, so that no typing falls through it."""

    AUTO_FOCUS = "LineInput"
    BINDINGS: ClassVar[Bindings] = [
        Binding("enter", "submit", "go"),
        Binding("escape", BACK.action, BACK.description),
        Binding("down", "move(1)", show=False),
        Binding("up", "move(-1)", show=False),
    ]

    def __init__(self, state: AppState, dialog: Ask) -> None:
        super().__init__(state, dialog)
        self._question, self._about = Static(classes="question apart-below"), Static(id="about")
        is_lines = dialog.purpose == "lines"
        self._answer = LineInput(state, _LONGEST_LINES if is_lines else LONGEST_ANSWER)
        self._answer.takes_lines = is_lines

    def compose_content(self) -> ComposeResult:
        yield VerticalGroup(self._question, self._answer, self._about, classes="box")

    def on_mount(self) -> None:  # type: ignore[override]
        self.set_focus(self._answer, scroll_visible=False)
        self.ask(self.dialog)

    def ask(self, dialog: Ask) -> None:
        self.dialog = dialog
        self._question.update(Content(dialog.question))
        self._about.update(Content(dialog.about))
        self._about.display = bool(dialog.about)
        self._answer.offer(dialog.offered)
        if dialog.typed:
            self._answer.value = dialog.typed
            self._answer.action_end()
        if dialog.error:
            self.state.refuse(dialog.error)

    async def restyle(self) -> None:
        """The widgets are kept, and with them what has been typed."""

    def heading(self) -> Heading:
        return Heading(self.dialog.title)

    def prompt(self) -> Sentence:
        if self._answer.is_offered:
            return Sentence("Press Enter, or type another.", "turn")
        return Sentence("Type it, then press Enter.", "turn")

    def subject(self, action: str) -> Hashable:
        return (self.dialog.question, self._answer.value) if action == "submit" else None

    async def send_answer(self) -> Outcome:
        return await self.dialog.answer(self._answer.value.strip())

    async def action_submit(self) -> None:
        await self.close_if_stale()
        outcome = await self.send_answer()
        if isinstance(outcome, Ask) and outcome.purpose == self.dialog.purpose == "lines":
            self.ask(outcome)
        else:
            await self.app.pop_screen()
            await self.navigator.show(outcome)

    async def action_back(self) -> None:
        await self.escape_from_line(partial(AskDialog, self.state, self.dialog))
