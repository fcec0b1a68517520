"""The coach, for one session: hints, and the outlook for the hand that it holds."""

import asyncio
from collections.abc import Callable

from msgspec.structs import replace

from bertha_core.bots import coach
from bertha_core.engine.laying import Position
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.view import View
from bertha_core.hub.tasks import Tasks
from bertha_core.hub.worker import Worker
from bertha_core.protocol import replies
from bertha_core.protocol.events import OutlookReady
from bertha_core.protocol.views import TableView


class Coaching:
    """One connection's coach. It works out each outlook once, and then calls `ready`."""

    def __init__(self, worker: Worker, tasks: Tasks, ready: Callable[[], None]) -> None:
        self._worker, self._tasks, self._ready = worker, tasks, ready
        self._position: Position | None = None
        self._work: asyncio.Task[coach.Outlook] | None = None
        self._wanted: View | None = None

    async def hint(self, view: TableView) -> replies.HintReply:
        hint = await self._worker.run(coach.hint, coached(view, in_play=True), view.names)
        return replies.HintReply(hint.move, hint.text)

    async def outlook(self, view: TableView) -> replies.OutlookReply:
        play = coached(view, in_play=True)
        outlook = await asyncio.shield(self._working_on(play.position))
        return replies.OutlookReply(outlook, play.deal, len(play.log))

    def follow(self, view: TableView | None) -> None:
        """Start on the outlook for this view, if it has one, and drop any earlier view's."""
        self._wanted = None
        if view and view.coach and view.play and view.play.in_play and view.you is not None:
            self._wanted = view.play
            self._working_on(view.play.position)

    def take_event(self) -> OutlookReady | None:
        if not (play := self._wanted):
            return None
        work = self._working_on(play.position)
        if not work.done():
            return None
        self._wanted = None
        if work.cancelled() or work.exception():
            return None
        return OutlookReady(work.result(), play.deal, len(play.log))

    def _working_on(self, position: Position) -> "asyncio.Task[coach.Outlook]":
        position = replace(position, hand=tuple(sorted(position.hand)))
        if self._work is None or position != self._position:
            self._position = position
            self._work = self._tasks.start(self._think(position))
            self._work.add_done_callback(lambda _: self._ready())
        return self._work

    async def _think(self, position: Position) -> coach.Outlook:
        try:
            return await self._worker.run(coach.outlook, position)
        except Exception:
            self._wanted = self._position = None  # The next to ask tries again.
            raise


def coached(view: TableView, *, in_play: bool) -> View:
    """The player's view of the deal, or a Refusal if the coach cannot help with it now."""
    if not view.coach:
        raise Refusal("coach_off", "This table plays without the coach.")
    if view.play is None or view.you is None:
        raise Refusal("no_hand", "The coach helps once you have a hand.")
    if in_play != view.play.in_play:
        when = "while a deal is being played" if in_play else "once the deal has ended"
        raise Refusal("not_now", f"The coach can tell you that only {when}.")
    return view.play
