"""All that a client can ask of the hub. docs/reference/protocol.md describes each request."""

from typing import Annotated, Any, Generic, Literal, Protocol, TypeVar, overload

import msgspec
from msgspec import Meta, Struct

from bertha_core.bots.levels import Level
from bertha_core.engine.cards import Card
from bertha_core.engine.moves import Discard, Draw, Lay, Move
from bertha_core.engine.pad import Left
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol import replies
from bertha_core.protocol.events import Event, Topic
from bertha_core.protocol.replies import Reply
from bertha_core.protocol.sanitize import inert
from bertha_core.protocol.views import Bookmark, Motion, Route

LONGEST_LIVE_CLOCK = SHORTEST_SLOW_CLOCK = 3600
LONGEST_SLOW_CLOCK = 14 * 86_400
LONGEST_HOLIDAY = 30

Pace = Annotated[float, Meta(ge=0, le=3600)]
ClockSeconds = Annotated[int, Meta(ge=0, le=LONGEST_SLOW_CLOCK)]
_R = TypeVar("_R", bound=Reply, covariant=True)

DEFAULT_PACE = 2.0


class Asking(Struct, Generic[_R], frozen=True, tag_field="do"):
    """A request, with the type of its reply. The engine's moves are requests too."""


class Hello(Asking[replies.HelloReply], frozen=True, tag="hello"):
    """With `exact`, a name that is taken is refused; without, it gets a number."""

    name: str | None = None
    token: str | None = None
    phrase: str | None = None
    exact: bool = False
    resume: bool = True
    # An invitation's code, when `token` is needed for a personal one.
    invite: str | None = None
    # With `resume`: go back to where they were a moment ago, even if that is the lobby.
    as_left: bool = False


class NameTaken(Refusal):
    """The refusal of a hello whose name is another player's, who may be the visitor themselves."""

    def __init__(self, name: str) -> None:
        way_in = "If it is yours, open your own link. If not, choose another."
        super().__init__("name_taken", f"The name {name} is taken. {way_in}")
        self.name = name


class Peek(Asking[replies.PeekReply], frozen=True, tag="peek"):
    """Before a hello: whose code or link is this, and who plays on this device?"""

    token: str | None = None


class Claim(Asking[replies.ClaimReply], frozen=True, tag="claim"):
    """In place of a hello whose `name` was taken: ask the organisers to agree that it is yours."""

    name: str
    phrase: str | None = None
    invite: str | None = None


class Tables(Asking[replies.TablesReply], frozen=True, tag="tables"): ...


class Create(Asking[replies.TableReply], frozen=True, tag="create"):
    seats: int = 4
    rules: dict[str, Any] | None = None
    private: bool = False
    pace: Pace = DEFAULT_PACE
    coach: bool = True
    clock: ClockSeconds = 0
    slow: bool = False
    level: Level = "normal"
    # The names round a real table. It opens a score pad, for which only `rules` counts besides.
    pad: tuple[str, ...] | None = None


class Join(Asking[replies.TableReply], frozen=True, tag="join"):
    table: str


class Watch(Asking[replies.TableReply], frozen=True, tag="watch"):
    table: str


class StepOut(Asking[Reply], frozen=True, tag="step_out"): ...


class Rematch(Asking[replies.TableReply], frozen=True, tag="rematch"): ...


class Decline(Asking[Reply], frozen=True, tag="decline"):
    """No to this table's rematch or, from anywhere, to the seat held for you at `table`."""

    table: str | None = None


class TakeHoliday(Asking[replies.HolidayReply], frozen=True, tag="holiday"):
    days: Annotated[int, Meta(ge=0, le=LONGEST_HOLIDAY)]


class GetView(Asking[replies.ViewReply], frozen=True, tag="view"): ...


class GetHint(Asking[replies.HintReply], frozen=True, tag="hint"): ...


class GetOutlook(Asking[replies.OutlookReply], frozen=True, tag="outlook"): ...


