from collections import Counter

import pytest
from msgspec.structs import replace

from bertha_core.bots import expert
from bertha_core.bots.memory import Memory
from bertha_core.bots.rivals import chance_wanted
from bertha_core.bots.rollouts import Rollouts, after_stock_draw, arrivals
from bertha_core.bots.style import Style
from bertha_core.engine.cards import DECK, parse_cards
from bertha_core.engine.laying import Position
from bertha_core.engine.log import Discarded
from bertha_core.engine.melds import TableMeld
from bertha_core.engine.moves import Add, Discard, Lay
from bertha_core.engine.rules import Rules
from bertha_core.engine.view import SeatView, view
from bertha_core.solver import outs
from tests.bots.games import stacked

ANY_HAND = "9c 9d 9h Kd Kh 3s 5d 7h Js Ad 4c 6s Qc"


@pytest.mark.parametrize(
    ("hand", "contract", "rules"),
    [
        ("9c 9d 9h Kd Kh 4s 4d", 1, Rules()),
        ("9c 9c 9d 9d 9h 9s 2c", 4, Rules()),
        ("7c 7d 7h 5h 6h 8h 9h", 5, Rules()),
        ("4h 5h 8h 9h Th 2c", 3, Rules()),
        ("4h 5h 8h 9h Th 2c", 3, Rules(adjacent_twos=False)),
    ],
)
def test_futures_of_one_draw_agree_with_the_solvers_outs(hand, contract, rules):
    cards = parse_cards(hand)
    unseen = Counter(DECK) - Counter(cards)
    futures = Rollouts(Position(cards, contract, rules), after_stock_draw(arrivals(unseen, 0)), ())
    exact = outs(cards, contract, rules, unseen).total() / unseen.total()
    assert futures.chance(cards) == pytest.approx(exact, abs=0.004)


def after_draw(hand, *, melds=(), seats=((False, 13), (False, 13)), seen=""):
    """Seat 0's view, given whether each rival is down and how many cards they hold."""
    table = tuple(TableMeld(kind, parse_cards(cards), owner) for owner, kind, cards in melds)
    cards = parse_cards(hand)
    rows = [(any(meld.owner == 0 for meld in table), len(cards)), *seats]
    return replace(
        view(stacked(ANY_HAND, top="8s", steps="1 draw"), 0),
        hand=cards,
        melds=table,
        seats=tuple(SeatView(1, down, count, 0) for down, count in rows),
        log=tuple(Discarded(2, card) for card in parse_cards(seen)),
    )


def test_it_gives_up_the_pair_whose_mates_are_gone():
    hand = "9c 9d 4c 4d 5h 5s 7c 7h 8d 8s Jc Jh Qd Qs"
    assert expert.choose(after_draw(hand, seen="9c 9d 9h 9h 9s 9s"), 0).card[0] == "9"
    assert expert.choose(after_draw(hand, seen="4c 4d 4h 4h 4s 4s"), 0).card[0] == "4"


def test_it_does_not_throw_what_the_next_player_can_add():
    melds = [(1, "set", "Ac Ah As"), (1, "set", "8c 8h 8s")]
    seen = after_draw(f"{ANY_HAND} Th", melds=melds, seats=((True, 1), (False, 13)))
    assert expert.choose(seen, 0, Style(dumping=0, fitting=0)) == Discard("Ad")
    assert expert.choose(seen, 0, Style(fitting=0)) != Discard("Ad")


def test_it_puts_the_next_player_out_only_while_a_rival_is_not_down():
    melds = [(0, "set", "5c 5h 5s"), (1, "set", "8c 8h 8s")]
    hand = "5d Kc 9h 3s Jd"
    ahead = after_draw(hand, melds=melds, seats=((True, 1), (False, 13)))
    level = after_draw(hand, melds=melds, seats=((True, 1), (True, 5)))
    assert expert.choose(ahead, 0) == Discard("5d")
    assert expert.choose(level, 0) == Lay(adds=(Add(0, "5d"),))


def test_it_keeps_an_add_so_that_a_third_to_its_pair_would_put_it_out():
    seen = after_draw("5d 9c 9h Ks", melds=[(0, "set", "5c 5h 5s")])
    assert expert.choose(seen, 0) == Discard("Ks")
    assert expert.choose(seen, 0, Style(holding=False)) == Lay(adds=(Add(0, "5d"),))


def test_it_reads_what_a_player_took_and_threw():
    theirs = "Qh Qd 3h 3d 5h 5s 8h 8d Tc Th Jd 6c 7d"
    steps = "1 draw / 1 discard Qc / 2 take / 2 discard 7d"
    seen = view(stacked(ANY_HAND, theirs, top="8s", steps=steps), 0)
    wants = [chance_wanted(seen, Memory(seen), 1, card) for card in ("Qs", "4s", "7s")]
    assert wants[0] > 2 * wants[1] > 4 * wants[2]
