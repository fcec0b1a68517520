"""The tracker: this deal's discards, and with the coach on, what is still unseen."""

from collections.abc import Mapping

from textual.geometry import Region

from bertha_core.client.narration import clockwise, turn_starts, who
from bertha_core.client.tracker import Tracker
from bertha_core.engine.cards import JOKER, RANKS, SUIT_NAMES, SUIT_SIGNS, Card, labels, rank_label
from bertha_core.protocol.views import TableView
from bertha_tui.app.spans import Line, Span, beside, centred, fit, fitted, gap
from bertha_tui.app.table.boxes import boxed, inner_width, window
from bertha_tui.app.table.canvas import Patch
from bertha_tui.app.table.talk import ChatLines, chat_lines, log_lines, paragraph

_DIM, _TITLE = "dim on panel", "strong on panel"
_GRID_WIDTH, _GRID_ROWS = 28, 5


def unseen_grid(unseen: Mapping[Card, int]) -> list[Line]:
    """A row for each suit and a column for each rank: how many of that card may still come."""
    cells = {rank: 3 if rank == "T" else 2 for rank in RANKS}
    lines = [[Span(" " + "".join(rank_label(r).rjust(cells[r]) for r in RANKS), _DIM)]]
    for suit in "shcd":
        ink = f"{SUIT_NAMES[suit]}_text on panel"
        line = [Span(SUIT_SIGNS[suit], ink)]
        for rank in RANKS:
            count = unseen[Card(rank + suit)]
            line.append(Span("·○●3"[count].rjust(cells[rank]), ink if count else _DIM))
        lines.append(line)
    return lines


def _key(unseen: Mapping[Card, int]) -> Line:
    if JOKER in unseen:
        return [Span(f"● two ○ one  jokers: {unseen[JOKER]}", _DIM)]
    return [Span("● two  ○ one  · none", _DIM)]


def tracker_patch(region: Region, view: TableView, seen: Tracker, scroll: int) -> Patch:
    """The whole tracker, in place of the seats."""
    width = inner_width(region.width)
    unseen: list[Line] = []
    if seen.unseen is not None:
        unseen = [[Span("Unseen  ", _TITLE), *_key(seen.unseen)], *unseen_grid(seen.unseen)]
    is_beside = bool(unseen) and width >= 2 * _GRID_WIDTH
    room = width - _GRID_WIDTH - 2 if is_beside else width
    lines = _cards("The pile", _TITLE, labels(seen.pile[::-1]) or "empty", room)
    for seat in clockwise(view):
        words = f"threw {labels(seen.thrown[seat]) or 'nothing yet'}"
        if seen.taken[seat]:
            words += f", took {labels(seen.taken[seat])}"
        lines += _cards(who(view, seat), f"seat{seat} on panel", words, room)
    lines = beside(lines, room + 2, unseen, "panel") if is_beside else unseen + lines
    shown, hidden = window(lines, width, region.height - 2, scroll)
    title = [Span("This deal's cards", _TITLE)]
    return Patch(region, boxed(shown, region.width, region.height, title), hidden)


def _cards(heading: str, role: str, words: str, width: int) -> list[Line]:
    margin = min(21, max(9, width // 4))
    rows = paragraph(words, width - margin, _DIM)
    first = Span(fit(heading, margin - 1) + " ", role)
    return [[gap(margin, _DIM) if n else first, *row] for n, row in enumerate(rows)]


def side_pane(
    region: Region, view: TableView, seen: Tracker, chat: ChatLines, scroll: int
) -> Patch:
    """The log, the tracker and the chat, one above another."""
    assert view.play
    width, inner = region.width, inner_width(region.width)
    below: list[Line] = []
    if seen.unseen is not None:
        grid = [centred(line, inner, _DIM) for line in unseen_grid(seen.unseen)]
        below += boxed(
            grid, width, _GRID_ROWS + 2, [Span("Unseen", _TITLE)], foot=_key(seen.unseen)
        )
    if seen.unseen is None or region.height >= 30:
        rows = paragraph(labels(seen.pile[::-1]) or "none", inner, _DIM)
        if len(rows) > 2:
            rows[1:] = [fitted([*rows[1], Span(" …", _DIM)], inner, _DIM)]
        below = boxed(rows, width, 4, [Span("Discards, latest first", _TITLE)]) + below
    if said := chat_lines(chat, view.names, inner, (region.height - len(below)) // 2 - 3):
        below += boxed(said, width, len(said) + 2, [Span("Chat", _TITLE)])
    height = region.height - len(below)
    log = log_lines(view, inner, height - 2, scroll)
    lines = boxed(log, width, height, [Span("This deal", _TITLE)]) + below
    return Patch(region, lines, 1 - len(turn_starts(view.play)))
