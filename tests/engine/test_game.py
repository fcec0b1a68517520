from collections import Counter

import pytest
from msgspec.structs import asdict, replace

from bertha_core.engine.contracts import BIG_BERTHA, FRUSTRATION
from bertha_core.engine.deal import dealt
from bertha_core.engine.game import Game, apply, new_game
from bertha_core.engine.log import Drew, Reshuffled
from bertha_core.engine.moves import Discard, Draw, Play
from bertha_core.engine.rules import PRESETS, Points, Rules, every_rule_in_words, in_words, preset
from bertha_core.engine.scoring import Tally
from bertha_core.engine.view import view
from tests.engine.playing import DECK, SHUFFLER, after, all_cards, drawn, meld, refused

DOWN = [meld("set 5c 5d 5s", seat) for seat in range(3)]


def opening(deck=DECK):
    return Game(Rules(), SHUFFLER, dealt(deck, 1, 2, (1, 1, 1)))


def passed(game):
    seat = game.deal.turn
    game = apply(game, Play(seat, Draw("stock")))
    return apply(game, Play(seat, Discard(game.deal.draws[-1])))


@pytest.mark.parametrize(("seats", "stock"), [(2, 77), (3, 64), (4, 51), (5, 38), (6, 77)])
def test_the_deal(seats, stock):
    deal = new_game(seats, Rules(), SHUFFLER).deal
    assert [len(hand) for hand in deal.hands] == [13] * seats
    assert (len(deal.stock), len(deal.discards)) == (stock, 1)
    assert deal.turn == (deal.dealer + 1) % seats


@pytest.mark.parametrize("seats", [1, 7])
def test_two_to_six_play(seats):
    with refused("bad_seats", "Big Bertha is for 2 to 6 players."):
        new_game(seats, Rules(), SHUFFLER)


def test_a_turn_is_a_draw_then_a_discard():
    game = opening()
    with refused("not_your_turn", "It is not your turn yet."):
        after(game, "2 draw")
    for line in ("1 discard Ac", "1 lay run 3c 4c 5c"):
        with refused("draw_first", "Draw first, from the stock or the discard pile."):
            after(game, line)
    with refused("already_drawn", "You have drawn. Lay cards if you can, then discard."):
        after(game, "1 draw", "1 take")
    with refused("not_in_hand", "You do not have K♥."):
        after(game, "1 draw", "1 discard Kh")
    with refused("deal_not_over", "This deal is still being played."):
        after(game, "deal")
    seen = view(after(game, "1 draw", "1 discard Ac"), 1)
    assert (seen.turn, seen.phase, seen.discard, seen.stock) == (1, "draw", "Ac", 63)
    assert seen.log[1] == Drew(0, "stock", None)


def test_a_turned_up_two_may_be_taken_and_thrown_straight_back():
    game = after(opening(DECK[1:] + DECK[:1]), "1 take")
    assert (view(game, 0).drawn, view(game, 0).discard) == ("2s", None)
    assert view(game, 1).log[-1] == Drew(0, "discard", "2s")
    assert view(after(game, "1 discard 2s"), 1).discard == "2s"


def test_going_out_scores_the_others_and_moves_on_only_those_who_are_down():
    others = ("2c Ah Kd Ts 9c 3c", "9c 9d 9s Kc Kd Ks")
    game = after(drawn("4c", *DOWN[:2], others=others), "1 discard 4c")
    assert game.sheet == (
        (Tally(1, True, True, 0, 0), Tally(1, True, False, 85, 85), Tally(1, False, False, 45, 45)),
    )
    assert [seat.points for seat in view(game, None).seats] == [0, 85, 45]
    assert view(game, None).seats[2].left == game.deal.hands[2]
    with refused("deal_over", "This deal is over; the next starts when everyone is ready."):
        after(game, "2 draw")
    seen = view(after(game, "deal"), 0)
    assert [(seat.contract, seat.score) for seat in seen.seats] == [(2, 0), (2, 85), (1, 45)]
    assert (seen.deal, seen.dealer, seen.turn, seen.melds) == (2, 0, 1, ())


def test_an_empty_stock_is_made_anew_from_all_discards_but_the_top():
    game = opening()
    for _ in range(63):
        game = passed(game)
    pile = (*game.deal.discards, *game.deal.stock)
    deal = passed(game).deal
    assert deal.discards == pile[-1:]
    assert deal.stock == SHUFFLER.shuffled(pile[:-1], 1, 1) != pile[:-1]
    assert deal.log[-1] == Reshuffled(deal.turn)


