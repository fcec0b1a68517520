"""A whole game. It is its rules, its shuffler and its steps, and nothing else."""

from collections.abc import Iterable
from functools import reduce
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from bertha_core.engine.deal import Deal, dealt, discard, draw, lay
from bertha_core.engine.moves import Discard, Draw, LastDeal, Lay, Move, NextDeal, Play, Step
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import MAX_SEATS, MIN_SEATS, Rules
from bertha_core.engine.scoring import (
    ScoreRow,
    Sheet,
    after_deal,
    at_the_start,
    next_contracts,
    winners,
)
from bertha_core.engine.shuffle import Shuffler

Phase = Literal["draw", "play", "scored", "over"]


class Game(Struct, frozen=True):
    rules: Rules
    shuffler: Shuffler
    deal: Deal
    sheet: tuple[ScoreRow, ...] = ()
    last_deal: bool = False

    @property
    def winners(self) -> tuple[int, ...]:
        if not self.deal.is_over:
            return ()
        return winners(self.sheet[-1], self.rules, last_deal=self.last_deal)

    @property
    def phase(self) -> Phase:
        if self.deal.is_over:
            return "over" if self.winners else "scored"
        return "play" if self.deal.has_drawn else "draw"


def check_seats(seats: int) -> None:
    if not MIN_SEATS <= seats <= MAX_SEATS:
        raise Refusal("bad_seats", f"Big Bertha is for {MIN_SEATS} to {MAX_SEATS} players.")


def new_game(seats: int, rules: Rules, shuffler: Shuffler) -> Game:
    check_seats(seats)
    contracts, deck = at_the_start(rules, seats).contracts, rules.deck(seats)
    deal = dealt(shuffler.shuffled(deck, 1), 1, shuffler.first_dealer(seats), contracts, rules)
    return Game(rules, shuffler, deal)


def apply(game: Game, step: Step) -> Game:
    """The game after one step, or a Refusal."""
    if game.phase == "over":
        raise Refusal("game_over", "The game is over.")
    match step:
        case Play(seat, move):
            return _played(game, seat, move)
        case NextDeal():
            return _next_deal(game)
        case LastDeal():
            if game.last_deal:
                raise Refusal("already_last", "This is the last deal already.")
            return replace(game, last_deal=True)


def replayed(game: Game, steps: Iterable[Step]) -> Game:
    return reduce(apply, steps, game)


def _played(game: Game, seat: int, move: Move) -> Game:
    deal = game.deal
    if deal.is_over:
        raise Refusal("deal_over", "This deal is over; the next starts when everyone is ready.")
    if seat != deal.turn:
        raise Refusal("not_your_turn", "It is not your turn yet.")
    match move:
        case Draw(pile) if not deal.has_drawn:
            deal = draw(deal, pile)
        case Draw():
            raise Refusal("already_drawn", "You have drawn. Lay cards if you can, then discard.")
        case _ if not deal.has_drawn:
            raise Refusal("draw_first", "Draw first, from the stock or the discard pile.")
        case Lay():
            deal = lay(deal, move, game.rules)
        case Discard(card):
            deal = discard(deal, card, game.shuffler)
    return replace(game, deal=deal, sheet=_scored(game, deal) if deal.is_over else game.sheet)


def _scored(game: Game, deal: Deal) -> tuple[ScoreRow, ...]:
    left = [game.rules.hand_cost(hand) for hand in deal.hands]
    down = {meld.owner for meld in deal.melds}
    out = deal.hands.index(()) if () in deal.hands else None
    return after_deal(Sheet(deal.contracts, game.sheet), game.rules, left, down, out).sheet


def _next_deal(game: Game) -> Game:
    last, rules = game.deal, game.rules
    if not last.is_over:
        raise Refusal("deal_not_over", "This deal is still being played.")
    number, dealer = last.number + 1, (last.dealer + 1) % last.seats
    deck = game.shuffler.shuffled(rules.deck(last.seats), number)
    contracts = next_contracts(game.sheet[-1], rules)
    return replace(game, deal=dealt(deck, number, dealer, contracts, rules))
