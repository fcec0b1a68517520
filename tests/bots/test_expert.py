from msgspec.structs import replace

from bertha_core.bots import expert
from bertha_core.bots.coach import hint
from bertha_core.bots.evaluator import Evaluator
from bertha_core.engine.cards import is_wild
from bertha_core.engine.contracts import Need
from bertha_core.engine.moves import Add, Discard, Lay
from bertha_core.engine.rules import Rules
from tests.bots.games import NAMES, ONE_AWAY, after_draw


def test_it_gives_up_the_pair_whose_mates_are_gone():
    hand = "9c 9d 4c 4d 5h 5s 7c 7h 8d 8s Jc Jh Qd Qs"
    assert expert.choose(after_draw(hand, pile="9c 9d 9h 9h 9s 9s"), 0).card[0] == "9"
    assert expert.choose(after_draw(hand, pile="4c 4d 4h 4h 4s 4s"), 0).card[0] == "4"


def test_it_does_not_put_the_next_player_out_before_it_is_down():
    def throws(next_players_set):
        melds = [(1, "set", next_players_set)]
        view = after_draw(f"{ONE_AWAY} Th", melds=melds, seats=((True, 1), (False, 13)))
        return expert.choose(view, 0).card

    favourite = throws("8c 8h 8s")
    assert throws(" ".join(favourite[0] + suit for suit in "cdh"))[0] != favourite[0]


def test_it_puts_the_next_player_out_only_while_a_rival_is_not_down():
    melds = [(0, "set", "5c 5h 5s"), (1, "set", "8c 8h 8s")]
    hand = "5d Kc 9h 3s Jd"
    ahead = after_draw(hand, melds=melds, seats=((True, 1), (False, 13)))
    level = after_draw(hand, melds=melds, seats=((True, 1), (True, 5)))
    assert expert.choose(ahead, 0) == Discard("5d")
    assert hint(ahead, NAMES).text == "Throw 5♦: East can add it, and an early end suits you."
    assert expert.choose(level, 0) == Lay(adds=(Add(0, "5d"),))


def test_it_keeps_an_add_so_that_a_third_to_its_pair_would_put_it_out():
    view = after_draw("5d 9c 9h Ks", melds=[(0, "set", "5c 5h 5s")])
    assert expert.choose(view, 0) == Discard("Ks")
    assert hint(view, NAMES).text == (
        "Throw K♠, and keep 5♦ for now: it can be laid later, to go out."
    )


def test_where_only_going_out_wins_it_lays_nothing_until_it_can():
    rules = Rules(winner="out", contracts=(1,))
    short = replace(after_draw("9c 9d 9h Kd Kh Ks 3s 5d 7h Js Ad 4c 6s Qc"), rules=rules)
    assert isinstance(expert.choose(short, 0), Discard)
    assert expert.choose(short, 0).card[0] not in "9K"
    assert hint(short, NAMES).text.endswith("only going out wins, and melds help rivals.")
    assert isinstance(expert.choose(replace(short, rules=Rules(winner="out")), 0), Lay)
    whole = replace(after_draw("9c 9d 9h Kd Kh Ks 3s 4s 5s 6s Jc Jd Jh Qc"), rules=rules)
    assert len(expert.choose(whole, 0).cards) == 13


def test_it_does_not_feed_the_player_who_wins_by_going_out():
    melds = [(0, "set", "5c 5h 5s"), (1, "set", "8c 8h 8s")]
    view = after_draw("8d Kc 9h 3s Jd", melds=melds, seats=((True, 1), (False, 13)))
    seats = (view.seats[0], replace(view.seats[1], contract=2), view.seats[2])
    view = replace(view, seats=seats, rules=Rules(winner="out", contracts=(1, 2)))
    assert expert.best_choice(Evaluator(view)).thrown != "8d"


def test_under_a_limit_it_spares_a_wild_card_that_its_contract_has_no_room_for():
    rules = Rules(ladder=((Need("run", 7),),), hand_size=7, wild_limit="fewer")
    view = replace(after_draw("4h 5h 6h 2c 2c 2d 2h 2s"), rules=rules)
    assert is_wild(expert.choose(view, 0).card)
