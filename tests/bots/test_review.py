import pickle
from functools import cache
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from bertha_core.bots import coach
from bertha_core.bots.review import GameReview, review_deal, review_game, view_at
from bertha_core.bots.review.game import game_review
from bertha_core.bots.review.grading import grade, summary
from bertha_core.engine.game import apply
from bertha_core.engine.log import Discarded, Drew, Laid
from bertha_core.engine.moves import Discard, Draw, Lay, Play
from bertha_core.engine.rules import Rules
from bertha_core.engine.view import view
from tests.bots.games import NAMES, ONE_AWAY, deals, played_game, stacked, with_hidden_cards_moved

# Out with any draw: four sets, and one of them of four.
ALL_SETS = "3h 3d 3s 5h 5d 5s 8h 8d 8s Qh Qd Qs Qh"
GOES_OUT = "2 draw / 2 lay set 3h 3d 3s; set 5h 5d 5s; set 8h 8d 8s; set Qh Qd Qs Qh / 2 discard Ts"


def one_turn(top, stock, steps, hand=ONE_AWAY):
    """Seat 0's last view of a deal in which seat 1 goes out after these steps."""
    return view(stacked(hand, ALL_SETS, top=top, stock=stock, steps=f"{steps} / {GOES_OUT}"), 0)


def judged(*args, **kwargs):
    return review_deal(one_turn(*args, **kwargs), NAMES[:3])


@cache
def reviews():
    """For a seat of each sample deal: its moments, the seat, and the review."""
    seats = [number % moments[0].deal.seats for number, moments in enumerate(deals())]
    return [
        (moments, seat, review_deal(view(moments[-1], seat), NAMES[: moments[0].deal.seats]))
        for moments, seat in zip(deals(), seats, strict=True)
    ]


def test_a_contract_left_in_hand_has_the_lay_as_the_better_move():
    _, discard = judged("7s", "Ks Ts", "1 draw / 1 discard 4c").decisions
    assert (discard.played, discard.turn) == (Discard("4c"), 1)
    assert isinstance(discard.better, Lay)
    assert discard.why.endswith("that was the way to go down.")


def test_passing_up_the_card_that_makes_the_contract_is_blamed():
    draw = judged("Ks", "7s Ts", "1 draw / 1 discard Ad").decisions[0]
    assert (draw.blamed, draw.better) == (True, Draw("discard"))
    assert draw.why == "Better to take K♠: that was the way to go down."


def test_a_way_out_is_named_and_the_first_of_two_lays_is_not_blamed():
    hand = "9c 9d 9h Kd Kh Ks 4c 5c 6c 7c Jd Jh Js"
    steps = "1 draw / 1 lay set 9c 9d 9h; set Kd Kh Ks / 1 discard 7s"
    final = one_turn("Ad", "7s Ts", steps, hand)
    _, lay, discard = review_deal(final, NAMES[:3]).decisions
    assert (lay.grade, lay.loss, lay.better) == ("best", 0, None)
    assert discard.grade == "mistake"
    assert coach.review(final, NAMES[:3]) == (
        "Turn 1: you chose to throw 7♠. Better to lay 7 cards: that was the way out.",
    )


def test_throwing_a_two_is_a_mistake():
    hand = "2c 9d 9h Kd 4h 3s 5d 7h Js Ad 4c 6s Qc"
    discard = judged("Td", "Tc Ts", "1 draw / 1 discard 2c", hand).decisions[1]
    assert discard.grade == "mistake"


def test_throwing_away_a_made_contract_shows_among_any_number_of_sound_choices():
    review = judged("7s", "Ks Ts", "1 draw / 1 discard Ks")
    draw, ruin = review.decisions
    sound = replace(draw, loss=0.0)
    assert review.accuracy < 80
    assert summary([ruin, *[sound] * 200], 0, deals=14)["accuracy"] < 95
    assert summary([sound] * 200, 0, deals=14)["accuracy_words"] == "masterly"


def test_a_verdict_fits_any_player_and_never_pities_a_winner():
    assert str(summary([], -0.0001, deals=1)["luck"]) == "0.0"
    assert summary([], -2, deals=1, won=True)["verdict"].startswith("Won")
    for seat, player in enumerate(whole_game()[1].seats):
        assert player.verdict.startswith("Won") == (seat in [*whole_game()[0].games()][-1].winners)
        said = [each.verdict for each in player.deals] + [each.why for each in player.decisions]
        assert "you" not in " ".join([player.verdict, *said]).lower()


def test_a_game_is_never_less_accurate_than_its_worst_deal():
    deal = judged("7s", "Th Ts", "1 draw / 1 discard 4c")
    decisions = tuple(replace(each, loss=0.02) for each in deal.decisions)
    deal = replace(deal, decisions=decisions, **summary(decisions, 0, deals=1))
    (seat,) = game_review(["Ann"], [replace(deal, seat=0)] * 4).seats
    assert seat.accuracy == deal.accuracy < 100


def test_the_last_card_is_forced_and_not_blamed():
    final = view(
        stacked(
            ONE_AWAY, ALL_SETS, top="7s", stock="Th Ts", steps=f"1 draw / 1 discard Ad / {GOES_OUT}"
        ),
        1,
    )
    last = review_deal(final, NAMES[:3]).decisions[-1]
    assert (last.forced, last.grade, last.loss) == (True, "best", 0)


