"""What people type for others to read. It is cleaned here, once, before anything keeps it."""

import re
import unicodedata

from bertha_core.engine.refusal import Refusal

_MAX_MARKS = 3
# Letters that draw nothing, with which one name could pass for another.
_BLANKS = "\u034f\u115f\u1160\u2800\u3164\uffa0"
_PICTURE = "[\u00a9\u00ae\u203c-\u27ff\u2900-\u2bff\u3030-\u303d\u3297\u3299\U0001f000-\U0001faff]"
_EMOJI = re.compile(
    "\U0001f3f4[\U000e0061-\U000e007a]{5}\U000e007f"  # A flag such as Scotland's.
    "|[0-9#*]\ufe0f\u20e3"  # A key.
    f"|{_PICTURE}[\ufe0e\ufe0f]?(?:\u200d{_PICTURE}\ufe0f?)*"
)
_ACCENTS = re.compile("[\u0300-\u036f]")
# Letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "\u0131": "i"}
)


def inert(text: str, *, whole_emoji: bool = False) -> str:
    """One line of plain text, with nothing in it that a terminal would act on.

    With `whole_emoji` it keeps the unseen characters of an emoji such as a red heart or a family.
    """
    kept: list[str] = []
    marks, text = 0, unicodedata.normalize("NFC", text)
    emoji = _EMOJI.finditer(text) if whole_emoji else ()
    in_emoji = {at for each in emoji for at in range(*each.span())}
    for at, char in enumerate(text):
        category = unicodedata.category(char)
        if char.isspace():
            char = " "
        elif at in in_emoji:
            category = "So"
        elif category in ("Cc", "Cf", "Cs", "Co") or _draws_nothing(char):
            continue
        marks = marks + 1 if category[0] == "M" else 0
        if marks <= _MAX_MARKS and (not marks or (kept and kept[-1] != " ")):
            kept.append(char)
    return " ".join("".join(kept).split())


def _draws_nothing(char: str) -> bool:
    return char in _BLANKS or "VARIATION SELECTOR" in unicodedata.name(char, "")


def cleaned(text: str, what: str, limit: int, *, whole_emoji: bool = False) -> str:
    """Inert text that is neither empty nor too long."""
    clean = inert(text[: 8 * limit], whole_emoji=whole_emoji)
    if len(clean) > limit or len(text) > 8 * limit:
        raise Refusal("too_long", f"A {what} can have at most {limit} characters.")
    if not clean:
        raise Refusal("empty", f"A {what} needs at least one character.")
    return clean


def folded(text: str) -> str:
    """The form in which two names, or two phrases, count as the same."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    return "".join(char for char in plain if unicodedata.category(char)[0] in "LNMS") or plain


def unaccented(text: str) -> str:
    """The text less its letter case, spaces, punctuation and accents."""
    return _ACCENTS.sub("", unicodedata.normalize("NFD", folded(text))).translate(_PLAIN)
