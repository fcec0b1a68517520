"""A player's own choices, which follow them to every device."""

from collections.abc import Mapping
from typing import Any, Literal

import msgspec
from msgspec import Struct

from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.protocol.sanitize import inert


class Prefs(Struct, frozen=True):
    """A player's own choices. "auto" follows the terminal that they connect from."""

    confirm: Literal["always", "risky", "never"] = "risky"
    sort: Literal["suit", "rank"] = "rank"
    theme: Literal["dark", "light", "contrast"] = "dark"
    four_colour: bool = False
    colour: Literal["auto", "true", "256", "16", "none"] = "auto"
    symbols: Literal["auto", "unicode", "letters", "ascii"] = "auto"
    bell: bool = True
    motion: bool = True
    mouse: bool = True
    muted: bool = False
    words: bool = False
    # What "Play now" was last started with.
    bot_level: Literal["easy", "normal", "expert"] = "normal"


def patched(prefs: Prefs, changes: Mapping[str, Any]) -> Prefs:
    """These preferences with only the named ones changed."""
    for key in changes:
        if key not in Prefs.__struct_fields__:
            known = ", ".join(Prefs.__struct_fields__)
            raise Refusal("bad_request", f"There is no preference {quoted(key)}. Try: {known}.")
    try:
        return msgspec.convert(msgspec.structs.asdict(prefs) | dict(changes), Prefs)
    except msgspec.ValidationError as error:
        cause = inert(str(error))[:200]
        raise Refusal("bad_request", f"Those preferences will not do: {cause}.") from None
