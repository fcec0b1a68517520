"""From a scene to a picture. This is where the parts of the table are put together."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace
from textual.geometry import Region

from bertha_core.client.narration import who
from bertha_core.client.tracker import Latest, Tracker, latest, tracker
from bertha_core.protocol.views import TableView
from bertha_tui.app.spans import wrapped
from bertha_tui.app.table import backdrop, hand, layout
from bertha_tui.app.table.canvas import Memo, Patch, Picture
from bertha_tui.app.table.chart import chart_patch
from bertha_tui.app.table.endings import column, ending_patch
from bertha_tui.app.table.motion import Flight, in_flight
from bertha_tui.app.table.panels import seat_box, seat_strip
from bertha_tui.app.table.piles import Piles, piles_patch
from bertha_tui.app.table.podium import confetti
from bertha_tui.app.table.scene import Note, Scene
from bertha_tui.app.table.seating import Seat, seats
from bertha_tui.app.table.talk import chat_patch, log_and_chat, message_patch, messages, prompt_bar
from bertha_tui.app.table.tracking import side_pane, tracker_patch

_TALLEST_PROMPT = 2
_ROOM_FOR_CONFETTI = 6


class Moment(NamedTuple):
    """What the widget adds to a scene: how far it is scrolled, and any motion."""

    scroll: int = 0
    frame: int = 0
    flight: Flight | None = None


def draw(scene: Scene, width: int, height: int, moment: Moment, memo: Memo) -> Picture:
    """The whole picture. `memo` spares the parts that have not changed since its last use."""
    is_long = width < 60 or len(wrapped(scene.prompt.text, width - 2)) > 1
    prompt_rows = _TALLEST_PROMPT if is_long else 1
    if scene.play.in_play or scene.showing != "auto":
        picture = _table(scene, width, height, prompt_rows, moment, memo)
    else:
        picture = _ending(scene, width, height, prompt_rows, moment, memo)
    memo.forget_unused()
    return picture


def _ending(
    scene: Scene, width: int, height: int, prompt_rows: int, moment: Moment, memo: Memo
) -> Picture:
    body, prompt = Region(0, 0, width, height).split_horizontal(height - prompt_rows)
    patches = [memo(prompt_bar, prompt, scene.prompt)]
    if scene.notes or scene.choices:
        body, band = _with_band(scene, body, height // 2, moment.scroll, memo)
        patches.append(band)
    elif scene.chat:
        body, said = body.split_horizontal(body.height - min(len(scene.chat), height // 15))
        patches.append(memo(chat_patch, said, scene.view, scene.chat))
    middle = column(body)
    patches.append(memo(ending_patch, middle, scene.view, scene.fine, moment.scroll))
    if scene.play.winners and middle.x >= _ROOM_FOR_CONFETTI:
        for x in (1, middle.right + 1):
            patches.append(memo(confetti, Region(x, 0, middle.x - 2, body.height), moment.frame))
    return Picture(backdrop.plain(width, height, "felt"), patches)


def _table(
    scene: Scene, width: int, height: int, prompt_rows: int, moment: Moment, memo: Memo
) -> Picture:
    holds_cards = bool(scene.hand) and scene.play.in_play
    has_foot = holds_cards or scene.chart is not None
    frame = layout.frame(width, height, prompt_rows, has_foot=has_foot, fine=scene.fine)
    seen, recent = memo(_remembered, frame.prompt, scene.view)
    # Neither the cursor nor the prompt changes the seats, and an arrow key must be quick.
    still = replace(scene, cursor=None, hand=(), prompt=Note(""), now=scene.now // 1)
    players = memo(_seats, frame.prompt, still, seen, recent)
    patches = [memo(prompt_bar, frame.prompt, scene.prompt)]
    if scene.chart:
        patches.append(memo(chart_patch, frame.hand, scene.chart))
    elif holds_cards:
        patches += _hand(scene, frame, memo)

    region, down = frame.board, [bool(each.melds or each.open_hand) for each in players]
    board = memo(layout.board, region, frame.design, down)
    scroll, said_beside = moment.scroll, scene.notes or scene.choices
    if said_beside and (scene.showing == "tracker" or not _fits(scene, board.talk)):
        least = layout.least_rows(frame.design, len(players))
        if region.height - least < 2:
            frame, least = frame._replace(design="list"), layout.least_rows("list", len(players))
        region, band = _with_band(scene, region, least, scroll, memo)
        board, said_beside = memo(layout.board, region, frame.design, down), None
        patches.append(band)
        if band.hidden:
            scroll = 0

    over = None
    if scene.showing == "tracker":
        patches.append(memo(tracker_patch, region, scene.view, seen, scroll))
        scroll = 0
    else:
        for place, player in zip(board.seats, players, strict=True):
            if frame.design == "list":
                patches.append(memo(seat_strip, place, player, scene.fine))
            else:
                patches.append(memo(seat_box, place, player, scene.fine, frame.design == "ring"))
            if moment.flight and moment.flight.seat == player.number:
                over = in_flight(moment.flight, moment.frame, place, board.piles, region)
        patches.append(memo(piles_patch, board.piles, _piles(scene, seen, recent), scene.fine))
        if said_beside:
            patches.append(memo(message_patch, board.talk, scene.notes, scene.choices, 0))
        elif board.talk.height and not frame.pane:
            ground = "panel" if frame.design == "ring" else "felt"
            patches.append(memo(log_and_chat, board.talk, scene.view, scene.chat, ground, -scroll))
    if frame.pane:
        patches.append(memo(side_pane, frame.pane, scene.view, seen, scene.chat, -scroll))

    if frame.design == "ring" and scene.fine:
        return Picture(backdrop.oval(width, height, *region.size), patches, over)
    return Picture(backdrop.plain(width, height, frame.style.ground), patches, over)


def _remembered(_: Region, view: TableView) -> tuple[Tracker, Latest]:
    assert view.play
    return tracker(view.play, coach=view.coach), latest(view.play)


def _seats(_: Region, scene: Scene, seen: Tracker, recent: Latest) -> Sequence[Seat]:
    return seats(scene, seen, recent)


def _piles(scene: Scene, seen: Tracker, recent: Latest) -> Piles:
    thrower = None if recent.thrown_by is None else who(scene.view, recent.thrown_by)
    return Piles(scene.play.stock, seen.pile[-3:], thrower, scene.lit_pile)


def _hand(scene: Scene, frame: layout.Frame, memo: Memo) -> list[Patch]:
    region, style = frame.hand, frame.style
    places = memo(hand.slots, region, scene.hand, style)
    patches = [
        memo(hand.card_patch, place, index, held, index == scene.cursor, style)
        for index, (place, held) in enumerate(zip(places, scene.hand, strict=True))
    ]
    row = Region(0, region.bottom - 1, region.width, 1)
    return [*patches, memo(hand.labels, row, scene.hand, places, style.ground)]


def _fits(scene: Scene, place: Region) -> bool:
    return len(messages(scene.notes, scene.choices, place.width - 2)[0]) <= place.height


def _with_band(
    scene: Scene, region: Region, least: int, scroll: int, memo: Memo
) -> tuple[Region, Patch]:
    """What is left of a region, down to `least` rows, and the notes in a band across its foot."""
    needed = len(messages(scene.notes, scene.choices, region.width - 2)[0])
    rest, band = region.split_horizontal(max(least, region.height - needed))
    return rest, memo(message_patch, band, scene.notes, scene.choices, scroll)
