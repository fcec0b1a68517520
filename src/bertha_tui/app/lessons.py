"""The tutorial's script: two stacked deals, and what is said at each step."""

from collections.abc import Callable
from typing import NamedTuple

from bertha_core.engine.cards import DECK, Card, parse_cards
from bertha_core.engine.deal import Deal, dealt
from bertha_core.engine.laying import without
from bertha_core.engine.moves import Discard, Draw, Lay, Move
from bertha_core.engine.notation import read_move
from bertha_tui.app.turn import Turn

NAMES = ("You", "Digby", "Mabou")


def _stacked(number: int, dealer: int, contracts: tuple[int, ...], *parts: str) -> Deal:
    top: tuple[Card, ...] = parse_cards(" ".join(parts))
    return dealt(top + without(DECK, *top), number, dealer, contracts)


# Three hands, the turned card, then the top of the stock.
DEALS = (
    _stacked(
        1, 2, (2, 2, 2),
        "9s 9d 4h 5h 7h Qs Qd 6c 7c Ts 3d Ad Kh",
        "Qc Qh Qh 6s 7s 8s 9s 3c 4d Jh Kc 8d 5s",
        "9c 3h 4s 6d 7d Tc Th Jd Js Ks Ah 5c 8h",
        "Jc", "2c 4c Td As 3s Kd 6h 5d 8c",
    ),
    _stacked(
        2, 0, (3, 3, 2),
        "3s 4s 6s 9s Js 5h 8h Kh 4d Td Qd 7c Ac",
        "5d 6d 7d 8d 9d 2s Jd Kc Kd Ks 3c 3h 3d",
        "4c 6c 9c Jc 4h 7h Th Qh 5s 8s Qs Ad 6h",
        "Jh", "Qc 9h 7s Tc",
    ),
)  # fmt: skip


class Lesson(NamedTuple):
    """A step ends when `done` holds; or, with none, on an allowed move; or, with neither, on Enter.

    The others then play `reply`, in which "discard" alone throws the card just drawn.
    """

    text: str
    cue: str = "Press Enter to go on."
    allows: Callable[[Move], bool] | None = None
    done: Callable[[Turn], bool] | None = None
    reply: tuple[str, ...] = ()
    next_deal: bool = False


def _just(text: str) -> Callable[[Move], bool]:
    return lambda move: move == read_move(text)


def _laying(text: str) -> Callable[[Move], bool]:
    return lambda move: isinstance(move, Lay) and set(move.cards) <= set(parse_cards(text))


def _melded(text: str) -> Callable[[Turn], bool]:
    cards = sorted(parse_cards(text))
    return lambda turn: any(sorted(meld.cards) == cards for meld in turn.position.melds)


def _rid_of(text: str) -> Callable[[Turn], bool]:
    return lambda turn: not set(parse_cards(text)) & set(turn.play.hand)


_PASS = ("draw", "discard")
_CONTRACT = "9s 9d 9c 4h 5h 2c 7h"

LESSONS = (
    Lesson("Welcome! These 13 cards are yours. The aim of a deal is to lay them all on the table."),
    Lesson(
        "You lay them in melds. A set is three or more of a rank. You have two nines: nearly a set."
    ),
    Lesson("A run is one suit in order: your 4♥ 5♥ 7♥ lacks only 6♥. You need a set and a run."),
    Lesson(
        "Every turn starts with a draw: from the stock, face down, or the top discard.",
        "The discard is no use to you, so press d to draw from the stock.",
        _just("draw"),
    ),
    Lesson(
        "A two! Twos are wild, so it can be your 6♥. Now every turn ends with a discard.",
        "Move to A♦ with the arrow keys, then press x to discard it.",
        _just("discard Ad"),
        reply=(*_PASS, "draw", "discard 9c"),
    ),
    Lesson("Mabou threw 9♣, the very card for your set.", "Press t to take it.", _just("take")),
    Lesson(
        "You have a set and a run. Melds are put together in a tray first, where you can undo.",
        "Move to each nine and press space to pick it. Then press m.",
        _laying(_CONTRACT),
        _melded("9s 9d 9c"),
    ),
    Lesson(
        "That is the set. Now the run, with the two standing in for 6♥.",
        "Pick 4♥, 5♥, 7♥ and 2♣ with space. Then press m.",
        _laying(_CONTRACT),
        _melded("4h 5h 2c 7h"),
    ),
    Lesson(
        "Your first lay must hold all that you need, at once. That is called going down.",
        "Press Enter to lay the tray.",
        _laying(_CONTRACT),
        _rid_of(_CONTRACT),
    ),
    Lesson(
        "You are down! Cards left in your hand will count against you, so throw high ones.",
        "Move to K♥ and press x.",
        _just("discard Kh"),
        reply=("draw", "lay set Qc Qh Qh; run 6s 7s 8s 9s", "discard", *_PASS),
    ),
    Lesson("Digby has gone down too. Look at those melds.", "Press d to draw.", _just("draw")),
    Lesson(
        "Once down, you may add to anyone's melds. Your queens fit Digby's set, and 10♠ the run.",
        "Move to Q♠ and press a. Do the same for Q♦ and 10♠. Then press Enter.",
        _laying("Qs Qd Ts"),
        _rid_of("Qs Qd Ts"),
    ),
    Lesson(
        "Four cards left, and 6♣ 7♣ is nearly another run.",
        "Discard K♦ with x.",
        _just("discard Kd"),
        reply=_PASS * 2,
    ),
    Lesson("Fingers crossed.", "Press d to draw.", _just("draw")),
    Lesson(
        "8♣ makes a run. There is a shortcut: l fills the tray with the best lay.",
        "Press l, then Enter.",
        _laying("6c 7c 8c"),
    ),
    Lesson("Discard your last card and you are out.", "Press x.", _just("discard 3d")),
    Lesson(
        "You went out, and score 0. The others score the cards they held. Low is good.",
    ),
    Lesson(
        "There are ten hands to get through. You and Digby were down, so move on. Mabou repeats.",
        reply=_PASS * 2,
        next_deal=True,
    ),
    Lesson(
        'Hand 3 is a run of 7: "God must hate me". The line under your cards counts down to it.',
        "Press h for a hint if you like. Then d to draw, or t to take.",
        lambda move: isinstance(move, Draw),
    ),
    Lesson(
        "Try o to sort by suit, or g to group your cards by their best plan.",
        "Discard any card with x.",
        lambda move: isinstance(move, Discard),
        reply=("draw", "lay run 5d 6d 7d 8d 9d 2s Jd; set Kc Kd Ks; set 3c 3h 3d", "discard"),
    ),
    Lesson(
        "Digby held back, then went out all at once. You were not down, so you must repeat hand 3."
    ),
    Lesson(
        "That is Big Bertha! The first through hand 10 wins. At a table, ? shows keys and rules.",
        "Press Enter to finish.",
    ),
)
