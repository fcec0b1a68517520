"""What the hub answers. Each request names its reply, and a field here is a field in JSON."""

from msgspec import Struct

from bertha_core.bots.coach import Outlook
from bertha_core.engine.moves import Move
from bertha_core.protocol.history import Career, Standing
from bertha_core.protocol.prefs import Prefs
from bertha_core.protocol.views import ChatLine, Listing, TableView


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


class ChatsReply(Reply, frozen=True):
    chats: tuple[ChatLine, ...]


class PrefsReply(Reply, frozen=True):
    prefs: Prefs


class WayBackReply(Reply, frozen=True):
    token: str


class LinkCodeReply(Reply, frozen=True):
    code: str


class RenameReply(Reply, frozen=True):
    name: str


class HistoryReply(Reply, frozen=True):
    history: Career


class StandingsReply(Reply, frozen=True):
    standings: tuple[Standing, ...]


class ExportReply(Reply, frozen=True):
    record: str
