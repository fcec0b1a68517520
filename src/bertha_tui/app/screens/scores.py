"""The score sheet, as it would be kept on paper, with the ladder and a chart of the race."""

from rich.cells import cell_len

from bertha_core.client.narration import who
from bertha_core.engine.scoring import Tally, contracts_made
from bertha_core.engine.view import View
from bertha_tui.app.menu import Menu
from bertha_tui.app.spans import Line, Span, fit, wrapped

_BARS = "▁▂▃▄▅▆▇█"


class Scores(Menu):
    HEADING = "Score sheet"

    def above(self, width: int) -> list[Line]:
        view = self.visit.view
        if not view or not view.play:
            return []
        names = [who(view, seat) for seat in range(len(view.chairs))]
        key = "Each entry is the hand played (✓ made, ★ went out, · to repeat) and the total score."
        return [
            *_ladder(view.play, names, width),
            [],
            *_paper(view.play, names, width),
            [],
            *wrapped(key, width, "dim"),
        ]

    def cue(self) -> str:
        return "Low scores are good."


def _ladder(play: View, names: list[str], width: int) -> list[Line]:
    """Each player's rung, and how they climbed: one bar for each deal."""
    rungs, name_width = len(play.rules.contracts), min(max(map(cell_len, names)), width // 5)
    step = " " * (width >= 70)
    ladder_width = max(6, rungs * (1 + len(step))) + 1
    room = max(1, width - name_width - ladder_width - 1)
    lines = [[Span(" " * (name_width + 1) + f"{'Ladder':<{ladder_width}}The race", "gold")]]
    for seat, name in enumerate(names):
        climb = [contracts_made(row[seat], play.rules) for row in play.sheet]
        made = climb[-1] if climb else 0
        ladder = step.join(("●" * made + "▶" + "○" * rungs)[:rungs])
        bars = [_BARS[each * (len(_BARS) - 1) // rungs] for each in climb[-room:]]
        chart = "".join(bar * (2 if 2 * len(bars) <= room else 1) for bar in bars)
        lines.append(
            [
                Span(fit(name, name_width) + " ", "strong"),
                Span(fit(ladder, ladder_width)),
                Span(chart, "good"),
            ]
        )
    return lines


def _paper(play: View, names: list[str], width: int) -> list[Line]:
    margin = 5 if width >= 70 else 2
    column = min(17, (width - margin - (margin > 2)) // len(names))

    def row(first: str, cells: list[str]) -> Line:
        text = fit(first, margin) + "".join(fit(cell, column) for cell in cells)
        return [Span(f" {text}" if margin > 2 else text, "field")]

    def entry(tally: Tally) -> str:
        mark = "★" if tally.out else "✓" if tally.down else "·"
        gained = f"{tally.points:>+5} =" if column >= 14 else ""
        return f"{tally.contract:>2}{mark}{gained}{tally.score:>4}"

    lines = [row("Deal" * (margin > 2), [" " + name for name in names])]
    lines.append([Span("─" * (margin + (margin > 2) + column * len(names)), "field")])
    lines += [
        row(f"{n:>2}", [entry(each) for each in tallies]) for n, tallies in enumerate(play.sheet, 1)
    ]
    if play.in_play:
        lines.append(row(f"{play.deal:>2}", [f"{seat.contract:>2} …" for seat in play.seats]))
    return lines
