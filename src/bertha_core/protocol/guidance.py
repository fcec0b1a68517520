"""Requests that the client layer answers for a program or a page. They never reach the hub."""

from typing import Annotated

from msgspec import Meta, Struct

from bertha_core.engine.cards import Card
from bertha_core.engine.melds import End
from bertha_core.engine.moves import Lay
from bertha_core.engine.rules import MOST_CARDS

Picked = Annotated[tuple[Card, ...], Meta(max_length=MOST_CARDS)]


class _Request(Struct, frozen=True, tag_field="do"):
    pass


class Options(_Request, frozen=True, tag="options"):
    """What could be done with these cards picked and this lay in the tray. It changes nothing."""

    picked: Picked = ()
    tray: Lay = Lay()


class LogIn(_Request, frozen=True, tag="login"):
    """A hello for a person: whatever must be asked comes back as a dialog."""

    table: str | None = None
    token: str | None = None
    resume: bool = True
    phrase: str | None = None
    picked: Picked = ()


class Guide(_Request, frozen=True, tag="guide"):
    """All that a screen needs, now and as a `guidance` event after each change."""

    picked: Picked = ()


class Act(_Request, frozen=True, tag="act"):
    """With `basis` and `label` as they were offered, it is refused if that offer has lapsed."""

    action: str | tuple[str, ...]
    picked: Picked = ()
    meld: int | None = None
    end: End | None = None
    seat: int | None = None
    label: str | None = None
    basis: int | None = None


class Answer(_Request, frozen=True, tag="answer"):
    """With nothing but `dialog`, a yes to a confirm, or a form's submit."""

    dialog: int
    choice: int | None = None
    text: str | None = None
    key: str | None = None
    value: int | None = None


class Close(_Request, frozen=True, tag="close"):
    """No dialog is on show any more, so none is put back after a reload."""


class Ping(_Request, frozen=True, tag="ping"): ...


GuidanceRequest = Options | LogIn | Guide | Act | Answer | Close | Ping