class GetChats(Asking[replies.ChatsReply], frozen=True, tag="chats"): ...


class Follow(Asking[Reply], frozen=True, tag="follow"):
    """Get these kinds of event from now on, in place of those followed so far."""

    events: frozenset[Topic]


class SetPrefs(Asking[replies.PrefsReply], frozen=True, tag="prefs"):
    """Only the preferences named in `set` change, so two devices never undo each other."""

    set: dict[str, Any] | None = None


class GetWayBack(Asking[replies.WayBackReply], frozen=True, tag="way_back"): ...


class NewLink(Asking[replies.WayBackReply], frozen=True, tag="new_link"): ...


class SignOut(Asking[Reply], frozen=True, tag="sign_out"): ...


class GetMembers(Asking[replies.MembersReply], frozen=True, tag="members"): ...


class Invite(Asking[replies.MemberLinkReply], frozen=True, tag="invite"):
    """Get a player's own link, or with `replace` a new one. A new name makes the player."""

    name: str
    replace: bool = False


class RemoveMember(Asking[Reply], frozen=True, tag="remove_member"):
    name: str


class Vouch(Asking[Reply], frozen=True, tag="vouch"):
    """An organiser's answer to the claim with this number."""

    number: int
    agree: bool


class GetReview(Asking[replies.ReviewReply], frozen=True, tag="review"): ...


class GetLinkCode(Asking[replies.LinkCodeReply], frozen=True, tag="link_code"): ...


class GetInviteCode(Asking[replies.InviteCodeReply], frozen=True, tag="invite_code"): ...


class RememberKey(Asking[Reply], frozen=True, tag="remember_key"): ...


class GetDevices(Asking[replies.DevicesReply], frozen=True, tag="devices"): ...


class RemoveDevice(Asking[Reply], frozen=True, tag="remove_device"):
    device: str


class Notify(Asking[replies.NotifyReply], frozen=True, tag="notify"):
    """Without `by` it changes nothing, and only asks how things stand."""

    by: Route | Literal["none"] | None = None
    address: str | None = None
    code: str | None = None


class Rename(Asking[replies.RenameReply], frozen=True, tag="rename"):
    name: str


class GetRulebooks(Asking[replies.RulebooksReply], frozen=True, tag="rulebooks"): ...


class SaveRules(Asking[replies.RulebooksReply], frozen=True, tag="save_rules"):
    """Keep rules on this server, in place of any of that name."""

    name: str
    rules: dict[str, Any]


class DeleteRules(Asking[replies.RulebooksReply], frozen=True, tag="delete_rules"):
    name: str


class History(Asking[replies.HistoryReply], frozen=True, tag="history"): ...


class Standings(Asking[replies.StandingsReply], frozen=True, tag="standings"): ...


class Export(Asking[replies.ExportReply], frozen=True, tag="export"):
    game: str


class Analyse(Asking[replies.AnalyseReply], frozen=True, tag="analyse"):
    game: str


class Configure(Asking[Reply], frozen=True, tag="configure"):
    seats: int | None = None
    rules: dict[str, Any] | None = None
    private: bool | None = None
    pace: Pace | None = None
    coach: bool | None = None
    clock: ClockSeconds | None = None
    slow: bool | None = None
    level: Level | None = None


class Cut(Asking[Reply], frozen=True, tag="cut"):
    text: str


class AddBot(Asking[Reply], frozen=True, tag="add_bot"):
    level: Level = "normal"


class Remove(Asking[Reply], frozen=True, tag="remove"):
    """With `name`, it is refused if anyone else has that seat by now."""

    seat: int
    name: str | None = None


class Start(Asking[Reply], frozen=True, tag="start"): ...


class Ready(Asking[Reply], frozen=True, tag="ready"): ...


class Arrange(Asking[Reply], frozen=True, tag="arrange"):
    cards: tuple[Card, ...]


class KeepTray(Asking[Reply], frozen=True, tag="tray"):
    """The lay being put together, after each of its steps. It is kept until your next move."""

    steps: Annotated[tuple[Lay, ...], Meta(max_length=30)]


