"""The faces of the jack, the queen, the king and the joker."""

from bertha_core.engine.cards import SUIT_NAMES, Card
from bertha_tui.app.spans import Line, Span
from bertha_tui.app.table.canvas import pixels

COURT_SIGNS = {"J": "♞", "Q": "♛", "K": "♚"}

# By the rows of cells that they take. "s" is the colour of the suit.
_PORTRAITS: dict[int, dict[str, tuple[str, ...]]] = {
    5: {
        "K": (
            "..g.g.g..",
            "..ggggg..",
            "..gsgsg..",
            ".wfffffw.",
            ".wfefefw.",
            ".wfffffw.",
            "..wwrww..",
            ".sswwwss.",
            "sssgwgsss",
            "ssssgssss",
        ),
        "Q": (
            "...g.g...",
            "...ggg...",
            "..hhhhh..",
            ".hfffffh.",
            ".hfefefh.",
            ".hfffffh.",
            ".hffrffh.",
            "hhhfffhhh",
            "hssgfgssh",
            "ssssgssss",
        ),
        "X": (
            "....g....",
            "gs..b..sg",
            ".ss.b.ss.",
            "..sbbbs..",
            "..fffff..",
            "..fefef..",
            "..rfffr..",
            "...rrr...",
            ".sbsbsbs.",
            "g.g.g.g.g",
        ),
        "J": (
            "......gg.",
            "..bbbbg..",
            ".bbbbbbb.",
            ".hfffffh.",
            ".hfefefh.",
            "..fffff..",
            "..ffrff..",
            "...fff...",
            ".sswwwss.",
            "sssbgbsss",
        ),
    },
    3: {
        "K": (".g.g.g.", ".ggggg.", ".fefef.", ".wfffw.", ".wwwww.", "sswwwss"),
        "Q": ("..g.g..", ".hgggh.", "hfefefh", "hfffffh", "hhfrfhh", "hsssssh"),
        "X": ("gs.b.sg", ".ssbss.", ".fefef.", ".rfffr.", "..rrr..", "gsbsbsg"),
        "J": ("..bbbg.", ".bbbbbb", ".fefef.", ".fffff.", "..fff..", "ssswsss"),
    },
}
_COLOURS = {
    ".": "canvas", "g": "crown", "f": "skin", "e": "pencil", "w": "beard", "h": "hair",
    "b": "robe", "r": "back",
}  # fmt: skip
_SKETCHES = {"K": ("\\VVV/", "(o o)", "\\vvv/"), "Q": (".vVv.", "(o o)", ") - ("),
             "J": ("_===/", "(o o)", "\\ - /"), "X": ("o\\|/o", "(^ ^)", "\\___/")}  # fmt: skip


def portrait(card: Card, width: int, height: int, role: str, fine: bool) -> list[Line]:
    """The picture on a court card: in colour, or else sketched with letters in `role`."""
    if not fine:
        margin = [""] * ((height - 3) // 2)
        return [[Span(row.center(width), role)] for row in (*margin, *_SKETCHES[card[0]], *margin)]
    rows = _PORTRAITS[height][card[0]]
    trim = (len(rows[0]) - width) // 2
    colours = _COLOURS | {"s": SUIT_NAMES.get(card[1], "hearts")}
    return pixels([row[trim : trim + width] for row in rows], colours)
