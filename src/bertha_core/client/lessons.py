"""The tutorial's script: a game of two stacked deals, and what is said at each step."""

from collections.abc import Callable
from typing import NamedTuple

from bertha_core.client.action import ActionId
from bertha_core.engine.cards import DECK, parse_cards
from bertha_core.engine.deal import Deal, dealt
from bertha_core.engine.laying import Position, without
from bertha_core.engine.moves import Lay, Move
from bertha_core.engine.notation import read_move
from bertha_core.engine.rules import Rules

NAMES = ("You", "Digby", "Mabou")
RULES = Rules(contracts=(2, 3))


def _stacked(number: int, dealer: int, contracts: tuple[int, ...], *parts: str) -> Deal:
    top = parse_cards(" ".join(parts))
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
        "3s 4s 6s 7s 9s 2h Kh Kd Kc 4d 4h Td Ac",
        "5d 6d 7d 9d Jd Qc Qd Ks 3c 3h 3d Ah 8c",
        "5c 6c 9c Jc 7h Th Qh 8s Js Qs Ad 6h 4c",
        "Jh", "Tc 9h 5s Jh 7c Td",
    ),
)  # fmt: skip


class Lesson(NamedTuple):
    """One step of the tutorial.

    It ends when `done` holds. With no `done` it ends on a move that it `allows`, and with
    neither, once it has been read.
    `task` says what to do, `suggested` has the actions for it, and `lit` the cards that it names.
    The others then play `reply`, in which "discard" alone throws the card just drawn.
    """

    text: str
    task: str = "Go on when you have read this."
    suggested: tuple[ActionId, ...] = ("go_on",)
    lit: str = ""
    allows: Callable[[Move], bool] | None = None
    # Given the position as it is, and as it would be with the tray laid.
    done: Callable[[Position, Position], bool] | None = None
    reply: tuple[str, ...] = ()
    next_deal: bool = False


def _just(text: str) -> Callable[[Move], bool]:
    return lambda move: move == read_move(text)


def _laying(text: str) -> Callable[[Move], bool]:
    return lambda move: isinstance(move, Lay) and set(move.cards) <= set(parse_cards(text))


def _melded(text: str) -> Callable[[Position, Position], bool]:
    cards = sorted(parse_cards(text))
    return lambda _, staged: any(sorted(meld.cards) == cards for meld in staged.melds)


def _rid_of(text: str) -> Callable[[Position, Position], bool]:
    return lambda position, _: not set(parse_cards(text)) & set(position.hand)


_PASS = ("draw", "discard")
_DRAW: tuple[ActionId] = ("draw_stock",)
_THROW: tuple[ActionId] = ("discard",)
_CONTRACT = "9s 9d 9c 4h 5h 2c 7h"
_LAST_LAY = "3s 4s 5s 6s 7s 2h 9s Kh Kd Kc 4d 4h 4c"

