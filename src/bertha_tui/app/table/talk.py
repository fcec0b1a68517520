"""The words at the table: the prompt, notes, choices, the log and the chat."""

import re
from collections.abc import Sequence
from functools import lru_cache

from textual.geometry import Region

from bertha_core.client.narration import turn_starts, turns, who
from bertha_core.engine.cards import SUIT_NAMES, SUIT_SIGNS
from bertha_core.protocol.events import Said
from bertha_core.protocol.views import ChatLine, TableView
from bertha_tui.app.spans import (
    Line,
    Span,
    beside,
    centred,
    clickable,
    fitted,
    gap,
    width_of,
    wrapped,
)
from bertha_tui.app.table.boxes import window
from bertha_tui.app.table.canvas import Patch, patch
from bertha_tui.app.table.scene import Choices, ChoiceTarget, Sentence
from bertha_tui.terminal.width import cropped, text_width

ChatLines = Sequence[ChatLine | Said]

_CARD = re.compile(r"((?:10|[2-9AJQK])[♣♦♥♠])")
_SUITS = {sign: SUIT_NAMES[suit] for suit, sign in SUIT_SIGNS.items()}


def coloured(text: str, role: str, ground: str = "panel") -> Line:
    """The text, with each card that it names in the colour of its suit."""
    return [
        Span(part, f"{_SUITS[part[-1]]}_text on {ground}" if index % 2 else role)
        for index, part in enumerate(_CARD.split(text))
        if part
    ]


def paragraph(text: str, width: int, role: str, ground: str = "panel") -> list[Line]:
    return [coloured(row[0].text, role, ground) for row in wrapped(text, width)]


def note_role(note: Sentence) -> str:
    if note.role in ("good", "gold", "strong", "dim"):
        return f"{note.role} on panel"
    return note.role if note.role in ("alarm", "turn") else "text on panel"


@lru_cache(maxsize=256)
def prompt_bar(region: Region, prompt: Sentence) -> Patch:
    """What you can do now. One that is still too long ends in an ellipsis."""
    width, height = region.width, region.height
    rows = [row[0].text for row in wrapped(prompt.text, width - 2)]
    rows[height - 1 :] = [" ".join(rows[height - 1 :])]
    lines = [centred([Span(row, prompt.role)], width, prompt.role) for row in rows]
    return patch(region, lines, prompt.role)


@lru_cache(maxsize=256)
def messages(
    notes: tuple[Sentence, ...], choices: Choices | None, width: int
) -> tuple[list[Line], int]:
    """The choices and the notes; and the row of the chosen one, which must be kept in sight."""
    lines: list[Line] = []
    focus = 0
    if choices:
        lines += paragraph(choices.title, width, "gold on panel")
        listed, row = _listed(choices, width)
        lines, focus = lines + listed, len(lines) + row
    for note in notes:
        if note.role in ("alarm", "turn"):
            lines += wrapped(note.text, width, note.role)
        else:
            lines += paragraph(note.text, width, note_role(note))
    return lines, focus


def _listed(choices: Choices, width: int) -> tuple[list[Line], int]:
    """The choices, in two columns if they are many and short; and the chosen one's last row."""
    count, half = len(choices.labels), width // 2
    is_double = count > 2 and all(width_of([Span(each)]) <= half - 4 for each in choices.labels)
    blocks = [
        clickable(
            _choice(n, words, half - 1 if is_double else width, chosen=n == choices.chosen),
            ChoiceTarget(n),
        )
        for n, words in enumerate(choices.labels)
    ]
    lines = [row for block in blocks for row in block]
    if not is_double:
        return lines, sum(map(len, blocks[: choices.chosen + 1])) - 1
    rows = (count + 1) // 2
    return beside(lines[:rows], half, lines[rows:], "panel"), choices.chosen % rows


