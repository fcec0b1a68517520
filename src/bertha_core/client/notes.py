"""The sentences that lie on the table, beside the prompt."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from bertha_core.client.laying import tray_text
from bertha_core.client.narration import listed, question_text
from bertha_core.engine.contracts import CONTRACTS
from bertha_core.protocol.views import TableView

if TYPE_CHECKING:
    from bertha_core.client.client import Client


class Note(Struct, frozen=True):
    kind: Literal["lesson", "tray", "vote", "dread", "news"]
    text: str


def notes(client: "Client") -> tuple[Note, ...]:
    view, found = client.view, list[Note]()
    if client.local and client.local.note:
        found.append(Note("lesson", client.local.note))
    if _has_rematch_for_you(client.hidden_view):
        found.append(Note("news", "A rematch is open. Close this to join it."))
    if not view:
        return tuple(found)
    if view.tray:
        found.append(Note("tray", f"Tray: {tray_text(client.tray)}"))
    if view.question and view.you not in view.question.awaiting:
        names = listed([view.names[seat] for seat in view.question.awaiting]) or "the table"
        found.append(Note("vote", f"{question_text(view, view.question)} Waiting for {names}."))
    found += (Note("vote", text) for text in _standing_noes(view))
    found += (Note("news", text) for text in _loans(view))
    play = view.play
    if play and play.in_play and view.you is not None and not play.draws and not client.local:
        contract = CONTRACTS[play.seats[view.you].contract]
        if contract.is_dreaded:
            found.append(Note("dread", f'Hand {contract.number}, {contract}: "God must hate me!"'))
    return tuple(found)


def _has_rematch_for_you(view: TableView | None) -> bool:
    if view is None or view.you is None:
        return False
    return view.rematch and not view.left_out and not view.chairs[view.you].declined


def _standing_noes(view: TableView) -> Iterator[str]:
    for each in view.objections:
        whose = "Your" if each.by == view.you else f"{view.names[each.by]}'s"
        what = "finishing" if each.seat is None else f"lending {view.names[each.seat]}'s seat"
        yield f"{whose} no to {what} stands until this deal ends."


def _loans(view: TableView) -> Iterator[str]:
    for seat, chair in enumerate(view.chairs):
        if chair.borrower and view.phase != "over":
            borrower = "you" if seat == view.borrowing else chair.borrower
            yield f"{chair.name}'s seat is lent to {borrower} until {chair.name} comes back."
