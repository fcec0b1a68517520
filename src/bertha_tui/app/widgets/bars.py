"""The lines of the title bar and of the key bar, which frame every screen.

Textual's `Footer` makes a widget for each key, which doubles the time to open a screen.
"""

from collections.abc import Sequence
from typing import NamedTuple

from textual.binding import Binding

from bertha_tui.app.spans import Line, Span, flowed, gap, spread, width_of
from bertha_tui.app.widgets.art import ActionTarget
from bertha_tui.terminal.look import Look
from bertha_tui.terminal.width import text_width

# A binding in this group is shown in the title bar, not in the key bar.
IN_TITLE_BAR = Binding.Group("title bar")

_KEY_DISPLAYS = {
    "escape": "esc", "slash": "/", "question_mark": "?", "left": "←", "right": "→", "up": "↑",
    "down": "↓",
}  # fmt: skip
_ARROWS_IN_WORDS = {"←→": "arrows", "↑↓": "up/down", "→": "right", "←": "left"}


class Heading(NamedTuple):
    """`facts` are in order of importance: the last go first when there is no room."""

    title: str
    facts: tuple[str, ...] = ()


def key_name(binding: Binding, look: Look | None = None) -> str:
    """In ASCII the arrows are put in words, as they would look like the keys < and >."""
    first = binding.key.split(",")[0]
    shown = binding.key_display or _KEY_DISPLAYS.get(first, first)
    return _ARROWS_IN_WORDS.get(shown, shown) if look and look.symbols == "ascii" else shown


def title_bar(heading: Heading, keys: Sequence[Binding], look: Look, width: int) -> list[Line]:
    space, right = gap(1, "bar"), list[Span]()
    for binding in keys:
        if binding.group is IN_TITLE_BAR:
            right += [space, *_key_hint(binding, look), space]
    left = [Span(f" {heading.title}", "key")]
    for fact in heading.facts:
        if width_of(left) + 3 + text_width(fact) + width_of(right) < width:
            left.append(Span(f" · {fact}", "bar"))
    return [spread(left, right, width, "bar")]


def key_bar(keys: Sequence[Binding], look: Look, width: int) -> list[Line]:
    """The keys in their order, on as many lines as they need. The widget shows the first few."""
    hints = [_key_hint(each, look) for each in keys if each.group is not IN_TITLE_BAR]
    return [[gap(1, "bar"), *row] for row in flowed(hints, width - 2, 2, "bar")][:2]


def _key_hint(binding: Binding, look: Look) -> Line:
    target = ActionTarget(binding.action)
    return [
        Span(key_name(binding, look), "key", target),
        Span(f" {binding.description}", "bar", target),
    ]
