from itertools import permutations
from random import Random

import pytest

from bertha_core.engine.arranging import arranged, sorted_hand
from bertha_core.engine.cards import FACES, label, parse_card, parse_cards
from bertha_core.engine.legal_moves import adds_for, melds_from
from bertha_core.engine.melds import Meld, check_meld, extended
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import Rules
from bertha_core.engine.view import view
from tests.engine.playing import DECK, drawn, meld, refused

ACE_TO_ACE = "run Ah 2c 3h 4h 5h 6h 7h 8h 9h Th Jh Qh Kh Ah"


def test_two_decks_and_what_their_cards_cost():
    assert len(DECK) == 104
    assert all(DECK.count(face) == 2 for face in FACES)
    costs = [Rules().cost(rank + "h") for rank in "A23456789TJQK"]
    assert costs == [25, 30, 5, 5, 5, 5, 5, 5, 5, 10, 10, 10, 10]


@pytest.mark.parametrize("typed", ["Th", "TH", "10h", "10♥", "10♥\ufe0f", " t♡ ", "１０ｈ"])
def test_cards_as_people_type_them(typed):
    assert parse_card(typed) == "Th"
    assert label(parse_card(typed)) == "10♥"


@pytest.mark.parametrize("typed", ["", "1h", "11h", "T", "Thh", "hT", "\x1b[2J", "Th" + " " * 99])
def test_what_is_not_a_card(typed):
    with pytest.raises(Refusal, match="is not a card") as caught:
        parse_card(typed)
    assert caught.value.message.isprintable()


@pytest.mark.parametrize(
    "text",
    [
        *("set 9c 9d 9s", "set 9c 9c 9d 9d 9h", "set 2c 2d 2h 2s Kd", "run 4h 5h 6h"),
        *("run Ah 2h 3h", "run Qs Ks As", "run 2c 2d As", "run As 2c 2d", "run 2c 2d 3s"),
        ACE_TO_ACE,
    ],
)
def test_legal_melds(text):
    check_meld(meld(text), Rules())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("set 9c 9d", "A set needs at least 3 cards; this one has 2."),
        ("set 9c 9d 8d", "A set is all one rank; 8♦ does not go with 9♣."),
        ("set 2c 2d 2h", "A meld needs at least one card that is not a two."),
        ("run 4h 5h 6d", "A run is all one suit; 6♦ does not go with 4♥."),
        ("run 4h 5h 7h", "A run goes up in order; 4♥ 5♥ 7♥ has 7♥ where 6♥ belongs."),
        ("run 6h 5h 4h", "A run goes up in order; 6♥ 5♥ 4♥ has 5♥ where 7♥ belongs."),
        ("run Kh Ah 2h", "A run stops at the ace; K♥ A♥ 2♥ turns the corner."),
        ("run 2c Ah 2h 3h", "A run stops at the ace; 2♣ A♥ 2♥ 3♥ turns the corner."),
        ("run 2c 2d 2h 3h", "A run stops at the ace; 2♣ 2♦ 2♥ 3♥ turns the corner."),
    ],
)
def test_illegal_melds(text, message):
    with refused("bad_meld", message):
        check_meld(meld(text), Rules())


def test_a_two_stands_for_its_place():
    run = meld("run 2s 4h 2c 6h")
    assert [run.stands_for(index) for index in range(4)] == ["3h", "4h", "5h", "6h"]


def test_aces_high_only():
    rules = Rules(ace_low=False)
    check_meld(meld("run 2c 3h 4h"), rules)
    for text in ("run Ah 2c 3h", "run 2c 2d 3h"):
        message = "Aces are high only at this table, so a run starts no lower than the two."
        with refused("bad_meld", message):
            check_meld(meld(text), rules)
    with refused("bad_add", "The run 2♣ 3♥ 4♥ can go no lower."):
        extended(meld("run 2c 3h 4h", 0), "Ah", "low", rules)


