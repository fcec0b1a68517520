"""QR codes, as a grid for the page and as lines of text for a terminal."""

import segno

_MARGIN = 2
_HALF_BLOCKS = {(False, False): " ", (True, False): "▀", (False, True): "▄", (True, True): "█"}


def qr_grid(text: str, *, margin: int = 0) -> list[list[bool]]:
    """Rows of squares, true where one is dark."""
    # Choosing the best of the eight masks is most of the work, and any of them scans.
    code = segno.make_qr(text, error="l", mask=0)
    return [[bool(square) for square in row] for row in code.matrix_iter(border=margin)]


def qr_lines(text: str, *, light_ink: bool, only_ascii: bool = False) -> list[str]:
    """The code with its margin. With `light_ink`, it is for light text on a dark screen."""
    grid = qr_grid(text, margin=_MARGIN)
    inked = [[dark != light_ink for dark in row] for row in grid]
    if only_ascii:
        return ["".join("##" if ink else "  " for ink in row) for row in inked]
    inked.append([False] * len(inked))  # A line holds two rows, and their number is odd.
    return [
        "".join(_HALF_BLOCKS[pair] for pair in zip(upper, lower, strict=True))
        for upper, lower in zip(inked[::2], inked[1::2], strict=True)
    ]
