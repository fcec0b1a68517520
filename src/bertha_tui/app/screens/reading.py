"""Pages that are only read: the help, the score sheet, the deal's log and the chat so far."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding

from bertha_core.client.flows.guide import rules_parts
from bertha_core.client.narration import turns
from bertha_tui.app.screens.base import Bindings
from bertha_tui.app.screens.page import ModalPage, box, columns
from bertha_tui.app.spans import Line, Span, beside, fit, wrapped
from bertha_tui.app.state import AppState
from bertha_tui.app.table.sheet import score_sheet
from bertha_tui.app.table.talk import paragraph
from bertha_tui.app.widgets.art import Art
from bertha_tui.app.widgets.bars import key_name
from bertha_tui.app.widgets.line import chat_history
from bertha_tui.app.widgets.parts import part_widgets

_MORE = "m", "More keys (press it here)"
_KEYS_WIDTH = 37
_SIDE_BY_SIDE_FROM = 142


class HelpScreen(ModalPage):
    """The keys of the screen that it was opened from, then the rules."""

    TITLE = "Keys and rules"
    BINDINGS: ClassVar[Bindings] = [Binding("m", "unfold", "more keys")]

    def __init__(self, state: AppState, bindings: Sequence[Binding], first: Sequence[str]) -> None:
        super().__init__(state)
        self._all = [binding for binding in bindings if binding.tooltip]
        self._keys = [each for each in self._all if each.key in first] or self._all

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "unfold":
            return self._keys != self._all
        return super().check_action(action, parameters)

    def action_unfold(self) -> None:
        self._keys = self._all

    def compose_content(self) -> ComposeResult:
        keys = box(Art(self.state, self._key_lines), "Keys")
        rules = part_widgets(self.state, rules_parts(self.client.view), *self.window)
        if self.window.width >= _SIDE_BY_SIDE_FROM:
            yield columns([keys], rules)
        else:
            rules[0].add_class("apart")
            yield from (keys, *rules)

    def _key_lines(self, width: int) -> list[Line]:
        keys = [(key_name(each, self.state.look), each.tooltip) for each in self._keys]
        keys.append(("tab", "Menu of everything"))
        keys.append(("ctrl+l", "Draw the screen again") if self._keys == self._all else _MORE)
        is_double = width >= 2 * _KEYS_WIDTH - 2
        room = width // 2 if is_double else width
        lines = [
            [Span(fit(key, 7), "panel.gold"), Span(fit(does, room - 7), "panel")]
            for key, does in keys
        ]
        half = (len(lines) + 1) // 2
        return beside(lines[:half], room, lines[half:], "panel") if is_double else lines


class ScoresScreen(ModalPage):
    TITLE = "Score sheet"

    def compose_content(self) -> ComposeResult:
        yield Art(self.state, lambda width: score_sheet(self.client.table, width))


class GrowingPage(ModalPage):
    """A page that keeps its latest lines in sight, until it is scrolled."""

    _is_scrolled = False

    def update_body(self) -> None:
        super().update_body()
        if not self._is_scrolled:
            self.scroller.scroll_end(animate=False, force=True)

    def action_scroll(self, rows: int) -> None:
        self._is_scrolled = True
        super().action_scroll(rows)


class LogScreen(GrowingPage):
    TITLE = "Log"

    def compose_content(self) -> ComposeResult:
        yield box(Art(self.state, self._turns), "This deal so far")
        if missed := self.client.missed:
            yield box(Art(self.state, partial(_paragraphs, missed)), "Since your last move")

    def _turns(self, width: int) -> list[Line]:
        lines = []
        for number, text in enumerate(turns(self.client.table)):
            first, *rest = paragraph(text, width - 4, "panel")
            lines.append([Span(f"{number or '':>3} ", "panel.dim"), *first])
            lines += [[Span("    ", "panel"), *line] for line in rest]
        return lines


def _paragraphs(texts: Sequence[str], width: int) -> list[Line]:
    return [line for text in texts for line in paragraph(text, width, "panel")]


class ChatScreen(GrowingPage):
    TITLE = "Chat"

    def compose_content(self) -> ComposeResult:
        yield box(Art(self.state, self._chat), "Chat")

    def _chat(self, width: int) -> list[Line]:
        why = "You have muted the chat." if self.client.prefs.muted else "Nobody has spoken yet."
        return chat_history(self.client.chat, width) or wrapped(why, width, "panel.dim")
