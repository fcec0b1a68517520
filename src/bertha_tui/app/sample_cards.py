"""A few cards to look at, which show what the theme and the symbols are like."""

from bertha_core.engine.cards import parse_cards
from bertha_tui.app.spans import Line, centred
from bertha_tui.app.table.cards import LARGE, SMALL, face, paper_of, rimmed
from bertha_tui.terminal.look import Look

_CARDS = parse_cards("As Kh Qc Jd 2h")


def sample_cards(look: Look, width: int, rows: int) -> list[Line]:
    """As large as fits, or none."""
    fine = look.modern and look.symbols != "ascii" and look.colour in ("true", "256")
    for size in (LARGE, SMALL):
        if size.height + 2 <= rows and len(_CARDS) * (size.width + 2) <= width:
            cards = [
                rimmed(
                    face(card, size, paper_of(card), fine), size.width, paper_of(card), "felt", fine
                )
                for card in _CARDS
            ]
            lines = ([span for part in row for span in part] for row in zip(*cards, strict=True))
            return [centred(line, width) for line in lines]
    return []
