"""Cards in a sentence, respelled for one reader: 10♥, 10h or ten of hearts."""

import re
import unicodedata

from bertha_core.engine.cards import RANK_NAMES, SUIT_NAMES, SUIT_SIGNS, parse_card
from bertha_tui.terminal.look import Symbols

_CARD = r"((?:10|[2-9AJQK])[♣♦♥♠])(?:\((10|[2-9AJQK])\))?"
_IN_A_LIST = re.compile(rf"(?<!\w){_CARD}(?:( \+ | )(?=(?:10|[2-9AJQK])[♣♦♥♠]))?")
_LETTERS = str.maketrans({sign: letter for letter, sign in SUIT_SIGNS.items()})
# A screen reader pauses at a comma, and runs words together without one.
_PAUSES = {None: "", " ": ", ", " + ": "; and "}


def respelled(text: str, symbols: Symbols, *, words: bool) -> str:
    if words:
        return _IN_A_LIST.sub(_in_words, text)
    if symbols != "unicode":
        return _IN_A_LIST.sub(lambda found: found[0].translate(_LETTERS), text)
    return text


def in_ascii(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.translate(_LETTERS))
    bare = "".join(char for char in letters if not unicodedata.combining(char))
    return bare.encode("ascii", "replace").decode()


def _in_words(found: re.Match[str]) -> str:
    card, stands_for, gap = parse_card(found[1]), found[2], found[3]
    place = f" as {RANK_NAMES[stands_for.replace('10', 'T')]}" if stands_for else ""
    return f"{RANK_NAMES[card[0]]} of {SUIT_NAMES[card[1]]}{place}{_PAUSES[gap]}"