def test_no_adjacent_twos_holds_for_runs_as_laid_and_as_added_to():
    rules, message = (
        Rules(adjacent_twos=False),
        "At this table two twos may not sit side by side in a run.",
    )
    check_meld(meld("run 2c 5h 2d"), rules)
    check_meld(meld("set 2c 2d 5h"), rules)
    with refused("bad_meld", message):
        check_meld(meld("run 5h 2c 2d"), rules)
    with refused("bad_meld", message):
        extended(meld("run 4h 5h 2c", 0), "2d", "high", rules)


@pytest.mark.parametrize(
    ("text", "card", "end", "message"),
    [
        ("set 6c 6d 2s", "7c", None, "7♣ does not go in a set of sixes."),
        ("run 4h 5h 2c", "6h", "high", "The high end of that run takes 7♥, not 6♥."),
        ("run 4h 5h 6h", "3d", "low", "The low end of that run takes 3♥, not 3♦."),
        ("run 4h 5h 6h", "2c", None, "Say which end of the run 2♣ goes on: low or high."),
        ("run Qh Kh Ah", "2c", "high", "The run Q♥ K♥ A♥ can go no higher."),
        ("run Ah 2c 3h", "Kh", "low", "The run A♥ 2♣ 3♥ can go no lower."),
    ],
)
def test_cards_that_do_not_fit(text, card, end, message):
    with refused("bad_add", message):
        extended(meld(text, 0), card, end, Rules())


def test_the_player_is_offered_every_way_and_the_game_picks_none():
    assert melds_from(parse_cards("2c 6h 5h"), Rules()) == [
        meld("run 2c 5h 6h"),
        meld("run 5h 6h 2c"),
    ]
    game = drawn("Ts 2h 4d", meld("run Js Qs Ks", 0), meld("set Tc Td Th", 1))
    position = view(game, 0).position
    assert [(add.meld, add.end) for add in adds_for(position, "Ts")] == [(0, "low"), (1, None)]
    assert len(adds_for(position, "2h")) == 3
    with refused(
        "bad_meld", "4♥ 9♣ K♦ is neither a set (one rank) nor a run (one suit, in order)."
    ):
        melds_from(parse_cards("4h 9c Kd"), Rules())


def is_run(cards, rules):
    """The rule said another way: a stretch of one suit's ladder, with twos over any rungs."""
    ladder = "A23456789TJQKA"[0 if rules.ace_low else 1 :]
    pattern = "".join(card[0] for card in cards)
    return (
        len({card[1] for card in cards if card[0] != "2"}) == 1
        and (rules.adjacent_twos or "22" not in pattern)
        and any(
            all(rank in ("2", rung) for rank, rung in zip(pattern, ladder[start:], strict=False))
            for start in range(len(ladder) - len(cards) + 1)
        )
    )


@pytest.mark.parametrize("rules", [Rules(), Rules(ace_low=False), Rules(adjacent_twos=False)])
def test_runs_agree_with_a_second_statement_of_the_rule(rules):
    luck, pool, found = Random(1), parse_cards("Ah Ah 2c 2c 2c 3h 4h 5h Jh Qh Kh Ks"), 0
    for _ in range(300):
        cards = luck.sample(pool, luck.randint(3, 5))
        legal = {order for order in permutations(cards) if is_run(order, rules)}
        for order in set(permutations(cards)) - legal:
            with refused("bad_meld"):
                check_meld(Meld("run", order), rules)
        if legal:
            found += 1
            assert {each.cards for each in melds_from(cards, rules) if each.kind == "run"} == legal
    assert found > 20


def test_sorting_and_arranging_a_hand():
    hand = parse_cards("2s Ah 3h Ks 3s")
    assert sorted_hand(hand, "rank") == parse_cards("3s 3h Ks Ah 2s")
    assert sorted_hand(hand, "suit") == parse_cards("3s Ks 3h Ah 2s")
    assert arranged(hand, parse_cards("Ks Qd Ks Ah")) == parse_cards("Ks Ah 2s 3h 3s")
