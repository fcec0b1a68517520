"""Puts what the tables want to say into the outbox, and keeps a delivery going for each route."""

import secrets
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.notices import letters
from bertha_core.hub.notices.delivery import Delivery
from bertha_core.hub.notices.sender import Sender
from bertha_core.hub.tables.calls import Call, Calls
from bertha_core.protocol.views import Route
from bertha_core.store import mailed_codes, outbox
from bertha_core.store.journal import Write
from bertha_core.store.mailed_codes import Quota
from bertha_core.store.outbox import Entry

if TYPE_CHECKING:
    from bertha_core.hub.hub import Hub

# However often a player is nudged at a live table, they are sent one notice of it in this long.
_NUDGE_SECONDS = 600


class Notices:
    """It observes every table. Nothing is sent, and nothing lost, until `sending` is entered."""

    def __init__(self, hub: "Hub") -> None:
        self.senders: Mapping[Route, Sender] = {}
        self._hub = hub
        self._deliveries: dict[Route, Delivery] = {}
        self._asking: dict[str, set[tuple[str, str]]] = {}

    @asynccontextmanager
    async def sending(self, senders: Mapping[Route, Sender]) -> AsyncIterator[None]:
        self.senders = senders
        self._deliveries = {route: Delivery(self._hub, route, senders[route]) for route in senders}
        async with AsyncExitStack() as stack:
            for delivery in self._deliveries.values():
                await stack.enter_async_context(delivery.running())
            yield

    async def status(self) -> dict[str, str]:
        """A line on each route, for the host."""
        deliveries = self._deliveries.items()
        return {f"notices by {route}": await each.status() for route, each in deliveries}

    async def call(self, player: str, kind: outbox.Kind) -> None:
        """Send a player something that comes from no table."""
        entry = Entry(player, "", kind, secrets.token_hex(8), self._hub.clock.unix())
        await self._hub.journal.run(outbox.add, [entry])
        self.wake()

    async def spend(self, quotas: Sequence[Quota]) -> Quota | None:
        """Count a mailed code against these, unless one is used up: then gives that one."""
        return await self._hub.journal.run(mailed_codes.spend, quotas, self._hub.clock.unix())

    def wake(self) -> None:
        for delivery in self._deliveries.values():
            delivery.wake()

    # What the tables call: see tables.calls.Observer.

    def reaches(self, player: str) -> bool:
        known = self._hub.roster.get(player)
        return bool(known and known.contact and known.contact.route in self.senders)

    def writes(self, calls: Calls) -> Sequence[Write]:
        entries = self._entries(calls)
        if self._note_asking(calls.game, entries) or entries:
            self.wake()  # A delivery's read of the outbox queues behind this write.
        return [partial(outbox.replace_for, game=calls.game, entries=entries)]

    def changed(self, calls: Calls) -> None:
        """Some calls come with no change to store, as when a player drops from a live table."""
        asking = [entry for entry in self._entries(calls) if entry.kind not in outbox.NEWS]
        if self._note_asking(calls.game, asking):
            self._hub.tasks.start(self._store(calls.game, asking))

    def _note_asking(self, game: str, entries: list[Entry]) -> bool:
        """Whether the game asks for anything else than when it was last stored."""
        before = self._asking.pop(game, set())
        now = {(entry.player, entry.key) for entry in entries if entry.kind not in outbox.NEWS}
        if now:
            self._asking[game] = now
        return now != before

    async def _store(self, game: str, entries: list[Entry]) -> None:
        with suppress(Refusal):  # With a full disk, the table's next change stores them.
            await self._hub.journal.run(outbox.replace_for, game, entries)
        self.wake()

    def _entries(self, calls: Calls) -> list[Entry]:
        return [self._entry(calls, call) for call in calls.calls if self._is_wanted(call)]

    def _is_wanted(self, call: Call) -> bool:
        player = self._hub.roster.get(call.player)
        has_seen = call.kind in letters.SEEN_AT_THE_TABLE and call.attention == "active"
        return bool(player and player.contact) and not has_seen

    def _entry(self, calls: Calls, call: Call) -> Entry:
        now, by = self._hub.clock.unix(), self._hub.roster.get(call.by)
        is_live_nudge = call.kind == "nudge" and not calls.slow
        key = f"nudge {now // _NUDGE_SECONDS}" if is_live_nudge else call.key
        sentence = letters.sentence(calls, call.kind, by.name if by else "Someone")
        return Entry(
            call.player, calls.game, call.kind, key, now, calls.table, sentence, call.deadline
        )
