"""Cards, in the two-letter form that programs see: "Th" is the ten of hearts, "Xj" a joker."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NewType

from bertha_core.engine.refusal import Refusal, quoted

Card = NewType("Card", str)

RANKS = "A23456789TJQK"
SUITS = "cdhs"
FACES = tuple(Card(rank + suit) for suit in SUITS for rank in RANKS)
JOKER = Card("Xj")

SUIT_SIGNS = dict(zip(SUITS, "♣♦♥♠", strict=True))
SUIT_NAMES = dict(zip(SUITS, ("clubs", "diamonds", "hearts", "spades"), strict=True))
RANK_NAMES = {
    "A": "ace", "2": "two", "3": "three", "4": "four", "5": "five", "6": "six", "7": "seven",
    "8": "eight", "9": "nine", "T": "ten", "J": "jack", "Q": "queen", "K": "king",
}  # fmt: skip

_TYPED = {face.lower(): face for face in FACES} | dict.fromkeys(("xj", "joker", "🃏"), JOKER)
# Phones append a variation selector to a suit sign, and some keyboards offer only hollow ones.
_SIGNS_TO_LETTERS = str.maketrans("♣♦♥♠♧♢♡♤❤", "cdhscdhsh", "\ufe0e\ufe0f\ufeff")


def is_wild(card: Card) -> bool:
    """Twos are wild under all rules, and so are jokers wherever they are dealt."""
    return card[0] in "2X"


def rank_label(rank: str) -> str:
    return "10" if rank == "T" else rank


def rank_plural(rank: str) -> str:
    return "sixes" if rank == "6" else RANK_NAMES[rank] + "s"


def label(card: Card) -> str:
    """The card as people read it: 10♥."""
    return "Joker" if card == JOKER else rank_label(card[0]) + SUIT_SIGNS[card[1]]


def labels(cards: Iterable[Card]) -> str:
    return " ".join(map(label, cards))


def parse_card(text: str) -> Card:
    """Read a card as people type it: Th, TH, 10h, 10♥ or joker."""
    typed = unicodedata.normalize("NFKC", text[:16]).translate(_SIGNS_TO_LETTERS).strip().lower()
    card = _TYPED.get(typed.replace("10", "t"))
    if card is None or len(text) > 16:
        raise Refusal(
            "bad_card",
            f"{quoted(text)} is not a card. Type a rank (A, 2 to 10, J, Q, K), "
            "then a suit (c, d, h, s), such as 10h.",
        )
    return card


def parse_cards(text: str) -> tuple[Card, ...]:
    """Read a list of cards with spaces, commas or semicolons between them."""
    return tuple(parse_card(word) for word in re.split(r"[\s,;]+", text) if word)
