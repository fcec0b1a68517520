"""One thing that a person can do just now, or the reason why they cannot."""

from collections.abc import Awaitable, Callable, Hashable
from operator import attrgetter
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from bertha_core.client.outcomes import Done, Outcome
from bertha_core.engine.cards import Card
from bertha_core.engine.melds import End
from bertha_core.engine.moves import Lay
from bertha_core.protocol.requests import Request
from bertha_core.protocol.views import Listing

if TYPE_CHECKING:
    from bertha_core.client.client import Client

Flow = Callable[["Client"], Awaitable[Outcome]]
Section = Literal["turn", "cards", "table", "lobby", "you"]


class Action(Struct, frozen=True, eq=False):
    """Two actions are equal when they would do the same thing, to the same table as it was seen.

    Doing one puts its `tray` in place if it has one, or else runs its `flow`, or else sends its
    `request`. Only a request that the hub is sure to accept is given as `request`.
    """

    id: str
    label: str
    section: Section = "table"
    request: Request | None = None
    tray: Lay | None = None
    flow: Flow | None = None
    about: str = ""
    confirm: str | None = None
    why_not: str | None = None
    # Where several actions share an id: the question that chooses between them.
    which: str = "Which one?"
    # What it is about: the cards picked for it and those that it uses, a meld, a seat or a table.
    picked: tuple[Card, ...] = ()
    cards: tuple[Card, ...] = ()
    meld: int | None = None
    end: End | None = None
    seat: int | None = None
    listing: Listing | None = None
    # Whatever else the person saw that must still hold when it is done.
    basis: Hashable = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Action) and _what_it_does(self) == _what_it_does(other)

    def __hash__(self) -> int:
        return hash(_what_it_does(self))


# These can differ between two actions that do the same thing.
_NOT_COMPARED = ("flow", "about", "confirm", "which", "listing")
_what_it_does = attrgetter(
    *(name for name in Action.__struct_fields__ if name not in _NOT_COMPARED)
)


def sending(request: Request, message: str = "") -> Flow:
    """The flow for one request, which the hub may yet refuse."""

    async def send(client: "Client") -> Outcome:
        await client.request(request)
        return Done(message)

    return send
