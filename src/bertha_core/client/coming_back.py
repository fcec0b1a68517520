"""Putting back what a person had on their screen when their line dropped."""

from contextlib import suppress

from bertha_core.client.client import Client
from bertha_core.client.flows.guide import Tutorial
from bertha_core.client.flows.replay import open_replay
from bertha_core.client.flows.review import review_deal
from bertha_core.client.outcomes import Done, Outcome
from bertha_core.client.trail import retraced
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol.views import Bookmark, LocalMark


async def go_back(client: Client, bookmark: Bookmark | None) -> Outcome:
    """Gives the dialog that was open, if any. Nothing is put back once the table has moved on."""
    await client.take_in()
    view = client.view
    here = client.front_end, view and view.table, view.deal if view else 0
    if not bookmark or here != (bookmark.front_end, bookmark.table, bookmark.deal):
        return Done()
    client.chat_draft, client.old_hand_marks = bookmark.chat_draft, bookmark.hand
    with suppress(Refusal):
        if bookmark.local and not (view and view.play and view.play.your_turn and not view.slow):
            await _reopen_local(client, bookmark.local)
        return await _reopen_dialog(client, bookmark)
    return Done()


async def _reopen_local(client: Client, mark: LocalMark) -> None:
    match mark.kind:
        case "lesson":
            client.show_local(Tutorial(mark.at, mark.tray))
        case "replay":
            await open_replay(client, mark.game, mark.seat, mark.at)
        case "review":
            await review_deal(client, mark.at)


async def _reopen_dialog(client: Client, bookmark: Bookmark) -> Outcome:
    offered = [each for each in client.actions() if each.id == bookmark.dialog]
    if len(offered) != 1:
        return Done()
    return await retraced(await client.do(offered[0]), bookmark)
