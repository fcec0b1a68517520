"""The screen for any `Form`: a row for each field, which the arrows change."""

from collections.abc import Hashable
from functools import partial
from typing import Any, ClassVar

from textual.binding import Binding

from bertha_core.client.outcomes import Choice, Field, Form
from bertha_core.engine.refusal import Refusal
from bertha_tui.app.controls import Bindings
from bertha_tui.app.panels import Panel, Row
from bertha_tui.app.sample_cards import sample_cards
from bertha_tui.app.screens.dialogs import DialogPage
from bertha_tui.app.screens.sheet_page import BACK, CHOOSE, MOVING, SheetPage
from bertha_tui.app.spans import Line, Span
from bertha_tui.app.widgets.bars import Heading

_CHANGING: Bindings = [
    Binding("right", "step(1)", "change", key_display="←→"),
    Binding("left", "step(-1)", show=False),
    Binding("space", "step(1)", show=False),
]


class FormPage(DialogPage[Form]):
    """Enter on a field sends the form, if it is one that is sent."""

    WIDEST = 100
    BINDINGS: ClassVar[Bindings] = [*_CHANGING, *MOVING, CHOOSE, BACK]

    def heading(self) -> Heading:
        return Heading(self.dialog.title)

    def above(self, width: int) -> list[Line]:
        """Cards fill spare room, and always show where the form changes how they look."""
        form = self.dialog
        spare = self.room.height - 3 * (len(form.fields) + len(form.choices) + 1) - 5
        if any(field.option.key == "theme" for field in form.fields):
            spare = max(spare, 5)
        return sample_cards(self.state.look, width, spare)

    def columns(self) -> list[list[Panel]]:
        form = self.dialog
        rows = [self._field(field) for field in form.fields]
        rows += [
            Row(choice.label, choice.label, partial(self._branch, choice), about=choice.about)
            for choice in form.choices
        ]
        if form.submit:
            about = form.submit.about or "Or use the arrows to change things first."
            enter = Span("enter", "panel.gold")
            button = Row("submit", form.submit.label, self._submit, about=about, aside=enter)
            rows.insert(form.leading, button)
        return [[Panel(form.title, rows)]]

    def first_row(self) -> Row:
        return self.rows[self.dialog.leading]

    def _field(self, field: Field) -> Row:
        option = field.option
        row = Row(option.key, option.label, self._submit, about=field.sentence, word=field.word)
        if option.many:
            tick = partial(self._open_list, option.key)
            return row._replace(run=tick, step=lambda _: tick())
        values = list(option.values)

        async def step(by: int) -> None:
            await self.change(option.key, option.stepped(field.value, by))

        return row._replace(
            run=self._submit if self.dialog.submit else partial(step, 1),
            words=tuple(option.values.values()),
            step=step,
            select=lambda index: self.change(option.key, values[index]),
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "step":
            return bool(self.row and self.row.step)
        return super().check_action(action, parameters)

    def subject(self, action: str) -> Hashable:
        return super().subject("choose" if action == "step" else action)

    async def action_step(self, by: int) -> None:
        if self.row and self.row.step:
            await self.row.step(by)

    def action_across(self, by: int) -> None:
        raise Refusal("no_way", "Go down to a setting first. Then left and right change it.")

    async def change(self, key: str, value: Any) -> None:
        self.dialog = await self.dialog.change(key, value)

    async def _submit(self) -> None:
        if self.dialog.submit:
            await self.answer(self.dialog.submit.run)

    async def _branch(self, choice: Choice) -> None:
        """What comes of the choice opens over the form, so that Escape comes back to it."""
        await self.navigator.show(await choice.run())

    async def _open_list(self, key: str) -> None:
        await self.navigator.open_page(TickList(self, key))


class TickList(SheetPage):
    """A form's field that has several of its values at once."""

    WIDEST = 60

    def __init__(self, form: FormPage, key: str) -> None:
        super().__init__(form.state)
        self._form, self._key = form, key

    @property
    def _field(self) -> Field:
        return next(each for each in self._form.dialog.fields if each.option.key == self._key)

    def stands(self) -> bool:
        return self._form.stands()

    def heading(self) -> Heading:
        return Heading(self._form.dialog.title, (self._field.option.label,))

    def columns(self) -> list[list[Panel]]:
        field, rows = self._field, []
        for value, word in field.option.values.items():
            is_ticked = value in field.value
            label = f"[{'✓' if is_ticked else ' '}] {value:>2}  {word}"
            toggle = partial(self._toggle, value)
            rows.append(Row(value, label, toggle, about=field.sentence, dimmed=not is_ticked))
        rows.append(Row("done", "Done", self.action_back, about=field.sentence))
        return [[Panel(field.option.label, rows)]]

    async def _toggle(self, value: Any) -> None:
        await self._form.change(self._key, self._field.option.toggled(self._field.value, value))
