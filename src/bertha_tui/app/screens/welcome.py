"""The first visit: the client's questions, such as the join phrase and a name, under the logo."""

from typing import ClassVar

from textual.binding import Binding

from bertha_core.client.outcomes import Ask
from bertha_core.engine.refusal import Refusal
from bertha_tui.app.controls import Bindings, BindingTarget
from bertha_tui.app.logo import logo
from bertha_tui.app.sample_cards import sample_cards
from bertha_tui.app.screens.dialogs import LONGEST_ANSWER, AskPage
from bertha_tui.app.spans import Line, Span, centred
from bertha_tui.app.typed_line import TypedLine

_SUITS = Binding("tab", "switch_suits", "suits")


class Welcome(AskPage):
    WIDEST = 56
    BINDINGS: ClassVar[Bindings] = [
        Binding("enter", "submit", "go"),
        _SUITS,
        Binding("ctrl+c", "quit", "quit"),
        Binding("escape", "back", show=False),
    ]

    @property
    def _has_signs(self) -> bool:
        return self.state.look.symbols == "unicode"

    def stands(self) -> bool:
        return not self.client.is_attending

    def above(self, width: int) -> list[Line]:
        suits = "Suits look wrong? Press Tab." if self._has_signs else "Tab shows suits as signs."
        lines = [
            *logo(self.state.look, width),
            centred([Span("a family rummy from Nova Scotia", "dim")], width),
            *sample_cards(self.state.look, width, self.room.height - 15),
            centred([Span(suits, "dim", BindingTarget(_SUITS))], width),
        ]
        return [*lines, []] if self.room.height > 24 else lines

    async def action_switch_suits(self) -> None:
        await self.client.prefer(symbols="letters" if self._has_signs else "unicode")

    async def action_submit(self) -> None:
        outcome = await self.dialog.answer(self.line.text.strip())
        if isinstance(outcome, Ask):
            self.dialog = outcome
            self.line = TypedLine(LONGEST_ANSWER, outcome.offered, offered=True)
        else:
            await self.navigator.show(outcome)

    async def action_back(self) -> None:
        raise Refusal("no_way_back", "To quit, press Ctrl+C.")

    def action_quit(self) -> None:
        self.app.exit()
