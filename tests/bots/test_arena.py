from statistics import median

import pytest

from bertha_core.bots import normal
from bertha_core.bots.arena import play_game, play_match, standings, wilson
from bertha_core.engine.moves import Discard, Draw
from bertha_core.engine.rules import Rules


@pytest.mark.parametrize(
    ("seats", "deals", "turns", "each"), [(3, 13.4, 305, 7), (4, 14.8, 382, 6), (5, 15.8, 471, 6)]
)
def test_normal_bots_play_games_of_the_expected_length(seats, deals, turns, each):
    games = 10
    results = list(play_match(["normal"] * seats, Rules(), 1, games, jobs=1))
    lengths = [length for result in results for length in result.deal_turns]
    assert len(lengths) / games == pytest.approx(deals, rel=0.12)
    assert sum(lengths) / games == pytest.approx(turns, rel=0.12)
    assert median(lengths) / seats == pytest.approx(each, abs=1)


def test_normal_beats_easy():
    levels = ["normal", "easy", "easy", "easy"]
    results = list(play_match(levels, Rules(contracts=(1, 2, 3, 4, 5)), 1, 20, jobs=1))
    assert standings(levels, results)[0].win_rate >= 0.45


def test_each_bot_sits_in_each_seat_in_turn():
    seats = []

    def watched(view, seed):
        seats.append(view.you)
        return normal.choose(view, seed)

    for number in range(4):
        play_game([watched, normal.choose, normal.choose], Rules(contracts=(1,)), 1, number)
        assert set(seats) == {number % 3}
        seats.clear()


def test_a_win_goes_to_the_bot_and_not_to_the_seat():
    def never_lays(view, seed):
        return Draw("stock") if view.phase == "draw" else Discard(view.hand[-1])

    for number in range(3):
        result = play_game(
            [never_lays, normal.choose, never_lays], Rules(contracts=(1,)), 1, number
        )
        assert result.wins == (0, 1, 0)


def test_the_interval_is_wilsons():
    assert wilson(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
