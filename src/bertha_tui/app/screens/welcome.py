"""The first visit: the client's questions, such as the join phrase and a name, under the logo."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding

from bertha_core.engine.refusal import Refusal
from bertha_tui.app.screens.base import Bindings
from bertha_tui.app.screens.dialogs import AskDialog
from bertha_tui.app.spans import Line, Span, centred
from bertha_tui.app.widgets.art import ActionTarget, Art, logo, sample_cards


class Welcome(AskDialog, inherit_bindings=False):
    BINDINGS: ClassVar[Bindings] = [
        Binding("enter", "submit", "go"),
        Binding("down", "other", show=False),
        Binding("tab", "switch_suits", "suits"),
        Binding("ctrl+c", "quit", "quit", priority=True),
        Binding("escape", "back", show=False),
    ]

    def compose_content(self) -> ComposeResult:
        yield Art(self.state, self._banner)
        yield from super().compose_content()
        yield Art(self.state, self._other_way)

    def _other_way(self, width: int) -> list[Line]:
        if not (other := self.dialog.other):
            return []
        target = ActionTarget("other")
        key = Span("↓ " if self.state.look.symbols != "ascii" else "down: ", "gold", target)
        return [centred([key, Span(other.label, "strong", target)], width)]

    @property
    def _has_signs(self) -> bool:
        return self.state.look.symbols == "unicode"

    def stands(self) -> bool:
        return not self.client.is_attending

    def _banner(self, width: int) -> list[Line]:
        suits = "Suits look wrong? Press Tab." if self._has_signs else "Tab shows suits as signs."
        lines = [
            *logo(self.state.look, width),
            centred([Span("a family rummy from Nova Scotia", "dim")], width),
            *sample_cards(self.state.look, width, self.window.height - 15),
            centred([Span(suits, "dim", ActionTarget("switch_suits"))], width),
        ]
        return [*lines, []] if self.window.height > 24 else lines

    async def action_switch_suits(self) -> None:
        await self.client.prefer(symbols="letters" if self._has_signs else "unicode")

    async def action_submit(self) -> None:
        await self.navigator.show(await self.send_answer())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.dialog.other is not None if action == "other" else True

    async def action_other(self) -> None:
        assert self.dialog.other
        await self.navigator.show(await self.dialog.other.run())

    async def action_back(self) -> None:
        raise Refusal("no_way_back", "To quit, press Ctrl+C.")

    def action_quit(self) -> None:
        self.app.exit()