def _choice(index: int, words: str, width: int, *, chosen: bool) -> list[Line]:
    key = f"{index + 1}" if index < 9 else " "
    if chosen:
        first, rows, role = Span(f"▶{key} ", "turn"), wrapped(words, width - 3, "turn"), "turn"
    else:
        first, role = Span(f" {key} ", "gold on panel"), "panel"
        rows = paragraph(words, width - 3, role)
    return [fitted([gap(3, role) if n else first, *row], width, role) for n, row in enumerate(rows)]


def message_patch(
    region: Region, notes: tuple[Sentence, ...], choices: Choices | None, scroll: int
) -> Patch:
    width = region.width - 2
    lines, focus = messages(notes, choices, width)
    top = max(0, focus - region.height + 2) + scroll
    shown, hidden = window(lines, width, region.height, top)
    shown += [[] for _ in range(region.height - len(shown))]
    return patch(region, [[Span("▌", "gold on panel"), *line] for line in shown], "panel", hidden)


def log_lines(
    view: TableView, width: int, room: int, skip: int, ground: str = "panel"
) -> list[Line]:
    """The latest turns that fit whole, less the `skip` newest. The last one is the brightest."""
    assert view.play
    skip = max(0, skip)
    if room < 1:
        return []
    starts = turn_starts(view.play)[-(room + skip) :]
    told = list(zip(starts, turns(view, starts[0]), strict=True))
    lines: list[Line] = []
    for start, text in reversed(told[: max(1, len(told) - skip)]):
        seat = view.play.log[start].seat
        inks = f"seat{seat}", "dim" if lines else "text"
        rows = _spoken(text, len(who(view, seat)), inks, ground, width)
        if len(lines) + len(rows) > room:
            return lines or _shortened(rows, room, width)
        lines = rows + lines
    return lines


def chat_lines(
    chat: ChatLines, names: Sequence[str], width: int, room: int, ground: str = "panel"
) -> list[Line]:
    """The latest remarks that fit whole."""
    lines: list[Line] = []
    for said in reversed(chat if room > 0 else ()):
        ink = f"seat{names.index(said.name)}" if said.name in names else "gold"
        text = f"{said.name}: {said.text}"
        rows = _spoken(text, len(said.name) + 1, (ink, "strong"), ground, width)
        if len(lines) + len(rows) > room:
            return lines or _shortened(rows, room, width)
        lines = rows + lines
    return lines


@lru_cache(maxsize=2048)
def _spoken(
    text: str, name_length: int, inks: tuple[str, str], ground: str, width: int
) -> list[Line]:
    """Words that start with a name. Later rows are indented, so none can pass for another's."""
    name_role, role = (f"{ink} on {ground}" for ink in inks)
    first = wrapped(text, width)[0][0].text
    rest = text[len(first) :].strip()
    if text_width(rest.partition(" ")[0]) > width - 2:  # It must be broken anyway.
        first = cropped(text, width)
        rest = text[len(first) :].strip()
    lines = [[Span(first[:name_length], name_role), *coloured(first[name_length:], role, ground)]]
    if rest:
        lines += [[gap(2, role), *row] for row in paragraph(rest, width - 2, role, ground)]
    return lines


def _shortened(rows: list[Line], room: int, width: int) -> list[Line]:
    last = [*rows[room - 1], Span("…", rows[0][-1].role)]
    return [*rows[: room - 1], fitted(last, min(width, width_of(last)))]


def log_and_chat(
    region: Region, view: TableView, chat: ChatLines, ground: str, scroll: int
) -> Patch:
    """Both in one small place. The chat takes up to half of it."""
    assert view.play
    width, height = region.width - 2, region.height
    said = chat_lines(chat[-2:], view.names, width, height // 2, ground)
    lines = log_lines(view, width, height - len(said), scroll, ground) + said
    older = len(turn_starts(view.play)) - 1
    return patch(region, [[gap(1, ground), *line] for line in lines], ground, -older)


def chat_patch(region: Region, view: TableView, chat: ChatLines) -> Patch:
    lines = chat_lines(chat, view.names, region.width - 2, region.height)
    return patch(region, [[gap(1, "panel"), *line] for line in lines], "panel")
