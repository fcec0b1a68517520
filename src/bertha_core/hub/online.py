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
        self._left: dict[str, float] = {}

    def sessions_of(self, player: str) -> list["Session"]:
        return [session for session in self.sessions if session.player_id == player]

    def remove(self, session: "Session") -> None:
        if session in self.sessions and session.player_id:
            now = self._uptime.now()
            self._left = {who: at for who, at in self._left.items() if at + self._memory > now}
            self._left[session.player_id] = now
        self.sessions.discard(session)

    def left_at(self, player: str) -> float:
        """The uptime at which a connection of the player's last closed, if that was lately."""
        return self._left.get(player, -inf)

    def lobby_changed(self, only_for: Collection[str] | None = None) -> None:
        for session in self.sessions:
            concerned = only_for is None or session.player_id in only_for
            if concerned and session.player_id and not session.table:
                session.inbox.mark_view()
