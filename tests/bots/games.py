"""Games and views for the bots' tests."""

from functools import cache
from random import Random

from msgspec.structs import replace

from bertha_core.bots.arena import seeded_game
from bertha_core.bots.levels import choose
from bertha_core.engine.cards import DECK, parse_cards
from bertha_core.engine.deal import dealt
from bertha_core.engine.game import Game, apply
from bertha_core.engine.laying import without
from bertha_core.engine.moves import Discard, Draw, Play
from bertha_core.engine.notation import read_step
from bertha_core.engine.rules import PRESETS, Rules
from bertha_core.engine.shuffle import Shuffler
from bertha_core.engine.view import view

NAMES = ("North", "East", "South", "West", "Centre")
HOUSES = (
    *PRESETS.values(),
    Rules(False, False, True, "own", False, "lowest"),
    Rules(swap_twos=True, ace_low=False),
)


@cache
def deals() -> tuple[tuple[Game, ...], ...]:
    """Every moment of a deal for each house, on mixed contracts, by bots that change each move."""
    luck, played = Random(1), []
    for number, rules in enumerate(HOUSES * 2):
        game = seeded_game(3 + number % 3, rules, 1, number)
        contracts = tuple(luck.choice(rules.contracts) for _ in game.deal.hands)
        moments = [replace(game, deal=replace(game.deal, contracts=contracts))]
        while not (game := moments[-1]).deal.is_over:
            seat, level = game.deal.turn, luck.choice(("easy", "normal", "expert"))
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
