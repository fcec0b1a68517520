"""The middle of the table: the two piles, and beside them whatever matters most just now."""

from collections.abc import Sequence
from typing import NamedTuple

from bertha_core.engine.cards import Card
from bertha_core.protocol.events import Said
from bertha_tui.app.faces import back, chips, face, role_of
from bertha_tui.app.spans import Line, Span, beside, gap, indented, wrapped
from bertha_tui.app.widgets.area import Area


class Piles(NamedTuple):
    stock: int
    discard: Card | None


class Options(NamedTuple):
    labels: tuple[str, ...]
    chosen: int


class Centre(NamedTuple):
    """`notes` are (text, role). They come first, and the log and the chat get what is left."""

    piles: Piles | None
    notes: tuple[tuple[str, str], ...] = ()
    log: tuple[str, ...] = ()
    chat: tuple[Said, ...] = ()
    options: Options | None = None


class Middle(Area[Centre]):
    def draw(self, model: Centre, width: int, height: int) -> list[Line]:
        if model.piles is None:
            return indented(_talk(model, width - 4, height), 2)
        if width < 72 or height < 4:
            busy = model.options or len(_notes(model, width - 2)) >= height
            rows = [] if busy else [_piles_in_a_line(model.piles)]
            return indented(rows + _talk(model, width - 2, height - len(rows)), 1)
        wide, tall = (7, 5) if height >= 6 else (4, 3)
        column = max(wide, 7) + 1
        left, rows = 2 * column + 3, _piles(model.piles, wide, tall, column)
        talk = _talk(model, width - left - 3, len(rows))
        talk = [[Span("│ ", "dim"), *line] for line in (*talk, *[[]] * len(rows))]
        return beside(rows, left, talk[: len(rows)])


def _piles(piles: Piles, wide: int, tall: int, column: int) -> list[Line]:
    top = piles.discard
    faces = face(top, wide, tall) if top else ["·" * wide] * tall
    rows = [
        [
            gap(3),
            Span(under, "back", "d"),
            gap(column - wide),
            Span(over, role_of(top) if top else "dim", "pile"),
        ]
        for under, over in zip(back(wide, tall, piles.stock), faces, strict=True)
    ]
    return [
        *rows,
        [gap(3), Span("stock".ljust(column), "dim", "d"), Span("discard", "dim", "pile")],
    ]


def _piles_in_a_line(piles: Piles) -> Line:
    return [
        Span("stock ", "dim", "d"),
        Span(f" {piles.stock} ", "back", "d"),
        Span("   discard ", "dim", "pile"),
        *(chips([piles.discard], "pile") if piles.discard else [Span("none", "dim", "pile")]),
    ]


def _notes(model: Centre, width: int) -> list[Line]:
    return [line for text, role in model.notes for line in wrapped(text, width, role)]


def _talk(model: Centre, width: int, height: int) -> list[Line]:
    if model.options:
        return _options(model.options, height)
    notes = _notes(model, width)[:height]
    room = height - len(notes)
    chat = last(chat_lines(model.chat, width), (room + 1) // 2)
    log = log_lines(model.log, width, room - len(chat))
    return notes + log + chat


def _options(options: Options, height: int) -> list[Line]:
    top = max(0, min(options.chosen - height // 2, len(options.labels) - height))
    return [
        [Span(f"▶ {text} ", "turn", f"option:{index}")]
        if index == options.chosen
        else [Span(f"  {text}", "felt", f"option:{index}")]
        for index, text in enumerate(options.labels)
    ][top:]


def last(lines: list[Line], count: int) -> list[Line]:
    return lines[-count:] if count > 0 else []


def log_lines(log: Sequence[str], width: int, room: int) -> list[Line]:
    """The latest turns that fit whole, the newest brightest."""
    lines: list[Line] = []
    for age, text in enumerate(reversed(log)):
        role = "dim" if age else "felt"
        first = wrapped(text, width, role)[0]
        rest = text[len(first[0].text) :].strip()
        more = [first, *indented(wrapped(rest, width - 2, role) if rest else (), 2)]
        if len(lines) + len(more) > room:
            return lines or more[: max(0, room)]
        lines = more + lines
    return lines


def chat_lines(chat: Sequence[Said], width: int) -> list[Line]:
    """The name is styled, and later rows indented, so that no line can pass for another's."""
    lines: list[Line] = []
    for said in chat:
        first, *rest = wrapped(f"{said.name}: {said.text}", width - 2, "strong")
        text, cut = first[0].text, len(said.name) + 1
        lines += [[Span(text[:cut], "gold"), Span(text[cut:], "strong")], *indented(rest, 2)]
    return lines
