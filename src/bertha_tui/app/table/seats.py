"""A player's place at the table: a box where there is room, and a strip on a phone."""

from collections import Counter
from functools import lru_cache

from textual.geometry import Region

from bertha_core.client.results import Ladder
from bertha_core.engine.cards import label
from bertha_core.engine.contracts import Contract
from bertha_core.engine.phrasing import counted
from bertha_tui.app.spans import (
    Line,
    Span,
    first_that_fits,
    fitted,
    gap,
    shortened,
    spread,
    width_of,
)
from bertha_tui.app.table.boxes import boxed, inner_width
from bertha_tui.app.table.canvas import Patch, patch
from bertha_tui.app.table.melds import loose_cards, meld_lines
from bertha_tui.app.table.seating import SeatPlace
from bertha_tui.app.table.talk import coloured, note_role

_DIM = "dim on panel"
_BRIEFEST = len("set 3 + run 4")
_DOWN = Span("DOWN", "good on panel")


def seat_role(seat: int) -> str:
    return f"seat{seat} on panel"


def rungs(ladder: Ladder, seat: int, room: int = 14) -> Line:
    """The ladder: a dot for each contract made, and a ring for the one being tried."""
    if ladder.rungs > max(room, 10):
        return [Span(f"{ladder.made} of {ladder.rungs}", seat_role(seat))]
    trying = "" if ladder.contract is None else "○"
    ahead = "·" * (ladder.rungs - ladder.made - len(trying))
    return [Span("●" * ladder.made + trying, seat_role(seat)), Span(ahead, _DIM)]


