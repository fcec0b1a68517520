"""The game's name, large where there is room."""

from bertha_tui.app.spans import Line, Span, centred
from bertha_tui.terminal.look import Look

_LETTERS = (
    "█▀▀▄ ▀█▀ ▄▀▀▀   █▀▀▄ █▀▀▀ █▀▀▄ ▀▀█▀▀ █  █ ▄▀▀▄",
    "█▀▀▄  █  █ ▀█   █▀▀▄ █▀▀  █▄▄▀   █   █▀▀█ █▄▄█",
    "█▄▄▀ ▄█▄ ▀▄▄▀   █▄▄▀ █▄▄▄ █  █   █   █  █ █  █",
)


def logo(look: Look, width: int) -> list[Line]:
    fits = width >= len(_LETTERS[0]) and look.symbols != "ascii"
    rows = _LETTERS if fits else ("B I G   B E R T H A",)
    return [centred([Span(row, "gold")], width) for row in rows]
