"""The sentences that lie on the table, beside the prompt."""

from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from bertha_core.client.laying import tray_text
from bertha_core.client.narration import listed, question_text
from bertha_core.engine.contracts import CONTRACTS

if TYPE_CHECKING:
    from bertha_core.client.client import Client


class Note(Struct, frozen=True):
    kind: Literal["lesson", "tray", "vote", "dread", "news"]
    text: str


def notes(client: "Client") -> tuple[Note, ...]:
    view, found = client.view, list[Note]()
    if client.local and client.local.note:
        found.append(Note("lesson", client.local.note))
    if not view:
        return tuple(found)
    if view.tray:
        found.append(Note("tray", f"Tray: {tray_text(client.tray)}"))
    if view.question and view.you not in view.question.awaiting:
        names = listed([view.names[seat] for seat in view.question.awaiting]) or "the table"
        found.append(Note("vote", f"{question_text(view, view.question)} Waiting for {names}."))
    play = view.play
    if play and play.in_play and view.you is not None and not play.draws and not client.local:
        contract = CONTRACTS[play.seats[view.you].contract]
        if contract.is_dreaded:
            found.append(Note("dread", f'Hand {contract.number}, {contract}: "God must hate me!"'))
    return tuple(found)