# A mark that comes and goes with the cursor finds its panel here.
@lru_cache(maxsize=256)
def seat_box(region: Region, seat: SeatPlace, fine: bool, *, shrinks: bool) -> Patch:
    """Whoever is on turn has a heavy gold border, and an arrow by their name.

    A box that `shrinks` is only as tall as it needs to be, in the middle of its region.
    """
    width, height = inner_width(region.width), region.height - 2
    heading = _heading(seat, width)
    body = _body(seat, width, height - len(heading), fine)
    if len(heading) + len(body) > height:
        heading, body = [], _body(seat, width, height, fine)
    spare = max(0, height - len(heading) - len(body))
    if shrinks:
        region = region.shrink((spare // 2, 0, spare - spare // 2, 0))
    points = f"{seat.score} pts" if width >= 24 else str(seat.score)
    held, status = _foot(seat, width)
    lines = boxed(
        _within([*heading, *body], height),
        region.width,
        region.height,
        [_name(seat, width - len(points) - 1)],
        [Span(points, "text on panel")],
        foot=held,
        foot_corner=status,
        edge="gold on panel" if seat.on_turn else seat_role(seat.number),
        heavy=seat.on_turn,
    )
    return Patch(region, lines)


def seat_strip(region: Region, seat: SeatPlace, fine: bool) -> Patch:
    """A seat with no border: one row of facts, and whatever fits beneath."""
    width, height = region.width - 1, region.height - 1
    lines = [_strip_heading(seat, width, alone=not height)]
    if height and (seat.melds or seat.open_hand):
        lines += _within(_body(seat, width, height, fine), height)
    elif height:
        aside = _progress(seat) or _took(seat, width // 2 - 1)
        needs = _needs(seat, width - width_of(aside) - 1)
        lines.append(spread(needs, aside, width, "panel"))
        if not seat.is_you:
            lines += _backs(seat.cards, width, min(3, height - 2))
    side = Span("┃", "gold on panel") if seat.on_turn else Span("▌", seat_role(seat.number))
    lines += [[] for _ in range(region.height - len(lines))]
    return patch(region, [[side, *line] for line in lines], "panel")


def _strip_heading(seat: SeatPlace, width: int, *, alone: bool) -> Line:
    """The name, the ladder, the cards held and the score. `alone`, it says what they need."""
    middle = rungs(seat.ladder, seat.number, max(10, width - 26))
    if alone:
        middle = [_DOWN] if seat.down else _needs(seat, _BRIEFEST)
    held = [_held(seat)]
    if seat.alert and width >= 50:
        held = [*_alert(seat, width - 40), gap(1, "panel"), *held]
    elif seat.alert:
        held = [*_alert(seat, 10), Span(f" {seat.cards}", _DIM)]
    facts = [*held, Span(f"{seat.score:>5}", "text on panel")]
    room = min(20, width // 4, width - width_of(middle) - width_of(facts) - 2)
    name = fitted([_name(seat, room)], room + 1, "panel")
    return spread([*name, *middle], facts, width, "panel")


def _held(seat: SeatPlace) -> Span:
    """How many cards a player holds. Few are a warning."""
    is_close = seat.cards <= 2 and not seat.is_you
    return Span(counted(seat.cards, "card"), "warn on panel" if is_close else _DIM)


def _name(seat: SeatPlace, room: int) -> Span:
    if seat.on_turn:
        return Span(shortened(f"▶ {seat.name}", room), "turn")
    return Span(shortened(seat.name, room), seat_role(seat.number))


def _heading(seat: SeatPlace, width: int) -> list[Line]:
    """The ladder, what the player needs, and how near you are."""
    ladder = rungs(seat.ladder, seat.number, width - len("DOWN "))
    room = width - width_of(ladder) - 2
    progress = _progress(seat)
    if seat.down:
        fits_beside = progress and width_of(progress) <= room
        return [spread(ladder, progress if fits_beside else [_DOWN], width, "panel")]
    if seat.melds:
        return [spread(ladder, [Span("in the tray", "good on panel")], width, "panel")]
    if room >= 22 or (room >= _BRIEFEST and not seat.is_you):
        lines = [[*ladder, gap(2, "panel"), *_needs(seat, room)]]
    elif progress and width_of(progress) <= room:
        return [spread(ladder, progress, width, "panel"), _needs(seat, width)]
    else:
        wordings = [[Span(f"{word} {seat.contract.number}", _DIM)] for word in ("contract", "no.")]
        number = first_that_fits(wordings, room + 1)
        lines = [spread(ladder, number, width, "panel"), _needs(seat, width, numbered=False)]
    return [*lines, progress] if progress else lines


def _needs(seat: SeatPlace, width: int, *, numbered: bool = True) -> Line:
    contract = seat.contract
    whole, brief = Span(str(contract), "strong on panel"), Span(contract.brief, "strong on panel")
    number = [Span(f"contract {contract.number}: ", _DIM)] if numbered else []
    wordings = [[*number, whole], [*number, brief], [brief]]
    wordings += [[Span(text, "strong on panel")] for text in _shorthands(contract)]
    if contract.is_dreaded:
        wordings.insert(0, [*number, whole, Span(" (God must hate me)", _DIM)])
    return first_that_fits(wordings, width)


def _shorthands(contract: Contract) -> tuple[str, str]:
    """For three or four melds in a narrow panel: 2×set 3 + run 4, and then S3 S3 R4."""
    counts = Counter(contract.needs).items()
    parts = (f"{n}×{kind} {size}".removeprefix("1×") for (kind, size), n in counts)
    return " + ".join(parts), " ".join(f"{kind[0].upper()}{size}" for kind, size in contract.needs)


def _progress(seat: SeatPlace) -> Line:
    return [Span(seat.progress.text, note_role(seat.progress))] if seat.progress else []


def _body(seat: SeatPlace, width: int, height: int, fine: bool) -> list[Line]:
    if seat.open_hand:
        return _open_body(seat, width, height, fine)
    if seat.melds:
        return meld_lines(seat.melds, width, height, fine)
    if seat.is_you:
        return _outline(seat.contract, width, height)
    took = _took(seat, width)
    rows = min(4 if width >= 40 else 3, height - 1)
    if rows < 1:
        return [took] if took and height > 0 else []
    lines = _backs(seat.cards, width, rows)
    return [*lines, took]


@lru_cache(maxsize=128)
def _outline(contract: Contract, width: int, height: int) -> list[Line]:
    """Empty places for the cards that your contract needs."""
    needs = contract.needs
    pitch = min(4, (width - 3 * len(needs)) // sum(size for _, size in needs))
    if height < 2 or pitch < 2:
        return []
    inside = ["│││"] * min(2, height - 2)
    lines = []
    for left, between, right in map(tuple, ("╭┬╮", *inside, "╰┴╯")):
        fill = (" " if left == "│" else "─") * (pitch - 1)
        places = (left + between.join([fill] * size) + right for _, size in needs)
        lines.append([Span("  ".join(places), "edge on panel")])
    return lines


def _open_body(seat: SeatPlace, width: int, height: int, fine: bool) -> list[Line]:
    """The melds, then the cards still held: in a replay, or once the deal has ended."""
    room = height // 2 if seat.melds else height
    held = loose_cards(seat.open_hand, width, room - 1 if room > 2 else room, fine)
    if not seat.melds:
        return held
    melds = meld_lines(seat.melds, width, max(1, height - len(held) - 1), fine)
    if len(melds) + len(held) < height:
        return [*melds, [Span("holds", _DIM)], *held]
    return [*melds, *held]


def _within(lines: list[Line], height: int) -> list[Line]:
    """As many lines as there is room for. If some are left out, the last one says so."""
    if len(lines) <= height:
        return lines
    return [*lines[: height - 1], [Span("… ", "gold on panel"), *lines[height - 1]]]


@lru_cache(maxsize=128)
def _backs(cards: int, width: int, rows: int) -> list[Line]:
    """The cards that a player holds, fanned face down."""
    last = max(1, min(rows, width - 15))
    pitch = max(1, min(3, (width - last) // 14))
    edge, lines = Span("▏", "paper on back"), []
    for y in range(rows):
        weave = "◆◇◆◇◆◇◆"[y % 2 :]
        card = [edge, Span(weave[: pitch - 1], "lattice on back")]
        lines.append([*card * (cards - 1), edge, Span(weave[:last], "lattice on back")])
    return lines


def _took(seat: SeatPlace, width: int) -> Line:
    """The cards taken from the discard pile and still held, or the latest of them."""
    if not seat.taken:
        return []
    names = [label(card) for card in seat.taken]
    wordings = [names] + [["…", *names[skip:]] for skip in range(1, len(names))]
    return first_that_fits([coloured(" ".join(["took", *each]), _DIM) for each in wordings], width)


def _alert(seat: SeatPlace, width: int) -> Line:
    role = "alarm" if seat.alert else _DIM
    [words] = first_that_fits([[Span(words)] for words in seat.status], width)
    return [Span(shortened(words.text, width), role)]


def _foot(seat: SeatPlace, width: int) -> tuple[Line, Line]:
    """How many cards are held, and who is in the seat."""
    held = [_held(seat)]
    status = _alert(seat, width - width_of(held) - 1) if seat.status else []
    if seat.down and 0 < seat.cards <= width - width_of(held) - width_of(status) - 4:
        held = [Span("▮" * seat.cards + " ", "backs on panel"), *held]
    return held, status
