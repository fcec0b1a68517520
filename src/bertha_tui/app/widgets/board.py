"""Every player, and every meld. The fuller the table, the tighter it is packed."""

from typing import NamedTuple

from rich.cells import cell_len

from bertha_core.engine.cards import Card, label
from bertha_core.engine.contracts import CONTRACTS
from bertha_core.engine.melds import TableMeld
from bertha_core.engine.phrasing import counted
from bertha_tui.app.faces import face, role_of, stand_in_note
from bertha_tui.app.spans import Line, Span, centred, fit, fitted, flowed, gap, indented
from bertha_tui.app.widgets.area import Area
from bertha_tui.app.widgets.results import Results


class PlayerRow(NamedTuple):
    """`hand` is for a replay, in which all hands are open."""

    seat: int
    name: str
    contract: int
    down: bool
    cards: int
    score: int
    on_turn: bool
    is_you: bool
    note: str = ""
    alert: bool = False
    hand: tuple[Card, ...] = ()


class Felt(NamedTuple):
    """Melds in `staged` have cards that are still in the tray; `chosen` is being pointed at."""

    sitters: tuple[PlayerRow, ...]
    melds: tuple[TableMeld, ...]
    staged: frozenset[int] = frozenset()
    chosen: int | None = None
    top: int = 0


class _Packing(NamedTuple):
    faces: bool = False
    backs: bool = False
    spaced: bool = False
    tight: bool = False


_TALL = 18
_ROOMY = (_Packing(faces=True, backs=True, spaced=True), _Packing(faces=True, spaced=True))
_PLAIN = (
    _Packing(backs=True, spaced=True),
    _Packing(backs=True),
    _Packing(),
    _Packing(tight=True),
)


class Board(Area[Felt | Results]):
    top = 0

    def draw(self, model: Felt | Results, width: int, height: int) -> list[Line]:
        if isinstance(model, Results):
            return self._window(model.lines(width, height), model.top, None, width, height)
        for packing in (*_ROOMY, *_PLAIN) if height >= _TALL and width >= 80 else _PLAIN:
            lines = _lines(model, width, packing)
            if len(lines) <= height:
                break
        action = f"meld:{model.chosen}"
        rows = (y for y, line in enumerate(lines) if any(span.action == action for span in line))
        return self._window(lines, model.top, next(rows, None), width, height)

    def _window(
        self, lines: list[Line], top: int, focus: int | None, width: int, height: int
    ) -> list[Line]:
        """If even the tightest packing is too long it scrolls, and says what is out of sight."""
        if len(lines) <= height:
            self.top = 0
            spare = height - len(lines)
            return [[] for _ in range(spare // 2 if height >= _TALL else spare > 1)] + lines
        room = height - 1
        top = top if focus is None else max(min(top, focus), focus - room + 1)
        self.top = top = max(0, min(top, len(lines) - room))
        more = [
            [Span(f"{arrow} {_hidden(part)}", "gold", key)]
            for arrow, key, part in (("↑", "up", lines[:top]), ("↓", "down", lines[top + room :]))
            if part
        ]
        return [*lines[top : top + room], centred(flowed(more, width, 3)[0], width)]


def _hidden(lines: list[Line]) -> str:
    melds = {span.action for line in lines for span in line if span.action}
    return counted(len(melds), "more meld") if melds else "more"


def _lines(felt: Felt, width: int, packing: _Packing) -> list[Line]:
    name_width = min(max(cell_len(sitter.name) for sitter in felt.sitters), max(8, width // 7))
    indent = 1 if packing.tight else 3
    lines: list[Line] = []
    for sitter in felt.sitters:
        own = [index for index, meld in enumerate(felt.melds) if meld.owner == sitter.seat]
        if packing.faces:
            under = _faces(felt, own, width - indent - 1)
        else:
            pieces = (_chips(felt, index, tight=packing.tight) for index in own)
            under = flowed(pieces, width - indent, 1 if packing.tight else 2)
        if sitter.hand:
            cards = [Span(f"{label(card)} ", role_of(card)) for card in sitter.hand]
            under = flowed([[Span("holds ", "dim"), *cards]], width - indent) + under
        elif packing.backs and not under:
            # Your own row is kept too, so that the board does not jump when you fill the tray.
            backs = [Span("▊" * sitter.cards, "backs")]
            if packing.faces:
                backs = [gap(4), *[Span("▒▒", "back"), gap(1)] * sitter.cards]
            under = [[] if sitter.is_you else backs] * (3 if packing.faces else 1)
        lines += [[]] * (packing.spaced and bool(lines))
        lines += [_heading(sitter, name_width, width), *indented(under, indent)]
    return lines


def _heading(sitter: PlayerRow, name_width: int, width: int) -> Line:
    contract, role = CONTRACTS[sitter.contract], "gold" if sitter.on_turn else "strong"
    name = fit(sitter.name, name_width)
    note = Span(sitter.note, "gold" if sitter.alert else "dim")
    cards = f"{sitter.cards:>2} {'card ' if sitter.cards == 1 else 'cards'}"
    if width < 72:
        aim = Span(f"{contract.number:>2} {contract.brief.replace(' ', ''):<9}", "dim")
        is_cramped = width < 60
        return [
            Span(f"{'▶' if sitter.on_turn else ' '}{name}", role),
            Span(fit(f" {sitter.note.partition(',')[0]}", 12), "gold")
            if sitter.alert and is_cramped
            else aim,
            Span(f" {cards}{sitter.score:>5}"),
            Span(" DOWN" * sitter.down, "good"),
            note._replace(text=f" {note.text}" * (not is_cramped)),
        ]
    return [
        Span(f" {'▶' if sitter.on_turn else ' '} {name}  ", role),
        Span(f"hand {contract.number:<3}", "dim"),
        Span(f"{contract.brief:<14}"),
        Span("DOWN " if sitter.down else "     ", "good"),
        Span(f"{cards} {sitter.score:>4}"),
        Span(" pts  ", "dim"),
        note,
    ]


def _number(felt: Felt, index: int) -> Span:
    mark = "▶" if index == felt.chosen else "+" if index in felt.staged else ""
    return Span(f"{mark}{index + 1}", "gold" if mark else "dim", f"meld:{index}")


def _paper(felt: Felt, index: int) -> str | None:
    return "cursor" if index == felt.chosen else "staged" if index in felt.staged else None


def _chips(felt: Felt, index: int, *, tight: bool) -> Line:
    meld, number, pad = felt.melds[index], _number(felt, index), "" if tight else " "
    cards = [
        Span(
            f"{pad * (not place)}{label(card)}{stand_in_note(meld, place)}{pad}",
            role_of(card, _paper(felt, index)),
            number.action,
        )
        for place, card in enumerate(meld.cards)
    ]
    return [number._replace(text=number.text + " "), *cards]


def _faces(felt: Felt, indexes: list[int], width: int) -> list[Line]:
    rows: list[Line] = []
    used = width
    for index in indexes:
        meld, number = felt.melds[index], _number(felt, index)
        for place, card in enumerate(meld.cards):
            needed = 5 if place else 4 + 5 * len(meld.cards)
            if used + min(needed, width) > width:
                rows, used = [*rows, *[[]] * bool(rows), [], [], []], 0
            role = role_of(card, _paper(felt, index))
            for y, text in enumerate(face(card, 4, 3, stand_in_note(meld, place))):
                label_ = fitted([gap(3 - len(number.text)), number] if y == 1 else [], 4)
                rows[y - 3] += [*label_ * (not place), Span(text, role, number.action), gap(1)]
            used += 5 if place else 9
    return rows
