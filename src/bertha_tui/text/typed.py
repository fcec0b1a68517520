"""Cards, numbers, names and switches, as people type them or dictate them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from bertha_core.engine.cards import (
    RANK_NAMES,
    SUIT_NAMES,
    SUIT_SIGNS,
    Card,
    is_wild,
    label,
    parse_card,
    rank_plural,
)
from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.protocol.sanitize import folded
from bertha_core.protocol.views import TableView

YES = ("yes", "y", "yeah", "yep", "ok", "okay", "on", "true")
NO = ("no", "n", "nope", "cancel", "off", "false")
REPEAT = ("repeat", "again", "pardon")

_FILLERS = {"of", "the", "and", "my", "to", "on", "onto", "at", "for", "from", "please"}
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_RANKS = {
    word: rank for rank, name in RANK_NAMES.items() for word in (rank.lower(), name)
} | {"10": "T", "deuce": "2"}  # fmt: skip
_SUITS = {
    word: suit
    for suit, name in SUIT_NAMES.items()
    for word in (suit, name, name[:-1], SUIT_SIGNS[suit])
}


def bare(text: str) -> str:
    """In lower case, and without the full stop that dictation adds."""
    return text.lower().lstrip().rstrip(" .!")


def words_of(text: str) -> list[str]:
    """The words that matter, in lower case."""
    plain = unicodedata.normalize("NFKC", text).lower()
    return [word for word in re.findall(r"[^\s,;.!\"'#]+", plain) if word not in _FILLERS]


def number(word: str) -> int | None:
    if word in _NUMBERS:
        return _NUMBERS.index(word) + 1
    return int(word) if re.fullmatch(r"[0-9]{1,6}", word) else None


def suit(word: str) -> str | None:
    return _SUITS.get(word)


def rank(word: str) -> str | None:
    """9, nine, nines or 9s."""
    return (
        _RANKS.get(word)
        or _RANKS.get(word.removesuffix("s"))
        or _RANKS.get(word.removesuffix("es"))
    )


def cards(words: Sequence[str], hand: Sequence[Card]) -> tuple[Card, ...]:
    """4h 5h, four of hearts, or 4 5 6 of hearts. A rank alone is looked for in the hand."""
    named: list[str] = []
    for word, following in zip_longest(words, words[1:]):
        if word in ("a", "an") and following in (*RANK_NAMES.values(), "wild", "joker"):
            continue  # The article, not an ace.
        if word == "wild":
            wilds: list[str] = [card for card in hand if is_wild(card)]
            named.append(next(iter(Counter(wilds) - Counter(named)), "2"))
        elif word in _RANKS:
            named.append(_RANKS[word])
        elif word in _SUITS and named and len(named[-1]) == 1:
            first = max((at + 1 for at, card in enumerate(named) if len(card) == 2), default=0)
            named[first:] = [rank + _SUITS[word] for rank in named[first:]]
        else:
            named.append(parse_card(word))
    spare = list(hand)
    for card in named:
        if card in spare:
            spare.remove(Card(card))
    return tuple(
        Card(card) if len(card) == 2 else _of_rank(card, named[at:].count(card), spare)
        for at, card in enumerate(named)
    )


def _of_rank(rank: str, wanted: int, spare: list[Card]) -> Card:
    held = [card for card in spare if card[0] == rank]
    if len(held) < wanted:
        how_many = "enough" if held else "any"
        raise Refusal("not_in_hand", f"You do not have {how_many} {rank_plural(rank)} for that.")
    # A two's suit never matters.
    if len(held) > wanted and len(set(held)) > 1 and not is_wild(held[0]):
        choices = " or ".join(map(label, dict.fromkeys(held)))
        raise Refusal("which_card", f"Give the suit too: {choices}.")
    spare.remove(held[0])
    return held[0]


def switch(text: str, *, default: bool) -> bool:
    """On or off. `default` is what no word at all means."""
    word = bare(text)
    if word and word not in YES + NO:
        raise Refusal("usage", f"{quoted(text)} is neither on nor off.")
    return word in YES if word else default


def seat(view: TableView, text: str) -> int:
    """A seat by its name, the start of its name or its number."""
    names = {index: folded(name) for index, name in enumerate(view.names) if name}
    found = [index for index, name in names.items() if name == folded(text)]
    found = found or [index for index in names if index == view.you and bare(text) == "me"]
    found = found or [index for index in names if index + 1 == number(bare(text))]
    found = found or [index for index, name in names.items() if name.startswith(folded(text))]
    if not found:
        raise Refusal("no_such_seat", f"Nobody at this table is called {quoted(text)}.")
    if len(found) > 1:
        choices = " or ".join(view.names[index] for index in found)
        raise Refusal("which_seat", f"Type that again with a name after it: {choices}.")
    return found[0]
