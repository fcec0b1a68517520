"""Other families' rules: each key by example, then whole games under random rulebooks."""

from collections import Counter
from random import Random

import pytest

from bertha_core.bots.normal import helps, least_useful
from bertha_core.engine.arranging import sorted_hand
from bertha_core.engine.cards import FACES, labels, parse_cards
from bertha_core.engine.game import apply, new_game
from bertha_core.engine.laying import after_lay, staged
from bertha_core.engine.legal_moves import adds_for, bridges_for, melds_from, melds_with
from bertha_core.engine.melds import check_meld
from bertha_core.engine.moves import Add, Discard, Draw, LastDeal, Lay, NextDeal, Play
from bertha_core.engine.notation import read_step, write_step
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rulebooks import read_rules
from bertha_core.engine.rules import PRESETS, Rules
from bertha_core.engine.scoring import after_deal, at_the_start
from bertha_core.engine.shuffle import Shuffler
from bertha_core.engine.view import view
from tests.engine.playing import after, all_cards, any_rulebook, drawn, meld, refused
from tests.engine.test_properties import with_other_secrets

MINE = meld("set 5c 5d 5s", 0)


def ladder(text):
    return read_rules({"ladder": text}).ladder


def test_jokers_follow_the_decks_and_are_wild_as_twos_are():
    assert PRESETS["frustration"].deck(5) == FACES * 2 + ("Xj",) * 4
    assert PRESETS["frustration"].deck(6) == FACES * 3 + ("Xj",) * 6
    assert labels(sorted_hand(parse_cards("JOKER 2c xj Ah"), "suit")) == "A♥ 2♣ Joker Joker"
    with refused("bad_meld", "At this table two wild cards may not sit side by side in a run."):
        check_meld(meld("run 4h Xj 2c 7h"), Rules(jokers=True, adjacent_twos=False))
    game = drawn("5h 4c", MINE, meld("run 4h Xj 6h", 1), jokers=True, swap_twos=True)
    assert after(game, "1 lay swap 5h 2; add joker 1").deal.melds[0].cards[-1] == "Xj"


def test_a_run_of_mixed_suits_goes_by_rank():
    game = drawn("5s 7d 9c 4c", MINE, meld("run 4h 2c 6d", 1), suited_runs=False, swap_twos=True)
    laid = after(game, "1 lay swap 5s 2; add 7d 2 high; add 2c 2 high; add 9c 2 high")
    assert laid.deal.hands[0] == ("4c",)
    with refused("bad_add", "The high end of that run takes any seven, not 9♣."):
        after(game, "1 lay add 9c 2 high")


def test_the_wild_limit_holds_for_new_melds_as_given_and_for_all_after_the_lay():
    game = drawn("2s 2h 9h 9d 4c", MINE, meld("run Jh 2c 2d Ah", 1), wild_limit="half")
    with refused("bad_meld"):
        after(game, "1 lay set 9h 2s 2h; add 9d 3")
    with refused(
        "bad_add", "At this table at most half of a meld may be wild; 2♠ J♥ 2♣ 2♦ A♥ has 3 of 5."
    ):
        after(game, "1 lay add 2s 2 low")
    after(game, "1 lay add 2s 2 low; add 9h 2 low")
    position = view(game, 0).position
    assert (adds_for(position, "2s"), bridges_for(position, "2s")) == (
        [Add(0, "2s")],
        [Add(1, "2s", "low")],
    )
    assert not bridges_for(view(after(game, "1 lay set 9h 9d 2h"), 0).position, "2s")
    with refused("bad_meld"):
        check_meld(meld("set 9h 9d 2s 2h"), Rules(wild_limit="fewer"))


def test_a_set_of_two_is_only_for_the_contract_that_asks():
    game = drawn("9c 9d Kc Kd 4c 4d 4h 7s", ladder=ladder("a pair"))
    down = after(game, "1 lay set 9c 9d; set 4c 4d 4h")
    for position, lay in ((game, "set 9c 9d; set Kc Kd"), (down, "set Kc Kd")):
        with refused("bad_meld", "A set of 2 is laid only for a contract that asks for one."):
            after(position, f"1 lay {lay}")