@pytest.mark.parametrize("seats", [3, 4, 5])
def test_a_deal_ends_as_it_stands_after_forty_turns_each(seats):
    game = start = new_game(seats, Rules(), SHUFFLER)
    for _ in range(40 * seats):
        assert game.phase == "draw"
        game = passed(game)
    assert game.phase == "scored"
    assert all(tally.points >= 65 and not tally.out for tally in game.sheet[0])
    assert list(map(Counter, game.deal.hands)) == list(map(Counter, start.deal.hands))
    assert all_cards(game.deal) == Counter(DECK)


def ended_with(contracts, down, scores, rules):
    """The first seat goes out, and the other two are left with 5 points each."""
    game = drawn("4c", *(DOWN[seat] for seat in down), **rules)
    earlier = tuple(Tally(1, False, False, score, score) for score in scores)
    game = replace(game, deal=replace(game.deal, contracts=contracts), sheet=(earlier,))
    return after(game, "1 discard 4c")


@pytest.mark.parametrize(
    ("contracts", "down", "scores", "rules", "winners"),
    [
        ((10, 9, 9), [0, 1], (900, 0, 0), {}, (0,)),
        ((9, 10, 9), [0, 1], (0, 900, 0), {}, (1,)),
        ((10, 10, 10), [0, 1], (100, 90, 0), {}, (1,)),
        ((10, 10, 10), [0, 1], (100, 95, 0), {}, (0, 1)),
        ((9, 10, 10), [0], (0, 0, 0), {}, ()),
        ((10, 2, 2), [0], (100, 90, 80), {"winner": "lowest"}, (2,)),
        ((9, 2, 2), [0], (100, 90, 80), {"winner": "lowest"}, ()),
        ((3, 1, 1), [0], (100, 0, 0), {"contracts": (1, 2, 3)}, (0,)),
    ],
)
def test_who_wins(contracts, down, scores, rules, winners):
    game = ended_with(contracts, down, scores, rules)
    assert (game.winners, game.phase) == (winners, "over" if winners else "scored")


def test_a_shorter_game_climbs_its_own_list():
    rules = {"contracts": (2, 5, 9)}
    assert new_game(3, Rules(**rules), SHUFFLER).deal.contracts == (2, 2, 2)
    assert after(ended_with((5, 2, 2), [0, 1], (0, 0, 0), rules), "deal").deal.contracts == (
        9,
        5,
        2,
    )


@pytest.mark.parametrize("winner", ["first", "lowest"])
def test_an_early_finish_ranks_by_contract_reached_then_score(winner):
    game = after(ended_with((3, 5, 4), [0, 2], (0, 80, 70), {"winner": winner}), "finish")
    assert game.winners == (2,)
    with refused("game_over", "The game is over."):
        after(game, "deal")


def test_a_finish_agreed_during_a_deal_waits_for_its_end():
    game = after(drawn("4c", DOWN[0]), "finish")
    assert game.phase == "play"
    with refused("already_last", "This is the last deal already."):
        after(game, "finish")
    assert after(game, "1 discard 4c").winners == (0,)


def test_the_presets():
    default = asdict(Rules())
    assert default == {
        "first_turn_out": True,
        "adjacent_twos": True,
        "swap_twos": False,
        "add_to": "any",
        "ace_low": True,
        "winner": "first",
        "contracts": (1, 2, 3, 4, 5, 6, 7, 8, 9, 10),
        "ladder": BIG_BERTHA,
        "hand_size": 13,
        "jokers": False,
        "suited_runs": True,
        "wild_limit": "none",
        "extra_melds": True,
        "points": Points(wild=30, ace=25, high=10, low=5),
    }
    assert {
        name: dict(asdict(rules).items() - default.items()) for name, rules in PRESETS.items()
    } == {
        "cutthroat": {},
        "mother": {"first_turn_out": False},
        "cape-breton": {"adjacent_twos": False, "swap_twos": True},
        "quick": {"contracts": (1, 2, 3)},
        "frustration": {
            "contracts": tuple(range(1, 15)),
            "ladder": FRUSTRATION,
            "jokers": True,
            "wild_limit": "half",
        },
    }
    assert preset("Cape Breton") == PRESETS["cape-breton"]
    with refused(
        "bad_rules",
        'There is no preset "x". Choose from cutthroat, mother, cape-breton, quick, frustration.',
    ):
        preset("x")


def test_every_house_rule_has_words_for_both_choices():
    house = (False, False, True, "own", False, "lowest", (4,))
    other = in_words(Rules(*house, FRUSTRATION, 12, True, False, "half", False, Points(low=0)))
    assert other.keys() == asdict(Rules()).keys()
    assert not set(other.values()) & set(every_rule_in_words(Rules()).values())


@pytest.mark.parametrize("contracts", [(), (2, 1), (1, 1), (0, 1), (10, 11)])
def test_contracts_are_a_rising_list(contracts):
    with pytest.raises(ValueError, match="rising list"):
        Rules(contracts=contracts)
