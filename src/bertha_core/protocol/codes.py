"""Codes that survive being read over the phone."""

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


def new_code(length: int) -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def new_token(name: str) -> str:
    """A personal code, fit to be an SSH user name: NANA-7KQ4M9XD."""
    letters = re.sub(r"[^A-Z0-9]", "", unicodedata.normalize("NFKD", name).upper())
    return f"{letters[:10] or 'PLAYER'}-{new_code(PERSONAL_LENGTH)}"


def tidy(typed: str) -> str:
    """A code as it is compared: any letter case, and any spaces or dashes, will do."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", typed[:100])).upper()


def is_table_code(user: str) -> bool:
    """Whether an SSH user name was meant as a table's code rather than as a name."""
    return _resembles(user, TABLE_LENGTH)


def is_token(user: str) -> bool:
    name, _, code = user.rpartition("-")
    return bool(name) and _resembles(code, PERSONAL_LENGTH)


def token_in(text: str) -> str | None:
    """A personal code among other words, since people paste their whole command."""
    return next(filter(is_token, text.replace("@", " ").split()), None)


def _resembles(text: str, length: int) -> bool:
    slips = sum(char not in ALPHABET for char in text.upper())
    return (
        len(text) == length and text.isascii() and text.isalnum() and (text.isupper() or slips < 2)
    )