class Chat(Asking[Reply], frozen=True, tag="chat"):
    text: str


class Nudge(Asking[Reply], frozen=True, tag="nudge"): ...


class Away(Asking[Reply], frozen=True, tag="away"):
    away: bool = True


class StandIn(Asking[Reply], frozen=True, tag="stand_in"):
    seat: int


class Propose(Asking[Reply], frozen=True, tag="propose"):
    motion: Motion
    seat: int | None = None
    clock: ClockSeconds | None = None


class Vote(Asking[Reply], frozen=True, tag="vote"):
    """With the question's `number`, it is refused if the table is deciding another by now."""

    agree: bool
    number: int | None = None


class Withdraw(Asking[Reply], frozen=True, tag="withdraw"): ...


class Resume(Asking[Reply], frozen=True, tag="resume"): ...


class Leave(Asking[Reply], frozen=True, tag="leave"): ...


class Score(Asking[Reply], frozen=True, tag="score"):
    """Enter a deal on a pad. One that is there already is refused, unless this is to `replace`."""

    deal: int
    left: tuple[Left, ...]
    down: tuple[int, ...] = ()
    out: int | None = None
    replace: bool = False


class ChangePad(Asking[Reply], frozen=True, tag="pad"):
    """With `deal`, it is refused unless that is still the last one entered."""

    change: Literal["erase", "end", "reopen", "not_me", "delete"]
    deal: int | None = None


TableRequest = (
    Draw | Lay | Discard | Configure | Cut | AddBot | Remove | Start | Ready | Arrange | Chat
    | KeepTray | Nudge | Away | StandIn | Propose | Vote | Withdraw | Resume | Leave
)  # fmt: skip
PlayerRequest = (
    SetPrefs | GetWayBack | GetLinkCode | GetInviteCode | RememberKey | GetDevices | RemoveDevice
    | SignOut
)  # fmt: skip
MemberRequest = Rename | NewLink | GetMembers | Invite | RemoveMember
RulebookRequest = GetRulebooks | SaveRules | DeleteRules
PadRequest = Score | ChangePad
ArchiveRequest = History | Standings | Export | GetReview | Analyse
Request = (
    Hello | Follow | Tables | Create | Join | Watch | StepOut | Rematch | GetView | GetChats
    | GetHint | GetOutlook | PlayerRequest | TableRequest | Decline | TakeHoliday | Notify
    | ArchiveRequest | MemberRequest | RulebookRequest | PadRequest | Peek | Claim | Vouch
)  # fmt: skip


def checked(request: Request) -> Request:
    """Hold a request that was built in Python to the bounds of one that came as JSON."""
    try:
        return msgspec.convert(msgspec.to_builtins(request), type(request))
    except msgspec.ValidationError as error:
        raise Refusal("bad_request", f"That will not do: {inert(str(error)):.200}.") from None


def check_clock(clock: int, *, slow: bool) -> None:
    if slow and 0 < clock < SHORTEST_SLOW_CLOCK:
        allowed = "0 (none), or from an hour (3600 seconds) to 14 days"
        raise Refusal("bad_request", f"In a game over days the clock is {allowed}.")
    if not slow and clock > LONGEST_LIVE_CLOCK:
        raise Refusal("bad_request", "At a live table the clock is at most 3600 seconds.")


_Answer = TypeVar("_Answer", bound=Reply)


class Link(Protocol):
    """All that a client needs of the hub. The hub's `Session` is one."""

    @overload
    async def request(self, request: Asking[_Answer]) -> _Answer: ...
    @overload
    async def request(self, request: Move) -> Reply: ...

    def has_events(self) -> bool: ...
    def take_events(self) -> list[Event]: ...
    async def wait_for_events(self) -> None: ...
    def touch(self) -> None: ...
    def bookmark(self) -> Bookmark | None: ...
    def keep_bookmark(self, bookmark: Bookmark | None) -> None: ...
