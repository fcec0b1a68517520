"""A line to type in, and the chat bar that holds one."""

from collections.abc import Sequence
from typing import ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.strip import Strip
from textual.widgets import Input, Label

from bertha_core.client.flows.table import QUICK_PHRASES
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol.requests import Chat
from bertha_core.protocol.views import ChatLine
from bertha_tui.app.spans import Line, Span, wrapped
from bertha_tui.app.state import AppState

HOW_TO_CHAT = "Enter sends, Esc cancels, ↑↓ quick phrases."


class LineInput(Input):
    """An `Input` with a shell's editing keys. Enter and Escape are left to whatever holds it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+b", "cursor_left", show=False),
        Binding("ctrl+f", "cursor_right", show=False),
        Binding("alt+left,alt+b", "cursor_left_word", show=False),
        Binding("alt+right,alt+f", "cursor_right_word", show=False),
        Binding("shift+backspace", "delete_left", show=False),
        Binding("alt+backspace,ctrl+backspace", "delete_left_word", show=False),
        Binding("alt+d,ctrl+delete", "delete_right_word", show=False),
    ]

    def __init__(self, state: AppState, limit: int, text: str = "") -> None:
        super().__init__(text, select_on_focus=False, compact=True)
        self.cursor_blink = False  # Each blink would be a frame. The terminal's own cursor shows.
        self.is_escape_pending = self.takes_lines = False
        self._state, self._limit = state, limit

    @property
    def is_offered(self) -> bool:
        """Whether it holds only a suggestion, which the first thing typed replaces."""
        return self.value != "" and self.selected_text == self.value

    @property
    def typed(self) -> str:
        return "" if self.is_offered else self.value

    def offer(self, text: str) -> None:
        self.value = text
        self.select_all()

    def confirm_escape(self) -> None:
        """Refuse the first Escape on typed text, as it may be the first byte of a delayed key.

        Were the line to close then, the rest of what is being typed would be taken for commands.
        """
        if self.value and not self.is_offered and not self.is_escape_pending:
            self.is_escape_pending = True
            raise Refusal("half_typed", "Press Esc again to drop this line, or go on typing.")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "submit" and not action.startswith(("scroll_", "page_"))

    def replace(self, text: str, start: int, end: int) -> None:
        """Keep as much as fits, where `max_length` would drop all of a long paste."""
        room = max(0, self._limit - len(self.value) + abs(end - start))
        super().replace(text[:room], start, end)
        if len(text) > room:
            self._state.refuse(f"This line is full at {len(self.value)} characters.")

    def render_line(self, y: int) -> Strip:
        """An underscore marks the end, for a terminal whose cursor is hard to see."""
        strip, x = super().render_line(y), cell_len(self.value) - self.scroll_offset.x
        if not self.cursor_at_end:
            return strip
        mark = Strip([Segment("_", self.rich_style)])
        return Strip.join([strip.crop(0, x), mark, strip.crop(x + 1)])


class ChatBar(Horizontal):
    """It takes the key bar's place, so that the table stays in view, and it takes every key."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "send", "send"),
        Binding("escape", "back", "cancel"),
        Binding("down", "phrase(1)", "quick phrases", key_display="↑↓"),
        Binding("up", "phrase(-1)", show=False),
    ]

    def __init__(self, state: AppState) -> None:
        super().__init__(classes="typing-bar")
        self._state = state
        self.line = LineInput(state, state.chat_length, state.client.chat_draft or "")

    def compose(self) -> ComposeResult:
        yield Label("Say:")
        yield self.line

    def on_input_changed(self, event: Input.Changed) -> None:
        if self._state.client.chat_draft is not None:
            self._state.client.chat_draft = event.value

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "phrase" or self.line.value in ("", *QUICK_PHRASES)

    async def action_send(self) -> None:
        if self.line.value.strip():
            await self._state.client.request(Chat(self.line.value))
        self._state.client.chat_draft = None

    def action_back(self) -> None:
        self.line.confirm_escape()
        state, draft = self._state, self.line.value

        async def reopen() -> None:
            state.client.chat_draft = draft

        state.client.chat_draft, state.undo_escape = None, reopen

    def action_phrase(self, by: int) -> None:
        phrases = ("", *QUICK_PHRASES)
        self.line.value = phrases[(phrases.index(self.line.value) + by) % len(phrases)]
        self.line.action_end()


def chat_history(chat: Sequence[ChatLine], width: int) -> list[Line]:
    """What has been said, for a box."""
    lines = []
    for said in chat:
        name = f"{said.name}:"
        first, *rest = wrapped(f"{name} {said.text}", width, "panel")
        head = first[0].text
        lines += [[Span(head[: len(name)], "panel.gold"), Span(head[len(name) :], "panel")], *rest]
    return lines
