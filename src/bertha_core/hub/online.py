"""Who is connected to the server, at any table or at none."""

from collections.abc import Collection
from math import inf
from typing import TYPE_CHECKING

from bertha_core.hub.clock import Uptime

if TYPE_CHECKING:
    from bertha_core.hub.session import Session


class Online:
    """A player who leaves is remembered for `memory` seconds."""

    def __init__(self, uptime: Uptime, memory: float) -> None:
        self.sessions: set[Session] = set()
        self._uptime, self._memory = uptime, memory
        self._of_player: dict[str, list[Session]] = {}
        self._left: dict[str, float] = {}

    def identify(self, session: "Session", player: str) -> None:
        session.player_id = player
        self._of_player.setdefault(player, []).append(session)

    def sessions_of(self, player: str) -> list["Session"]:
        return list(self._of_player.get(player, ()))

    def remove(self, session: "Session") -> None:
        if session in self.sessions and (player := session.player_id):
            self._of_player[player].remove(session)
            if not self._of_player[player]:
                del self._of_player[player]
            now = self._uptime.now()
            self._left = {who: at for who, at in self._left.items() if at + self._memory > now}
            self._left[player] = now
        self.sessions.discard(session)

    def left_at(self, player: str) -> float:
        """The uptime at which a connection of the player's last closed, if that was lately."""
        return self._left.get(player, -inf)

    def lobby_changed(self, only_for: Collection[str] | None = None) -> None:
        for player in self._of_player if only_for is None else only_for:
            for session in self._of_player.get(player, ()):
                if not session.table:
                    session.inbox.mark_view()
