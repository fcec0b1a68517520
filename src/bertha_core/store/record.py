"""A finished game as text that a person can read. docs/reference/records.md has the format."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from urllib.parse import quote, quote_plus

from msgspec import Struct

from bertha_core.engine.game import Game, apply, new_game
from bertha_core.engine.moves import Draw, NextDeal, Play, Step
from bertha_core.engine.notation import write_step
from bertha_core.engine.rulebooks import rules_as_text
from bertha_core.engine.rules import HOUSE_RULES, Rules
from bertha_core.engine.shuffle import Shuffler, commitment
from bertha_core.store.saved import TableState

FORMAT = "Big Bertha record"
VERSION = 1
# This follows a move that a bot made for a person.
BY_BOT = "(stand-in)"


class Record(Struct, frozen=True):
    game: str
    date: str
    names: tuple[str, ...]
    rules: Rules
    shuffler: Shuffler
    steps: tuple[Step, ...]
    # The places among the steps of the moves that a bot made for a person.
    stood_in: frozenset[int] = frozenset()

    def games(self) -> Iterator[Game]:
        """The game at the start, and after each step."""
        game = new_game(len(self.names), self.rules, self.shuffler)
        yield game
        for step in self.steps:
            game = apply(game, step)
            yield game


def record_of(state: TableState, steps: Sequence[Step]) -> Record:
    date = datetime.fromtimestamp(state.updated, UTC).date().isoformat()
    shuffler = Shuffler(state.secret, state.cuts)
    return Record(state.game, date, state.names, state.rules, shuffler, tuple(steps))


def write_record(record: Record) -> str:
    tags = [("Format", f"{FORMAT} {VERSION}"), ("Game", record.game), ("Date", record.date)]
    tags += [(f"Seat{seat}", _escaped(name)) for seat, name in enumerate(record.names, 1)]
    usual = rules_as_text(Rules())
    for key, text in rules_as_text(record.rules).items():
        if key in HOUSE_RULES or text != usual[key]:
            tags.append((key.title().replace("_", ""), text))
    tags += [("Commitment", commitment(record.shuffler.secret))]
    tags += [("Secret", record.shuffler.secret.hex())]
    # A cut must come back exactly, however the file is encoded or wrapped: ASCII, and no spaces.
    tags += [("Cut", quote_plus(cut, safe="!,?")) for cut in record.shuffler.cuts]
    lines = [f'[{key} "{value}"]' for key, value in tags]
    steps = zip((NextDeal(), *record.steps), record.games(), strict=True)
    for number, (step, game) in enumerate(steps, -1):
        if isinstance(step, NextDeal):
            lines.append("")
        move, *facts = lines_for(step, game)
        lines += [f"{move} {BY_BOT}" if number in record.stood_in else move, *facts]
    return "\n".join(lines) + "\n"


def lines_for(step: Step, after: Game) -> list[str]:
    """A step's own line, then the facts that follow from it, which a reader can check."""
    deal, line = after.deal, write_step(step)
    if isinstance(step, NextDeal):
        return [
            f"{line} {deal.number}",
            f"dealer {deal.dealer + 1}",
            *(f"cards {seat} {' '.join(hand)}" for seat, hand in enumerate(deal.hands, 1)),
            f"upcard {deal.discards[0]}",
        ]
    lines = [line]
    if isinstance(step, Play) and isinstance(step.move, Draw):
        lines = [f"{line} {deal.draws[-1]}"]
    if isinstance(step, Play) and deal.is_over:
        lines.append("scores " + " ".join(str(tally.score) for tally in after.sheet[-1]))
    if after.winners:
        lines.append("winner " + " ".join(str(seat + 1) for seat in after.winners))
    return lines


def _escaped(name: str) -> str:
    return "".join(quote(char) if char in '%"“”„[]' else char for char in name)