LESSONS = (
    Lesson("Welcome! These 13 cards are yours. The aim of a deal is to lay them all on the table."),
    Lesson(
        "You lay them in melds. A set is three or more of a rank. Your two nines are nearly a set.",
        lit="9s 9d",
    ),
    Lesson(
        "A run is one suit in order: your 4♥ 5♥ 7♥ lacks only 6♥. You need a set and a run.",
        lit="4h 5h 7h",
    ),
    Lesson(
        "Every turn starts with a draw: from the stock, face down, or the top discard.",
        "The discard is no use to you, so draw from the stock.",
        _DRAW,
        allows=_just("draw"),
    ),
    Lesson(
        "A two! Twos are wild, so it can be your 6♥. Now every turn ends with a discard.",
        "Discard A♦.",
        _THROW,
        "Ad",
        _just("discard Ad"),
        reply=(*_PASS, "draw", "discard 9c"),
    ),
    Lesson(
        "Mabou threw 9♣, the very card for your set.",
        "Take 9♣.",
        ("draw_discard",),
        "9s 9d 9c",
        _just("take"),
    ),
    Lesson(
        "You have a set and a run. Melds are put together in a tray first, where you can undo.",
        "Make a meld of 9♠ 9♦ 9♣.",
        ("meld",),
        "9s 9d 9c",
        _laying(_CONTRACT),
        _melded("9s 9d 9c"),
    ),
    Lesson(
        "That is the set. Now the run, with the two standing in for 6♥.",
        "Make a meld of 4♥ 5♥ 2♣ 7♥.",
        ("meld",),
        "4h 5h 2c 7h",
        _laying(_CONTRACT),
        _melded("4h 5h 2c 7h"),
    ),
    Lesson(
        "Your first lay must hold all that you need, at once. That is called going down.",
        "Lay the tray.",
        ("lay",),
        allows=_laying(_CONTRACT),
        done=_rid_of(_CONTRACT),
    ),
    Lesson(
        "You are down! Cards left cost points: a two 30, an ace 25, 10 to king 10, the rest 5.",
        "Discard K♥, which would cost 10.",
        _THROW,
        "Kh",
        _just("discard Kh"),
        reply=("draw", "lay set Qc Qh Qh; run 6s 7s 8s 9s", "discard", *_PASS),
    ),
    Lesson(
        "Digby has gone down too. Look at those melds.",
        "Draw from the stock.",
        _DRAW,
        allows=_just("draw"),
    ),
    Lesson(
        "Once down, you may add to anyone's melds. Your queens fit Digby's set, and 10♠ the run.",
        "Add Q♠, Q♦ and 10♠, and lay them.",
        ("add", "lay"),
        "Qs Qd Ts",
        _laying("Qs Qd Ts"),
        _rid_of("Qs Qd Ts"),
    ),
    Lesson(
        "Four cards left, and 6♣ 7♣ is nearly another run.",
        "Discard K♦.",
        _THROW,
        "Kd",
        _just("discard Kd"),
        reply=_PASS * 2,
    ),
    Lesson("Fingers crossed.", "Draw from the stock.", _DRAW, allows=_just("draw")),
    Lesson(
        "8♣ makes a run. There is a shortcut: the coach can fill the tray with the best lay.",
        "Ask for the best lay, and lay it.",
        ("lay_best", "lay"),
        "6c 7c 8c",
        _laying("6c 7c 8c"),
    ),
    Lesson(
        "Discard your last card and you are out.", "Discard 3♦.", _THROW, "3d", _just("discard 3d")
    ),
    Lesson("You went out, and score 0. The others score the cards that they held. Low is good."),
    Lesson(
        "A real game has ten hands to get through. You and Digby move on, and Mabou tries again.",
        reply=_PASS * 2,
        next_deal=True,
    ),
    Lesson(
        'Hand 3 is a run of 7: "God must hate me". With the two, your spades lack only one card.',
        "Draw from the stock.",
        _DRAW,
        "3s 4s 6s 7s 9s 2h",
        _just("draw"),
    ),
    Lesson(
        "5♠ makes it! But you need not lay at once: hold back, and nobody can add to your melds.",
        "Discard A♣, which would cost 25.",
        _THROW,
        "Ac",
        _just("discard Ac"),
        reply=(*_PASS, "draw", "discard 4c"),
    ),
    Lesson(
        "Mabou threw 4♣. With it, all your cards but one make melds.",
        "Take 4♣.",
        ("draw_discard",),
        "4d 4h 4c",
        _just("take"),
    ),
    Lesson(
        "The run, the kings and the fours: all 13 in one turn.",
        "Ask for the best lay, and lay it.",
        ("lay_best", "lay"),
        _LAST_LAY,
        _laying(_LAST_LAY),
        _rid_of(_LAST_LAY),
    ),
    Lesson("And out you go.", "Discard 10♦.", _THROW, "Td", _just("discard Td")),
    Lesson(
        "You win! That is Big Bertha: the first through the last hand wins the game.",
        "That is the end of the lesson.",
    ),
)
