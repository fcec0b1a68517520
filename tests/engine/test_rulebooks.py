from random import Random

import msgspec
import pytest
from msgspec.structs import asdict

from bertha_core.engine.ladder_text import read_contract, read_ladder
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rulebooks import (
    ladder_in_words,
    read_rules,
    rules_as_text,
    rules_from_toml,
    value_from_text,
)
from bertha_core.engine.rules import PRESETS, Points, Rules, differences, in_words
from tests.engine.playing import any_rulebook, refused

SPELLINGS = {
    "two sets of 3": [
        *("2 sets of 3", "Two Sets Of Three", "2 books of 3", "two groups of three", "2x3"),
        *("2 × 3", "2 x 3 of a kind", "two 3-of-a-kinds", "• 2 sets of 3 cards", "- 2 sets"),
        *("Contract 1: two sets of 3 (6 cards)", "1) 2 sets of 3.", "#1 2 sets of 3", "two threes"),
        *("2 three-card sets", "set of 3 x2", "2 sets of 3 of a kind", "1\t2 sets of 3"),
        *("1st round: two triples", "2 - sets of 3", "set 3 + set 3", "2 sets of three's"),
        *("First hand – 2 sets of 3", "Level one: two sets of three", "２ sets of ３", "2 sets/3"),
    ],
    "a set of 4 and a run of 5": [
        *("one set of four + a run of five", "4 of a kind & 5-card straight", "set4, run5"),
        *("1 book of 4, 1 sequence of 5", "1 set of 4 1 run of 5", "set (4) and run (5)"),
        *("four of a kind plus five in a row", "a group of 4 and a run of 5 in the same suit"),
        *("1x4 set / 1x5 run", "6. A set of 4; a straight of 5", "4 of a kind, 1 run of 5"),
    ],
    "a run of 7": ["3. Run of 7", "7 card run", "1 run of seven", "3 - run of 7", "7 straight"],
    "three sets of 2": ["3 pairs", "three pair", "3 sets of 2"],
    "a set of 5 and a set of 2": ["5 of a kind and a pair", "1 set of 5 + 1 set of 2"],
    "two sets of 3 and a run of 4": ["2 sets of 3, 1 run of 4", "2x3 + run of 4"],
}


@pytest.mark.parametrize("meant", SPELLINGS)
def test_the_usual_spellings_have_one_reading(meant):
    read = {text: list(map(str, read_contract(text, 1).readings)) for text in SPELLINGS[meant]}
    assert {text: found for text, found in read.items() if found != [meant]} == {}


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("2 runs", ["two runs of 3", "two runs of 4"]),
        ("2x4", ["two sets of 4", "two runs of 4"]),
        ("2 run of 5", ["two runs of 5", "a run of 5"]),
        ("1 set 1 run", ["a set of 3 and a run of 3", "a set of 3 and a run of 4"]),
    ],
)
def test_a_line_that_could_mean_two_things_is_asked_about(text, readings):
    line = read_contract(text, 2)
    assert list(map(str, line.readings)) == readings
    with pytest.raises(Refusal, match="could mean"):
        line.contract()


def test_a_card_from_the_drawer():
    text = (
        "\ufeffFRUSTRATION\r\n-----\r\n\r\n1 2 sets of 3\r\n2 2 runs of 4\r\n3 run of 7\r\nnap\r\n"
    )
    *lines, last = read_ladder(text)
    assert [str(line.contract()) for line in lines] == [
        "two sets of 3",
        "two runs of 4",
        "a run of 7",
    ]
    assert (last.number, last.text, last.readings) == (4, "nap", ())


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"ladder": "run of 3\n" * 6 + "2 runs of 7"},
            "Contract 7 needs 14 cards, and a hand has 13.",
        ),
        ({"hand_size": 9}, "Contract 9 needs 10 cards, and a hand has 9."),
        ({"ladder": ["5 pairs"]}, "Contract 1 has 5 melds, and a contract has 1 to 4."),
        ({"ladder": [[]]}, "Contract 1 has 0 melds, and a contract has 1 to 4."),
        ({"ladder": ["run of 2"]}, "Contract 1 has a run of 2, and a run has 3 or more."),
        ({"ladder": ""}, "A ladder has 1 to 20 contracts, and this one has 0."),
        ({"ladder": "run of 3\n" * 21}, "A ladder has at most 20 contracts."),
        ({"ladder": "7 cards of one colour"}, None),
        ({"ladder": "1 " * 70}, None),
        ({"ladder": 3}, None),
        ({"contracts": [11]}, "contracts must be a rising list of numbers from 1 to 10."),
        ({"contracts": [0]}, "contracts must be a rising list of numbers from 1 to 10."),
        ({"hand_size": 6}, "hand_size must be from 7 to 13."),
        ({"points": {"ace": 101}}, "The points for ace cards must be from 0 to 100."),
        ({"points": {"king": 1}}, None),
        ({"jokers": "maybe"}, "jokers must be true or false."),
        ({"buying": True}, None),
    ],
)
def test_rules_that_cannot_be_played_are_refused_with_the_cause(keys, message):
    with refused("bad_rules", message):
        read_rules(keys)


def test_keys_change_a_preset_or_a_saved_rulebook():
    ours = read_rules({"preset": "Quick", "ladder": ["2x3", [{"kind": "run", "size": 7}]]})
    assert (ours.contracts, ladder_in_words(ours)) == ((1, 2), "two sets of 3\na run of 7")
    saved = {"Nana's way": read_rules({"points": {"ace": 15}}, base=ours)}
    changed = read_rules({"preset": "nana's WAY", "points": {"wild": 50}}, saved)
    assert (changed.ladder, changed.points) == (ours.ladder, Points(50, 15, 10, 5))


def test_toml():
    text = '\ufeffpreset = "frustration"\r\ncontracts = [1, 14]\r\n[points]\r\nlow = 0\r\n'
    rules = rules_from_toml(text)
    assert (rules.jokers, rules.contracts, rules.cost("9h"), rules.cost("Xj")) == (
        True,
        (1, 14),
        0,
        30,
    )
    with pytest.raises(Refusal, match="line 1"):
        rules_from_toml("jokers = yes")


def test_any_rules_come_back_from_every_form_that_they_are_written_in():
    for rules in (*PRESETS.values(), *(any_rulebook(Random(seed)) for seed in range(15))):
        text = rules_as_text(rules)
        assert read_rules({key: value_from_text(key, text[key]) for key in text}) == rules
        assert read_rules(msgspec.json.decode(msgspec.json.encode(rules))) == rules
        assert read_rules(asdict(rules) | {"ladder": ladder_in_words(rules)}) == rules


def test_rules_stored_before_the_newer_keys_are_big_berthas():
    stored = b'{"first_turn_out":true,"winner":"first","contracts":[1,2,3]}'
    assert msgspec.json.decode(stored, type=Rules) == PRESETS["quick"]


def test_differences_from_big_bertha():
    assert differences(Rules()) == []
    found = differences(PRESETS["frustration"])
    assert found[:5] == [
        "Jokers are wild, as well as twos.",
        "At most half of a meld is wild.",
        "It has its own ladder of 14 contracts.",
        "Contract 1 is three sets of 3.",
        "Contract 2 is a set of 3 and a run of 4.",
    ]
    assert len(found) == 3 + 14
    assert in_words(PRESETS["frustration"])["swap_twos"] == "A wild card on the table stays there."
