import pytest

from bertha_core.engine.cards import FACES, label, parse_cards
from bertha_core.engine.refusal import Refusal
from bertha_tui.text import typed
from bertha_tui.text.commands.help import TOPICS
from bertha_tui.text.describe import in_ascii, respelled

HAND = parse_cards("4h 5h 6h 9c 9d 9s Kd As 2c 2d")


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("4h, 5H;10♥", "4h 5h Th"),
        ("The King of Diamonds.", "Kd"),
        ("ten hearts and 10 of clubs", "Th Tc"),
        ("4 5 6 of hearts", "4h 5h 6h"),
        ("9c 4 five hearts two of clubs", "9c 4h 5h 2c"),
        ("king", "Kd"),
        ("a two", "2c"),
        ("2 2c", "2d 2c"),
        ("9 9 9", "9c 9d 9s"),
        ("a of spades as", "As As"),
    ],
)
def test_cards_as_people_type_them(text, cards):
    assert typed.cards(typed.words_of(text), HAND) == parse_cards(cards)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("nine", "9♣ or 9♦ or 9♠"), ("queen", "any queens"), ("k k", "enough"), ("11h", "not a card")],
)
def test_a_doubtful_card_is_never_guessed(text, cause):
    with pytest.raises(Refusal, match=cause):
        typed.cards(typed.words_of(text), HAND)


@pytest.mark.parametrize(("symbols", "words"), [("unicode", True), ("letters", False)])
def test_every_card_can_be_typed_as_it_is_read(symbols, words):
    said = respelled(" ".join(map(label, FACES)), symbols, words=words)
    assert said.isascii()
    assert typed.cards(typed.words_of(said), ()) == FACES


def test_words_say_what_a_two_stands_for():
    said = respelled("Laid 9♥ 2♣(10) + A♠ and threw 3♦.", "unicode", words=True)
    assert said == (
        "Laid nine of hearts, two of clubs as ten; and ace of spades and threw three of diamonds."
    )


def test_ascii_keeps_what_it_can():
    assert in_ascii("Zoë threw 10♥ 花") == "Zoe threw 10h ?"


def test_no_two_commands_share_a_name():
    names = [name for topic in TOPICS for command in topic.commands for name in command.names]
    assert len(names) == len(set(names))
