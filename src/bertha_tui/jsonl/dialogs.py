"""The client's outcomes as JSON, and the answers that come back to them."""

from collections.abc import Callable
from typing import TypeVar

from bertha_core.client.outcomes import (
    Ask,
    Choice,
    Choose,
    Confirm,
    Dialog,
    Done,
    Field,
    Form,
    Outcome,
    Part,
    Qr,
    Show,
)
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol.guidance import Answer
from bertha_tui.jsonl import shapes
from bertha_tui.qr import qr_grid

_T = TypeVar("_T")
_MOST_OPEN = 8
_LONGEST_FIELD = 8001


class Dialogs:
    """The dialogs that have been sent and not yet answered, by number.

    An answer that ends one uses its number up, so a double tap is refused.
    """

    def __init__(self, note: Callable[[Dialog | None], None]) -> None:
        self._note = note
        self._open: dict[int, Dialog] = {}
        self._count = 0

    def still_open(self) -> list[int]:
        return [number for number, dialog in self._open.items() if dialog.stands()]

    def reply(self, outcome: Outcome) -> shapes.ReplyFields:
        if isinstance(outcome, Done):
            self._note(None)
            return {"message": outcome.message, "card": outcome.card}
        if isinstance(outcome, Form) or not (outcome.trail and outcome.trail.before):
            self._note(outcome)  # A program does not say when it goes back from a later one.
        self._count += 1
        self._open[self._count] = outcome
        self._open.pop(self._count - _MOST_OPEN, None)
        return {"dialog": _shown(self._count, outcome)}

    async def answer(self, answer: Answer) -> shapes.ReplyFields:
        dialog = self._open.get(answer.dialog)
        if dialog is None or not dialog.stands():
            raise Refusal("changed", "That question is no longer open, so nothing was done.")
        if isinstance(dialog, Form) and answer.key is not None:
            self._open[answer.dialog] = form = await _changed(dialog, answer.key, answer)
            self._note(form)
            return {"dialog": _shown(answer.dialog, form)}
        outcome = await _answered(dialog, answer)
        # A page that leads to another can be come back to.
        can_come_back = isinstance(dialog, Form) or (
            isinstance(dialog, Show) and answer.choice is not None
        )
        if isinstance(outcome, Done) or not can_come_back:
            del self._open[answer.dialog]
        return self.reply(outcome)


async def _answered(dialog: Dialog, answer: Answer) -> Outcome:
    match dialog:
        case Confirm() if (answer.choice, answer.text) == (None, None):
            return await dialog.yes()
        case Ask() if answer.text is not None:
            return await dialog.answer(answer.text)
        case Ask(other=Choice() as other) if answer.choice == 0:
            return await other.run()
        case Choose() | Show() | Form() if answer.choice is not None:
            return await _at(list(dialog.choices), answer.choice).run()
        case Form(submit=Choice() as submit):
            return await submit.run()
    raise Refusal("bad_request", "That is not an answer to this kind of dialog.")


async def _changed(form: Form, key: str, answer: Answer) -> Form:
    field = next((field for field in form.fields if field.option.key == key), None)
    if field is None:
        raise Refusal("bad_request", "The form has no such field.")
    if field.option.typed:
        return await form.change(key, (answer.text or "")[:_LONGEST_FIELD])
    value = _at(list(field.option.values), answer.value)
    if field.option.many:
        value = field.option.toggled(field.value, value)
    return await form.change(key, value)


def _at(items: list[_T], index: int | None) -> _T:
    if index is None or not 0 <= index < len(items):
        raise Refusal("bad_request", f"There are {len(items)} choices, counted from 0.")
    return items[index]


def _shown(number: int, dialog: Dialog) -> shapes.ShownDialog:
    match dialog:
        case Confirm(question):
            return shapes.ShownConfirm(number, question)
        case Choose(question, choices, at_table):
            return shapes.ShownChoose(number, question, at_table, _choices(choices))
        case Ask(title, question, _, offered, about, purpose, error, other):
            label = other.label if other else None
            return shapes.ShownAsk(number, title, question, offered, about, purpose, error, label)
        case Show(title, parts, choices):
            return shapes.ShownPage(number, title, list(map(_part, parts)), _choices(choices))
        case Form(title, fields, _, submit, choices, folded):
            button = submit.label if submit else None
            return shapes.ShownForm(
                number, title, list(map(_field, fields)), button, _choices(choices), folded
            )


def _part(part: Part) -> shapes.ShownPart:
    if not isinstance(part, Qr):
        return part
    rows = ["".join("1" if dark else "0" for dark in row) for row in qr_grid(part.text)]
    return shapes.ShownQr(part.text, part.what, rows)


def _choices(choices: tuple[Choice, ...]) -> list[shapes.ShownChoice]:
    return [shapes.ShownChoice(each.label, each.about, each.meld) for each in choices]


def _field(field: Field) -> shapes.ShownField:
    option = field.option
    chosen = field.value if option.many else (field.value,)
    values = [shapes.ShownValue(word, value in chosen) for value, word in option.values.items()]
    word = field.value if option.typed else field.word
    return shapes.ShownField(
        option.key, option.label, word, field.sentence, option.many, values, option.typed
    )
