"""From a scene to a picture. This is where the parts of the table are put together."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace
from textual.geometry import Region

from bertha_core.client.narration import who
from bertha_core.client.tracker import Latest, Tracker, latest, tracker
from bertha_core.engine.view import View
from bertha_tui.app.table import backdrop, hand, layout
from bertha_tui.app.table.canvas import Arguments, Memo, Patch, Picture, above
from bertha_tui.app.table.chart import chart_patch
from bertha_tui.app.table.endings import column, ending_patch
from bertha_tui.app.table.motion import Flight, in_flight
from bertha_tui.app.table.piles import Piles, piles_patch
from bertha_tui.app.table.podium import confetti
from bertha_tui.app.table.scene import Scene, Sentence
from bertha_tui.app.table.seating import SeatPlace, seats
from bertha_tui.app.table.seats import seat_box, seat_strip
from bertha_tui.app.table.talk import chat_patch, log_and_chat, message_patch, messages, prompt_bar
from bertha_tui.app.table.tracking import side_pane, tracker_patch
from bertha_tui.terminal.width import text_width

_NARROW = 60
_TALLEST_PROMPT = 2
_ROOM_FOR_CONFETTI = 6


class _Places(NamedTuple):
    """Each card that you hold as it is drawn, and how; and where each seat is, and the piles."""

    cards: dict[int, tuple[Patch, hand.HandStyle]]
    seats: dict[int, tuple[Region, Region]]


class Moment(NamedTuple):
    """What the widget adds to a scene: how far it is scrolled, and any motion."""

    scroll: int = 0
    frame: int = 0
    flight: Flight | None = None


class Memos:
    """What was last drawn: the whole picture at rest, and each of its parts."""

    def __init__(self) -> None:
        self.picture, self.parts = Memo(), Memo()


def draw(scene: Scene, width: int, height: int, moment: Moment, memo: Memos) -> Picture:
    """The whole picture. `memo` spares the parts that have not changed since its last use.

    The cursor and a card in flight are put on last, so that each costs one card and nothing else.
    """
    whole, moving = Region(0, 0, width, height), moment.flight
    confetti_frame = moment.frame if scene.play.winners else 0
    still = Moment(moment.scroll, confetti_frame)
    picture, places = memo.picture(_at_rest, whole, replace(scene, cursor=None), still, memo.parts)
    patches, over = picture.patches, None
    if scene.cursor is not None and scene.cursor in places.cards:
        plain, style = places.cards[scene.cursor]
        marked = hand.card_patch(plain.region, scene.cursor, scene.hand[scene.cursor], True, style)
        patches = [marked if each is plain else each for each in patches]
    if moving and moving.seat in places.seats:
        over = in_flight(moving, moment.frame, *places.seats[moving.seat], whole)
    return Picture(picture.backdrop, patches, over)


def _at_rest(whole: Region, scene: Scene, moment: Moment, memo: Memo) -> tuple[Picture, _Places]:
    is_long = whole.width < _NARROW or text_width(scene.prompt.text) > whole.width - 2
    prompt_rows = _TALLEST_PROMPT if is_long else 1
    drawing = _Drawing(scene, whole, moment, memo)
    if scene.play.in_play or scene.showing != "auto":
        picture = drawing.table(prompt_rows)
    else:
        picture = drawing.ending(prompt_rows)
    memo.forget_unused()
    return picture, drawing.places


class _Drawing:
    """One picture in the making. The first patch that is too long to show takes the scrolling."""

    def __init__(self, scene: Scene, whole: Region, moment: Moment, memo: Memo) -> None:
        self.scene, self.whole, self.moment, self.memo = scene, whole, moment, memo
        self.has_message = bool(scene.notes or scene.choices)
        self.patches: list[Patch] = []
        self.places = _Places({}, {})

    @property
    def scroll(self) -> int:
        return 0 if any(each.hidden > 0 for each in self.patches) else self.moment.scroll

    def add(
        self, part: Callable[Arguments, Patch], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> None:
        self.patches.append(self.memo(part, *args, **kwargs))

    def ending(self, prompt_rows: int) -> Picture:
        scene, (width, height) = self.scene, self.whole.size
        body, prompt = self.whole.split_horizontal(height - prompt_rows)
        self.add(prompt_bar, prompt, scene.prompt)
        if self.has_message:
            body = self.band(body, height // 2)
        elif scene.chat:
            body, said = body.split_horizontal(body.height - min(len(scene.chat), height // 15))
            self.add(chat_patch, said, scene.view, scene.chat)
        middle = column(body)
        self.add(ending_patch, middle, scene.view, scene.fine, self.scroll)
        if scene.play.winners and middle.x >= _ROOM_FOR_CONFETTI:
            for x in (1, middle.right + 1):
                self.add(confetti, Region(x, 0, middle.x - 2, body.height), self.moment.frame)
        return Picture(backdrop.plain(width, height, "felt"), self.patches)

    def table(self, prompt_rows: int) -> Picture:
        scene, (width, height) = self.scene, self.whole.size
        holds_cards = bool(scene.hand) and scene.play.in_play
        has_foot = holds_cards or scene.chart is not None
        seats = len(scene.view.chairs)
        frame = layout.frame(width, height, prompt_rows, seats, has_foot=has_foot, fine=scene.fine)
        self.add(prompt_bar, frame.prompt, scene.prompt)
        if scene.chart:
            self.add(chart_patch, frame.hand, scene.chart)
        elif holds_cards:
            self.hand(frame.hand, frame.style)

        has_tracker = scene.showing == "tracker" or bool(frame.pane)
        seen, recent = self.memo(_remembered, scene.play, unseen=scene.view.coach and has_tracker)
        if scene.showing == "tracker":
            region = self.band(frame.board, frame.board.height // 2)
            self.add(tracker_patch, region, scene.view, seen, self.scroll)
        else:
            region = self.board(frame, seen, recent)
        if frame.pane:
            self.add(side_pane, frame.pane, scene.view, seen, scene.chat, -self.scroll)

        if frame.design == "ring" and scene.fine:
            return Picture(backdrop.oval(width, height, *region.size), self.patches)
        return Picture(backdrop.plain(width, height, frame.style.ground), self.patches)

    def hand(self, region: Region, style: hand.HandStyle) -> None:
        *cards, labels = self.memo(hand.hand_patches, region, self.scene.hand, style)
        self.patches += [*cards, labels]
        self.places.cards.update({index: (each, style) for index, each in enumerate(cards)})

    def board(self, frame: layout.Frame, seen: Tracker, recent: Latest) -> Region:
        """Add the seats, the piles and the words between them, and give the region they take."""
        scene, region, design = self.scene, frame.board, frame.design
        # Neither your cards nor the prompt changes the seats.
        still = replace(scene, hand=(), prompt=Sentence(""), now=scene.now // 1)
        players = self.memo(seats, still, seen, recent)
        rows = [sum(map(bool, (each.melds, each.open_hand))) for each in players]
        board = self.memo(layout.board, region, design, rows)

        talk, covers = board.talk, False
        if self.has_message and self.message_fits(talk):
            talk = self.band(talk, 0)
        elif self.has_message:
            least = layout.least_rows(design, len(players))
            is_long = self.message_rows(region) > region.height - least
            covers = is_long and scene.choices is not None
            if not covers:
                design = "list" if is_long else design
                region = self.band(region, layout.least_rows(design, len(players)))
                board = self.memo(layout.board, region, design, rows)
                talk = board.talk
        if talk.height and not frame.pane:
            ground = "panel" if design == "ring" else "felt"
            self.add(log_and_chat, talk, scene.view, scene.chat, ground, -self.scroll)
        self.seats(board, design, players)
        thrower = None if recent.thrown_by is None else who(scene.view, recent.thrown_by)
        piles = Piles(scene.play.stock, seen.pile[-3:], thrower, scene.lit_pile)
        self.add(piles_patch, board.piles, piles, scene.fine)
        if covers:
            self.cover(region)
        return region

    def seats(
        self, board: layout.Board, design: layout.Design, players: Sequence[SeatPlace]
    ) -> None:
        for place, player in zip(board.seats, players, strict=True):
            if design == "list":
                self.add(seat_strip, place, player, self.scene.fine)
            else:
                self.add(seat_box, place, player, self.scene.fine, shrinks=design == "ring")
            self.places.seats[player.number] = place, board.piles

    def cover(self, region: Region) -> None:
        """Lay a long list of choices over the foot of the board, which stays where it is."""
        top = self.band(region, 0).bottom
        *under, choices = self.patches
        self.patches = [
            above(each, top) if each.region.overlaps(choices.region) else each for each in under
        ]
        self.patches.append(choices)

    def message_fits(self, place: Region) -> bool:
        """Whether it has rows enough, and would break no long word, such as an address."""
        words = (word for note in self.scene.notes for word in note.text.split())
        is_wide_enough = all(text_width(word) <= place.width - 2 for word in words)
        return is_wide_enough and self.message_rows(place) <= place.height

    def message_rows(self, place: Region) -> int:
        return len(messages(self.scene.notes, self.scene.choices, place.width - 2)[0])

    def band(self, region: Region, least: int) -> Region:
        """Put any notes across the foot of a region, and give the rest: `least` rows or more."""
        if not self.has_message:
            return region
        rest, band = region.split_horizontal(max(least, region.height - self.message_rows(region)))
        self.add(message_patch, band, self.scene.notes, self.scene.choices, self.scroll)
        return rest


def _remembered(play: View, *, unseen: bool) -> tuple[Tracker, Latest]:
    return tracker(play, coach=unseen), latest(play)
