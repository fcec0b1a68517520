"""The coach, for one session: hints, and the outlook for the hand that it holds."""

import asyncio
from collections.abc import Callable

from msgspec.structs import replace

from bertha_core.bots import coach
from bertha_core.engine.laying import Position
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.view import View
from bertha_core.hub.process_pool import ProcessPool
from bertha_core.hub.tasks import Tasks
from bertha_core.protocol import replies
from bertha_core.protocol.events import OutlookReady
from bertha_core.protocol.views import TableView


class Coaching:
    """An outlook is worked out once for each position. `ready` is called when one is."""

    def __init__(self, pool: ProcessPool, tasks: Tasks, ready: Callable[[], None]) -> None:
        self._pool, self._tasks, self._ready = pool, tasks, ready
        self._position: Position | None = None
        self._work: asyncio.Task[coach.Outlook] | None = None
        self._owed: View | None = None

    async def hint(self, view: TableView) -> replies.HintReply:
        hint = await self._pool.run(coach.hint, coached(view, in_play=True), view.names)
        return replies.HintReply(hint.move, hint.text)

    async def outlook(self, view: TableView) -> replies.OutlookReply:
        play = coached(view, in_play=True)
        outlook = await asyncio.shield(self._working_on(play.position))
        return replies.OutlookReply(outlook, play.deal, len(play.log))

    def follow(self, view: TableView | None) -> None:
        """Owe an outlook for this view, if it has one, and for no earlier view."""
        self._owed = None
        if view and view.coach and view.play and view.play.in_play and view.you is not None:
            self._owed = view.play
            self._working_on(view.play.position)

    def take_event(self) -> OutlookReady | None:
        if not (play := self._owed):
            return None
        work = self._working_on(play.position)
        if not work.done():
            return None
        self._owed = None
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
            return await self._pool.run(coach.outlook, position)
        except Exception:
            self._owed = self._position = None  # The next to ask tries again.
            raise


def coached(view: TableView, *, in_play: bool) -> View:
    if not view.coach:
        raise Refusal("coach_off", "This table plays without the coach.")
    if view.play is None or view.you is None:
        raise Refusal("no_hand", "The coach helps once you have a hand.")
    if in_play != view.play.in_play:
        when = "while a deal is being played" if in_play else "once the deal has ended"
        raise Refusal("not_now", f"The coach can tell you that only {when}.")
    return view.play
