"""Typing a chat line, and the lines that have been said."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding

from bertha_core.client.table_actions import QUICK_PHRASES
from bertha_core.protocol.requests import Chat
from bertha_core.protocol.views import ChatLine
from bertha_tui.app.controls import Bindings, Controls
from bertha_tui.app.spans import Line, Span, wrapped
from bertha_tui.app.state import AppState
from bertha_tui.app.typed_line import TypedLine

HOW_TO_CHAT = "Enter sends, Esc cancels, ↑↓ quick phrases."


class ChatControls(Controls):
    """While a line is open it takes every key, so that none can play a card."""

    BINDINGS: ClassVar[Bindings] = [
        Binding("enter", "send", "send"),
        Binding("escape", "back", "cancel"),
        Binding("down", "phrase(1)", "quick phrases", key_display="↑↓"),
        Binding("up", "phrase(-1)", show=False),
    ]
    HARMLESS = frozenset({"phrase"})
    line: TypedLine

    def __init__(self, state: AppState, line: TypedLine) -> None:
        self._state, self.line = state, line

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "phrase" or self.line.text in ("", *QUICK_PHRASES)

    async def action_send(self) -> None:
        if self.line.text.strip():
            await self._state.client.request(Chat(self.line.text))
        self._state.chat_line = None

    def action_back(self) -> None:
        self.line.confirm_escape()
        self._state.chat_line, self._state.undo_escape = None, self._reopen

    async def _reopen(self) -> None:
        self._state.chat_line = self.line

    def action_phrase(self, by: int) -> None:
        phrases = ("", *QUICK_PHRASES)
        phrase = phrases[(phrases.index(self.line.text) + by) % len(phrases)]
        self.line.clear()
        self.line.insert(phrase)


def chat_lines(chat: Sequence[ChatLine], width: int) -> list[Line]:
    """For a panel."""
    lines = []
    for said in chat:
        name = f"{said.name}:"
        first, *rest = wrapped(f"{name} {said.text}", width, "panel")
        head = first[0].text
        lines += [[Span(head[: len(name)], "panel.gold"), Span(head[len(name) :], "panel")], *rest]
    return lines
