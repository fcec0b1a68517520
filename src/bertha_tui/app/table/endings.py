"""The end of a deal and the end of a game. Your own result always comes first."""

from collections.abc import Iterator, Sequence

from textual.geometry import Region

from bertha_core.client.results import (
    DealResult,
    GameResult,
    Place,
    PlayerResult,
    deal_result,
    game_result,
)
from bertha_core.protocol.views import TableView
from bertha_tui.app.spans import (
    Line,
    Span,
    beside,
    centred,
    fit,
    fitted,
    gap,
    spread,
    width_of,
    wrapped,
)
from bertha_tui.app.table.boxes import boxed, inner_width, window
from bertha_tui.app.table.canvas import Patch, patch
from bertha_tui.app.table.melds import loose_cards
from bertha_tui.app.table.podium import PODIUM_ROWS, cup, podium
from bertha_tui.app.table.seats import rungs, seat_role

_DIM, _STRONG = "dim on panel", "strong on panel"
_WIDEST = 96
_FACTS_WIDTH, _FAN_WIDTH = 36, 41


def column(region: Region) -> Region:
    """Where an ending goes: the middle of a wide window, or all of a narrow one."""
    width = min(region.width - 2, _WIDEST) if region.width >= 60 else region.width
    return Region(region.x + (region.width - width) // 2, region.y, width, region.height)


def ending_patch(region: Region, view: TableView, fine: bool, scroll: int) -> Patch:
    """The fullest account that fits. If even the shortest does not, it scrolls."""
    width, height = region.size
    if game := game_result(view):
        versions = _game_versions(game, width, fine)
    else:
        deal = deal_result(view)
        assert deal
        versions = _deal_versions(view, deal, width, fine)
    for lines in versions:
        if len(lines) <= height:
            break
    shown, hidden = window(lines, width, height, scroll, "felt")
    return patch(region, [[]] * ((height - len(shown)) // 2) + shown, "felt", hidden)


def _banner(first: str, second: str, width: int, *, roomy: bool) -> list[Line]:
    """Two sentences in the middle. The first stands out."""
    rows = [row[0].text for row in wrapped(first, width - 2)]
    wide = max(width_of([Span(row)]) for row in rows) + (6 if roomy else 2)
    wide = min(wide, width)
    lines = [fitted(centred([Span(row, "turn")], wide, "turn"), wide, "turn") for row in rows]
    if roomy:
        lines = [[Span("▄" * wide, "turn on felt")], *lines, [Span("▀" * wide, "turn on felt")]]
    if second:
        lines += wrapped(second, width, "strong")
    return [centred(line, width) for line in lines]


def _deal_versions(
    view: TableView, deal: DealResult, width: int, fine: bool
) -> Iterator[list[Line]]:
    first, second = (deal.yours, deal.headline) if deal.yours else (deal.headline, "")
    ready = [view.chairs[each.seat].ready for each in deal.players]
    players = list(zip(deal.players, ready, strict=True))
    for rows in (4, 3, 2):
        boxes = [_result_box(each, is_ready, width, rows, fine) for each, is_ready in players]
        if all(len(box) == rows + 2 for box in boxes):
            yield _banner(first, second, width, roomy=fine) + [r for box in boxes for r in box]
    if width >= _FACTS_WIDTH + _FAN_WIDTH:
        pairs = [_result_pair(each, is_ready, width, fine) for each, is_ready in players]
        for roomy in (fine, False):
            banner = _banner(first, second, width, roomy=roomy)
            yield banner + [row for pair in pairs for row in ([], *pair)]
    for roomy, rows in ((fine, 2), (False, 2), (False, 1)):
        strips = [_result_strip(each, is_ready, width, rows, fine) for each, is_ready in players]
        banner = _banner(first, second, width, roomy=roomy)
        yield banner + [row for strip in strips for row in ([], *strip)]
        yield banner + [row for strip in strips for row in strip]


def _sum(player: PlayerResult) -> Line:
    points = Span(f"+{player.points}", "warn on panel" if player.points else "good on panel")
    return [points, Span(" = ", _DIM), Span(str(player.score), _STRONG)]


def _fate(player: PlayerResult) -> Span:
    return Span(player.fate, "good on panel" if player.down else "text on panel")


def _caught(player: PlayerResult, width: int, rows: int, fine: bool) -> list[Line]:
    if not player.left:
        return [[Span("★ went out", "gold on panel")]]
    return loose_cards(player.left, width, rows, fine)


def _result_box(player: PlayerResult, ready: bool, width: int, rows: int, fine: bool) -> list[Line]:
    facts = [rungs(player.ladder, player.seat), [_fate(player)]]
    cards = _caught(player, inner_width(width) - 20, rows, fine)
    lines = [
        [*fitted(facts[y] if y < 2 else [], 20, "panel"), *(cards[y] if y < len(cards) else [])]
        for y in range(max(rows, len(cards)))
    ]
    return boxed(
        lines,
        width,
        len(lines) + 2,
        [Span(player.name, seat_role(player.seat))],
        _sum(player),
        foot_corner=[Span("✓ ready", "good on panel")] if ready else [],
    )


def _result_pair(player: PlayerResult, ready: bool, width: int, fine: bool) -> list[Line]:
    """Two rows: the facts, and beside them the cards."""
    role, room = seat_role(player.seat), _FACTS_WIDTH - 4
    tick = [Span("✓ ready  ", "good on panel")] if ready else []
    facts = [
        spread([Span(player.name, role)], [*tick, *_sum(player)], room, "panel"),
        spread(rungs(player.ladder, player.seat), [_fate(player)], room, "panel"),
    ]
    lines = beside(facts, room + 2, _caught(player, width - _FACTS_WIDTH, 2, fine), "panel")
    return [fitted([Span("▌ ", role), *line], width, "panel") for line in lines]


def _result_strip(
    player: PlayerResult, ready: bool, width: int, rows: int, fine: bool
) -> list[Line]:
    role, room = seat_role(player.seat), width - 2
    tick = [Span("✓ ready  " if width >= 60 else "✓ ", "good on panel")] if ready else []
    name = Span(fit(player.name, 20 if width >= 76 else 8) + " ", role)
    ladder = [*rungs(player.ladder, player.seat), gap(2, role)] if width >= 60 else []
    lines = [spread([name, *ladder, _fate(player)], [*tick, *_sum(player)], room, "panel")]
    lines += _caught(player, room, rows, fine)
    return [fitted([Span("▌", role), *line], width, "panel") for line in lines]


def _game_versions(game: GameResult, width: int, fine: bool) -> Iterator[list[Line]]:
    race, story = _race(game.places, width), _story(game, width, None)
    headline = f"★ {game.headline} ★"
    roomy = _banner(headline, game.yours, width, roomy=fine)
    for rows in PODIUM_ROWS if fine and width >= 60 else ():
        yield [*roomy, [], *podium(game.places, width, rows), *race, *story]
    if fine:
        story = _story(game, width, cup("panel"))
    yield [*roomy, *race, *story]
    tight = _banner(headline, game.yours, width, roomy=False)
    yield [*tight, [], *race, *story]
    yield [*tight, *race, *story]


def _race(places: Sequence[Place], width: int) -> list[Line]:
    """The places, each with the contracts made deal by deal, or as a bar if there is no room."""
    inner, deals = inner_width(width), len(places[0].race)
    longest = max(width_of([Span(each.name)]) for each in places)
    name_width = max(4, min(longest, 20 if inner >= 90 else 10 if inner >= 60 else 8))
    room = inner - 3 - name_width - len("   made points")
    cell = min(4, room // deals)
    by_deal = cell >= 3
    track = "".join(f"{n:>2}".ljust(cell) for n in range(1, deals + 1)) if by_deal else ""
    heading = [Span(("deal " if by_deal else "").rjust(name_width + 3) + track, _DIM)]
    columns = [Span(" made points", _DIM)]
    lines = [spread(heading, columns, inner, "panel")] if by_deal else []
    for each in places:
        role, ladder = seat_role(each.seat), each.ladder
        line = [Span(f"{each.place} ", _STRONG), Span(fit(each.name, name_width) + " ", role)]
        if by_deal:
            for made in each.race:
                mark = Span(f"{made:>2}", f"badge on seat{each.seat}") if made else Span(" ·", _DIM)
                line += [mark, gap(cell - 2, role)]
        else:
            line += rungs(ladder, each.seat)
        totals = f"{ladder.made}/{ladder.rungs}".rjust(5) + f"{each.score:>7}"
        lines.append(spread(line, [Span(totals, "text on panel")], inner, "panel"))
    if not by_deal:
        return boxed(lines, width, len(lines) + 2, [Span("The race", _STRONG)], columns)
    title = [Span("The race", _STRONG), Span(": the contract made in each deal", _DIM)]
    return boxed(lines, width, len(lines) + 2, title)


def _story(game: GameResult, width: int, picture: list[Line] | None) -> list[Line]:
    """The story, with a picture beside it if the words leave room for one."""
    inner, lines = inner_width(width), list[Line]()
    margin = max(len(each.title) for each in game.story) + (3 if inner >= 60 else 1)
    for each in game.story:
        title = Span(each.title.ljust(margin), "gold on panel")
        rows = wrapped(each.text, inner - margin, "panel")
        lines += [[gap(margin, "panel") if n else title, *row] for n, row in enumerate(rows)]
    if picture and max(map(width_of, lines)) < (room := inner - width_of(picture[0])):
        lines = beside(lines, room, picture, "panel")
    return boxed(lines, width, len(lines) + 2, [Span("The story", _STRONG)])
