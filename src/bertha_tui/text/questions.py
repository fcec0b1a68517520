"""Each kind of dialog as a question: what is said, and what a typed line answers."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial

from bertha_core.client.outcomes import (
    Ask,
    Chart,
    Choice,
    Choose,
    Confirm,
    Copy,
    Done,
    Grid,
    Outcome,
    Part,
    Qr,
    Show,
    Text,
)
from bertha_core.protocol.sanitize import folded
from bertha_tui.qr import qr_lines
from bertha_tui.text import typed
from bertha_tui.text.describe import sentence
from bertha_tui.text.dialogue import Dialogue

NextStep = Callable[[], Awaitable[Outcome]]


class Question:
    """A dialog, as words to say and a way to read the answer.

    One that `insists` holds back the usual prompt, and says so when it is withdrawn.
    """

    insists = True
    # What to type. With none, there is nothing to answer.
    how = ""

    def __init__(self, talk: Dialogue) -> None:
        self.talk = talk

    def put(self) -> None:
        """Say it."""
        raise NotImplementedError

    def answer(self, line: str) -> NextStep | None:
        """What this line would do, if it is an answer."""
        raise NotImplementedError

    def is_cancelled_by(self, line: str) -> bool:
        return typed.bare(line) in typed.NO and self.talk.client.is_attending


class YesOrNo(Question):
    how = "Type yes or no."

    def __init__(self, talk: Dialogue, confirm: Confirm) -> None:
        super().__init__(talk)
        self._confirm = confirm

    def put(self) -> None:
        self.talk.say(f"{self._confirm.question} {self.how}")

    def answer(self, line: str) -> NextStep | None:
        return self._confirm.yes if typed.bare(line) in typed.YES else None


class WhichOne(Question):
    def __init__(self, talk: Dialogue, choose: Choose) -> None:
        super().__init__(talk)
        self._choose = choose
        self.insists = choose.at_table or not talk.client.is_attending
        ending = ", or cancel" if talk.client.is_attending else ""
        self.how = f"Type {numbers(len(choose.choices))}{ending}."

    def put(self) -> None:
        self.talk.say(self._choose.question, *numbered(self._choose.choices), self.how)

    def answer(self, line: str) -> NextStep | None:
        return chosen(self.talk, self._choose.choices, line)


class Reading(Question):
    """Something to be read, which may offer more."""

    insists = False

    def __init__(self, talk: Dialogue, show: Show) -> None:
        super().__init__(talk)
        self._show = show
        self._choices = show.choices
        if any(isinstance(part, Qr) for part in show.parts):
            self._choices += (Choice("Draw the QR code", self._draw_codes),)
        if self._choices:
            ending = ", or any other command" if talk.client.is_attending else ""
            self.how = f"Type {numbers(len(self._choices))} for that{ending}."

    def put(self) -> None:
        if self._show.title:
            self.talk.say(sentence(self._show.title))
        for part in self._show.parts:
            _say_part(self.talk, part)
        self.talk.say(*numbered(self._choices), self.how)

    def answer(self, line: str) -> NextStep | None:
        return chosen(self.talk, self._choices, line)

    async def _draw_codes(self) -> Outcome:
        for part in self._show.parts:
            if isinstance(part, Qr):
                only_ascii = self.talk.symbols == "ascii"
                self.talk.quote(*qr_lines(part.text, light_ink=True, only_ascii=only_ascii))
        return replace(self._show, title="", parts=()) if self._show.choices else Done()


class OpenQuestion(Question):
    """A question that any line answers, except "cancel"."""

    def __init__(self, talk: Dialogue, ask: Ask) -> None:
        super().__init__(talk)
        self._ask = ask
        sentences = [ask.question]
        if ask.offered:
            sentences.append(f"Enter alone accepts {ask.offered}.")
        if talk.client.is_attending:
            sentences.append("Or type cancel.")
        if ask.other:
            sentences.append(f'Or type 1 for "{ask.other.label}".')
        self.how = " ".join(sentences)

    def put(self) -> None:
        self.talk.say(self._ask.error, self._ask.about, self.how)

    def answer(self, line: str) -> NextStep | None:
        if self.is_cancelled_by(line) or not (line or self._ask.offered):
            return None
        if self._ask.other and typed.bare(line) == "1":
            return self._ask.other.run
        return partial(self._ask.answer, line)

    def is_cancelled_by(self, line: str) -> bool:
        return typed.bare(line) == "cancel" and self.talk.client.is_attending


def numbers(count: int) -> str:
    return "1" if count == 1 else f"a number from 1 to {count}"


def numbered(choices: Sequence[Choice], first: int = 1) -> list[str]:
    return [
        f"{number}. {sentence(choice.label)} {choice.about}".rstrip()
        for number, choice in enumerate(choices, first)
    ]


def chosen(talk: Dialogue, choices: Sequence[Choice], line: str, first: int = 1) -> NextStep | None:
    """A choice by its number, or by words that are in its label alone and are no command."""
    if (number := typed.number(typed.bare(line))) is not None:
        return choices[number - first].run if 0 <= number - first < len(choices) else None
    if talk.is_command(talk.client, line):
        return None
    named = [choice for choice in choices if has_words(choice.label, line)]
    named = [choice for choice in named if folded(choice.label) == folded(line)] or named
    return named[0].run if len(named) == 1 else None


def has_words(label: str, text: str) -> bool:
    words = set(map(folded, text.split()))
    return bool(words) and words <= set(map(folded, label.split()))


def _say_part(talk: Dialogue, part: Part) -> None:
    """Say one part of a page. A QR code is left out: a screen reader can make nothing of it."""
    match part:
        case Text(text):
            talk.say(sentence(text) if part.style == "heading" else text)
        case Copy(text):
            talk.quote(*text.splitlines())
        case Chart(title, _, words):
            talk.say(sentence(title), words)
        case Grid((first, *headings), rows):
            for name, *cells in rows:
                figures = (
                    f"{heading.lower()} {cell}".strip()
                    for heading, cell in zip(headings, cells, strict=False)
                    if cell not in ("", "-")
                )
                talk.say(f"{first} {name}: {', '.join(figures)}.".strip())
