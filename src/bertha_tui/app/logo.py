"""The game's name, large where there is room."""

from bertha_core.engine.cards import parse_cards
from bertha_tui.app.faces import face, role_of
from bertha_tui.app.ink import Line, Span, centred, gap
from bertha_tui.app.visit import Visit

_LETTERS = (
    "█▀▀▄ ▀█▀ ▄▀▀▀   █▀▀▄ █▀▀▀ █▀▀▄ ▀▀█▀▀ █  █ ▄▀▀▄",
    "█▀▀▄  █  █ ▀█   █▀▀▄ █▀▀  █▄▄▀   █   █▀▀█ █▄▄█",
    "█▄▄▀ ▄█▄ ▀▄▄▀   █▄▄▀ █▄▄▄ █  █   █   █  █ █  █",
)
_SAMPLE = parse_cards("As Kh Qc Jd 2h")


def logo(visit: Visit, width: int) -> list[Line]:
    fits = width >= len(_LETTERS[0]) and visit.look.symbols != "ascii"
    rows = _LETTERS if fits else ("B I G   B E R T H A",)
    return [centred([Span(row, "gold")], width) for row in rows]


def sample_cards(width: int) -> list[Line]:
    rows = (
        [span for card in _SAMPLE for span in (Span(face(card, 4, 3)[y], role_of(card)), gap(1))]
        for y in range(3)
    )
    return [centred(row[:-1], width) for row in rows]
