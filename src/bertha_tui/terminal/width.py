"""How many of a terminal's cells some text takes. The painter goes by the same measure.

`rich.cells` gives no cell to a spacing vowel sign, such as the two in "श्रीमती". Terminals give each
one, so by Rich's count the next letter is drawn over it.
"""

import unicodedata
from functools import lru_cache

from rich.cells import get_character_cell_size

JOINER, AS_EMOJI = "\u200d", "\ufe0f"


@lru_cache(maxsize=4096)
def character_width(character: str) -> int:
    """As Rich has it, but a spacing vowel sign takes a cell, as terminals give it one."""
    if unicodedata.category(character) == "Mc":
        return 1
    return get_character_cell_size(character)


def text_width(text: str) -> int:
    if text.isascii() and text.isprintable():
        return len(text)
    if has_built_emoji(text):
        return sum(2 if has_built_emoji(each) else text_width(each) for each in letters(text))
    return sum(map(character_width, text))


def has_built_emoji(text: str) -> bool:
    """Whether it has one made of several characters, such as a red heart or a family."""
    return JOINER in text or AS_EMOJI in text


def is_inside_emoji(character: str) -> bool:
    """Whether it is one of the unseen characters that make a family, or Scotland's flag."""
    return character == JOINER or "\U000e0061" <= character <= "\U000e007f"


def letters(text: str) -> list[str]:
    """The text in the pieces that are never parted: each character with its marks."""
    found: list[str] = []
    for character in text:
        if found and (is_mark(character) or found[-1][-1] == JOINER):
            found[-1] += character
        else:
            found.append(character)
    return found


def is_mark(character: str) -> bool:
    """Whether it belongs to the character before it: an accent, a vowel sign or a skin tone."""
    category = unicodedata.category(character)
    is_unseen = is_inside_emoji(character) if category[0] == "C" else not character_width(character)
    return category[0] == "M" or is_unseen


def cropped(text: str, width: int) -> str:
    """The longest start of the text that fits."""
    if text_width(text) <= width:
        return text
    kept = ""
    for letter in letters(text):
        width -= text_width(letter)
        if width < 0:
            break
        kept += letter
    return kept
