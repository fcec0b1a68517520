"""The screen for any `Form`: an item for each field, which the arrows change."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding

from bertha_core.client.outcomes import Choice, Field, Form
from bertha_core.client.trail import ask_for
from bertha_core.engine.refusal import Refusal
from bertha_tui.app.screens.base import BerthaScreen, Bindings
from bertha_tui.app.screens.dialogs import DialogScreen
from bertha_tui.app.screens.page import BACK, CHOOSE, MOVING, ModalPage
from bertha_tui.app.spans import Line, Span
from bertha_tui.app.widgets.art import Art, sample_cards
from bertha_tui.app.widgets.bars import Heading
from bertha_tui.app.widgets.menu import Menu, MenuItem


class FormDialog(DialogScreen[Form], inherit_bindings=False):
    """Enter on a field sends the form, if it is one that is sent."""

    BINDINGS: ClassVar[Bindings] = [
        Binding("right", "step(1)", "change", key_display="←→"),
        Binding("left", "step(-1)", show=False),
        Binding("space", "step(1)", show=False),
        *MOVING,
        CHOOSE,
        BACK,
    ]

    _is_unfolded = False

    def heading(self) -> Heading:
        return Heading(self.dialog.title)

    def compose_content(self) -> ComposeResult:
        yield Art(self.state, self._cards)
        yield Menu(self.state, self._items, self.dialog.title)

    def _cards(self, width: int) -> list[Line]:
        """Cards fill spare room, and always show where the form changes how they look."""
        spare = self.window.height - 3 * (len(self._items())) - 5
        if self.field("theme"):
            spare = max(spare, 5)
        return sample_cards(self.state.look, width, spare)

    def _items(self) -> list[MenuItem]:
        form = self.dialog
        items = [self._field_item(field) for field in self._fields]
        if len(self._fields) < len(form.fields):
            items.append(MenuItem("more", "More settings", self._unfold))
        items += [
            MenuItem(choice.label, choice.label, partial(self._branch, choice), about=choice.about)
            for choice in form.choices
        ]
        if form.submit:
            about = form.submit.about or "Or use the arrows to change things first."
            enter = Span("enter", "panel.gold")
            button = MenuItem("submit", form.submit.label, self._submit, about=about, aside=enter)
            items.insert(0, button)
        return items

    @property
    def _fields(self) -> tuple[Field, ...]:
        form = self.dialog
        return form.fields[: len(form.fields) - (0 if self._is_unfolded else form.folded)]

    async def _unfold(self) -> None:
        first = self.dialog.fields[len(self._fields)]
        self._is_unfolded = True
        await self.sync()
        self.point_at(first.option.key)

    def _field_item(self, field: Field) -> MenuItem:
        option = field.option
        submits = self.dialog.submit and not (option.many or option.typed)
        return MenuItem(
            option.key,
            option.label,
            self._submit if submits else partial(self.action_step, 1),
            about=field.sentence,
            words=() if option.many or option.typed else tuple(option.values.values()),
            word=field.word,
        )

    def field(self, key: Hashable) -> Field | None:
        return next((each for each in self.dialog.fields if each.option.key == key), None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "step":
            return self.field(self.cursor) is not None
        return super().check_action(action, parameters)

    def subject(self, action: str) -> Hashable:
        return super().subject("choose" if action == "step" else action)

    async def action_step(self, by: int) -> None:
        field = self.field(self.cursor)
        assert field
        if field.option.typed:
            await self.navigator.show(ask_for(self.dialog, field.option.key))
        elif field.option.many:
            await self.app.push_screen(TickList(self, field.option.key))
        else:
            await self.change(field.option.key, field.option.stepped(field.value, by))

    async def action_click(self, id: Hashable, value: int | None = None) -> None:
        """A click on a value sets it, and one elsewhere on its field steps to the next."""
        if not (field := self.field(id)):
            return await super().action_click(id)
        self.point_at(id)
        if value is None:
            return await self.action_step(1)
        return await self.change(field.option.key, list(field.option.values)[value])

    def action_across(self, by: int) -> None:
        raise Refusal("no_way", "Go down to a setting first. Then left and right change it.")

    async def change(self, key: str, value: Any) -> None:
        self.dialog = await self.dialog.change(key, value)

    def first_item(self) -> MenuItem:
        """A form with something to be typed starts there."""
        blank = [each.option.key for each in self._fields if each.option.typed and not each.value]
        return next((item for item in self.items if item.id in blank), super().first_item())

    def take(self, form: Form) -> None:
        """Show the form after a typed answer, and go on to the next blank, or to sending it."""
        field = self.field(self.cursor)
        self.dialog = form
        if field and field.option.typed in ("name", "hand"):
            is_filled = any(each.value for each in form.fields if each.option.key == self.cursor)
            self.point_at(self.first_item().id if is_filled else "submit")

    async def open_line(self) -> None:
        if (field := self.field(self.cursor)) and field.option.typed:
            await self.action_step(1)

    async def _submit(self) -> None:
        if self.dialog.submit:
            await self._branch(self.dialog.submit)

    async def _branch(self, choice: Choice) -> None:
        """What comes of the choice opens over the form, so that Escape comes back to it."""
        await self.navigator.show(await choice.run())


def form_called(title: str, screens: Sequence[BerthaScreen]) -> FormDialog | None:
    forms = (each for each in screens if isinstance(each, FormDialog))
    return next((each for each in forms if each.dialog.title == title), None)


class TickList(ModalPage):
    """A form's field that has several of its values at once."""

    def __init__(self, form: FormDialog, key: str) -> None:
        super().__init__(form.state)
        self._form, self._key = form, key

    @property
    def _field(self) -> Field:
        field = self._form.field(self._key)
        assert field
        return field

    def stands(self) -> bool:
        return self._form.stands()

    def heading(self) -> Heading:
        return Heading(self._form.dialog.title, (self._field.option.label,))

    def compose_content(self) -> ComposeResult:
        yield Menu(self.state, self._items, self._field.option.label)

    def _items(self) -> list[MenuItem]:
        field, items = self._field, []
        for value, word in field.option.values.items():
            is_ticked = value in field.value
            label = f"[{'✓' if is_ticked else ' '}] {value:>2}  {word}"
            toggle = partial(self._toggle, value)
            items.append(MenuItem(value, label, toggle, about=field.sentence, dimmed=not is_ticked))
        return [*items, MenuItem("done", "Done", self.action_back, about=field.sentence)]

    async def _toggle(self, value: Any) -> None:
        await self._form.change(self._key, self._field.option.toggled(self._field.value, value))
