"""Every pad, and who is looking at each. They are few and small, so all stay in memory."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from bertha_core.engine.deal import with_item
from bertha_core.engine.pad import PAD_SEATS
from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.engine.rulebooks import read_rules
from bertha_core.engine.rules import rulebook_name
from bertha_core.hub.pads import changes
from bertha_core.hub.players.online import Visit
from bertha_core.hub.tables.presence import Shared
from bertha_core.hub.tables.views import progress_listing
from bertha_core.protocol import codes
from bertha_core.protocol import requests as ask
from bertha_core.protocol.events import Message
from bertha_core.protocol.sanitize import folded
from bertha_core.protocol.views import Chair, Listing, PadView, TableView
from bertha_core.store import pads
from bertha_core.store.pads import Pad, PadChange, PadSeat
from bertha_core.store.saved import FORMER_PLAYER, Player

_CHANGES_KEPT = 200
_LISTED_AFTER_THE_END = 7 * 86_400


class Pads:
    def __init__(self, shared: Shared) -> None:
        self._shared, self._changing = shared, asyncio.Lock()
        self._by_code: dict[str, Pad] = {}
        self._seq: dict[str, int] = {}

    async def load(self) -> None:
        self._by_code = {pad.code: pad for pad in await self._shared.journal.run(pads.load_all)}

    def find(self, code: str | None) -> Pad | None:
        return self._by_code.get(codes.tidy(code or ""))

    def unfinished(self, player: str) -> list[Pad]:
        """Those on which the player can enter scores, the latest first."""
        own = (pad for pad in self._by_code.values() if player in pad.scorers)
        return sorted((pad for pad in own if pad.ended is None), key=lambda pad: -pad.updated)

    async def create(self, player: Player, code: str, request: ask.Create) -> Pad:
        shared = self._shared
        rules = read_rules(request.rules or {}, shared.rulebooks.saved)
        async with self._changing:
            most = shared.limits.tables_per_player
            if sum(pad.opener == player.id for pad in self.unfinished(player.id)) >= most:
                raise Refusal("too_many_tables", f"You have {most} pads open. Delete one first.")
            seats, game = self._seats(request.pad or (), player), codes.new_code(codes.GAME_LENGTH)
            return await self._store(Pad(code, game, player.id, seats, rules, shared.clock.unix()))

    async def answer(self, visit: Visit, player: Player, request: ask.PadRequest) -> None:
        async with self._changing:
            if not (pad := self.find(visit.inbox.table)):
                raise Refusal("no_pad", "You are not at a score pad. Open one, or go to one.")
            if player.id not in pad.scorers:
                who = "its players and whoever opened it"
                raise Refusal("not_seated", f"You are following this pad. Only {who} can write.")
            now = self._shared.clock.unix()
            if isinstance(request, ask.Score):
                pad, change = changes.scored(pad, request, player.id, now)
            elif request.change == "delete":
                return await self._delete(pad, player)
            else:
                pad, change = changes.changed(pad, request, player.id, now)
            if change:
                kept = pad.changes if change.kind == "entered" else (*pad.changes, change)
                await self._store(replace(pad, changes=kept[-_CHANGES_KEPT:], updated=now))
                message = Message("pad_changed", self._in_words(pad, change))
                for other in self._visits_at(pad):
                    if other is not visit:
                        other.inbox.put(message)
        return None

    async def rename(self, player: Player) -> None:
        """A finished pad keeps the old name, as a finished game does."""
        async with self._changing:
            for pad in self.unfinished(player.id):
                await self._reseat(pad, player.id, PadSeat(player.name, player.id))

    async def forget(self, player: str) -> None:
        async with self._changing:
            for pad in list(self._by_code.values()):
                await self._reseat(pad, player, PadSeat(FORMER_PLAYER))

    def view(self, pad: Pad, player: str) -> TableView:
        if pad.code not in self._seq:
            self._seq[pad.code] = next(self._shared.seq)
        return TableView(
            table=pad.code,
            game=pad.game,
            seq=self._seq[pad.code],
            rules=pad.rules,
            you=pad.seat_of(player),
            host=None,
            chairs=tuple(map(Chair, pad.names)),
            play=None,
            commitment="",
            private=True,
            coach=False,
            rulebook=rulebook_name(pad.rules, self._shared.rulebooks.all),
            pad=PadView(
                scores=pad.sheet,
                members=tuple(n for n, seat in enumerate(pad.seats) if seat.player),
                can_score=player in pad.scorers,
                is_opener=player == pad.opener,
                cut_short=pad.cut_short,
                uncounted=len(pad.entries) - len(pad.sheet.sheet),
                changes=tuple(self._in_words(pad, change) for change in pad.changes),
            ),
        )

    def listings(self, player: str) -> list[Listing]:
        """A finished pad is in no history of a scorer who did not play, so it stays a while."""
        lately = self._shared.clock.unix() - _LISTED_AFTER_THE_END
        scored = [
            pad
            for pad in self._by_code.values()
            if pad.opener == player and pad.seat_of(player) is None and (pad.ended or 0) > lately
        ]
        return [
            replace(
                progress_listing(pad.code, pad.names, pad.rules, pad.sheet.latest, self._shared),
                phase="playing" if pad.ended is None else "over",
                deal=len(pad.sheet.sheet) + (pad.ended is None),
                updated=pad.updated,
                you=pad.seat_of(player),
                pad=True,
            )
            for pad in (*self.unfinished(player), *scored)
        ]

    def _seats(self, typed: Sequence[str], opener: Player) -> tuple[PadSeat, ...]:
        if len(typed) not in PAD_SEATS:
            allowed = f"{PAD_SEATS[0]} to {PAD_SEATS[-1]} names"
            raise Refusal("bad_seats", f"A score pad takes {allowed}, and this has {len(typed)}.")
        roster, seats = self._shared.roster, list[PadSeat]()
        for text in typed:
            seat = PadSeat(roster.clean_name(text, opener))
            with suppress(Refusal):  # Then it is just a name.
                player = roster.find(seat.name)
                seat = PadSeat(player.name, player.id)
            if folded(seat.name) in (folded(other.name) for other in seats):
                advice = "Tell them apart, with an initial perhaps."
                raise Refusal("bad_seats", f"{quoted(seat.name)} is there twice. {advice}")
            seats.append(seat)
        return tuple(seats)

    async def _reseat(self, pad: Pad, player: str, seat: PadSeat) -> None:
        if (index := pad.seat_of(player)) is not None:
            await self._store(replace(pad, seats=with_item(pad.seats, index, seat)))

    async def _store(self, pad: Pad) -> Pad:
        was = self._by_code.get(pad.code, pad)
        ended = (pad.ended or pad.updated) if pad.sheet.winners else None
        pad = replace(pad, revision=pad.revision + 1, ended=ended)
        await self._shared.journal.run(pads.save, pad)
        self._by_code[pad.code] = pad
        self._publish(was)
        return pad

    async def _delete(self, pad: Pad, player: Player) -> None:
        if player.id != pad.opener or pad.ended is not None:
            raise Refusal("not_now", "Only whoever opened a pad can delete it, before its end.")
        await self._shared.journal.run(pads.delete, pad)
        del self._by_code[pad.code]
        self._publish(pad)
        for visit in self._visits_at(pad):
            visit.inbox.table = None
            visit.inbox.put(Message("closed", f"{player.name} has deleted pad {pad.code}."))

    def _publish(self, pad: Pad) -> None:
        self._seq.pop(pad.code, None)
        for visit in self._visits_at(pad):
            visit.inbox.mark_view()
        self._shared.online.lobby_changed(only_for=pad.scorers)

    def _visits_at(self, pad: Pad) -> list[Visit]:
        return [visit for visit in self._shared.online.visits if visit.inbox.table == pad.code]

    def _in_words(self, pad: Pad, change: PadChange) -> str:
        return changes.in_words(change, self._shared.roster.name_of(change.by), pad.names)
