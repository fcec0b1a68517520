"""Games to test with: set up card by card, or played at random."""

from collections import Counter
from contextlib import contextmanager, suppress
from random import Random

import pytest
from msgspec.structs import replace

from bertha_core.bots.levels import choose
from bertha_core.engine.cards import FACES, parse_cards
from bertha_core.engine.contracts import SHORTEST, Need
from bertha_core.engine.deal import Deal
from bertha_core.engine.game import Game, apply, new_game
from bertha_core.engine.legal_moves import adds_for, melds_from, swaps_for
from bertha_core.engine.log import TurnedUp
from bertha_core.engine.melds import Meld, TableMeld
from bertha_core.engine.moves import Add, Discard, Draw, LastDeal, Lay, NextDeal, Play, Swap
from bertha_core.engine.notation import read_step
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import Points, Rules
from bertha_core.engine.shuffle import Shuffler
from bertha_core.engine.view import view

SHUFFLER = Shuffler(bytes(range(32)))
DECK = Rules().deck(4)


@contextmanager
def refused(code, message=None):
    with pytest.raises(Refusal) as caught:
        yield
    assert caught.value.code == code
    assert message in (None, caught.value.message)


def meld(text, owner=None):
    kind, cards = text.split(maxsplit=1)
    if owner is None:
        return Meld(kind, parse_cards(cards))
    return TableMeld(kind, parse_cards(cards), owner)


def drawn(hand, *melds, contract=1, turns=3, others=("3c", "4c"), **rules):
    """A game in which the first seat holds this hand and has just drawn."""
    hands = tuple(map(parse_cards, (hand, *others)))
    contracts = (contract,) * len(hands)
    deal = Deal(1, len(hands) - 1, contracts, hands, FACES, ("8d",), (TurnedUp(2, "8d"),), melds)
    deal = replace(deal, turns=turns, draws=("8d",) * (turns + 1))
    return Game(Rules(**rules), SHUFFLER, deal)


def after(game, *lines):
    for line in lines:
        game = apply(game, read_step(line))
    return game


def all_cards(deal):
    melded = [card for each in deal.melds for card in each.cards]
    return Counter([*sum(deal.hands, ()), *deal.stock, *deal.discards, *melded])


def any_rules(luck):
    return Rules(
        first_turn_out=luck.random() < 0.5,
        adjacent_twos=luck.random() < 0.5,
        swap_twos=luck.random() < 0.5,
        add_to=luck.choice(["any", "own"]),
        ace_low=luck.random() < 0.5,
        winner=luck.choice(["first", "lowest"]),
        contracts=tuple(sorted(luck.sample(range(1, 11), luck.randint(1, 2)))),
    )


def any_contract(luck, hand_size):
    while True:
        kinds = luck.choices(["set", "run"], k=luck.randint(1, 4))
        longest = max(3, hand_size // len(kinds) + 1)
        needs = tuple(Need(kind, luck.randint(SHORTEST[kind], longest)) for kind in kinds)
        if sum(need.size for need in needs) <= hand_size:
            return needs


def any_rulebook(luck, contracts=10):
    """Any legal rules at all, with a ladder of this length."""
    hand_size = luck.choice([7, 8, 9, 10, 11, 12, 13, 13, 13])
    return Rules(
        first_turn_out=luck.random() < 0.5,
        adjacent_twos=luck.random() < 0.6,
        swap_twos=luck.random() < 0.5,
        add_to=luck.choice(["any", "any", "own"]),
        ace_low=luck.random() < 0.6,
        winner=luck.choice(["first", "lowest", "out"]),
        ladder=tuple(any_contract(luck, hand_size) for _ in range(contracts)),
        hand_size=hand_size,
        jokers=luck.random() < 0.5,
        suited_runs=luck.random() < 0.6,
        wild_limit=luck.choice(["none", "half", "fewer"]),
        extra_melds=luck.random() < 0.6,
        points=luck.choice([Points(), Points(*(luck.randint(0, 100) for _ in range(4)))]),
    )


def wild_step(game, luck):
    """A step made with no regard for the rules, though often nearly right."""
    deal = game.deal
    seat = deal.turn if luck.random() < 0.9 else luck.randrange(-1, 6)
    hand = deal.hands[deal.turn] or DECK

    def card():
        return luck.choice(hand if luck.random() < 0.9 else DECK)

    def some(make):
        return tuple(make() for _ in range(luck.choice([0, 0, 1, 1, 2])))

    def index():
        return luck.randint(-1, len(deal.melds))

    def cards():
        return tuple(card() for _ in range(luck.randint(0, 5)))

    lay = Lay(
        some(lambda: Swap(index(), card())),
        some(lambda: Meld(luck.choice(["set", "run"]), cards())),
        some(lambda: Add(index(), card(), luck.choice(["low", "high", None]))),
    )
    move = luck.choice([Draw(luck.choice(["stock", "discard"])), Discard(card()), lay, lay, lay])
    return Play(seat, move) if luck.random() < 0.97 else NextDeal()


def likely_step(game, luck):
    """Mostly what the normal bot would do, so that games get somewhere; else a small lay."""
    if game.phase == "scored":
        return LastDeal() if game.deal.number > 3 else NextDeal()
    seen = view(game, game.deal.turn)
    position, card = seen.position, luck.choice(seen.hand)
    if seen.phase == "play" and position.down and luck.random() < 0.5:
        lays = [Lay(adds=(add,)) for add in adds_for(position, card)]
        for swap in swaps_for(position, card):
            two = next(each for each in position.melds[swap.meld].cards if each[0] == "2")
            lays += [Lay((swap,), adds=(add,)) for add in adds_for(position, two)]
        with suppress(Refusal):
            picked = luck.sample(seen.hand, min(3, len(seen.hand)))
            lays += [Lay(melds=(each,)) for each in melds_from(picked, game.rules)]
        if lays:
            return Play(seen.you, luck.choice(lays))
    return Play(seen.you, choose("normal", seen, 0))


def random_play(seed):
    """(game, step, the next game or the refusal) for each step tried in one whole game."""
    luck = Random(seed)
    game = new_game(luck.randint(3, 5), any_rules(luck), Shuffler(luck.randbytes(32)))
    while game.phase != "over":
        step = (wild_step if luck.random() < 0.3 else likely_step)(game, luck)
        try:
            outcome = apply(game, step)
        except Refusal as refusal:
            yield game, step, refusal
        else:
            yield game, step, outcome
            game = outcome
