"""Who counts as family: the join phrase, the invitation that stands for it, and the key list."""

import hashlib
import hmac
import secrets
from collections.abc import Callable

from msgspec import Struct

from bertha_core.protocol import codes
from bertha_core.protocol.sanitize import unaccented

# Five of these 128 are as hard to guess as a personal code.
_WORDS = """
anchor apple autumn bacon badger bakery banjo barley basket beacon beaver berry biscuit blanket
bonfire bridge bucket butter cabin camera candle canoe carrot castle cellar cherry chimney chowder
cider clover cobble coffee copper cousin cradle cricket daisy dinner dolphin donkey dragon eagle
engine falcon farmer feather ferry fiddle forest garden ginger granite hammer harvest hazel herring
honey island jacket jigsaw kettle kitchen ladder lantern lemon lilac lobster magnet maple marble
meadow mitten muffin mussel napkin needle ocean onion orchard otter oyster paddle pantry parlour
pebble pencil pepper piano pickle pillow pocket porridge potato puffin pumpkin rabbit raven rhubarb
ribbon river robin saddle sailor salmon scallop shovel silver sparrow spinach summer sunset teapot
thimble thunder timber tractor trumpet tulip turnip valley velvet village wagon walnut whistle
willow window winter
"""
_PHRASE_WORDS = 5


class Family(Struct, frozen=True):
    """Who may play. With neither a phrase nor a list of keys, anyone; with both, either will do.

    A phrase that the server `made_up` is not asked of known players, nor, while the server is for
    `one_house`, of a visitor in that house.
    """

    phrase: str | None = None
    lists_key: Callable[[str], bool] | None = None
    made_up: bool = False
    one_house: bool = False

    @property
    def is_open(self) -> bool:
        return self.lists_key is None and self.phrase is None

    @property
    def keys_only(self) -> bool:
        return self.lists_key is not None and self.phrase is None

    def lists(self, key: str | None) -> bool:
        return bool(key and self.lists_key and self.lists_key(key))

    @property
    def invitation(self) -> str | None:
        """A code that does for the phrase in a link or a command. It changes when that does."""
        if self.phrase is None:
            return None
        number = int.from_bytes(hashlib.sha256(unaccented(self.phrase).encode()).digest())
        base, places = len(codes.ALPHABET), range(codes.PERSONAL_LENGTH)
        return "JOIN-" + "".join(codes.ALPHABET[number // base**n % base] for n in places)

    def is_phrase(self, text: str | None) -> bool:
        """Whether this is the phrase, however it was typed, or the invitation's code."""
        if text is None or self.phrase is None or self.invitation is None:
            return False
        typed = unaccented(text).encode()
        right = (unaccented(each).encode() for each in (self.phrase, self.invitation))
        return any(hmac.compare_digest(typed, each) for each in right)


def new_phrase() -> str:
    return " ".join(secrets.choice(_WORDS.split()) for _ in range(_PHRASE_WORDS))
