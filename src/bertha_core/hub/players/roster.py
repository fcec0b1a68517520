"""The players, and the names and credentials by which each is found."""

import asyncio
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, count
from typing import Any

from msgspec.structs import replace

from bertha_core.engine.refusal import Refusal
from bertha_core.protocol import codes
from bertha_core.protocol.prefs import patched
from bertha_core.protocol.sanitize import cleaned, folded
from bertha_core.store.journal import Journal
from bertha_core.store.saved import Player

# Places in Nova Scotia.
BOT_NAMES = ("Digby", "Mabou", "Pictou", "Canso", "Baddeck")
_MOST_KEYS = 50
_RESERVED = {folded(name) for name in ("You", "Former player", *BOT_NAMES)}


class Roster:
    def __init__(
        self,
        journal: Journal,
        players: Iterable[Player],
        name_length: int,
        changed: Callable[[str], None],
    ) -> None:
        self._journal, self._changed = journal, changed
        self._name_length = name_length
        self._lock = asyncio.Lock()
        self._players: dict[str, Player] = {}
        self._ids: dict[tuple[str, str], str] = {}
        for player in players:
            self._index(player)

    def __len__(self) -> int:
        return len(self._players)

    def __iter__(self) -> Iterator[Player]:
        return iter(self._players.values())

    def get(self, player: str | None) -> Player | None:
        return self._players.get(player or "")

    def by_key(self, key: str | None) -> Player | None:
        return self.get(self._ids.get(("key", key or "")))

    def by_token(self, token: str) -> Player | None:
        return self.get(self._ids.get(("token", codes.tidy(token))))

    def by_name(self, name: str) -> Player | None:
        """For the host's use. A name is no credential."""
        return self.get(self._ids.get(("name", folded(name))))

    async def enrol(self, name: str, key: str | None, *, exact: bool, admitted: bool) -> Player:
        async with self._lock:
            if known := self.by_key(key):  # Two first visits at once, with one key.
                return known
            name = self._free_name(cleaned(name, "name", self._name_length), exact=exact)
            keys = (key,) if key else ()
            player = Player(secrets.token_hex(8), name, codes.new_token(name), keys, admitted)
            await self._save(player)
            return player

    async def update(self, player: str, **changes: Any) -> Player:
        async with self._lock:
            changed = replace(self._current(player), **changes)
            if changed != self._players[player]:
                await self._save(changed)
            return changed

    async def set_prefs(self, player: str, changes: Mapping[str, Any]) -> Player:
        async with self._lock:
            current = self._current(player)
            changed = replace(current, prefs=patched(current.prefs, changes))
            if changed != current:
                await self._save(changed)
            return changed

    async def rename(self, player: str, name: str) -> Player:
        """The personal code stays as it was, since it has been written down."""
        async with self._lock:
            name = cleaned(name, "name", self._name_length)
            if folded(name) != folded(self._current(player).name):
                self._free_name(name, exact=True)
            await self._save(renamed := replace(self._current(player), name=name))
            return renamed

    async def give_key(self, player: Player, key: str) -> Player:
        """Make the key this player's, and nobody else's."""
        async with self._lock:
            if len(self._current(player.id).keys) >= _MOST_KEYS:
                raise Refusal("too_many_keys", f"A player can have at most {_MOST_KEYS} devices.")
            changed = {
                each.id: replace(each, keys=tuple(other for other in each.keys if other != key))
                for each in (self.by_key(key), self._players[player.id])
                if each
            }
            changed[player.id] = replace(changed[player.id], keys=(*changed[player.id].keys, key))
            await self._save(*changed.values())
            return changed[player.id]

    async def forget(self, player: Player) -> None:
        async with self._lock:
            await self._journal.forget_player(player.id)
            self._unindex(player.id)

    def _current(self, player: str) -> Player:
        if player not in self._players:
            raise Refusal("no_such_player", "That player is no longer on this server.")
        return self._players[player]

    def _free_name(self, name: str, *, exact: bool) -> str:
        def taken(candidate: str) -> bool:
            return folded(candidate) in _RESERVED or self.by_name(candidate) is not None

        if not taken(name):
            return name
        if exact:
            raise Refusal("name_taken", f"The name {name} is taken here. Choose another.")
        # Past a few, at random: counting up would slow down for a program that always says "Bot".
        numbers = chain(range(2, 30), (secrets.randbelow(10**6) for _ in count()))
        numbered = (f"{name[: self._name_length - len(str(n)) - 1].strip()} {n}" for n in numbers)
        return next(candidate for candidate in numbered if not taken(candidate))

    async def _save(self, *players: Player) -> None:
        await self._journal.save_players(*players)
        for player in players:
            self._unindex(player.id)
        for player in players:
            self._index(player)
            self._changed(player.id)

    def _index(self, player: Player) -> None:
        self._players[player.id] = player
        self._ids.update(dict.fromkeys(_handles(player), player.id))

    def _unindex(self, player: str) -> None:
        if old := self._players.pop(player, None):
            for handle in _handles(old):
                self._ids.pop(handle, None)


def _handles(player: Player) -> Iterator[tuple[str, str]]:
    yield "name", folded(player.name)
    yield "token", codes.tidy(player.token)
    for key in player.keys:
        yield "key", key
