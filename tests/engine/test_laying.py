import pytest

from bertha_core.engine.cards import parse_cards
from bertha_core.engine.game import apply
from bertha_core.engine.laying import check_contract
from bertha_core.engine.melds import Meld
from bertha_core.engine.moves import Add, Lay, Play
from bertha_core.engine.rules import PRESETS, Rules
from tests.engine.playing import after, drawn, meld, refused

SETS = "9c 9d 9s Kc Kd Ks"
GO_DOWN = "1 lay set 9c 9d 9s; set Kc Kd Ks"
MINE, THEIRS = meld("set 5c 5d 5s", 0), meld("run 4h 2c 6h", 1)
WORDS = [
    *("two sets of 3", "a set of 3 and a run of 4", "a run of 7", "two sets of 4"),
    *("a set of 3 and a run of 5", "a set of 4 and a run of 5", "a run of 8"),
    *("a set of 3 and a run of 6", "a set of 5 and a run of 5", "a run of 9"),
]


def test_the_ten_contracts():
    assert list(map(str, Rules().all_contracts)) == WORDS
    assert [each.number for each in Rules().all_contracts if each.is_dreaded] == [3, 7, 10]


@pytest.mark.parametrize(
    "contract", Rules().all_contracts + PRESETS["frustration"].all_contracts, ids=str
)
def test_a_contract_takes_longer_melds_but_never_shorter_or_fewer(contract):
    def melds(longer=0, short=None):
        return [
            Meld(kind, ("Kh",) * (size + longer - (index == short)))
            for index, (kind, size) in enumerate(contract.needs)
        ]

    check_contract(contract, melds())
    check_contract(contract, melds(longer=2)[::-1])
    for index in range(len(contract.needs)):
        with refused("contract_not_met"):
            check_contract(contract, melds(short=index))
    with refused("contract_not_met"):
        check_contract(contract, melds(longer=6)[1:])


@pytest.mark.parametrize(
    ("contract", "lay", "message"),
    [
        (1, "set 9c 9c 9d 9d 9s 9s", "Contract 1 needs two sets of 3; this lay has only one set."),
        (1, "add 3h 1 low", "Contract 1 needs two sets of 3; this lay has no set."),
        (2, "set 9c 9d 9s", "Contract 2 needs a set of 3 and a run of 4; this lay has no run."),
        (3, "run 3h 4h 5h 6h 7h 8h", "Contract 3 needs a run of 7; this run has 6."),
        (3, "run 3h 4h 5h 6h 7h 8h; add 2s 2 high", "Contract 3 needs a run of 7; this run has 6."),
    ],
)
def test_the_first_lay_holds_the_whole_contract(contract, lay, message):
    game = drawn("9c 9c 9d 9d 9s 9s 3h 4h 5h 6h 7h 8h 2s Kd", THEIRS, contract=contract)
    with refused("contract_not_met", message):
        after(game, f"1 lay {lay}")


def test_two_sets_may_be_of_one_rank():
    assert after(drawn("9c 9c 9d 9d 9s 9s Kd"), "1 lay set 9c 9d 9s; set 9c 9d 9s").deal.is_down(0)


def test_extra_melds_and_adds_go_down_with_the_contract():
    game = drawn(f"{SETS} Td Jd Qd 3h 7h 8h 2s 4c", THEIRS)
    lay = f"{GO_DOWN}; run Td Jd Qd; add 3h 1 low; add 7h 1 high; add 8h 1 high; add 2s 4 low"
    deal = after(game, lay).deal
    assert deal.hands[0] == ("4c",)
    assert deal.melds == (
        meld("run 3h 4h 2c 6h 7h 8h", 1),
        meld("set 9c 9d 9s", 0),
        meld("set Kc Kd Ks", 0),
        meld("run 2s Td Jd Qd", 0),
    )


def test_once_down_a_player_lays_as_often_as_they_like():
    game = after(drawn("Td Jd Qd 5h 4c", MINE), "1 lay run Td Jd Qd", "1 lay add 5h 1")
    assert game.deal.hands[0] == ("4c",)


