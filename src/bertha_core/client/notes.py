"""The sentences that stay on the table for as long as they are true, such as an open vote."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from bertha_core.client.narration import question_text
from bertha_core.client.state import ClientState
from bertha_core.client.tray import tray_text
from bertha_core.engine.phrasing import listed
from bertha_core.protocol.views import TableView


class TableNote(Struct, frozen=True):
    kind: Literal["lesson", "tray", "vote", "dread", "news"]
    text: str


def notes(state: ClientState) -> tuple[TableNote, ...]:
    view, found = state.view, list[TableNote]()
    if state.local and state.local.note:
        found.append(TableNote("lesson", state.local.note))
    if _has_rematch_for_you(state.hidden_view):
        found.append(TableNote("news", "A rematch is open. Close this to join it."))
    if not view:
        return tuple(found)
    if view.tray:
        found.append(TableNote("tray", f"Tray: {tray_text(state.tray)}"))
    if view.question and view.you not in view.question.awaiting:
        names = listed([view.names[seat] for seat in view.question.awaiting]) or "the table"
        found.append(
            TableNote("vote", f"{question_text(view, view.question)} Waiting for {names}.")
        )
    found += (TableNote("vote", text) for text in _objections(view))
    play = view.play
    if play and play.in_play and view.you is not None and not play.draws and not state.local:
        contract = play.position.goal
        if contract.is_dreaded:
            text = f'Contract {contract.number}, {contract}: "God must hate me!"'
            found.append(TableNote("dread", text))
    return tuple(found)


def _has_rematch_for_you(view: TableView | None) -> bool:
    if view is None or view.you is None:
        return False
    return view.rematch and not view.left_out and not view.chairs[view.you].declined


def _objections(view: TableView) -> Iterator[str]:
    for each in view.objections:
        whose = "Your" if each.by == view.you else f"{view.names[each.by]}'s"
        yield f"{whose} no to finishing stands until this deal ends."
