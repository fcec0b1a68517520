"""A widget for lines that the game draws itself, such as cards, a chart or the logo."""

from collections.abc import Callable, Sequence

from rich.segment import Segment
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from bertha_core.engine.cards import parse_cards
from bertha_tui.app.palette import Palette
from bertha_tui.app.spans import Line, Span, Target, centred, fitted, flowed, width_of, wrapped
from bertha_tui.app.state import AppState
from bertha_tui.app.table.cards import LARGE, SMALL, face, paper_of, rimmed
from bertha_tui.terminal.look import Look
from bertha_tui.terminal.width import text_width

_SAMPLE_CARDS = parse_cards("As Kh Qc Jd 2h")
_LOGO = (
    "█▀▀▄ ▀█▀ ▄▀▀▀   █▀▀▄ █▀▀▀ █▀▀▄ ▀▀█▀▀ █  █ ▄▀▀▄",
    "█▀▀▄  █  █ ▀█   █▀▀▄ █▀▀  █▄▄▀   █   █▀▀█ █▄▄█",
    "█▄▄▀ ▄█▄ ▀▄▄▀   █▄▄▀ █▄▄▄ █  █   █   █  █ █  █",
)


class ActionTarget(Target, frozen=True):
    """Words that run an action when they are clicked, written as a `Binding` has it."""

    action: str


class TargetClicked(Message):
    def __init__(self, target: Target) -> None:
        super().__init__()
        self.target = target


class Art(Widget):
    """Shows the lines that `draw` gives for its width. The screen calls `redraw` after a change."""

    def __init__(
        self,
        state: AppState,
        draw: Callable[[int], list[Line]],
        *,
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(id=id, classes=classes)
        self.lines: list[Line] = []
        self._state, self._draw_lines = state, draw
        self._drawn_width = 0

    def redraw(self) -> None:
        if self._drawn_width and (lines := self._draw_lines(self._drawn_width)) != self.lines:
            is_resized, self.lines = len(lines) != len(self.lines), lines
            self.refresh(layout=is_resized)

    def _lines_for(self, width: int) -> list[Line]:
        if width and width != self._drawn_width:
            self._drawn_width, self.lines = width, self._draw_lines(width)
        return self.lines

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines_for(width))

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        lines = self._lines_for(width)
        line = lines[y] if y < len(lines) else []
        used = min(width, width_of(line))
        strip = strip_of(fitted(line, used), used, self._state.palette)
        return strip.extend_cell_length(width, self.rich_style)

    def on_click(self, event: events.Click) -> None:
        if target := target_in(self.lines, *(event.screen_offset - self.content_region.offset)):
            self.post_message(TargetClicked(target))


def strip_of(line: Line, width: int, palette: Palette) -> Strip:
    """A line that is exactly this wide, as Textual takes it."""
    return Strip([Segment(text, palette[role]) for text, role, _ in line], width)


def target_in(lines: Sequence[Line], x: int, y: int) -> Target | None:
    for span in lines[y] if x >= 0 and 0 <= y < len(lines) else ():
        x -= text_width(span.text)
        if x < 0:
            return span.target
    return None


def logo(look: Look, width: int) -> list[Line]:
    """The game's name, large where there is room."""
    fits = width >= len(_LOGO[0]) and look.symbols != "ascii"
    rows = _LOGO if fits else ("B I G   B E R T H A",)
    return [centred([Span(row, "gold")], width) for row in rows]


def sample_cards(look: Look, width: int, rows: int) -> list[Line]:
    """A few cards that show the theme and the symbols: as large as fits, or none."""
    fine = look.has_half_cells
    for size in (LARGE, SMALL):
        if size.height + 2 <= rows and len(_SAMPLE_CARDS) * (size.width + 2) <= width:
            cards = []
            for card in _SAMPLE_CARDS:
                paper = paper_of(card)
                cards.append(rimmed(face(card, size, paper, fine), size.width, paper, "felt", fine))
            lines = ([span for part in row for span in part] for row in zip(*cards, strict=True))
            return [centred(line, width) for line in lines]
    return []


def command_lines(label: str, command: str, action: str, width: int) -> list[Line]:
    """A command to pass on or to keep. A click on it runs the action, to show it for copying."""
    target = ActionTarget(action)
    pieces = [*wrapped(label, width, "dim"), *wrapped(command, width, "strong")]
    rows = flowed(([span._replace(target=target) for span in piece] for piece in pieces), width)
    return [centred(row, width) for row in rows]
