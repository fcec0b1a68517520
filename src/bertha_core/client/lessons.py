"""The lesson's script: one stacked deal, and what is said and done at each step."""

from typing import NamedTuple

from bertha_core.engine.cards import parse_cards
from bertha_core.engine.deal import dealt
from bertha_core.engine.laying import without
from bertha_core.engine.rules import Rules

NAMES = ("You", "Digby", "Mabou")
RULES = Rules(contracts=(2, 3))

# Three hands, the turned card, then the top of the stock.
_TOP = parse_cards(
    "9s 9d 4h 5h 7h Qs Qd 6c 7c Ts 3d Ad Kh "
    "Qc Qh Qh 6s 7s 8s 9s 3c 4d Jh Kc 8d 5s "
    "9c 3h 4s 6d 7d Tc Th Jd Js Ks Ah 5c 8h "
    "Jc 2c 4c Td As 3s 8c"
)
DEAL = dealt(_TOP + without(RULES.deck(len(NAMES)), *_TOP), 1, 2, (2, 2, 2), RULES)


class LessonStep(NamedTuple):
    """A step ends with its one `move`, or if it has none, once it has been read.

    `lit` are the cards that it names. The others then play `reply`, in which "discard" alone
    throws the card just drawn.
    """

    text: str
    move: str = ""
    lit: str = ""
    reply: tuple[str, ...] = ()


_PASS = ("draw", "discard")

STEPS = (
    LessonStep(
        "Welcome! Get rid of your cards by laying melds. A set is three or more of a rank.",
        lit="9s 9d",
    ),
    LessonStep(
        "A run is one suit in order: 4♥ 5♥ 7♥ lacks 6♥. Your contract is a set and a run.",
        lit="4h 5h 7h",
    ),
    LessonStep("Every turn starts with a draw: from the stock, or the top discard.", "draw"),
    LessonStep(
        "A two! Twos are wild, so it can be your 6♥. Now every turn ends with a discard.",
        "discard Ad",
        reply=(*_PASS, "draw", "discard 9c"),
    ),
    LessonStep("Mabou threw 9♣, the very card for your set.", "take", "9s 9d"),
    LessonStep(
        "Lay your whole contract at once to go down. Melds wait in a tray, where you can undo.",
        "lay set 9s 9d 9c; run 4h 5h 2c 7h",
    ),
    LessonStep(
        "You are down! Cards left cost points: a two 30, an ace 25, 10 to king 10, the rest 5.",
        "discard Kh",
        reply=("draw", "lay set Qc Qh Qh; run 6s 7s 8s 9s", "discard", *_PASS),
    ),
    LessonStep("Digby has gone down too. Look at those melds.", "draw"),
    LessonStep(
        "Once down, you may add to anyone's melds and lay more. The coach can find it all.",
        "lay run 6c 7c 8c; add Qs 3; add Qd 3; add Ts 4 high",
    ),
    LessonStep("Discard your last card and you are out.", "discard 3d"),
    LessonStep(
        "You went out, and score 0. The others score the cards that they held. Low is good."
    ),
    LessonStep("Whoever went down moves on to the next contract. The first through all ten wins."),
)
