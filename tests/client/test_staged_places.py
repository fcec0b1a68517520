import pytest

from bertha_core.client.tray import laid_places, staged_places
from bertha_core.engine.melds import Meld


@pytest.mark.parametrize(
    ("kind", "laid", "with_tray", "first", "staged"),
    [
        ("set", "9c 9d 2h", "9c 9d 2h", 0, []),
        ("set", "9c 9d 2h", "9c 9d 9s 9h", 0, [2, 3]),
        ("run", "4h 2c 6h", "2d 3h 4h 2c 6h 7h", 2, [0, 1, 5]),
        ("run", "2c 3h 4h", "Ah 2c 3h 4h", 1, [0]),
        ("run", "2c 2d Ah", "Jh 2c Kh Ah", 1, [0, 2]),
    ],
)
def test_added_and_swapped_cards_are_told_from_those_laid(kind, laid, with_tray, first, staged):
    before, after = Meld(kind, tuple(laid.split())), Meld(kind, tuple(with_tray.split()))
    assert laid_places(after, before) == range(first, first + 3)
    assert staged_places(after, before) == staged


def test_a_new_meld_is_all_in_the_tray():
    assert staged_places(Meld("run", ("4h", "2c", "6h")), None) == [0, 1, 2]
