"""Comparing words as people type them on a keyboard that has no accents."""

import re
import unicodedata

from bertha_core.protocol.sanitize import folded

_ACCENTS = re.compile("[\u0300-\u036f]")
# Letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "\u0131": "i"}
)


def unaccented(text: str) -> str:
    """The text less its letter case, spaces, punctuation and accents."""
    return _ACCENTS.sub("", unicodedata.normalize("NFD", folded(text))).translate(_PLAIN)