def test_a_lay_needs_cards_that_are_held_and_melds_that_exist():
    game = drawn("9c 9d 5h 4c", MINE)
    with refused("not_in_hand", "You do not have 9♠."):
        after(game, "1 lay set 9c 9d 9s")
    with refused("not_in_hand", "You do not have another 9♣."):
        after(game, "1 lay set 9c 9c 9d")
    for index in (-1, 1):
        with refused("no_such_meld", "There is no such meld; the table has 1."):
            apply(game, Play(0, Lay(adds=(Add(index, "5h"),))))
    with refused("empty_lay", "A lay needs at least one meld or one card to add."):
        apply(game, Play(0, Lay()))


def test_a_card_is_kept_to_discard():
    with refused("nothing_to_discard", "Every turn ends with a discard, so keep one card."):
        after(drawn(SETS), GO_DOWN)


def test_going_out_on_a_first_turn():
    assert after(drawn(f"{SETS} 4c", turns=0), GO_DOWN, "1 discard 4c").phase == "scored"
    with refused("first_turn_out", "Nobody goes out on a first turn here, so keep two cards."):
        after(drawn(f"{SETS} 4c", turns=0, first_turn_out=False), GO_DOWN)
    after(drawn(f"{SETS} 4c 7d", turns=0, first_turn_out=False), GO_DOWN)
    second_turn = drawn(f"{SETS} 4c", turns=3, first_turn_out=False)
    assert after(second_turn, GO_DOWN, "1 discard 4c").phase == "scored"


def test_adding_only_to_your_own():
    game = drawn("5h 7h 4c", MINE, THEIRS, add_to="own")
    assert after(game, "1 lay add 5h 1").deal.melds[0] == meld("set 5c 5d 5s 5h", 0)
    with refused("bad_add", "At this table you may add only to your own melds."):
        after(game, "1 lay add 7h 2 high")


def test_swapping_for_a_two_in_a_run():
    game = drawn("5h Kc Kd 4c", MINE, THEIRS, swap_twos=True)
    deal = after(game, "1 lay swap 5h 2; set Kc Kd 2c").deal
    assert deal.melds[1:] == (meld("run 4h 5h 6h", 1), meld("set Kc Kd 2c", 0))
    assert deal.hands[0] == ("4c",)


def test_a_swap_in_a_set_takes_its_first_two_for_any_card_of_the_rank():
    game = drawn("Jh 4c", MINE, meld("set Jc 2s 2d", 1), swap_twos=True)
    deal = after(game, "1 lay swap Jh 2; add 2s 1").deal
    assert deal.melds == (meld("set 5c 5d 5s 2s", 0), meld("set Jc Jh 2d", 1))


def test_a_swap_may_complete_the_contract_and_must_if_not_down():
    game = drawn("5h 9c 9d 9s Kc Kd 4c", THEIRS, swap_twos=True)
    assert after(game, "1 lay swap 5h 1; set 9c 9d 9s; set Kc Kd 2c").deal.hands[0] == ("4c",)
    with refused("contract_not_met"):
        after(game, "1 lay swap 5h 1; set Kc Kd 2c")


def test_the_two_laid_for_a_swap_may_be_another():
    game = drawn("5h 2s 4c", MINE, THEIRS, swap_twos=True)
    assert after(game, "1 lay swap 5h 2; add 2s 1").deal.hands[0] == parse_cards("4c 2c")


@pytest.mark.parametrize(
    ("lay", "code", "message"),
    [
        ("swap 5h 2", "two_not_laid", "Lay as many twos as you swap for; this takes 1 and lays 0."),
        ("swap 5d 2", "bad_swap", "No two in 4♥ 2♣ 6♥ stands for 5♦."),
        ("swap 2s 2", "bad_swap", "Give the card that the two stands for, not another two."),
        ("swap 5h 1", "bad_swap", "You may swap only for a two in another player's meld."),
    ],
)
def test_swaps_that_are_refused(lay, code, message):
    game = drawn("5h 5d 2s 4c", meld("set 5c 5s 2d", 0), THEIRS, swap_twos=True)
    with refused(code, message):
        after(game, f"1 lay {lay}")


def test_by_default_nobody_swaps():
    with refused("bad_swap", "At this table a two stays where it was laid."):
        after(drawn("5h 4c", MINE, THEIRS), "1 lay swap 5h 2; add 2c 1")
