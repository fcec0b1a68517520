"""Places, the race and the story, from small made-up score sheets."""

import msgspec
import pytest
from msgspec.structs import replace

from bertha_core.client.results import Ladder, deal_result, game_result, ladder
from bertha_core.engine.rules import Rules
from bertha_core.engine.scoring import Tally
from tests.support.games import SHORT, played, table_view


def ended(*deals, rules=SHORT, you=0):
    """A view after these deals. Each has the points of three players; "x" marks one not down."""
    sheet, contracts, scores = [], [1, 1, 1], [0, 0, 0]
    for deal in deals:
        row = []
        for seat, word in enumerate(deal.split()):
            points, down = int(word.rstrip("x")), not word.endswith("x")
            scores[seat] += points
            row.append(Tally(contracts[seat], down, not points, points, scores[seat]))
            contracts[seat] += down
        sheet.append(tuple(row))
    return table_view(replace(played(3)[-1], sheet=tuple(sheet), rules=rules), you)


COMEBACK = ("90x 0 10", "185x 0 60x", "0 70x 50x", "0 80x 40x", "0 75x 5")


def test_places_go_by_contracts_made_and_then_by_score():
    result = game_result(ended(*COMEBACK, you=1))
    assert [(each.place, each.name, each.score) for each in result.places] == [
        (1, "Nana", 275),
        (2, "Flora", 165),
        (3, "You", 225),
    ]
    assert result.places[0].race == (None, None, 1, 2, 3)
    assert result.yours == "You came third, with 2 of 3 contracts and 225 points."


def test_where_the_lowest_score_wins_places_go_by_score_alone():
    result = game_result(ended(*COMEBACK, rules=Rules(contracts=(1, 2, 3), winner="lowest")))
    assert [each.name for each in result.places] == ["Flora", "Hector", "You"]
    assert result.story[0].text == "Flora won on points, from 1 contract behind"


def test_equals_share_a_place():
    result = game_result(ended("0 5 50x", "5 0 50x", "5 5 0"))
    assert [each.place for each in result.places] == [1, 1, 3]


def test_the_story_of_a_comeback():
    assert {each.title: each.text for each in game_result(ended(*COMEBACK, you=None)).story} == {
        "The lead": "Nana came from 2 contracts behind after deal 2",
        "Out most often": "Nana, 3 times",
        "Best streak": "Nana, 3 contracts in a row",
        "Stuck longest": "Flora, 4 deals on a set of 3 and a run of 4",
        "Worst catch": "Nana, 185 points in deal 2",
    }


@pytest.mark.parametrize(
    ("you", "yours", "fate"),
    [
        (0, "You missed contract 1 and take 90 points.", "contract 1 again"),
        (1, "You made contract 1 and take no points.", "on to contract 2"),
        (2, "You made contract 1 and take 10 points.", "on to contract 2"),
    ],
)
def test_a_deal_is_told_with_your_own_result_first(you, yours, fate):
    view = ended(COMEBACK[0], you=you)
    result = deal_result(view)
    assert (result.yours, result.players[0].seat, result.players[0].fate) == (yours, you, fate)
    assert game_result(view) is None


def test_the_last_deal_sends_nobody_on_to_another_hand():
    *_, last = played(4)
    tallies = last.sheet[-1]
    for player in deal_result(table_view(last)).players:
        assert player.fate.startswith("made " if tallies[player.seat].down else "missed ")


@pytest.mark.parametrize("seats", [3, 4, 5])
def test_in_real_games_the_winners_come_first_and_results_survive_json(seats):
    first, *_, last = played(seats)
    assert ladder(table_view(first).play, 0) == Ladder(0, 3, 1)
    assert deal_result(table_view(first)) is None
    result = game_result(table_view(last))
    assert tuple(each.seat for each in result.places if each.place == 1) == last.winners
    assert msgspec.json.decode(msgspec.json.encode(result), type=type(result)) == result


def test_whoever_finished_too_is_told_that_points_decided_it():
    result = game_result(ended("15 0 40x", rules=Rules(contracts=(1,))))
    assert result.yours.endswith("1 of 1 contract and 15 points. Fewer points won it.")
