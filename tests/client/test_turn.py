"""What is offered in a turn, from positions set up card by card."""

import pytest
from msgspec.structs import replace

from bertha_core.bots.coach import outlook
from bertha_core.client.flows.turn import turn_actions
from bertha_core.client.hand import grouped
from bertha_core.engine.cards import parse_cards
from bertha_core.engine.melds import TableMeld
from bertha_core.engine.moves import Lay
from bertha_core.engine.rules import Rules
from bertha_core.engine.view import SeatView, View
from bertha_core.protocol.prefs import Prefs
from bertha_core.protocol.views import Chair, TableView

LOOSE = "3c 5d 8s Tc Qd Kh As"


def drawn(hand, contract=2, melds=(), coach=True):
    cards, seat = parse_cards(hand), SeatView(contract, bool(melds), 13, 0)
    on_table = tuple(TableMeld(kind, parse_cards(text), 0) for kind, text in melds)
    play = View("play", Rules(), 0, 1, 2, 0, cards, cards[-1:], 50, None, (seat,) * 3, on_table,
                (), (), False, ())  # fmt: skip
    return TableView("T", "G", 1, Rules(), 0, 0, (Chair("A"),) * 3, play, "", coach=coach)


def offered(view, id, picked="", tray=None, **prefs):
    advice = outlook(view.play.position) if view.coach else None
    found = turn_actions(view, tray or Lay(), parse_cards(picked), advice, Prefs(**prefs))
    return [action for action in found if action.id == id]


def test_one_card_offers_its_melds_with_what_the_contract_needs_first():
    view = drawn("9s 9d 9h 6h 7h 8h 2c " + LOOSE)
    labels = [action.label for action in offered(view, "meld", "8h")]
    assert labels[0] == "Run 6♥ 7♥ 8♥ 9♥"
    assert {"Run 6♥ 7♥ 8♥", "Run 2♣(5) 6♥ 7♥ 8♥", "Set 8♥ 8♠ 2♣"} <= set(labels)


def test_a_meld_is_a_request_only_once_it_completes_the_contract():
    view = drawn("9s 9d 9c 5h 6h 7h 8h " + LOOSE)
    (first,) = offered(view, "meld", "9s 9d 9c")
    (second,) = offered(view, "meld", "5h 6h 7h 8h", first.tray)
    assert (first.request, len(second.request.melds)) == (None, 2)


@pytest.mark.parametrize(
    ("hand", "card", "coach", "question"),
    [
        ("2c 4s Kh Jd", "2c", False, "2♣ is wild."),
        ("2c 4s Kh Jd", "Kh", True, "You could still lay 2♣."),
        ("2c 4s Kh Jd", "Kh", False, None),
        ("9h 4s Kh Jd", "9h", True, "You could lay 9♥."),
        ("9h Kh", "9h", True, "You could go out."),
        ("5h 4s Kh Jd", "Kh", True, None),
        ("2c", "2c", True, None),
    ],
)
def test_a_risky_discard_asks_first(hand, card, coach, question):
    view = drawn(hand, melds=[("set", "9s 9d 9c")], coach=coach)
    (action,) = offered(view, "discard", card)
    assert action.confirm.startswith(question) if question else action.confirm is None
    assert offered(view, "discard", card, confirm="never")[0].confirm is None
    assert offered(view, "discard", card, confirm="always")[0].confirm


def test_an_adjourned_game_offers_no_move():
    view = replace(drawn("9s 9d 9c 5h 6h 7h 8h " + LOOSE), adjourned=True)
    assert all(action.why_not for action in turn_actions(view, Lay(), (), None, Prefs()))


def test_grouping_keeps_four_of_a_kind_together_and_labels_the_leftovers():
    position = drawn("9s 9d 9c 9h 4h 5h Jc Jh Js 3c Qd Kh Ad 7s").play.position
    groups = grouped(position, outlook(position))
    sets = [sorted(card[0] for card in group.cards) for group in groups if group.label == "set"]
    assert sorted(card for group in groups for card in group.cards) == sorted(position.hand)
    assert (["9"] * 4 in sets, groups[-1].label) == (True, "spare")
