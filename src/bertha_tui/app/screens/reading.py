"""Pages that are only read: the help, the score sheet, the deal's log and the chat so far."""

from collections.abc import Sequence

from textual.binding import Binding

from bertha_core.client.guide import rules_parts
from bertha_core.client.narration import turns
from bertha_tui.app.chat import chat_lines
from bertha_tui.app.panels import Panel, draw_columns, paragraph
from bertha_tui.app.parts import draw_parts
from bertha_tui.app.screens.sheet_page import FAR, SheetPage
from bertha_tui.app.spans import Line, Span, beside, fit
from bertha_tui.app.state import AppState
from bertha_tui.app.table import talk
from bertha_tui.app.table.sheet import score_sheet
from bertha_tui.app.widgets.bars import key_name

_KEYS_WIDTH = 37


class HelpPage(SheetPage):
    """The keys of the screen that it was opened from, then the rules."""

    TITLE_TEXT = "Keys and rules"
    WIDEST = 156

    def __init__(self, state: AppState, bindings: Sequence[Binding]) -> None:
        super().__init__(state)
        self._keys = [binding for binding in bindings if binding.tooltip]

    def above(self, width: int) -> list[Line]:
        half = min(width, 78)
        keys = draw_columns([[Panel("Keys", text=self._key_lines)]], half)
        is_beside = width >= 140
        rules_width = width - half - 2 if is_beside else half
        rules = draw_parts(rules_parts(self.client.view), rules_width, 0, is_ascii=False)
        return beside(keys, half + 2, rules) if is_beside else [*keys, [], *rules]

    def _key_lines(self, width: int) -> list[Line]:
        in_words = self.state.look.symbols == "ascii"
        keys = [(key_name(each, in_words=in_words), each.tooltip) for each in self._keys]
        keys += [("tab", "Menu of everything"), ("ctrl+l", "Draw the screen again")]
        is_double = width >= 2 * _KEYS_WIDTH
        room = _KEYS_WIDTH if is_double else width
        lines = [
            [Span(fit(key, 7), "panel.gold"), Span(fit(does, room - 7), "panel")]
            for key, does in keys
        ]
        half = (len(lines) + 1) // 2
        return beside(lines[:half], room, lines[half:], "panel") if is_double else lines


class ScoresPage(SheetPage):
    TITLE_TEXT = "Score sheet"
    WIDEST = 110

    def above(self, width: int) -> list[Line]:
        return score_sheet(self.client.table, width)


class _LatestInSight(SheetPage):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.top = FAR


class LogPage(_LatestInSight):
    TITLE_TEXT = "Log"

    def columns(self) -> list[list[Panel]]:
        panels = [Panel("This deal so far", text=self._turns)]
        if self.client.missed:
            panels.append(Panel("While you were away", text=self._missed))
        return [panels]

    def _turns(self, width: int) -> list[Line]:
        lines = []
        for number, text in enumerate(turns(self.client.table)):
            first, *rest = talk.paragraph(text, width - 4, "panel")
            lines.append([Span(f"{number or '':>3} ", "panel.dim"), *first])
            lines += [[Span("    ", "panel"), *line] for line in rest]
        return lines

    def _missed(self, width: int) -> list[Line]:
        missed = self.client.missed
        return [line for text in missed for line in talk.paragraph(text, width, "panel")]


class ChatPage(_LatestInSight):
    TITLE_TEXT = "Chat"

    def columns(self) -> list[list[Panel]]:
        if chat := self.client.chat:
            return [[Panel("Chat", text=lambda width: chat_lines(chat, width))]]
        why = "You have muted the chat." if self.client.prefs.muted else "Nobody has spoken yet."
        return [[Panel("Chat", text=paragraph(why, "panel.dim"))]]
