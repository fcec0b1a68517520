"""All that a front end can ask of the hub. docs/protocol.md describes each request."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from bertha_core.bots.levels import Level
from bertha_core.engine.cards import Card
from bertha_core.engine.moves import Discard, Draw, Lay
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import Rules, preset
from bertha_core.hub.words import inert

Pace = Annotated[float, Meta(ge=0, le=3600)]
Clock = Annotated[int, Meta(ge=0, le=3600)]
Motion = Literal["adjourn", "finish", "seat", "reclaim"]

DEFAULT_PACE = 2.0


class _Request(Struct, frozen=True, tag_field="do"):
    pass


class Hello(_Request, frozen=True, tag="hello"):
    """With `exact`, a name that is taken is refused; without, it gets a number."""

    name: str | None = None
    token: str | None = None
    phrase: str | None = None
    exact: bool = False
    resume: bool = True


class Tables(_Request, frozen=True, tag="tables"): ...


class Create(_Request, frozen=True, tag="create"):
    seats: int = 4
    rules: dict[str, Any] | None = None
    private: bool = False
    pace: Pace = DEFAULT_PACE
    coach: bool = True
    clock: Clock = 0


class Join(_Request, frozen=True, tag="join"):
    table: str


class Watch(_Request, frozen=True, tag="watch"):
    table: str


class StepOut(_Request, frozen=True, tag="step_out"): ...


class Rematch(_Request, frozen=True, tag="rematch"): ...


class GetView(_Request, frozen=True, tag="view"): ...


class GetHint(_Request, frozen=True, tag="hint"): ...


class GetReview(_Request, frozen=True, tag="review"): ...


class GetLinkCode(_Request, frozen=True, tag="link_code"): ...


class Rename(_Request, frozen=True, tag="rename"):
    name: str


class History(_Request, frozen=True, tag="history"): ...


class Standings(_Request, frozen=True, tag="standings"): ...


class Export(_Request, frozen=True, tag="export"):
    game: str


class Configure(_Request, frozen=True, tag="configure"):
    seats: int | None = None
    rules: dict[str, Any] | None = None
    private: bool | None = None
    pace: Pace | None = None
    coach: bool | None = None
    clock: Clock | None = None


class Cut(_Request, frozen=True, tag="cut"):
    text: str


class AddBot(_Request, frozen=True, tag="add_bot"):
    level: Level = "normal"


class Remove(_Request, frozen=True, tag="remove"):
    seat: int


class Start(_Request, frozen=True, tag="start"): ...


class Ready(_Request, frozen=True, tag="ready"): ...


class Arrange(_Request, frozen=True, tag="arrange"):
    cards: tuple[Card, ...]


class Chat(_Request, frozen=True, tag="chat"):
    text: str


class Nudge(_Request, frozen=True, tag="nudge"): ...


class Away(_Request, frozen=True, tag="away"):
    away: bool = True


class StandIn(_Request, frozen=True, tag="stand_in"):
    seat: int


class Propose(_Request, frozen=True, tag="propose"):
    motion: Motion
    seat: int | None = None


class Vote(_Request, frozen=True, tag="vote"):
    agree: bool


class Resume(_Request, frozen=True, tag="resume"): ...


class Leave(_Request, frozen=True, tag="leave"): ...


TableRequest = (
    Draw | Lay | Discard | Configure | Cut | AddBot | Remove | Start | Ready | Arrange | Chat
    | Nudge | Away | StandIn | Propose | Vote | Resume | Leave
)  # fmt: skip
Request = (
    Hello | Tables | Create | Join | Watch | StepOut | Rematch | GetView | GetHint | GetReview
    | GetLinkCode | Rename | History | Standings | Export | TableRequest
)  # fmt: skip


def checked(request: Request) -> Request:
    """Hold a request that was built in Python to the bounds of one that came as JSON."""
    try:
        return msgspec.convert(msgspec.to_builtins(request), type(request))
    except msgspec.ValidationError as error:
        raise Refusal("bad_request", f"That will not do: {inert(str(error)):.200}.") from None


def chosen_rules(choice: dict[str, Any] | None) -> Rules:
    """A preset, with any keys beside it laid over it."""
    keys = dict(choice or {})
    name = keys.pop("preset", None) or "cutthroat"
    try:
        return msgspec.convert(msgspec.structs.asdict(preset(str(name))) | keys, Rules)
    except msgspec.ValidationError as error:
        cause = inert(str(error))[:200]
        raise Refusal("bad_rules", f"Those house rules will not do: {cause}.") from None
