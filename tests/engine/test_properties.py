"""What holds after every step of seeded random play, under random house rules."""

import pickle
from collections import Counter
from functools import cache
from random import Random

import pytest
from msgspec.structs import asdict, replace

from bertha_core.engine.game import apply
from bertha_core.engine.log import Drew
from bertha_core.engine.melds import check_meld
from bertha_core.engine.moves import Lay, Play
from bertha_core.engine.notation import read_step, write_step
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.shuffle import Shuffler
from bertha_core.engine.view import view
from tests.engine.playing import DECK, all_cards, random_play

SEEDS = range(40)


@cache
def tried():
    return [each for seed in SEEDS for each in random_play(seed)]


@pytest.fixture
def made():
    return [each for each in tried() if not isinstance(each[2], Refusal)]


def test_the_games_cover_the_rules(made):
    for key in ("first_turn_out", "adjacent_twos", "swap_twos", "add_to", "ace_low", "winner"):
        assert len({getattr(game.rules, key) for game, _, _ in made}) == 2
    assert {n for game, _, _ in made for n in game.deal.contracts} == set(range(1, 11))
    lays = [s.move for _, s, _ in made if isinstance(s, Play) and isinstance(s.move, Lay)]
    assert all(any(asdict(lay)[part] for lay in lays) for part in ("swaps", "melds", "adds"))
    assert any(game.deal.reshuffles for game, _, _ in made)


def test_there_are_always_the_same_104_cards(made):
    for _, _, game in made:
        assert all_cards(game.deal) == Counter(DECK)


def test_every_deal_and_game_ends(made):
    assert sum(game.phase == "over" for _, _, game in made) == len(SEEDS)
    for _, _, game in made:
        assert game.deal.turns <= 40 * game.deal.seats
        assert game.phase != "draw" or (game.deal.stock and game.deal.discards)


def test_melds_stay_legal_and_only_grow(made):
    for before, _, game in made:
        if game.deal.melds != before.deal.melds and game.deal.number == before.deal.number:
            for each in game.deal.melds:
                check_meld(each, game.rules)
            for old, new in zip(before.deal.melds, game.deal.melds, strict=False):
                assert (new.kind, new.owner) == (old.kind, old.owner)
                assert old.kind == "set" or set(old.places) <= set(new.places)


def test_a_refused_move_changes_nothing():
    refusals = [each for each in tried() if isinstance(each[2], Refusal)]
    assert len({refusal.code for _, _, refusal in refusals}) >= 10
    for game, step, refusal in refusals:
        copy = pickle.loads(pickle.dumps(game))
        with pytest.raises(Refusal) as again:
            apply(game, step)
        assert game == copy
        assert again.value.message == refusal.message
        assert refusal.message.endswith(".")


def with_other_secrets(game, seat, luck):
    """The same game for all that this seat can tell: every card it cannot see is moved."""
    deal = game.deal
    blind = [] if deal.is_over else [other for other in range(deal.seats) if other != seat]
    pool = [*deal.stock, *(card for other in blind for card in deal.hands[other])]
    luck.shuffle(pool)
    hands = tuple(
        tuple(pool.pop() for _ in hand) if other in blind else hand
        for other, hand in enumerate(deal.hands)
    )
    drew = [entry for entry in deal.log if isinstance(entry, Drew)]
    draws = tuple(
        card if entry.seat == seat or entry.pile == "discard" else luck.choice(DECK)
        for entry, card in zip(drew, deal.draws, strict=True)
    )
    deal = replace(deal, hands=hands, stock=tuple(pool), draws=draws)
    return replace(game, deal=deal, shuffler=Shuffler(luck.randbytes(32)))


def test_hidden_cards_never_change_a_view(made):
    luck = Random(1)
    for _, _, game in made:
        seat = luck.choice([None, *range(game.deal.seats)])
        seen = view(game, seat)
        assert view(with_other_secrets(game, seat, luck), seat) == seen
        assert not any(isinstance(e, Drew) and e.pile == "stock" and e.card for e in seen.log)


def test_hidden_cards_never_change_a_refusal():
    luck = Random(1)
    for game, step, outcome in tried():
        if isinstance(outcome, Refusal) and isinstance(step, Play):
            with pytest.raises(Refusal) as again:
                apply(with_other_secrets(game, step.seat, luck), step)
            assert again.value.message == outcome.message


def test_a_written_step_has_the_same_effect(made):
    for before, step, game in made:
        assert apply(before, read_step(write_step(step))) == game
