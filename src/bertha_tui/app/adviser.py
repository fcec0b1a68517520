"""The coach's outlook for the hand on screen, worked out in the background."""

import asyncio
from collections.abc import Callable

from msgspec.structs import replace

from bertha_core.bots import coach
from bertha_core.bots.coach import Outlook
from bertha_core.engine.laying import Position
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.session import Session


class Adviser:
    """`latest` may be a moment old, which is better than a line that blinks. `fresh` is not."""

    def __init__(self, session: Session, arrived: Callable[[], object]) -> None:
        self.latest: Outlook | None = None
        self._session, self._arrived = session, arrived
        self._position: Position | None = None
        self._task: asyncio.Task[Outlook | None] | None = None

    @property
    def fresh(self) -> Outlook | None:
        return self.latest if self._task and self._task.done() else None

    def consider(self, position: Position | None) -> None:
        """None when there is no hand to advise on, or the table plays without the coach."""
        position = position and replace(position, hand=tuple(sorted(position.hand)))
        if position != self._position:
            if self._task:
                self._task.cancel()
            self._position = position
            self._task = asyncio.create_task(self._think(position)) if position else None
            self.latest = self.latest if position else None

    async def outlook(self) -> Outlook:
        if not (outlook := self._task and await self._task):
            raise Refusal("coach_off", "This table plays without the coach.")
        return outlook

    async def _think(self, position: Position) -> Outlook | None:
        try:
            self.latest = await self._session.hub.coach.run(coach.outlook, position)
        except Refusal:
            self.latest = None
        self._arrived()
        return self.latest
