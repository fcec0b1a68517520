"""The parts of something to be shown, as lines that read well aloud."""

import segno

from bertha_core.client.outcomes import Chart, Copy, Grid, Part, Text
from bertha_tui.text.describe import sentence
from bertha_tui.text.dialogue import Dialogue

# By whether the upper and the lower module are dark. The ink is taken to be the light one.
_BLOCKS = {(0, 0): "█", (0, 1): "▀", (1, 0): "▄", (1, 1): " "}


def say_part(talk: Dialogue, part: Part) -> None:
    """A QR code is left out, since a screen reader can make nothing of it."""
    match part:
        case Text(text):
            talk.say(sentence(text) if part.style == "heading" else text)
        case Copy(text):
            talk.quote(*text.splitlines())
        case Chart(title, _, words):
            talk.say(sentence(title), words)
        case Grid((first, *headings), rows):
            for name, *cells in rows:
                figures = (
                    f"{heading.lower()} {cell}".strip()
                    for heading, cell in zip(headings, cells, strict=False)
                    if cell not in ("", "-")
                )
                talk.say(f"{first} {name}: {', '.join(figures)}.".strip())


def qr_lines(text: str, *, only_ascii: bool) -> list[str]:
    rows = [list(row) for row in segno.make(text, micro=False).matrix_iter(border=2)]
    if only_ascii:
        return ["".join("  " if dark else "##" for dark in row) for row in rows]
    rows.append([1] * len(rows))  # There is an odd number of rows.
    return [
        "".join(_BLOCKS[pair] for pair in zip(upper, lower, strict=True))
        for upper, lower in zip(rows[::2], rows[1::2], strict=True)
    ]
