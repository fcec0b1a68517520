"""Your own cards, or, between deals, a banner in their place."""

import random
from typing import NamedTuple

from bertha_core.engine.cards import HAND_SIZE, Card
from bertha_tui.app.faces import face, role_of
from bertha_tui.app.spans import Line, Span, centred, gap, width_of
from bertha_tui.app.widgets.area import Area

_WIDTH_FOR_HEIGHT = {2: 4, 3: 4, 5: 7, 7: 9}


class Held(NamedTuple):
    """`apart` puts a space before the card, to show where a group begins."""

    card: Card
    picked: bool = False
    new: bool = False
    apart: bool = False


class Fan(NamedTuple):
    cards: tuple[Held, ...]
    cursor: int | None = None


class Banner(NamedTuple):
    """Each `sparkle` is another frame of the suits scattered round the words."""

    text: str
    role: str = "turn"
    sparkle: int = 0


class Hand(Area[Fan | Banner]):
    def draw(self, model: Fan | Banner, width: int, height: int) -> list[Line]:
        return (
            _fan(model, width, height) if isinstance(model, Fan) else _banner(model, width, height)
        )


def _fan(fan: Fan, width: int, height: int) -> list[Line]:
    """The top row is room for a picked card to rise into; the bottom one holds the marks."""
    tall = height - 2
    wide = max(2, min(_WIDTH_FOR_HEIGHT.get(tall, 4), (width + 1) // (HAND_SIZE + 1) - 1))
    rows: list[Line] = [[] for _ in range(height)]
    for index, (held, space) in enumerate(zip(fan.cards, _spaces(fan, wide, width), strict=True)):
        action, at_cursor = f"card:{index}", index == fan.cursor
        role = role_of(held.card, "cursor" if at_cursor else None)
        column = [Span(row, role, action) for row in face(held.card, wide, tall)]
        tick = Span("✓".center(wide), "good", action)
        column = [*column, tick] if held.picked else [Span(" " * wide, "felt", action), *column]
        mark = "▲" * at_cursor + ("new" if wide > 3 else "+") * held.new
        column.append(Span(mark.center(wide), "gold", action))
        for row, span in zip(rows, column, strict=True):
            row += [gap(space), span]
    return rows


def _spaces(fan: Fan, wide: int, width: int) -> list[int]:
    """The space before each card. Groups are set apart, as far as there is room."""
    spaces = [min(index, 1) for index in range(len(fan.cards))]
    spare = width - wide * len(spaces) - sum(spaces)
    apart = [index for index, held in enumerate(fan.cards) if held.apart and index]
    for index in (apart * 2)[: max(0, spare)]:
        spaces[index] += 1
    if spare < 0:
        spaces[spare:] = [0] * -spare
    if spaces:
        spaces[0] = (width - wide * len(spaces) - sum(spaces)) // 2
    return spaces


def _banner(banner: Banner, width: int, height: int) -> list[Line]:
    scatter = random.Random(banner.sparkle)

    def confetti(cells: int) -> Line:
        signs = "♣♦♥♠★" if banner.sparkle else ""
        return [Span("".join(scatter.choices(signs + " " * 45, k=max(0, cells))), "gold")]

    words = [Span(f"  {banner.text}  ", banner.role)]
    side = (width - width_of(words)) // 2
    rows = [confetti(width) for _ in range(height)]
    rows[height // 2] = (
        centred(words, width) if side < 1 else confetti(side) + words + confetti(side)
    )
    if banner.role == "turn" and height >= 5:
        for y in (height // 2 - 1, height // 2 + 1):
            rows[y] = [*confetti(side), gap(width_of(words), banner.role), *confetti(side)]
    return rows
