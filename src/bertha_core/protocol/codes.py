"""Codes that survive being read over the phone, and finding them in what people type or paste."""

import re
import secrets
import unicodedata

# No look-alikes (0 O, 1 I L, 2 Z, 5 S, 8 B, G), and no vowels, so that a code is never a word.
ALPHABET = "34679CDFHJKMNPQRTVWX"
TABLE_LENGTH = 6
PERSONAL_LENGTH = 8
GAME_LENGTH = 12
# Refusals of a personal or link code, after which a visitor can still come in without it.
REFUSALS = ("bad_token", "no_key", "key_in_use", "too_many_keys")

_LINK = re.compile(r"(?<![\w+/])[0-9A-F]{24}(?![\w+/])", re.IGNORECASE)
_LONGEST_PASTE = 2000
_NAME_LETTERS = 10
_DASH = "[-_\u2010-\u2015\u2212]"
_WORD = re.compile(rf"\w+(?:{_DASH}\w+)*")
# Where an invitation has its table: ssh CODE@host, ssh -t play@host CODE, or a link's /t/CODE.
_TABLE_PLACES = [
    re.compile(place) for place in (r"(?<![\w-])([\w-]+)@", r"@\S+ +([\w-]+)", r"/t/([\w-]+)")
]


def new_code(length: int) -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def new_token(name: str) -> str:
    """A personal code, fit to be an SSH user name: NANA-7KQ4M9XD."""
    letters = re.sub(r"[^A-Z0-9]", "", unicodedata.normalize("NFKD", name).upper())[:_NAME_LETTERS]
    if letters in ("", "JOIN"):
        letters = "PLAYER"
    return f"{letters}-{new_code(PERSONAL_LENGTH)}"


def new_link() -> str:
    """The secret of a player's own link: 96 bits, since it is tapped and never typed."""
    return secrets.token_hex(12).upper()


def is_link(text: str) -> bool:
    return bool(_LINK.fullmatch(text))


def tidy(typed: str) -> str:
    """A code as it is compared: any letter case, and any spaces or dashes, will do."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", typed[:100])).upper()


def is_table_code(text: str) -> bool:
    """Whether the text was meant as a table's code, if perhaps with a slip."""
    code = tidy(text)
    if len(code) != TABLE_LENGTH or not code.isascii():
        return False
    return _slips(code) <= 1 or (text.isupper() and _has_digit(code))


def is_token(text: str) -> bool:
    """Whether the text was meant as a personal code or a link code, if perhaps with a slip."""
    whole = tidy(text)
    name, code = whole[:-PERSONAL_LENGTH], whole[-PERSONAL_LENGTH:]
    if not name or len(name) > _NAME_LETTERS or not whole.isascii():
        return False
    if tidy(re.split(_DASH, text)[-1]) != code:  # Without its dash it must be right.
        return _slips(code) == 0
    return _slips(code) <= 1 or (text.isupper() and _has_digit(code))


def may_be_token(name: str) -> bool:
    """Whether a name is so like a mistyped personal code that its owner should be asked."""
    whole = tidy(name)
    if not whole.isascii():
        return False
    _, *others = re.split(rf"{_DASH}|\s", name.strip())
    if not others:
        return len(whole) >= PERSONAL_LENGTH and _slips(whole[-PERSONAL_LENGTH:]) <= 1
    code = tidy("".join(others))
    if abs(len(code) - PERSONAL_LENGTH) > 2:  # Cut short, or run on.
        return len(code) > 2 and not code.isdigit() and _slips(code) == 0
    if _has_digit(code):
        return _slips(code) <= 3
    return _slips(code) <= (2 if len(code) == PERSONAL_LENGTH else 1)


def is_faultless(code: str) -> bool:
    return _slips(tidy(code)) == 0


def is_certain(text: str) -> bool:
    """Whether the text is a code that nobody would take for a name."""
    if is_link(text):
        return True
    if is_token(text):
        code = tidy(text)[-PERSONAL_LENGTH:]
    elif is_table_code(text):
        code = tidy(text)
    else:
        return False
    return _slips(code) == 0 or _has_digit(code)


def is_link_code(token: str) -> bool:
    """Whether a code is one of those that work once."""
    return tidy(token)[:-PERSONAL_LENGTH] in ("LINK", "INVITE")


def is_invitation(token: str) -> bool:
    """Whether a code is the one that stands for the join phrase."""
    return tidy(token)[:-PERSONAL_LENGTH] == "JOIN"


def has_secret(text: str) -> bool:
    """Whether the text holds a code or a link with which someone could play as its owner."""
    pieces = [*text.split(), text]
    found = (token for piece in pieces if (token := token_in(piece)))
    return any(_is_like_a_secret(token) and not is_invitation(token) for token in found)


def _is_like_a_secret(token: str) -> bool:
    """Stricter than `is_certain`, so that "CHRISTMAS-2026DEAL" can still be said."""
    return is_link(token) or (is_certain(token) and _slips(tidy(token)[-PERSONAL_LENGTH:]) <= 1)


def token_in(text: str) -> str | None:
    """Any code but a table's, alone or in a pasted command, link or message."""
    text = re.sub(r"SHA256:\S+|(?<=@)\S+|//[^#\s]+", " ", text[:_LONGEST_PASTE])
    if link := _LINK.search(text):
        return link[0]
    dashed = [word for word in _WORD.findall(text) if re.search(_DASH, word)]
    return next(filter(is_token, [*dashed, text.strip()]), None)


def table_in(text: str) -> str | None:
    """A table's code, alone or in a pasted invitation."""
    text = re.sub(r"SHA256:\S+", " ", text[:_LONGEST_PASTE])
    placed = [word for place in _TABLE_PLACES for word in place.findall(text)]
    loose = _WORD.findall(re.sub(r"@\S+", " ", text))
    found = next(filter(is_table_code, [text, *placed, *filter(is_faultless, loose)]), None)
    return tidy(found) if found else None


def _slips(code: str) -> int:
    return sum(char not in ALPHABET for char in code)


def _has_digit(code: str) -> bool:
    return any(char.isdigit() for char in code)
