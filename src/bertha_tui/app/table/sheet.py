"""The score sheet, as it is kept on paper: a column for each player and a line for each deal."""

from collections.abc import Sequence

from bertha_core.client.narration import who
from bertha_core.client.results import ladder
from bertha_core.engine.scoring import Tally
from bertha_core.protocol.views import TableView
from bertha_tui.app.spans import Line, Span, centred, fitted, shortened, width_of

_PENCIL, _INK, _RULING = "pencil on paper", "ink on paper", "ruling on paper"
_RED, _BLUE = "hearts on paper", "robe on paper"
_WIDEST_COLUMN = 18
_FULL_COLUMN = 13


def score_sheet(view: TableView, width: int) -> list[Line]:
    """Each entry is the contract, ticked if it was made, then the points and the running total."""
    play = view.play
    if not play:
        return []
    seats = range(len(play.seats))
    margin = 5 if width >= 60 else 2
    column = min(_WIDEST_COLUMN, (width - margin - 1) // len(seats) - 1)

    def row(first: str, cells: Sequence[Line], role: str = _PENCIL) -> Line:
        line = [Span(first.rjust(min(margin, 4)).ljust(margin), role)]
        for seat, cell in enumerate(cells):
            line += [Span("│", _RULING if seat else _RED), *fitted(cell, column, _PENCIL)]
        return centred([*line, Span(" ", _PENCIL)], width)

    def rule(sign: str) -> Line:
        return row(sign * margin, [[Span(sign * column, _RULING)]] * len(seats), _RULING)

    def middle(text: str, role: str) -> Line:
        words = shortened(text, column)
        return centred([Span(words, role)], column, role)

    lines = [row("", [middle(who(view, seat), _INK) for seat in seats])]
    if column >= _FULL_COLUMN:
        lines.append(
            row(
                "deal" if margin > 2 else "",
                [[Span("no.".ljust(column - 9) + "pts total", _PENCIL)]] * len(seats),
            )
        )
    lines.append(rule("─"))
    digits = len(str(max(each.score for each in play.seats)))
    for deal, tallies in enumerate(play.sheet, 1):
        lines.append(row(str(deal), [_entry(tally, column, digits) for tally in tallies]))
    if play.in_play:
        lines.append(row(str(play.deal), [[Span(f"{s.contract:>2}…", _BLUE)] for s in play.seats]))
    lines.append(rule("═"))
    totals = [[Span(f"{each.score}".rjust(column), _INK)] for each in play.seats]
    lines.append(row("pts" if margin > 2 else "=", totals))
    ladders = [ladder(play, seat) for seat in seats]
    made = [[Span(f"{each.made}/{each.rungs}".rjust(column), _BLUE)] for each in ladders]
    lines.append(row("made" if margin > 2 else "✓", made))
    return [*lines, [], centred([Span("✓ made   ★ went out   … playing now", "dim")], width)]


def _entry(tally: Tally, column: int, digits: int) -> Line:
    """`digits` is the width of the largest total, so that every entry has the same parts."""
    mark = Span("★", _RED) if tally.out else Span("✓" if tally.down else " ", _BLUE)
    hand = [Span(f"{tally.contract:>2}", _BLUE if tally.down else _PENCIL), mark]
    total = str(tally.score)
    if column >= _FULL_COLUMN:
        points = f"+{tally.points}" if tally.points else "-"
        return [*hand, Span(points.rjust(column - 9), _PENCIL), Span(total.rjust(6), _INK)]
    if column < 3 + digits:
        hand = [mark]
    return [*hand, Span(total.rjust(column - width_of(hand)), _INK)]
