"""What a person can do at a terminal: press a key, click, turn the wheel or paste.

Each carries the `time.monotonic()` at which it reached the server, which equality leaves out.
"""

import unicodedata
from dataclasses import dataclass, field

from textual.keys import KEY_NAME_REPLACEMENTS

from bertha_tui.terminal.width import is_inside_emoji


@dataclass(frozen=True, slots=True)
class Key:
    """`name` is as Textual's bindings have it. Only a key that types text has a `character`."""

    name: str
    character: str | None = None
    time: float = field(default=0, compare=False)

    @classmethod
    def typed(cls, character: str, time: float = 0) -> "Key":
        """The key that types this character."""
        if character.isalnum():
            return cls(character, character, time)
        name = unicodedata.name(character, character).lower().replace("-", "_").replace(" ", "_")
        return cls(KEY_NAME_REPLACEMENTS.get(name, name), character, time)


@dataclass(frozen=True, slots=True)
class Click:
    """A press of the left button, on a cell counted from 0."""

    x: int
    y: int
    time: float = field(default=0, compare=False)


@dataclass(frozen=True, slots=True)
class Wheel:
    """One notch of the mouse wheel: `step` is -1 for up and 1 for down."""

    x: int
    y: int
    step: int
    time: float = field(default=0, compare=False)


@dataclass(frozen=True, slots=True)
class Paste:
    """`text` is None for a paste that was too long."""

    text: str | None
    time: float = field(default=0, compare=False)


Input = Key | Click | Wheel | Paste

# No key, but word that the Escape before it was only the start of a key that the network held back.
LATE_TAIL = Key("late_tail")


def is_text(character: str) -> bool:
    """Whether this is something to write, as opposed to a control or an invisible code."""
    is_code = unicodedata.category(character) in ("Cc", "Cf", "Cs", "Co")
    return not is_code or is_inside_emoji(character)
