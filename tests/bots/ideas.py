"""What each of the expert's ideas is worth: python -m tests.bots.ideas [NAME | KEY=VALUE,...] ...

Whole games are too noisy to tell ideas apart, so this plays single deals against three `normal`
bots, the same deals for every variant, and prints each one's difference from the expert.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import sqrt
from random import Random
from statistics import fmean, stdev
from time import process_time

from msgspec.structs import replace

from bertha_core.bots import expert, normal
from bertha_core.bots.card_values import CardValues
from bertha_core.bots.memory import Memory
from bertha_core.bots.rivals import threats
from bertha_core.bots.style import Style
from bertha_core.engine.cards import DECK, hand_points
from bertha_core.engine.deal import Deal, dealt
from bertha_core.engine.game import Game, apply
from bertha_core.engine.log import Discarded
from bertha_core.engine.moves import Discard, Draw, Lay, Play
from bertha_core.engine.rules import preset
from bertha_core.engine.shuffle import Shuffler
from bertha_core.engine.view import view

SEATS = 4
# Points only break ties, so it takes this many to be worth a contract.
POINTS_A_CONTRACT = 500
PLAYOUTS = 8


def played_out(game, bots):
    while not game.deal.is_over:
        seat = game.deal.turn
        move = bots[seat](view(game, seat), 0)
        game = apply(game, Play(seat, move))
        # Burning a card for each discard taken keeps everyone's later draws the same in every
        # variant, which removes much of the noise from their differences.
        if move == Draw("discard"):
            stock = game.deal.stock
            game = replace(game, deal=replace(game.deal, stock=stock[1:] + stock[:1]))
    return game


def lead(game, seat):
    """The contracts that the seat gained on its rivals in this deal, the leaders counting most."""
    deal = game.deal
    gains = [
        deal.is_down(other) - hand_points(hand) / POINTS_A_CONTRACT
        for other, hand in enumerate(deal.hands)
    ]
    return gains[seat] - sum(map(float.__mul__, threats(view(game, seat)), gains))


def sampled(seen, luck):
    """A whole game that agrees with all that the seat has seen."""
    memory = Memory(seen)
    unseen = list(memory.unseen.elements())
    luck.shuffle(unseen)
    hands = tuple(
        seen.hand
        if seat == seen.you
        else (*known, *(unseen.pop() for _ in range(seen.seats[seat].cards - len(known))))
        for seat, known in enumerate(memory.taken)
    )
    turns = sum(isinstance(entry, Discarded) for entry in seen.log)
    contracts = tuple(seat.contract for seat in seen.seats)
    deal = Deal(
        seen.deal, seen.dealer, contracts, hands, tuple(unseen), tuple(memory.pile), seen.log
    )
    deal = replace(deal, melds=seen.melds, turns=turns, draws=seen.hand[:1] * (turns + 1))
    return Game(seen.rules, Shuffler(b""), deal)


def with_playouts(seen, seed):
    """Choose between the two best discards by playing whole sampled deals to their end."""
    move = expert.choose(seen, seed)
    cards = CardValues(seen, seen.position).discards()[:2]
    if move != Discard(cards[0]) or len(cards) < 2:
        return move
    luck = Random(len(seen.log))
    games = [sampled(seen, luck) for _ in range(PLAYOUTS)]

    def total(card):
        thrown = (apply(game, Play(seen.you, Discard(card))) for game in games)
        return sum(lead(played_out(game, [normal.choose] * SEATS), seen.you) for game in thrown)

    return Discard(max(cards, key=total))


def holding_back(seen, seed):
    """Lay nothing until somebody else is down, unless it is to go out."""
    move = expert.choose(seen, seed)
    if isinstance(move, Lay) and not seen.melds and len(move.cards) < len(seen.hand) - 1:
        return Discard(CardValues(seen, seen.position).discards()[0])
    return move


NAMED = {
    "expert": expert.choose,
    "normal": normal.choose,
    "playouts": with_playouts,
    "holding-back": holding_back,
}


def variant(name):
    if name in NAMED:
        return NAMED[name]
    weights = {key: float(value) for key, value in (part.split("=") for part in name.split(","))}
    return partial(expert.choose, style=Style(**weights))


def one_deal(name, rules, seed, number):
    """The lead that the variant gains in seat 0, and the seconds that the deal took."""
    luck = Random(f"{seed} {number}")
    stage = luck.randint(1, 10)
    contracts = tuple(min(10, max(1, stage + luck.randint(-1, 1))) for _ in range(SEATS))
    deal = dealt(luck.sample(DECK, len(DECK)), 1, number % SEATS, contracts)
    started = process_time()
    bots = [variant(name)] + [normal.choose] * (SEATS - 1)
    game = played_out(Game(preset(rules), Shuffler(b""), deal), bots)
    return lead(game, 0), process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="+")
    parser.add_argument("--deals", type=int, default=4000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rules", default="cutthroat")
    options = parser.parse_args()
    baseline = None
    with ProcessPoolExecutor() as pool:
        for name in ("expert", *options.variants):
            play = partial(one_deal, name, options.rules, options.seed)
            leads, seconds = zip(*pool.map(play, range(options.deals), chunksize=10), strict=True)
            gaps = list(map(float.__sub__, leads, baseline)) if baseline else leads
            baseline = baseline or leads
            margin = 1.96 * stdev(gaps) / sqrt(len(gaps))
            print(
                f"{name:40} {100 * fmean(gaps):+5.1f} ±{100 * margin:.1f} contracts in 100 deals,"
                f" {1000 * fmean(seconds):.0f} ms a deal",
                flush=True,
            )


if __name__ == "__main__":
    main()
