"""The score sheet: a row for each finished deal, who moves up the ladder, and who wins.

It has no cards in it, so a deal played with real ones is scored by the same code.
"""

from collections.abc import Collection, Sequence

from msgspec import Struct

from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import Rules


class Tally(Struct, frozen=True):
    """How one player's deal ended. The score is the running total."""

    contract: int
    down: bool
    out: bool
    points: int
    score: int


ScoreRow = tuple[Tally, ...]


class Sheet(Struct, frozen=True):
    """A game between deals. `contracts` is the one that each seat plays next."""

    contracts: tuple[int, ...]
    sheet: tuple[ScoreRow, ...] = ()
    winners: tuple[int, ...] = ()

    @property
    def latest(self) -> ScoreRow:
        """The last row, which is empty until a deal has ended."""
        return self.sheet[-1] if self.sheet else ()


def at_the_start(rules: Rules, seats: int) -> Sheet:
    return Sheet((rules.contracts[0],) * seats)


def after_deal(
    before: Sheet,
    rules: Rules,
    left: Sequence[int],
    down: Collection[int],
    out: int | None,
    *,
    last_deal: bool = False,
) -> Sheet:
    """The game after a deal that left each seat these points. Whoever is out is down too."""
    _check_ending(before, rules, left, down, out)
    row = tuple(
        Tally(
            contract=contract,
            down=seat in down or seat == out,
            out=seat == out,
            points=left[seat],
            score=left[seat] + (before.sheet[-1][seat].score if before.sheet else 0),
        )
        for seat, contract in enumerate(before.contracts)
    )
    won = winners(row, rules, last_deal=last_deal)
    return Sheet(next_contracts(row, rules), (*before.sheet, row), won)


def _check_ending(
    before: Sheet, rules: Rules, left: Sequence[int], down: Collection[int], out: int | None
) -> None:
    seats, points = len(before.contracts), rules.points
    most = rules.hand_size * max(points.wild, points.ace, points.high, points.low)
    if before.winners:
        raise Refusal("game_over", "The game is over.")
    if len(left) != seats:
        raise Refusal("bad_score", f"Give points for all {seats} players; this has {len(left)}.")
    if any(seat not in range(seats) for seat in (*down, out or 0)):
        raise Refusal("bad_score", f"There is no such seat; the table has {seats}.")
    if out is not None and left[out]:
        raise Refusal("bad_score", "Whoever went out has no cards left, and so no points.")
    for each in left:
        if not 0 <= each <= most:
            raise Refusal("bad_score", f"A hand costs from 0 to {most} points, not {each}.")


def contracts_made(tally: Tally, rules: Rules) -> int:
    is_made = tally.out if rules.must_go_out(tally.contract) else tally.down
    return rules.contracts.index(tally.contract) + is_made


def next_contracts(row: ScoreRow, rules: Rules) -> tuple[int, ...]:
    """What each seat plays after this row. Whoever has finished stays on the last."""
    last = len(rules.contracts) - 1
    return tuple(rules.contracts[min(last, contracts_made(tally, rules))] for tally in row)


def ranks(row: ScoreRow, rules: Rules) -> tuple[int, ...]:
    """Each seat's place after this row, from 1, by the measure that decides the winner."""
    made = [contracts_made(tally, rules) for tally in row]
    by_score_alone = max(made) == len(rules.contracts) and rules.winner == "lowest"
    merits = [(0 if by_score_alone else -made[seat], each.score) for seat, each in enumerate(row)]
    return tuple(1 + sum(other < merit for other in merits) for merit in merits)


def winners(row: ScoreRow, rules: Rules, *, last_deal: bool) -> tuple[int, ...]:
    """Who has won after this row: nobody, while the game goes on."""
    if last_deal or any(contracts_made(tally, rules) == len(rules.contracts) for tally in row):
        return tuple(seat for seat, place in enumerate(ranks(row, rules)) if place == 1)
    return ()
