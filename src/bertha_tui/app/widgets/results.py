"""What the board shows after a deal: everyone's leftover cards and points, and who moves on."""

from typing import NamedTuple

from rich.cells import cell_len

from bertha_core.client.narration import clockwise, who
from bertha_core.engine.arranging import sorted_hand
from bertha_core.engine.cards import label
from bertha_core.engine.scoring import contracts_made
from bertha_core.engine.view import View
from bertha_core.protocol.views import TableView
from bertha_tui.app.faces import faces_in_a_row, role_of
from bertha_tui.app.spans import Line, Span, fit, flowed, indented


class Results(NamedTuple):
    view: TableView
    play: View
    top: int = 0

    def lines(self, width: int, height: int) -> list[Line]:
        return _lines(self.view, self.play, width, height)


def _lines(view: TableView, play: View, width: int, height: int) -> list[Line]:
    row, narrow = play.sheet[-1], width < 80
    order = clockwise(view)
    if play.winners:
        order.sort(
            key=lambda n: (n not in play.winners, -contracts_made(row[n], play.rules), row[n].score)
        )
    name_width = min(max(cell_len(who(view, seat)) for seat in order), max(8, width // 6))
    blocks = []
    for seat in order:
        tally, chair = row[seat], view.chairs[seat]
        mark = "★" if seat in play.winners else "✓" if chair.ready else " "
        heading = [
            Span(f"{' ' * (not narrow)}{mark} ", "gold"),
            Span(fit(who(view, seat), name_width), "strong"),
            Span(f" {f'+{tally.points}':>4} ={tally.score:>5}{'' if narrow else ' pts '} "),
            Span(_fate(play, seat, narrow), "good" if tally.down else "gold"),
        ]
        left = sorted_hand(play.seats[seat].left or (), "rank")
        pad = "" if narrow else " "
        cards = [
            Span(pad * (not n) + label(each) + pad, role_of(each)) for n, each in enumerate(left)
        ]
        if left and not narrow and height >= 5 * len(order):
            under = faces_in_a_row(left)
        else:
            under = flowed([cards or [Span("went out", "dim")]], width - 3)
        blocks.append([heading, *indented(under, 2 if narrow else 3)])
    spaced = sum(map(len, blocks)) + len(blocks) <= height
    return [line for block in blocks for line in block + [[]] * spaced]


def _fate(play: View, seat: int, brief: bool) -> str:
    tally, contracts = play.sheet[-1][seat], play.rules.contracts
    made = contracts_made(tally, play.rules)
    if seat in play.winners:
        return "WINNER"
    if play.winners:
        return f"made {made} of {len(contracts)}" + " hands" * (not brief)
    if not tally.down:
        return f"repeats {tally.contract}" if brief else f"not down: repeats hand {tally.contract}"
    return (
        f"on to {contracts[made]}"
        if brief
        else f"made hand {tally.contract}: moves on to hand {contracts[made]}"
    )
