"""The players, and the names and credentials by which each is found."""

import asyncio
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, count
from typing import Any

from msgspec.structs import replace

from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.hub.clock import SYSTEM_CLOCK, Clock
from bertha_core.hub.players.devices import (
    Device,
    devices_of,
    handed_over,
    with_device,
    without_devices,
)
from bertha_core.protocol import codes
from bertha_core.protocol.prefs import patched
from bertha_core.protocol.sanitize import cleaned, folded, unaccented
from bertha_core.store.journal import Journal
from bertha_core.store.saved import FORMER_PLAYER, Player

# Places in Nova Scotia.
BOT_NAMES = ("Digby", "Mabou", "Pictou", "Canso", "Baddeck", "Arichat")
_MOST_KEYS = 50
_MOST_BROWSERS = 20
# A visit this soon after the last is not worth a write to the disk.
_SAME_VISIT_SECONDS = 60
_RESERVED = {folded(name) for name in ("You", FORMER_PLAYER, *BOT_NAMES)}


class Roster:
    def __init__(
        self,
        journal: Journal,
        players: Iterable[Player],
        name_length: int,
        changed: Callable[[str], None],
        clock: Clock = SYSTEM_CLOCK,
    ) -> None:
        self._journal, self._changed, self._clock = journal, changed, clock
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

    def name_of(self, player: str | None) -> str:
        """For the start of a sentence about them, even if they have been forgotten."""
        return found.name if (found := self.get(player)) else "A former player"

    def by_device(self, device: Device | None) -> Player | None:
        return self.get(self._ids.get(device)) if device else None

    def by_key(self, key: str | None) -> Player | None:
        return self.by_device(Device("key", key or ""))

    def by_token(self, token: str) -> Player | None:
        """By their personal code, or the secret of their own link."""
        return self.get(self._ids.get(("token", codes.tidy(token))))

    def sharing(self, browser: str | None) -> list[Player]:
        """Those who can switch back to this browser."""
        return [player for player in self if browser in player.shared and not player.banned]

    def organisers(self) -> list[Player]:
        return [player for player in self if player.organiser and not player.banned]

    def by_name(self, name: str) -> Player | None:
        """For the host's use. A name is no credential."""
        return self.get(self._ids.get(("name", folded(name))))

    def find(self, name: str) -> Player:
        """The player whom the host means: by the very name, or else by it without accents."""
        if player := self.by_name(name):
            return player
        wanted = unaccented(name)
        alike = [player for player in self if unaccented(player.name) == wanted]
        if not alike:
            raise Refusal("no_such_player", f"There is no player called {quoted(name, 40)}.")
        if len(alike) > 1:
            names = " or ".join(sorted(player.name for player in alike))
            message = f"{quoted(name, 40)} could be {names}. Type the name with its accents."
            raise Refusal("ambiguous_name", message)
        return alike[0]

    async def enrol(
        self,
        name: str,
        device: Device | None,
        *,
        exact: bool,
        admitted: bool = False,
        sponsor: str | None = None,
    ) -> Player:
        async with self._lock:
            if known := self.by_device(device):  # Two first visits at once, from one device.
                return known
            name = self._free_name(self.clean_name(name), exact=exact)
            player = Player(
                secrets.token_hex(8),
                name,
                codes.new_token(name),
                admitted=admitted,
                link=codes.new_link(),
                own_keys=(device.proof,) if device and device.kind == "key" else (),
            )
            if device:
                player = with_device(player, device, sponsor)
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
            name = self.clean_name(name, self._current(player))
            if folded(name) != folded(self._current(player).name):
                self._free_name(name, exact=True)
            await self._save(renamed := replace(self._current(player), name=name))
            return renamed

    async def new_code(self, player: str, kept: Device | None = None) -> Player:
        """Replace the code and the link, and forget every device but `kept` that they let in."""
        async with self._lock:
            current = self._current(player)
            own = [kept, *(Device("key", key) for key in current.own_keys)]
            gone = (device for device in devices_of(current) if device not in own)
            changed = replace(
                without_devices(current, *gone),
                token=codes.new_token(current.name),
                link=codes.new_link(),
            )
            await self._save(changed)
            return changed

    async def note_visit(self, player: str, device: Device | None, agent: str) -> None:
        async with self._lock:
            current, now = self._current(player), round(self._clock.unix())
            last, seen = current.last_seen, replace(current, last_seen=now)
            if device and device in devices_of(current):
                last = current.used.get(device.id)
                seen = replace(
                    seen, used=seen.used | {device.id: now}, agents=seen.agents | {device.id: agent}
                )
            if last is None or abs(now - last) > _SAME_VISIT_SECONDS:
                await self._save(seen)

    async def hand_over(self, player: str, browser: Device) -> None:
        """The browser logs in as nobody, until one of those who share it is chosen."""
        async with self._lock:
            if browser.proof in (current := self._current(player)).browsers:
                await self._save(handed_over(current, browser))

    async def give_device(self, player: str, device: Device, sponsor: str | None = None) -> Player:
        """Make this the player whom the device logs in as."""
        async with self._lock:
            changed = with_device(self._current(player), device, sponsor)
            if len(changed.keys) > _MOST_KEYS:
                raise Refusal("too_many_keys", f"A player can have at most {_MOST_KEYS} keys.")
            if len(changed.browsers) > _MOST_BROWSERS:  # Each cleared cookie leaves one behind.
                earlier = [Device("browser", browser) for browser in changed.browsers[:-1]]
                stalest = min(earlier, key=lambda browser: changed.used.get(browser.id, 0))
                changed = without_devices(changed, stalest)
            former = self.by_device(device)
            if former and former.id != player:
                await self._save(handed_over(former, device), changed)
            else:
                await self._save(changed)
            return changed

    async def remove_device(self, player: str, device: Device) -> list[tuple[str, Device]]:
        """Forget the device, and every device that it sponsored. Gives each, and whose."""
        async with self._lock:
            if device not in devices_of(self._current(player)):
                raise Refusal("no_such_device", f"{self._current(player).name} has no such device.")
            gone = {player: [device]}
            for owner in self:
                for other in devices_of(owner):
                    if owner.sponsors.get(other.id) == device.id:
                        gone.setdefault(owner.id, []).append(other)
            await self._save(*(without_devices(self._players[id], *gone[id]) for id in gone))
            return [(owner, each) for owner in gone for each in gone[owner]]

    async def forget(self, player: Player) -> None:
        async with self._lock:
            await self._journal.forget_player(player.id)
            self._unindex(player.id)

    def clean_name(self, name: str, player: Player | None = None) -> str:
        check_no_secret(name[:200], player)
        return cleaned(name, "name", self._name_length)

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
    if player.link:
        yield "token", player.link
    yield from (("key", key) for key in player.keys)
    yield from (("browser", browser) for browser in player.browsers)


def check_no_secret(text: str, author: Player | None) -> None:
    """Refuse text that others would read, if anyone's code or link has slipped into it."""
    squeezed = "".join(filter(str.isalnum, text)).upper()
    own = (author.token[-codes.PERSONAL_LENGTH :], author.link) if author else ()
    if codes.has_secret(text) or any(each and each in squeezed for each in own):
        raise Refusal("secret", "That holds a personal code or link, which others must not see.")
