"""What the hub answers. Each request names its reply, and a field here is a field in JSON."""

from typing import Literal

from msgspec import Struct

from bertha_core.bots.coach import Outlook
from bertha_core.bots.review import DealReview, GameReview
from bertha_core.engine.moves import Move
from bertha_core.protocol.prefs import Prefs
from bertha_core.protocol.views import (
    Career,
    ChatLine,
    DeviceView,
    Listing,
    Member,
    Route,
    Rulebook,
    Standing,
    TableView,
)

PROTOCOL = 1


class Reply(Struct, frozen=True):
    """By itself, the reply that says only that the request was carried out."""


class HelloReply(Reply, frozen=True, omit_defaults=True):
    protocol: int
    name: str
    table: str | None
    token: str | None = None


class TablesReply(Reply, frozen=True):
    tables: tuple[Listing, ...]
    yours: tuple[Listing, ...]
    holiday: float | None = None


class HolidayReply(Reply, frozen=True):
    """The Unix time at which your holiday ends, if you are on one."""

    holiday: float | None


class TableReply(Reply, frozen=True):
    table: str


class ViewReply(Reply, frozen=True):
    view: TableView


class HintReply(Reply, frozen=True):
    move: Move | None
    text: str


class OutlookReply(Reply, frozen=True):
    outlook: Outlook
    deal: int
    moves: int


class ReviewReply(Reply, frozen=True):
    review: tuple[str, ...]
    deal: DealReview


class AnalyseReply(Reply, frozen=True):
    """None while it is being made. The notice "analysed" then says when to ask again."""

    review: GameReview | None


class ChatsReply(Reply, frozen=True):
    chats: tuple[ChatLine, ...]


class PrefsReply(Reply, frozen=True):
    prefs: Prefs


class PeekReply(Reply, frozen=True):
    """Names: of the player whose code it is, of this device's, and of others who share it."""

    named: str | None
    current: str | None
    others: tuple[str, ...]
    # The player whom this device has asked the organisers to let it be.
    claimed: str | None = None


class ClaimReply(Reply, frozen=True):
    """The organisers who have been `asked`. With none there, `organisers` says whom to call."""

    name: str
    asked: tuple[str, ...]
    organisers: tuple[str, ...]


class WayBackReply(Reply, frozen=True):
    """With `keys_only` the short code works only from a listed key. `secret` works from any.

    The hub does not know its own address, so the front end makes `link` from `secret`.
    """

    token: str
    secret: str
    keys_only: bool = False
    needs_phrase: bool = False
    # The connection has a key that is nobody's, which `remember_key` would make yours.
    new_key: bool = False
    link: str | None = None
    # The code that stands for the join phrase, where there is one.
    invitation: str | None = None

    @property
    def code(self) -> str:
        """The shorter of the two that will get them in over SSH."""
        return self.secret if self.keys_only else self.token


class MembersReply(Reply, frozen=True):
    members: tuple[Member, ...]


class MemberLinkReply(WayBackReply, frozen=True, kw_only=True):
    name: str


class LinkCodeReply(Reply, frozen=True):
    """`admits` is false if the device that uses the code must be on the key list itself."""

    code: str
    admits: bool = True


class InviteCodeReply(Reply, frozen=True):
    """`code` lets someone new in. It is null if none is `needed`, or if you cannot give one."""

    code: str | None
    needed: bool
    once: bool = False


class DevicesReply(Reply, frozen=True):
    devices: tuple[DeviceView, ...]


class NotifyReply(Reply, frozen=True):
    """`routes` are those that the host has set up. `unconfirmed` has been mailed a code."""

    by: Route | Literal["none"]
    routes: tuple[Route, ...]
    topic: str | None
    url: str | None
    address: str | None
    unconfirmed: str | None
    failing: bool = False


class RenameReply(Reply, frozen=True):
    name: str


class RulebooksReply(Reply, frozen=True):
    """The saved ones, the latest first, and then the presets."""

    rulebooks: tuple[Rulebook, ...]


class HistoryReply(Reply, frozen=True):
    history: Career


class StandingsReply(Reply, frozen=True):
    standings: tuple[Standing, ...]


class ExportReply(Reply, frozen=True):
    record: str
