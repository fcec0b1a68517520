"""The score sheet: a row for each finished deal, and who wins."""

from msgspec import Struct

from bertha_core.engine.cards import hand_points
from bertha_core.engine.deal import Deal
from bertha_core.engine.rules import Rules


class Tally(Struct, frozen=True):
    """How one player's deal ended. The score is the running total."""

    contract: int
    down: bool
    out: bool
    points: int
    score: int


ScoreRow = tuple[Tally, ...]


def scored(deal: Deal, sheet: tuple[ScoreRow, ...]) -> ScoreRow:
    return tuple(
        Tally(
            contract=deal.contracts[seat],
            down=deal.is_down(seat),
            out=not hand,
            points=hand_points(hand),
            score=hand_points(hand) + (sheet[-1][seat].score if sheet else 0),
        )
        for seat, hand in enumerate(deal.hands)
    )


def contracts_made(tally: Tally, rules: Rules) -> int:
    return rules.contracts.index(tally.contract) + tally.down


def ranks(row: ScoreRow, rules: Rules) -> tuple[int, ...]:
    """Each seat's place after this row, from 1, by the measure that decides the winner."""
    made = [contracts_made(tally, rules) for tally in row]
    by_score_alone = max(made) == len(rules.contracts) and rules.winner == "lowest"
    merits = [(0 if by_score_alone else -made[seat], each.score) for seat, each in enumerate(row)]
    return tuple(1 + sum(other < merit for other in merits) for merit in merits)


def winners(row: ScoreRow, rules: Rules, *, last_deal: bool) -> tuple[int, ...]:
    """Who has won after this row: nobody, while the game goes on."""
    made = [contracts_made(tally, rules) for tally in row]
    finished = max(made) == len(rules.contracts)
    if not finished and not last_deal:
        return ()
    anyone = finished and rules.winner == "lowest"
    contenders = [seat for seat in range(len(row)) if anyone or made[seat] == max(made)]
    lowest = min(row[seat].score for seat in contenders)
    return tuple(seat for seat in contenders if row[seat].score == lowest)
