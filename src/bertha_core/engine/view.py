"""What one seat may know. Secrets stop here: screens, programs and bots get nothing else."""

from msgspec import Struct

from bertha_core.engine.cards import Card
from bertha_core.engine.game import Game, Phase
from bertha_core.engine.laying import Position
from bertha_core.engine.log import Discarded, LogEntry
from bertha_core.engine.melds import TableMeld
from bertha_core.engine.rules import Rules
from bertha_core.engine.scoring import ScoreRow


class SeatView(Struct, frozen=True, omit_defaults=True):
    """One player as all see them. Their leftover cards show once the deal has ended."""

    contract: int
    down: bool
    cards: int
    score: int
    left: tuple[Card, ...] | None = None
    points: int | None = None


class View(Struct, frozen=True):
    """`draws` are the cards that this seat has drawn in this deal, from either pile, in order."""

    phase: Phase
    rules: Rules
    you: int | None
    deal: int
    dealer: int
    turn: int
    hand: tuple[Card, ...]
    draws: tuple[Card, ...]
    stock: int
    discard: Card | None
    seats: tuple[SeatView, ...]
    melds: tuple[TableMeld, ...]
    log: tuple[LogEntry, ...]
    sheet: tuple[ScoreRow, ...]
    last_deal: bool
    winners: tuple[int, ...]

    @property
    def in_play(self) -> bool:
        return self.phase in ("draw", "play")

    @property
    def your_turn(self) -> bool:
        return self.in_play and self.turn == self.you

    @property
    def drawn(self) -> Card | None:
        """The card that you drew, until your turn ends."""
        return self.draws[-1] if self.your_turn and self.phase == "play" else None

    @property
    def position(self) -> Position:
        """Where a seated player stands, for trying lays."""
        assert self.you is not None
        return Position(
            hand=self.hand,
            contract=self.seats[self.you].contract,
            rules=self.rules,
            seat=self.you,
            down=self.seats[self.you].down,
            melds=self.melds,
            first_turn=not any(
                isinstance(entry, Discarded) and entry.seat == self.you for entry in self.log
            ),
        )


def view(game: Game, seat: int | None) -> View:
    """Build the view from nothing, so that a new field of the game is hidden until named here.

    A spectator's seat is None.
    """
    deal, ended = game.deal, game.deal.is_over
    return View(
        phase=game.phase,
        rules=game.rules,
        you=seat,
        deal=deal.number,
        dealer=deal.dealer,
        turn=deal.log[-1].seat if ended else deal.turn,
        hand=() if seat is None else deal.hands[seat],
        draws=() if seat is None else deal.draws_of(seat),
        stock=len(deal.stock),
        discard=deal.discards[-1] if deal.discards else None,
        seats=tuple(
            SeatView(
                contract=deal.contracts[other],
                down=deal.is_down(other),
                cards=len(hand),
                score=game.sheet[-1][other].score if game.sheet else 0,
                left=hand if ended else None,
                points=game.sheet[-1][other].points if ended else None,
            )
            for other, hand in enumerate(deal.hands)
        ),
        melds=deal.melds,
        log=deal.log,
        sheet=game.sheet,
        last_deal=game.last_deal,
        winners=game.winners,
    )