def test_without_extra_melds_there_are_only_the_contracts():
    game = drawn("9c 9d 9h 9s 4c 4d 4h 7s", ladder=ladder("set of 3"), extra_melds=False)
    down = after(game, "1 lay set 9c 9d 9h 9s")
    for position, lay in ((game, "set 9c 9d 9h; set 4c 4d 4h"), (down, "set 4c 4d 4h")):
        with refused("bad_meld"):
            after(position, f"1 lay {lay}")


def test_where_the_winner_must_go_out_whoever_is_only_down_plays_the_last_hand_again():
    rules = Rules(winner="out", contracts=(2, 5))
    game = after_deal(at_the_start(rules, 8), rules, [5] * 7 + [0], {0}, 7)
    game = after_deal(game, rules, [5, 0, 5, 5, 5, 5, 5, 90], {0, 7}, 1)
    assert (game.contracts, game.winners) == ((5, 5, 2, 2, 2, 2, 2, 5), ())
    game = after_deal(game, rules, [5] * 7 + [0], {0, 1}, 7)
    assert game.winners == (7,)
    with refused("game_over"):
        after_deal(game, rules, [5] * 8, (), None)


@pytest.mark.parametrize(
    "ending",
    [([5, 5], (), 0), ([0], (), 0), ([0, -5], (), 0), ([0, 391], (), 0), ([0, 5], (2,), 0)],
)
def test_an_impossible_ending_is_refused(ending):
    with refused("bad_score"):
        after_deal(at_the_start(Rules(), 2), Rules(), *ending)


def lay_from_options(position, luck):
    """A lay made only of what the options offer, if they lead to a whole one."""
    if position.down and (adds := [a for card in position.hand for a in adds_for(position, card)]):
        return Lay(adds=(luck.choice(adds),)) if len(position.hand) > position.must_keep else None
    tray = Lay()
    while offered := melds_with(position, tray, ()):
        assert any(
            each.kind == offered[0].kind for each in melds_from(offered[0].cards, position.rules)
        )
        tray = Lay(melds=(*tray.melds, offered[0]))
        staged(position, tray)
        try:
            after_lay(position, tray)
        except Refusal as refusal:
            assert refusal.code == "contract_not_met"
        else:
            return tray
    return None


def step_from_options(game, luck):
    if game.phase == "scored":
        return NextDeal()
    if game.deal.number == 4 and not game.last_deal:
        return LastDeal()
    seen = view(game, game.deal.turn)
    position = seen.position
    if seen.phase == "draw":
        return Play(seen.you, Draw("discard" if helps(position, seen.discard) else "stock"))
    return Play(seen.you, lay_from_options(position, luck) or Discard(least_useful(position)))


def test_games_under_random_rulebooks_end_with_every_card_in_place_and_none_leaked():
    finished = 0
    for seed in range(25):
        luck, seats = Random(seed), 2 + seed % 5
        rules = any_rulebook(luck, contracts=2)
        game, pad = new_game(seats, rules, Shuffler(luck.randbytes(32))), at_the_start(rules, seats)
        assert {len(hand) for hand in game.deal.hands} == {rules.hand_size}
        deck = Counter(rules.deck(seats))
        while game.phase != "over":
            step = step_from_options(game, luck)
            game = apply(game, read_step(write_step(step)))
            assert all_cards(game.deal) == deck
            seat = luck.choice([None, *range(seats)])
            assert view(with_other_secrets(game, seat, luck), seat) == view(game, seat)
            if len(game.sheet) > len(pad.sheet):
                deal = game.deal
                assert deal.contracts == pad.contracts
                for each in deal.melds:
                    check_meld(each, rules)
                left = [rules.hand_cost(hand) for hand in deal.hands]
                down = [seat for seat in range(seats) if deal.is_down(seat)]
                out = None if all(deal.hands) else deal.hands.index(())
                pad = after_deal(pad, rules, left, down, out, last_deal=game.last_deal)
        assert (pad.sheet, pad.winners) == (game.sheet, game.winners)
        finished += not game.last_deal
    assert finished > 15
