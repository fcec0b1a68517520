"""A question about cards, asked on the table itself so that the cards stay in view."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

from textual.binding import Binding
from textual.widget import Widget

from bertha_core.client.outcomes import Choice, Choose, Confirm, Done, Outcome
from bertha_core.engine.refusal import Refusal
from bertha_tui.app.screens.base import Bindings
from bertha_tui.app.screens.dialogs import BY_NUMBER
from bertha_tui.app.spans import Target
from bertha_tui.app.table.scene import Choices, ChoiceTarget, MeldTarget, Sentence
from bertha_tui.app.widgets.art import ActionTarget

_MOVING: Bindings = [
    Binding("down,right", "move(1)", "move", key_display="↑↓"),
    Binding("up,left", "move(-1)", show=False),
    Binding("enter,space", "choose", "choose"),
]


async def _nothing() -> Outcome:
    return Done()


class TableQuestion(Widget, can_focus=True):
    """It takes the focus and the keys, but the table draws it, beside the cards.

    `then` is given what comes of the answer, or None if there was none.
    """

    BINDINGS: ClassVar[Bindings] = [
        *_MOVING,
        Binding("escape,u,n,q,backspace", "back", "cancel"),
        *BY_NUMBER,
    ]

    def __init__(
        self, dialog: Choose, then: Callable[[Outcome | None], Awaitable[None]], title: str = ""
    ) -> None:
        super().__init__()
        self.dialog, self._then = dialog, then
        self._title, self._chosen = title or dialog.question, 0

    def choices(self) -> Choices:
        choices = self.dialog.choices
        labels = tuple(choice.label for choice in choices)
        return Choices(self._title, labels, self._chosen, choices[self._chosen].meld)

    def prompt(self) -> Sentence:
        return Sentence(f"{self.dialog.question} Type its number, or use arrows and Enter.", "turn")

    def action_for(self, target: Target) -> str:
        """The action that a click runs. One on anything else cancels the question."""
        if isinstance(target, ChoiceTarget):
            return f"number({target.index + 1})"
        if isinstance(target, MeldTarget):
            choices = enumerate(self.dialog.choices, 1)
            numbers = [number for number, choice in choices if choice.meld == target.index]
            if len(numbers) == 1:
                return f"number({numbers[0]})"
        return target.action if isinstance(target, ActionTarget) else "back"

    def action_move(self, by: int) -> None:
        self._chosen = (self._chosen + by) % len(self.dialog.choices)

    async def action_choose(self) -> None:
        await self.action_number(self._chosen + 1)

    async def action_number(self, number: int) -> None:
        if number > len(self.dialog.choices):
            raise Refusal("no_row", f"There is no choice {number} here.")
        await self._then(await self.dialog.choices[number - 1].run())

    async def action_back(self) -> None:
        await self._then(None)


class TableConfirmation(TableQuestion, inherit_bindings=False):
    """The cursor starts on No."""

    BINDINGS: ClassVar[Bindings] = [
        Binding("y", "number(2)", "yes"),
        Binding("n,escape,u,q,backspace", "back", "no"),
        *_MOVING,
        *BY_NUMBER[:2],
    ]

    def __init__(self, confirm: Confirm, then: Callable[[Outcome | None], Awaitable[None]]) -> None:
        choices = Choice("No", _nothing), Choice("Yes", confirm.yes)
        super().__init__(Choose(confirm.question, choices, stands=confirm.stands), then, "Sure?")

    def prompt(self) -> Sentence:
        return Sentence(f"{self.dialog.question} Press y or n.", "alarm")
