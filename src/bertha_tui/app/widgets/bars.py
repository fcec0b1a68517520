"""The one-line areas that frame every screen: the header, the prompt and the keys."""

from typing import NamedTuple

from rich.cells import cell_len

from bertha_tui.app.spans import Line, Span, flowed, gap, spread, width_of, wrapped
from bertha_tui.app.widgets.area import Area

_ARROWS = {"←→": "arrows", "↑↓": "up/down", "→": "right", "←": "left"}
_KEY_NAMES = {
    "→": "right",
    "←": "left",
    "←→": "right",
    "↑↓": "down",
    "<>": ">",
    "space": " ",
    "esc": "escape",
}


class Hint(NamedTuple):
    key: str
    does: str

    def drawn(self) -> Line:
        action = _KEY_NAMES.get(self.key, self.key)
        return [Span(self.key, "key", action), Span(f" {self.does}", "bar", action)]


def spelled_out(hints: tuple[Hint, ...]) -> tuple[Hint, ...]:
    """Without arrows, which in ASCII would look like the keys < and >."""
    return tuple(hint._replace(key=_ARROWS.get(hint.key, hint.key)) for hint in hints)


class Heading(NamedTuple):
    """`facts` are in order of importance: the last go first when there is no room."""

    title: str
    facts: tuple[str, ...] = ()
    hints: tuple[Hint, ...] = ()


class Header(Area[Heading]):
    GROUND = "bar"

    def draw(self, model: Heading, width: int, height: int) -> list[Line]:
        right = [
            span for hint in model.hints for span in (gap(1, "bar"), *hint.drawn(), gap(1, "bar"))
        ]
        left = [Span(f" {model.title}", "key")]
        for fact in model.facts:
            if width_of(left) + 3 + cell_len(fact) + width_of(right) < width:
                left.append(Span(f" · {fact}", "bar"))
        return [spread(left, right, width, "bar")]


class Cue(NamedTuple):
    text: str
    role: str = "bar"


class Prompt(Area[Cue]):
    """What you can do now."""

    def draw(self, model: Cue, width: int, height: int) -> list[Line]:
        rows = wrapped(model.text, width - 2, model.role)
        rest = " ".join(row[0].text for row in rows[height - 1 :])
        rows[height - 1 :] = [[Span(rest, model.role)]]
        rows += [[]] * height
        return [spread([gap(1, model.role), *row], [], width, model.role) for row in rows[:height]]


class Typing(NamedTuple):
    label: str
    field: Line


class Keys(Area[tuple[Hint, ...] | Typing]):
    """As many of the keys as fit, the most useful first; or the chat line being typed."""

    GROUND = "bar"

    def draw(self, model: tuple[Hint, ...] | Typing, width: int, height: int) -> list[Line]:
        if isinstance(model, Typing):
            return [[Span(f" {model.label} ", "key"), *model.field]]
        rows = flowed((hint.drawn() for hint in model), width - 2, 2, "bar")
        return [[gap(1, "bar"), *row] for row in rows]
