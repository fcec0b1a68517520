"""A game played with real cards: what is entered after each deal, and the sheet that it makes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence

from msgspec import Struct

from bertha_core.engine.cards import JOKER, RANK_NAMES, Card, label, parse_card, rank_plural
from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.engine.rules import Rules
from bertha_core.engine.scoring import ScoreRow, Sheet, after_deal, at_the_start

PAD_SEATS = range(2, 9)

# A seat's points, or the cards that make them: as a list, or as they were typed.
Left = int | str | tuple[str, ...]

# A suit makes no difference to the points, so a rank is enough.
_RANK_WORDS = {word: rank for rank, name in RANK_NAMES.items() for word in (rank.lower(), name)}
_RANK_WORDS["10"] = "T"


class Entry(Struct, frozen=True):
    """How one deal ended. `down` is in order, and includes whoever is `out`."""

    left: tuple[int, ...]
    down: tuple[int, ...]
    out: int | None

    def hand_in_words(self, seat: int) -> str:
        """As it is typed: "out", "down 25" or "80"."""
        if seat == self.out:
            return "out"
        return f"down {self.left[seat]}" if seat in self.down else str(self.left[seat])


def entry_of(row: ScoreRow) -> Entry:
    down = tuple(seat for seat, tally in enumerate(row) if tally.down)
    out = next((seat for seat, tally in enumerate(row) if tally.out), None)
    return Entry(tuple(tally.points for tally in row), down, out)


def read_entry(
    rules: Rules, names: Sequence[str], left: Sequence[Left], down: Collection[int], out: int | None
) -> Entry:
    """Add up each seat's cards. Refused if no deal could have ended so."""
    hands = [() if isinstance(each, int) else read_hand(each, rules) for each in left]
    points = [
        each if isinstance(each, int) else cost_of(hand, rules)
        for each, hand in zip(left, hands, strict=True)
    ]
    scored = after_deal(at_the_start(rules, len(names)), rules, points, down, out)
    _check_copies([card for hand in hands for card in hand], rules.decks(len(names)))
    for seat, name in enumerate(names):
        if seat != out and not points[seat] and cheapest_card(rules):
            raise Refusal("bad_score", f"{name} did not go out, so has cards left, and points.")
    return entry_of(scored.sheet[0])


def sheet_of(rules: Rules, seats: int, entries: Sequence[Entry], *, cut_short: bool) -> Sheet:
    """The game after these deals. Any that come after its end are left out."""
    sheet = at_the_start(rules, seats)
    for number, entry in enumerate(entries, 1):
        if not sheet.winners:
            is_last = cut_short and number == len(entries)
            sheet = after_deal(sheet, rules, entry.left, entry.down, entry.out, last_deal=is_last)
    return sheet


def read_hand(typed: str | Sequence[str], rules: Rules) -> tuple[str, ...]:
    """Each card, or its rank alone if no suit was given: "K 10h joker" is K, Th and Xj."""
    text = unicodedata.normalize("NFKC", typed if isinstance(typed, str) else " ".join(typed))
    words = re.findall(r"[^\s,;+.]+", text.lower())
    if len(words) > rules.hand_size:
        message = f"That is {len(words)} cards, and a hand has at most {rules.hand_size}."
        raise Refusal("bad_score", message)
    try:
        hand = tuple(_RANK_WORDS.get(word) or parse_card(word) for word in words)
    except Refusal:
        example = "Give the points, such as 45, or the cards, such as K 10 5h."
        raise Refusal("bad_card", f"{quoted(text)} is not a hand. {example}") from None
    if JOKER in hand and not rules.jokers:
        raise Refusal("bad_score", "These rules have no jokers.")
    return hand


def cost_of(hand: Sequence[str], rules: Rules) -> int:
    return rules.hand_cost(Card(card.ljust(2, "s")) for card in hand)


def cheapest_card(rules: Rules) -> int:
    return min(map(rules.cost, rules.faces))


def _check_copies(cards: Sequence[str], decks: int) -> None:
    for card, count in Counter(cards).items():
        if len(card) == 2 and count > (2 * decks if card == JOKER else decks):
            raise Refusal("bad_score", f"{decks} decks do not have {count} of {label(Card(card))}.")
    for rank, count in Counter(card[0] for card in cards if card != JOKER).items():
        if count > 4 * decks:
            raise Refusal("bad_score", f"{decks} decks do not have {count} {rank_plural(rank)}.")
