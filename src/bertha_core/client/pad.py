"""What a score pad shows: each player's line, what to do next, and the sheet as text."""

from msgspec import Struct

from bertha_core.client.narration import terms, win_of
from bertha_core.client.results import ORDINALS
from bertha_core.engine.pad import entry_of
from bertha_core.engine.phrasing import counted, listed
from bertha_core.engine.scoring import contracts_made, ranks
from bertha_core.protocol.views import PadView, TableView


class PadLine(Struct, frozen=True):
    """One player. `needs` is their next contract in words or, after the game, how far they got."""

    seat: int
    name: str
    needs: str
    remark: str
    score: int


class PadBoard(Struct, frozen=True):
    """`lines` are in the order of the seats until the game ends, and then the best first."""

    headline: str
    lines: tuple[PadLine, ...]
    notes: tuple[str, ...]


def board(view: TableView, pad: PadView) -> PadBoard:
    seats, row, rules = list(range(len(view.chairs))), pad.scores.latest, view.rules
    lines = []
    for seat in seats:
        made = contracts_made(row[seat], rules) if row else 0
        if pad.scores.winners:
            needs = f"{made} of {counted(len(rules.contracts), 'contract')}"
            remark = "wins" if seat in pad.scores.winners else ORDINALS[ranks(row, rules)[seat] - 1]
        else:
            needs = str(rules.contract(pad.scores.contracts[seat]))
            remark = f"contract {made + 1} of {len(rules.contracts)}"
            if rules.must_go_out(pad.scores.contracts[seat]):
                remark += ", must go out"
        lines.append(PadLine(seat, view.names[seat], needs, remark, pad.score(seat)))
    if pad.scores.winners:
        lines.sort(key=lambda line: ranks(row, rules)[line.seat])
    return PadBoard(_headline(view, pad), tuple(lines), tuple(_notes(view, pad)))


def _headline(view: TableView, pad: PadView) -> str:
    if pad.scores.winners:
        return win_of([view.names[seat] for seat in pad.scores.winners])
    return f"Deal {pad.deal}: {view.names[pad.dealer]} deals."


def _notes(view: TableView, pad: PadView) -> list[str]:
    notes, winners = list(pad.changes[-1:]), pad.scores.winners
    made = [contracts_made(tally, view.rules) for tally in pad.scores.latest]
    if winners and sum(each >= made[winners[0]] for each in made) > len(winners):
        notes.insert(0, "Fewer points won it.")
    if pad.uncounted:
        later = counted(pad.uncounted, "later deal")
        notes.append(f"The game ended in deal {pad.deal}. {later}: kept, but not counted.")
    if pad.members and (winners or not made):
        members = listed([view.names[seat] for seat in pad.members])
        notes.append(f"This game counts in the history of {members}.")
    return notes


def sheet_text(view: TableView, pad: PadView) -> str:
    """For a chat, where columns would not line up."""
    shown = board(view, pad)
    played = terms(view.rulebook, len(view.rules.contracts), slow=False, clock=0)
    lines = [f"Big Bertha with real cards ({played})", shown.headline, ""]
    lines += [f"{each.name}: {each.score} points, {_how_far(each, pad)}" for each in shown.lines]
    lines += [""] * bool(pad.scores.sheet)
    for number, entry in enumerate(map(entry_of, pad.scores.sheet), 1):
        hands = (f"{name} {entry.hand_in_words(seat)}" for seat, name in enumerate(view.names))
        lines.append(f"Deal {number}: {', '.join(hands)}")
    return "\n".join(lines)


def _how_far(line: PadLine, pad: PadView) -> str:
    return line.needs if pad.scores.winners else f"on {line.remark}"
