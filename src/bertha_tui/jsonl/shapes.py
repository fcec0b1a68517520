"""The JSON that this front end builds, as types. The page's own types are generated from them."""

from typing import Any, Literal, TypedDict

from msgspec import UNSET, Struct, UnsetType, defstruct
from msgspec.structs import fields

from bertha_core.client.action import ActionId, Section
from bertha_core.client.hand import Group, HandProgress
from bertha_core.client.notes import TableNote
from bertha_core.client.outcomes import Chart, Copy, Grid, Purpose, Text
from bertha_core.client.pad import PadBoard
from bertha_core.client.results import DealResult, GameResult, Ladder
from bertha_core.client.situation import Situation
from bertha_core.client.tracker import Tracker
from bertha_core.engine.cards import Card
from bertha_core.engine.game import Phase
from bertha_core.engine.melds import End, MeldKind
from bertha_core.engine.moves import Lay
from bertha_core.engine.view import SeatView, View
from bertha_core.protocol.prefs import Prefs
from bertha_core.protocol.views import Chair, ChatLine, Listing, TableView

# The fields of a table's view that are not sent as they are.
NOT_SENT = ("chairs", "play", "order", "last_move", "pad")


def _fields_of(*structs: type[Struct]) -> Any:
    """A base class with the fields of all these structs."""
    types = {each.name: each.type for struct in structs for each in fields(struct)}
    kept = [(name, kind) for name, kind in types.items() if name not in NOT_SENT]
    return defstruct("Fields", kept, kw_only=True)


class FlatSeat(_fields_of(Chair, SeatView), kw_only=True):  # type: ignore[misc, call-arg]
    """Who is in a seat, and how their game stands."""

    left: tuple[Card, ...] | UnsetType = UNSET
    points: int | UnsetType = UNSET


class FlatView(_fields_of(TableView, View), kw_only=True):  # type: ignore[misc, call-arg]
    """A table and its game as one object, which has the same fields before the game starts."""

    phase: Phase | Literal["waiting"]
    dealer: int | None
    turn: int | None
    seats: list[FlatSeat]
    pad: bool
    # Only a pad has these.
    can_score: bool | UnsetType = UNSET
    changes: tuple[str, ...] | UnsetType = UNSET
    # In a replay, the seat that is drawn in the place of your own.
    near_seat: int | UnsetType | None = UNSET


# Guidance.


class OfferedAction(Struct):
    """An `Action` without its flow. `basis` is a checksum of what must still hold."""

    id: ActionId
    label: str
    section: Section
    basis: int
    about: str | UnsetType = UNSET
    request: Any = UNSET
    tray: Lay | UnsetType = UNSET
    confirm: str | UnsetType = UNSET
    why_not: str | UnsetType = UNSET
    cards: tuple[Card, ...] | UnsetType = UNSET
    meld: int | UnsetType = UNSET
    end: End | UnsetType = UNSET
    seat: int | UnsetType = UNSET
    listing: Listing | UnsetType = UNSET
    folded: bool | UnsetType = UNSET


class ShownLocalTable(Struct):
    """What a lesson or a replay adds to the table."""

    title: str
    progress: str
    lit: list[Card]
    hands: tuple[tuple[Card, ...], ...]
    chart: Chart | None


class ShownMeld(Struct):
    """A meld as it would be with the tray laid. Its cards are named by their places in it."""

    owner: int
    kind: MeldKind
    cards: tuple[Card, ...]
    stands_for: list[Card] | None
    staged: bool
    staged_places: list[int]
    fresh_places: list[int]


class Guidance(Struct, kw_only=True, tag_field="event", tag="guidance"):
    """All that a screen needs in the lobby."""

    name: str
    prefs: Prefs
    situation: Situation
    actions: list[OfferedAction]
    picked: tuple[Card, ...]
    notes: tuple[TableNote, ...]
    dialogs: list[int]
    is_awaited: bool
    view: FlatView | None
    local: ShownLocalTable | UnsetType = UNSET


class AtPad(Guidance, kw_only=True):
    """The guidance at a score pad."""

    view: FlatView
    board: PadBoard
    # What a keypad offers, for adding up a hand.
    ranks: list[str]


class AtTable(Guidance, kw_only=True):
    """The guidance at a table."""

    view: FlatView
    house_rules: list[str]
    missed: list[str]
    phrases: tuple[str, ...]
    statuses: list[str]
    empty_chat: str
    chat_length: int
    chat: tuple[ChatLine, ...]


class InGame(AtTable, kw_only=True):
    """The guidance once the game has started."""

    hand: tuple[Card, ...]
    # Sorting gives the first of these that the hand is not in already.
    sorts: list[tuple[Card, ...]]
    wilds: tuple[Card, ...]
    groups: tuple[Group, ...]
    drawn: Card | None
    layable: list[Card]
    progress: HandProgress | None
    fits: list[int]
    melds: list[ShownMeld]
    needs: list[str]
    ladders: list[Ladder]
    log: list[str]
    tracker: Tracker
    deal_result: DealResult | None
    game_result: GameResult | None


class Ring(Struct, tag_field="event", tag="ring"):
    """The table has come to wait for this person."""


# Dialogs.


class ShownQr(Struct, tag_field="kind", tag="qr"):
    """A QR code. Each row has a "1" for a dark square and a "0" for a light one."""

    text: str
    what: str
    rows: list[str]


ShownPart = Text | Copy | ShownQr | Grid | Chart


class ShownChoice(Struct):
    label: str
    about: str
    meld: int | None


class ShownValue(Struct):
    word: str
    chosen: bool


class ShownField(Struct):
    key: str
    label: str
    word: str
    about: str
    many: bool
    values: list[ShownValue]
    # If it is set, the value is the text in `word`, and has this kind.
    typed: str


class _ShownDialog(Struct, tag_field="kind"):
    number: int


class ShownConfirm(_ShownDialog, tag="confirm"):
    question: str


class ShownChoose(_ShownDialog, tag="choose"):
    question: str
    at_table: bool
    choices: list[ShownChoice]


class ShownAsk(_ShownDialog, tag="ask"):
    title: str
    question: str
    offered: str
    about: str
    purpose: Purpose
    error: str
    # The label of the answer that needs no typing, which is choice 0.
    other: str | None


class ShownPage(_ShownDialog, tag="show"):
    title: str
    parts: list[ShownPart]
    choices: list[ShownChoice]


class ShownForm(_ShownDialog, tag="form"):
    title: str
    fields: list[ShownField]
    submit: str | None
    choices: list[ShownChoice]
    folded: int


ShownDialog = ShownConfirm | ShownChoose | ShownAsk | ShownPage | ShownForm


class ReplyFields(TypedDict, total=False):
    """The fields of a reply that the page reads."""

    ok: bool
    error: str
    message: str
    card: Card | None
    dialog: ShownDialog
