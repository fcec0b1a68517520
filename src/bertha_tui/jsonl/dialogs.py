"""The client's outcomes as JSON, and the answers that come back to them."""

from typing import Any, TypeVar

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
from bertha_tui.qr import qr_grid

_T = TypeVar("_T")
_MOST_OPEN = 8


class Dialogs:
    """Each has a number. An answer that ends one uses its number up, so a double tap is refused."""

    def __init__(self) -> None:
        self._open: dict[int, Dialog] = {}
        self._count = 0

    def standing(self) -> list[int]:
        return [number for number, dialog in self._open.items() if dialog.stands()]

    def reply(self, outcome: Outcome) -> dict[str, Any]:
        if isinstance(outcome, Done):
            return {"message": outcome.message, "card": outcome.card}
        self._count += 1
        self._open[self._count] = outcome
        self._open.pop(self._count - _MOST_OPEN, None)
        return {"dialog": {"number": self._count, **_encoded(outcome)}}

    async def answer(self, answer: Answer) -> dict[str, Any]:
        dialog = self._open.get(answer.dialog)
        if dialog is None or not dialog.stands():
            raise Refusal("changed", "That question is no longer open, so nothing was done.")
        if isinstance(dialog, Form) and answer.key is not None:
            self._open[answer.dialog] = form = await _changed(dialog, answer.key, answer.value)
            return {"dialog": {"number": answer.dialog, **_encoded(form)}}
        outcome = await _answered(dialog, answer)
        # A page that leads to another can be come back to.
        can_come_back = isinstance(dialog, Show | Form) and answer.choice is not None
        if isinstance(outcome, Done) or not can_come_back:
            del self._open[answer.dialog]
        return self.reply(outcome)


async def _answered(dialog: Dialog, answer: Answer) -> Outcome:
    match dialog:
        case Confirm() if (answer.choice, answer.text) == (None, None):
            return await dialog.yes()
        case Ask() if answer.text is not None:
            return await dialog.answer(answer.text)
        case Choose() | Show() | Form() if answer.choice is not None:
            return await _at(list(dialog.choices), answer.choice).run()
        case Form(submit=Choice() as submit):
            return await submit.run()
    raise Refusal("bad_request", "That is not an answer to this kind of dialog.")


async def _changed(form: Form, key: str, index: int | None) -> Form:
    field = next((field for field in form.fields if field.option.key == key), None)
    if field is None:
        raise Refusal("bad_request", "The form has no such field.")
    value = _at(list(field.option.values), index)
    if field.option.many:
        value = field.option.toggled(field.value, value)
    return await form.change(key, value)


def _at(items: list[_T], index: int | None) -> _T:
    if index is None or not 0 <= index < len(items):
        raise Refusal("bad_request", f"There are {len(items)} choices, counted from 0.")
    return items[index]


def _encoded(dialog: Dialog) -> dict[str, Any]:
    match dialog:
        case Confirm():
            return {"kind": "confirm", "question": dialog.question}
        case Choose():
            shown = {"question": dialog.question, "at_table": dialog.at_table}
            return {"kind": "choose", **shown, "choices": _choices(dialog.choices)}
        case Ask():
            names = ("title", "question", "offered", "about", "purpose")
            return {"kind": "ask", **{name: getattr(dialog, name) for name in names}}
        case Show():
            shown = {"title": dialog.title, "parts": [encoded_part(each) for each in dialog.parts]}
            return {"kind": "show", **shown, "choices": _choices(dialog.choices)}
        case Form():
            return {
                "kind": "form",
                "title": dialog.title,
                "fields": [_field(each) for each in dialog.fields],
                "submit": dialog.submit.label if dialog.submit else None,
                "choices": _choices(dialog.choices),
            }


def encoded_part(part: Part) -> object:
    if not isinstance(part, Qr):
        return part
    rows = ["".join("1" if dark else "0" for dark in row) for row in qr_grid(part.text)]
    return {"kind": "qr", "text": part.text, "rows": rows}


def _choices(choices: tuple[Choice, ...]) -> list[dict[str, Any]]:
    return [{"label": each.label, "about": each.about, "meld": each.meld} for each in choices]


def _field(field: Field) -> dict[str, Any]:
    option = field.option
    chosen = field.value if option.many else (field.value,)
    return {
        "key": option.key,
        "label": option.label,
        "word": field.word,
        "about": field.sentence,
        "many": option.many,
        "values": [
            {"word": word, "chosen": value in chosen} for value, word in option.values.items()
        ],
    }