def test_a_two_from_the_stock_is_luckier_than_a_useless_card():
    lucky = judged("7s", "2c Ts", "1 draw / 1 discard 4c")
    unlucky = judged("7s", "Th Ts", "1 draw / 1 discard 4c")
    assert lucky.luck > unlucky.luck + 0.05


def test_a_player_who_had_no_turn_has_a_review_too():
    final = view(stacked(ALL_SETS, top="7s", stock="Ts", steps=GOES_OUT.replace("2 ", "1 ")), 2)
    review = review_deal(final, NAMES[:3])
    assert (review.decisions, review.accuracy, review.chances[-1]) == ((), 100, 0)


def test_only_a_seats_finished_deal_is_reviewed():
    moments = deals()[0]
    for unfit in (view(moments[5], 0), view(moments[-1], None)):
        assert coach.review(unfit, NAMES) == ()
        with pytest.raises(ValueError, match="finished deal"):
            review_deal(unfit, NAMES)


def test_the_last_view_winds_back_to_the_very_views_that_the_seat_had():
    def tidied(seat_view):
        return replace(seat_view, hand=tuple(sorted(seat_view.hand)))

    for moments, seat, _ in reviews():
        final = view(moments[-1], seat)
        for game in moments:
            assert tidied(view_at(final, len(game.deal.log))) == tidied(view(game, seat))


def test_every_move_is_judged_and_each_better_move_was_legal():
    grades = set()
    for moments, seat, review in reviews():
        log = moments[-1].deal.log
        own = [
            at
            for at, entry in enumerate(log)
            if entry.seat == seat and isinstance(entry, Drew | Laid | Discarded)
        ]
        assert [decision.at for decision in review.decisions] == own
        games = {len(game.deal.log): game for game in moments}
        for decision in review.decisions:
            game = games[decision.at]
            assert (
                apply(game, Play(seat, decision.played)).deal.log[decision.at] == log[decision.at]
            )
            assert decision.grade == grade(decision.loss)
            assert (decision.better is None) == (decision.grade == "best")
            if decision.better:
                apply(game, Play(seat, decision.better))
                assert decision.better == coach.hint(view(game, seat), NAMES).move
            grades.add(decision.grade)
    assert grades == {"best", "good", "doubtful", "mistake"}


def test_the_costliest_choices_are_blamed_ones_and_the_worst_comes_first():
    review = max((review for _, _, review in reviews()), key=lambda each: len(each.costliest(99)))
    worst = sorted((decision.loss for decision in review.decisions), reverse=True)
    assert [decision.loss for decision in review.costliest()] == worst[:3]
    assert all(decision.blamed for decision in review.costliest(99))


def test_dealing_the_hidden_cards_again_changes_nothing():
    random, changed = Random(1), 0
    for moments, seat, review in reviews()[::2]:
        other = with_hidden_cards_moved(moments[-1], seat, random)
        final = view(other, seat)
        changed += final.seats != view(moments[-1], seat).seats
        assert review_deal(final, NAMES[: other.deal.seats]) == review
    assert changed > 3


def test_a_choice_is_judged_the_same_whatever_came_after_it():
    steps = "1 draw / 1 discard Qc"
    ignored = review_deal(one_turn("7s", "Th Ts", steps), NAMES[:3])
    taken = GOES_OUT.replace("draw", "take").replace("Qs Qh", "Qs Qc").replace("Ts", "Qh")
    game = stacked(ONE_AWAY, ALL_SETS, top="7s", stock="Th", steps=f"{steps} / {taken}")
    assert review_deal(view(game, 0), NAMES[:3]).decisions == ignored.decisions


@cache
def whole_game():
    def hinted(seat_view, seed):
        return coach.hint(seat_view, NAMES).move

    record = played_game([hinted, "normal", "easy"], Rules(swap_twos=True, contracts=(2, 3, 4)), 3)
    return record, review_game(record.names, record.rules, record.shuffler, record.steps)


def test_following_the_hint_is_never_blamed_and_the_levels_fall_in_order():
    hinted, normal, easy = whole_game()[1].seats
    assert {decision.grade for decision in hinted.decisions} == {"best"}
    assert hinted.accuracy == 100 > normal.accuracy > easy.accuracy > 0


def test_a_game_is_the_sum_of_its_deals():
    record, review = whole_game()
    *_, end = record.games()
    for seat, player in enumerate(review.seats):
        assert [deal.chances[-1] for deal in player.deals] == [row[seat].down for row in end.sheet]
        assert player.luck == pytest.approx(sum(deal.luck for deal in player.deals), abs=0.001)
        moves = [step.move for step in record.steps if isinstance(step, Play) and step.seat == seat]
        assert [decision.played for decision in player.decisions] == moves


def test_a_review_can_cross_to_another_process_and_be_kept_as_json():
    review = whole_game()[1]
    assert pickle.loads(pickle.dumps(review)) == review
    assert msgspec.json.decode(msgspec.json.encode(review), type=GameReview) == review
