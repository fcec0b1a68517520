"""Text that is meant to be selected and copied: the mouse is left to the terminal."""

from bertha_core.protocol.requests import GetLinkCode
from bertha_tui.app.menu import Menu
from bertha_tui.app.spans import Line, wrapped
from bertha_tui.app.widgets.bars import Hint


class _Plain(Menu):
    MOUSE = False

    def text(self) -> list[str]:
        raise NotImplementedError

    def above(self, width: int) -> list[Line]:
        return [line for text in self.text() for line in wrapped(text.strip(), width, "strong")]

    def cue(self) -> str:
        return "Select the text and copy it, as in any other window."


class Invitation(_Plain):
    HEADING = "Invitation"

    def text(self) -> list[str]:
        public_address, view = self.visit.public_address, self.visit.view
        return public_address.invitation(view.table) if public_address and view else []


class WayBack(_Plain):
    HEADING = "Your way back in"

    _link: str | None = None

    def text(self) -> list[str]:
        visit = self.visit
        lines = [
            "This command is yours for good. From any computer or phone, it brings you back to "
            "your name and your seat. Keep it to yourself: it shows your cards.",
            "",
            visit.way_back or "",
            "",
        ]
        if not (self._link and visit.public_address):
            return [*lines, "If another device has an SSH key, press k to link it to your name."]
        once = "On the other device, type this within ten minutes. It works once:"
        return [*lines, once, "", visit.public_address.command(self._link)]

    def hints(self) -> tuple[Hint, ...]:
        return Hint("esc", "back"), Hint("k", "link a device")

    async def press(self, key: str) -> None:
        if key.lower() == "k":
            self._link = (await self.visit.ask(GetLinkCode())).code
        else:
            await super().press(key)
