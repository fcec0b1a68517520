"""One thing that a person can do just now, or the reason why they cannot."""

from collections.abc import Awaitable, Callable, Hashable
from operator import attrgetter
from typing import Literal

from msgspec import Struct

from bertha_core.client.outcomes import Done, Outcome
from bertha_core.client.state import ClientState
from bertha_core.engine.cards import Card
from bertha_core.engine.melds import End
from bertha_core.engine.moves import Lay
from bertha_core.protocol.requests import Request
from bertha_core.protocol.views import Listing

ActionId = Literal[
    # A turn, and the cards in the hand.
    "draw_stock", "draw_discard", "meld", "add", "swap", "lay", "lay_best", "discard",
    "take_back", "clear_tray", "hint", "sort", "group",
    # The lobby.
    "back_to", "play_now", "open_table", "join_code", "join", "watch",
    # A table before its game.
    "sit", "start", "add_bot", "remove", "change_table", "cut", "invite",
    # A table during and after its game.
    "ready", "resume", "nudge", "stand_in", "stand_in_for_me", "away", "back", "say",
    "step_away", "step_out", "leave", "rematch", "decline",
    # Votes.
    "vote_yes", "vote_no", "call_off", "withdraw", "over_days", "adjourn", "finish",
    "take_seat",
    # Games over days.
    "next_game", "last_result", "holiday", "end_holiday",
    # A score pad.
    "keep_score", "enter_deal", "correct_deal", "erase_deal", "pad_sheet", "not_me", "delete_pad",
    # The player's own account and games.
    "settings", "mute", "way_back", "family", "switch_player",
    "history", "standings", "review", "review_game", "costliest", "rulebooks",
    # The rules, the lesson and replays.
    "rules", "learn", "go_on", "close", "report", "follow_seat", "first_move", "last_move",
    "next_move", "next_turn", "next_deal", "next_mistake",
    "previous_move", "previous_turn", "previous_deal", "previous_mistake",
]  # fmt: skip
Flow = Callable[[ClientState], Awaitable[Outcome]]
Section = Literal["turn", "cards", "table", "lobby", "you"]


class Action(Struct, frozen=True, eq=False):
    """Something to offer a person, as a key, a command, a button or a line of a menu.

    Two actions are equal when they would do the same thing, to the same table as it was seen.
    Doing one puts its `tray` in place if it has one, or else runs its `flow`, or else sends its
    `request`. Only a request that the hub is sure to accept is given as `request`.
    """

    id: ActionId
    label: str
    section: Section = "table"
    request: Request | None = None
    tray: Lay | None = None
    flow: Flow | None = None
    about: str = ""
    confirm: str | None = None
    why_not: str | None = None
    # Another action leads to it, so no menu lists it. Its key and its command still work.
    folded: bool = False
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

    async def send(state: ClientState) -> Outcome:
        await state.request(request)
        return Done(message)

    return send
