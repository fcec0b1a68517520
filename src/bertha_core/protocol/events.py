"""All that leaves the hub unasked."""

from typing import Literal

from msgspec import Struct, field

from bertha_core.bots.coach import Outlook
from bertha_core.protocol.views import Profile, TableView

# The events that only a client that follows them gets.
Topic = Literal["outlook", "lobby", "profile"]


class _Event(Struct, frozen=True, tag_field="event"):
    pass


class Said(_Event, frozen=True, tag="chat"):
    name: str = field(name="from")
    text: str


class Message(_Event, frozen=True, tag="notice", omit_defaults=True):
    """A line to show. One about something missed has the code of its `table`."""

    code: str
    message: str
    table: str | None = None


class Farewell(_Event, frozen=True, tag="farewell"):
    """The session has ended: show the message and close the connection."""

    code: str
    message: str


ANALYSED = Message("analysed", "The coach has finished the review.")
LET_IN = Message("let_in", "An organiser has let you in. Welcome back.")


class InLobby(_Event, frozen=True, tag="lobby"):
    """You have come to the lobby, or its list of tables has changed while you are there."""


class ProfileChanged(_Event, frozen=True, tag="profile"):
    profile: Profile


class OutlookReady(_Event, frozen=True, tag="outlook"):
    """How your hand stands in this `deal`, when its log has this many `moves`."""

    outlook: Outlook
    deal: int
    moves: int


AnyMessage = Said | Message | Farewell
Event = TableView | AnyMessage | InLobby | ProfileChanged | OutlookReady
