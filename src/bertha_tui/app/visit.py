"""One person's visit: what every screen of their app shares."""

from collections import deque
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from bertha_core.client.public_address import PublicAddress
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.session import Session
from bertha_core.protocol.events import Said
from bertha_core.protocol.prefs import Prefs
from bertha_core.protocol.requests import Request, SetPrefs
from bertha_core.protocol.views import TableView
from bertha_tui.app.field import Field
from bertha_tui.app.palette import Palette, palette
from bertha_tui.terminal.look import Look


class Visit:
    """`public_address` is None for a game in the local terminal."""

    def __init__(
        self, session: Session, public_address: PublicAddress | None, terminal: Look
    ) -> None:
        self.session, self.public_address, self.terminal = session, public_address, terminal
        self.prefs = Prefs()
        self.view: TableView | None = None
        self.chat: deque[Said] = deque(maxlen=200)
        # Kept here, not on a screen, so that nothing that happens at the table can lose it.
        self.draft: Field | None = None
        # A refusal or a notice, shown until the next key.
        self.notice = ""
        self.parting = ""
        # False for a newcomer, until they have had their personal command in front of them.
        self.knows_way_back = True

    @property
    def look(self) -> Look:
        return self.terminal.chosen(self.prefs)

    @property
    def palette(self) -> Palette:
        return palette(self.prefs.theme, self.look.colour, self.prefs.four_colour)

    @property
    def heard(self) -> tuple[Said, ...]:
        return () if self.prefs.muted else tuple(self.chat)

    @property
    def way_back(self) -> str | None:
        """The command that brings this player back, from any computer."""
        player = self.session.player
        return self.public_address.command(player.token) if self.public_address and player else None

    @property
    def is_guest(self) -> bool:
        return bool(self.public_address and self.session.player and not self.session.player.keys)

    async def ask(self, request: Request) -> Any:
        return await self.session.request(request)

    async def prefer(self, **changes: Any) -> None:
        self.prefs = replace(self.prefs, **changes)
        if self.session.player:
            with suppress(Refusal):  # With a full disk the choice still holds for this visit.
                await self.session.request(SetPrefs(changes))
