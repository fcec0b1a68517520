"""The game's name, large where there is room."""

from bertha_core.engine.cards import parse_cards
from bertha_tui.app.faces import faces_in_a_row
from bertha_tui.app.spans import Line, Span, centred
from bertha_tui.terminal.look import Look

_LETTERS = (
    "█▀▀▄ ▀█▀ ▄▀▀▀   █▀▀▄ █▀▀▀ █▀▀▄ ▀▀█▀▀ █  █ ▄▀▀▄",
    "█▀▀▄  █  █ ▀█   █▀▀▄ █▀▀  █▄▄▀   █   █▀▀█ █▄▄█",
    "█▄▄▀ ▄█▄ ▀▄▄▀   █▄▄▀ █▄▄▄ █  █   █   █  █ █  █",
)
_SAMPLE = parse_cards("As Kh Qc Jd 2h")


def logo(look: Look, width: int) -> list[Line]:
    fits = width >= len(_LETTERS[0]) and look.symbols != "ascii"
    rows = _LETTERS if fits else ("B I G   B E R T H A",)
    return [centred([Span(row, "gold")], width) for row in rows]


def sample_cards(width: int) -> list[Line]:
    return [centred(row, width) for row in faces_in_a_row(_SAMPLE)]
