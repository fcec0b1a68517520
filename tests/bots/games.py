"""Games and views for the bots' tests."""

from functools import cache
from random import Random

from msgspec.structs import replace

from bertha_core.bots.arena import seeded_game
from bertha_core.bots.levels import BOTS, choose
from bertha_core.bots.memory import Memory
from bertha_core.engine.cards import parse_cards
from bertha_core.engine.deal import dealt
from bertha_core.engine.game import Game, apply
from bertha_core.engine.laying import without
from bertha_core.engine.log import TurnedUp
from bertha_core.engine.melds import TableMeld
from bertha_core.engine.moves import Discard, Draw, NextDeal, Play
from bertha_core.engine.notation import read_step
from bertha_core.engine.rules import PRESETS, Rules
from bertha_core.engine.shuffle import Shuffler
from bertha_core.engine.view import SeatView, view
from bertha_core.store.record import Record
from tests.engine.playing import DECK, any_rulebook

NAMES = ("North", "East", "South", "West", "Centre", "Corner")
ONE_AWAY = "9c 9d 9h Kd Kh 3s 5d 7h Js Ad 4c 6s Qc"
HOUSES = (
    *(rules for name, rules in PRESETS.items() if name != "frustration"),
    Rules(False, False, True, "own", False, "lowest"),
    Rules(swap_twos=True, ace_low=False),
)
OTHER_TABLES = [
    (6, PRESETS["frustration"]),
    (2, PRESETS["frustration"]),
    *((2 + seed % 3, any_rulebook(Random(seed))) for seed in range(4)),
]


@cache
def deals() -> tuple[tuple[Game, ...], ...]:
    """Every moment of a deal for each house, on mixed contracts, by bots that change each move."""
    random, played = Random(1), []
    tables = [(3 + number % 3, rules) for number, rules in enumerate(HOUSES * 2)]
    for number, (seats, rules) in enumerate(tables + OTHER_TABLES):
        game = seeded_game(seats, rules, 1, number)
        contracts = tuple(random.choice(rules.contracts) for _ in game.deal.hands)
        moments = [replace(game, deal=replace(game.deal, contracts=contracts))]
        while not (game := moments[-1]).deal.is_over:
            seat, level = game.deal.turn, random.choice(("easy", "normal", "expert"))
            move = choose(level, view(game, seat), number)
            # One table dawdles through its stock, so that a reshuffle is among the moments.
            if number == 2 and not game.deal.reshuffles:
                move = Discard(game.deal.draws[-1]) if game.deal.has_drawn else Draw("stock")
            moments.append(apply(game, Play(seat, move)))
        played.append(tuple(moments))
    return tuple(played)


def moments_in_play() -> list[Game]:
    return [game for moments in deals() for game in moments[:-1]]


def stacked(*hands: str, top: str, stock: str = "", steps: str = "", contract: int = 1) -> Game:
    """Three seats with seat 0 to start, after these steps. Hands not given are what is left."""
    known = [parse_cards(hand) for hand in hands]
    piles = parse_cards(f"{top} {stock}")
    rest = without(DECK, *piles, *(card for hand in known for card in hand))
    short = 13 * (3 - len(known))
    deck = [*(card for hand in known for card in hand), *rest[:short], *piles, *rest[short:]]
    game = Game(Rules(), Shuffler(b""), dealt(deck, 1, 2, (contract,) * 3))
    for step in filter(str.strip, steps.split("/")):
        game = apply(game, read_step(step.strip()))
    return game


def played_game(bots, rules, seed):
    """The record of a whole game. Each bot is a level or a function."""
    game, steps = seeded_game(len(bots), rules, seed), []
    while not game.winners:
        step, seat = NextDeal(), game.deal.turn
        if not game.deal.is_over:
            step = Play(seat, BOTS.get(bots[seat], bots[seat])(view(game, seat), seed))
        game = apply(game, step)
        steps.append(step)
    return Record("G1", "2026-01-01", NAMES[: len(bots)], rules, game.shuffler, tuple(steps))


def with_hidden_cards_moved(game, seat, random):
    """The same game to this seat, with all that it has not seen dealt again."""
    deal = game.deal
    shown = [*Memory(view(game, seat)).taken]
    shown[seat] = deal.hands[seat]
    hidden = list(deal.stock)
    for hand, cards in zip(deal.hands, shown, strict=True):
        hidden += without(hand, *cards)
    random.shuffle(hidden)
    hands = tuple(
        (*cards, *(hidden.pop() for _ in range(len(hand) - len(cards))))
        for hand, cards in zip(deal.hands, shown, strict=True)
    )
    return replace(game, deal=replace(deal, hands=hands, stock=tuple(hidden)))


def after_draw(hand, *, melds=(), seats=((False, 13), (False, 13)), pile=""):
    """Seat 0's view, given whether each rival is down and how many cards they hold."""
    table = tuple(TableMeld(kind, parse_cards(cards), owner) for owner, kind, cards in melds)
    cards = parse_cards(hand)
    rows = [(any(meld.owner == 0 for meld in table), len(cards)), *seats]
    return replace(
        view(stacked(ONE_AWAY, top="8s", steps="1 draw"), 0),
        hand=cards,
        melds=table,
        seats=tuple(SeatView(1, down, count, 0) for down, count in rows),
        log=tuple(TurnedUp(2, card) for card in parse_cards(pile)),
    )
