"""The header and the footer, which frame every screen."""

from typing import NamedTuple

from textual.binding import Binding

from bertha_tui.app.controls import BindingTarget, key_display
from bertha_tui.app.spans import Line, Span, flowed, gap, spread, width_of
from bertha_tui.app.widgets.area import Area
from bertha_tui.terminal.width import text_width

_ARROWS_IN_WORDS = {"←→": "arrows", "↑↓": "up/down", "→": "right", "←": "left"}


def key_name(binding: Binding, *, in_words: bool) -> str:
    """In ASCII the arrows are put in words, as they would look like the keys < and >."""
    shown = key_display(binding)
    return _ARROWS_IN_WORDS.get(shown, shown) if in_words else shown


class Legend(NamedTuple):
    """Keys with what they do. Each can be clicked."""

    bindings: tuple[Binding, ...]
    in_words: bool

    def pieces(self) -> list[Line]:
        return [
            [
                Span(key_name(each, in_words=self.in_words), "key", BindingTarget(each)),
                Span(f" {each.description}", "bar", BindingTarget(each)),
            ]
            for each in self.bindings
        ]


class Heading(NamedTuple):
    """`facts` are in order of importance: the last go first when there is no room."""

    title: str
    facts: tuple[str, ...] = ()


class Header(Area[tuple[Heading, Legend]]):
    GROUND = "bar"

    def draw(self, model: tuple[Heading, Legend], width: int, height: int) -> list[Line]:
        heading, legend = model
        space = gap(1, "bar")
        right = [span for piece in legend.pieces() for span in (space, *piece, space)]
        left = [Span(f" {heading.title}", "key")]
        for fact in heading.facts:
            if width_of(left) + 3 + text_width(fact) + width_of(right) < width:
                left.append(Span(f" · {fact}", "bar"))
        return [spread(left, right, width, "bar")]


class Typing(NamedTuple):
    label: str
    field: Line


class Footer(Area[Legend | Typing]):
    """As many of the keys as fit, the most useful first; or a line being typed."""

    GROUND = "bar"

    def draw(self, model: Legend | Typing, width: int, height: int) -> list[Line]:
        if isinstance(model, Typing):
            return [[Span(f" {model.label} ", "key"), *model.field]]
        return [[gap(1, "bar"), *row] for row in flowed(model.pieces(), width - 2, 2, "bar")]
