"""Saved games depend on these exact shuffles.

The known answers come from a separate program, in JavaScript, of the algorithm in
docs/reference/records.md.
"""

import hashlib
from collections import Counter

import pytest

from bertha_core.engine.game import new_game
from bertha_core.engine.rules import Rules
from bertha_core.engine.shuffle import Shuffler, below, commitment
from tests.engine.playing import DECK

SECRET = bytes(range(32))
CUTS = ("Nana", "é ♥")


def test_the_commitment():
    assert commitment(SECRET) == "630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd"


@pytest.mark.parametrize(
    ("cuts", "deal", "reshuffle", "cards", "digest"),
    [
        ((), 1, 0, DECK, "aecff7743d45ab30"),
        ((), 12, 0, DECK, "6a58c564970647d9"),
        ((), 2, 1, DECK[:10], "fccdaada800172ce"),
        (CUTS, 1, 0, DECK, "5c5c8187735a4bad"),
        (CUTS, 12, 0, DECK, "ec904e508991c73e"),
        (CUTS, 2, 1, DECK[:10], "4fed20f421f306cf"),
    ],
)
def test_known_shuffles(cuts, deal, reshuffle, cards, digest):
    order = " ".join(Shuffler(SECRET, cuts).shuffled(cards, deal, reshuffle))
    assert hashlib.sha256(order.encode()).hexdigest()[:16] == digest


def test_known_dealers_and_first_hand():
    assert [Shuffler(SECRET).first_dealer(seats) for seats in (3, 4, 5)] == [2, 3, 0]
    assert [Shuffler(SECRET, CUTS).first_dealer(seats) for seats in (3, 4, 5)] == [2, 3, 4]
    hand = new_game(4, Rules(), Shuffler(SECRET, CUTS)).deal.hands[0]
    assert " ".join(hand) == "Jh 9c Ah As 6d Ks 6c 6s Js 8c 3s Ks Qh"


def test_cuts_cannot_be_regrouped_or_reordered_to_the_same_deck():
    ways = [(), ("ab",), ("a", "b"), ("b", "a")]
    assert len({Shuffler(SECRET, cuts).shuffled(DECK, 1) for cuts in ways}) == len(ways)


def test_numbers_in_the_uneven_top_of_the_range_are_skipped():
    limit = 104 * (2**32 // 104)
    assert below(104, iter([2**32 - 1, limit, limit - 1])) == 103


def chi_squared(counts, kinds):
    assert len(counts) == kinds
    expected = counts.total() / kinds
    return sum((count - expected) ** 2 / expected for count in counts.values())


def test_no_order_dealer_or_top_card_is_favoured():
    """A fair shuffle passes each bound 999 times in 1,000."""
    shuffler = Shuffler(SECRET)
    orders = Counter(shuffler.shuffled(DECK[:4], deal) for deal in range(12_000))
    assert chi_squared(orders, 24) < 49.7
    tops = Counter(shuffler.shuffled(range(104), deal)[0] for deal in range(3000))
    assert chi_squared(tops, 104) < 153.1
    dealers = Counter(Shuffler(SECRET, (str(n),)).first_dealer(5) for n in range(5000))
    assert chi_squared(dealers, 5) < 18.5


def test_a_printed_game_does_not_show_its_secret():
    secret = b"swordfish" * 4
    assert "swordfish" not in repr(new_game(3, Rules(), Shuffler(secret)))
