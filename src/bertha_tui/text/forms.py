"""A form as a numbered list, changed one line at a time: seats 5, or 1 5, or just 1."""

import re
from functools import partial
from typing import Any

from bertha_core.client.options import Option
from bertha_core.client.outcomes import Field, Form, Outcome
from bertha_core.client.trail import ask_for
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol.sanitize import folded
from bertha_tui.text import describe, typed
from bertha_tui.text.dialogue import Dialogue
from bertha_tui.text.prompts import either
from bertha_tui.text.questions import NextStep, Question, chosen, numbered

_DONE = ("done", "go", "ok", "okay", "save", "start")


class FillingIn(Question):
    """A form as a question. `before` is how it was last said, so that only changes are repeated."""

    def __init__(self, talk: Dialogue, form: Form, before: Form | None) -> None:
        super().__init__(talk)
        self._form, self._before = form, before
        self.insists = form.submit is not None
        ending = "Any other command closes this."
        if form.submit:
            ending = f"Type done to {form.submit.label.lower()}, or cancel."
        self.how = f"Type a number to hear its choices, or a number and a choice. {ending}"

    def put(self) -> None:
        form = self._form
        said = [_line(field) for field in self._before.fields] if self._before else []
        lines = [
            f"{number}. {_line(field)}"
            for number, field in enumerate(form.fields, 1)
            if said[number - 1 : number] != [_line(field)]
        ]
        if self._before:
            faults = [it.sentence for it in form.fields if it.option.faults(it.value)]
            self.talk.say(*lines or ["Nothing changes."], *faults, "Change more, or type done.")
        else:
            others = numbered(form.choices, len(form.fields) + 1)
            if form.folded:
                lines[-form.folded :] = [f"Type more for {form.folded} more settings."]
            self.talk.say(describe.sentence(form.title), *lines, *others, self.how)

    def answer(self, line: str) -> NextStep | None:
        form = self._form
        if form.submit and typed.bare(line) in (*_DONE, form.submit.label.lower()):
            return form.submit.run
        if form.folded and typed.bare(line) == "more":
            raise Refusal("usage", " ".join(self._folded_lines()))
        if not form.submit and self.talk.is_command(self.talk.client, line):
            return None
        if named := self._named(line):
            return partial(self._change, *named)
        return chosen(self.talk, form.choices, line, len(form.fields) + 1)

    def _named(self, line: str) -> tuple[Field, str] | None:
        """The field that a line starts with, and the rest of the line."""
        words = line.split()
        for length in range(min(len(words), 4), 0, -1):
            if field := self._field(" ".join(words[:length])):
                return field, " ".join(words[length:])
        return None

    def is_cancelled_by(self, line: str) -> bool:
        return typed.bare(line) in (*typed.NO, *_DONE)

    def _folded_lines(self) -> list[str]:
        numbered_fields = list(enumerate(self._form.fields, 1))[-self._form.folded :]
        return [f"{number}. {_line(field)}" for number, field in numbered_fields]

    def _field(self, name: str) -> Field | None:
        for number, field in enumerate(self._form.fields, 1):
            names = folded(field.option.key), folded(field.option.label)
            if typed.number(typed.bare(name)) == number or folded(name) in names:
                return field
        return None

    async def _change(self, field: Field, text: str) -> Outcome:
        option = field.option
        if option.typed and not text:
            return ask_for(self._form, option.key)
        if not text:
            how = f"Type {self._form.fields.index(field) + 1} and {_choices(option)}."
            raise Refusal("usage", f"{_line(field)} {field.sentence} {how}")
        return await self._form.change(option.key, value_of(option, text))


class ScoringADeal(FillingIn):
    """A pad's form. One line can have several players, and a first name is enough for each."""

    def __init__(self, talk: Dialogue, form: Form, before: Form | None) -> None:
        super().__init__(talk, form, before)
        name = form.fields[-1].option.label
        examples = f"{name} out, {name} 80, {name} down 25 or {name} down K 5 A"
        self.how = f"Type a line for each player, such as {examples}. Then type done, or cancel."

    def answer(self, line: str) -> NextStep | None:
        hands: dict[str, str] = {}
        for piece in re.split("[,;]", line):
            is_card = piece.strip()[:1].isdigit()
            if not is_card and (named := self._named(piece)):
                hands[named[0].option.key] = named[1]
            elif hands:
                hands[next(reversed(hands))] += f" {piece}"
        if len(hands) > 1 and "deal" not in hands:
            return partial(self._change_each, hands)
        return super().answer(line)

    async def _change_each(self, hands: dict[str, str]) -> Outcome:
        form = self._form
        for key, text in hands.items():
            form = await form.change(key, text)
        return form

    def _field(self, name: str) -> Field | None:
        alike = [
            it for it in self._form.fields if folded(it.option.label.split()[0]) == folded(name)
        ]
        return super()._field(name) or (alike[0] if len(alike) == 1 else None)


def value_of(option: Option, text: str) -> Any:
    """The value that a person means by these words."""
    if not option.many:
        return option.parse(text)
    if not (words := typed.words_of(text)):
        raise Refusal("usage", f"For {option.label.lower()}, give {_choices(option)}.")
    if words == ["all"]:
        return tuple(option.values)
    return tuple(sorted({option.parse(str(typed.number(word) or word)) for word in words}))


def _line(field: Field) -> str:
    if field.option.typed == "hand" and field.value:
        return f"{field.option.label}: {field.sentence}"
    return describe.setting(field.option, field.value)


def _choices(option: Option) -> str:
    if option.many:
        return f"all, or any of {', '.join(map(str, option.values))}"
    return f"one of: {either(list(option.values.values()))}"
