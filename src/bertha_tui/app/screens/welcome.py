"""The first visit: the client's questions, such as the join phrase and a name, under the logo."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding

from bertha_core.client.outcomes import Ask
from bertha_core.engine.refusal import Refusal
from bertha_tui.app.screens.base import Bindings
from bertha_tui.app.screens.dialogs import AskDialog
from bertha_tui.app.spans import Line, Span, centred
from bertha_tui.app.widgets.art import ActionTarget, Art, logo, sample_cards


class Welcome(AskDialog, inherit_bindings=False):
    BINDINGS: ClassVar[Bindings] = [
        Binding("enter", "submit", "go"),
        Binding("tab", "switch_suits", "suits"),
        Binding("ctrl+c", "quit", "quit", priority=True),
        Binding("escape", "back", show=False),
    ]

    def compose_content(self) -> ComposeResult:
        yield Art(self.state, self._banner)
        yield from super().compose_content()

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
        outcome = await self.send_answer()
        if isinstance(outcome, Ask):
            self.ask(outcome)
        else:
            await self.navigator.show(outcome)

    async def action_back(self) -> None:
        raise Refusal("no_way_back", "To quit, press Ctrl+C.")

    def action_quit(self) -> None:
        self.app.exit()
