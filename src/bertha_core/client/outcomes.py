"""What comes of an action: it is done, or there is something to ask or to show first.

A front end draws each kind in one way, whatever it is about. Each answer gives the next outcome,
or raises a Refusal and leaves the dialog open. Cancelling a dialog needs no call at all.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec import Struct

from bertha_core.client.options import Option
from bertha_core.engine.cards import Card
from bertha_core.protocol.sanitize import inert
from bertha_core.protocol.views import DialogStep


class Text(Struct, frozen=True, tag_field="kind", tag="text"):
    text: str
    style: Literal["plain", "heading", "quiet"] = "plain"


class Copy(Struct, frozen=True, tag_field="kind", tag="copy"):
    """A command, a code or a link: to be shown exactly, and easy to copy. `what` says which."""

    text: str
    what: str = "it"


class Qr(Struct, frozen=True, tag_field="kind", tag="qr"):
    text: str
    what: str = "it"


class Grid(Struct, frozen=True, tag_field="kind", tag="grid"):
    """Rows of figures under their headings. The first column names the row."""

    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


class Chart(Struct, frozen=True, tag_field="kind", tag="chart"):
    """Values from 0 to 1, in order. `words` says the same for someone who cannot see it.

    The rest are places among the values: where a new stretch such as a deal begins, those to
    mark as mistakes, and the one being looked at.
    """

    title: str
    values: tuple[float, ...]
    words: str
    starts: tuple[int, ...] = ()
    marks: tuple[int, ...] = ()
    cursor: int | None = None


Part = Text | Copy | Qr | Grid | Chart
# What a typed line is for, which decides a phone's keyboard.
Purpose = Literal["text", "name", "phrase", "code", "mail", "lines"]
# Stands for the end of a line in a paste, where the answer is typed on one.
LINE_BREAK = "¶"


@dataclass(frozen=True)
class Done:
    """Nothing more to ask. `card` is one that the message is about, as in a hint."""

    message: str = ""
    card: Card | None = None


@dataclass(frozen=True)
class Choice:
    """One answer that a dialog offers. `meld` is the meld on the table that it is about."""

    label: str
    run: Callable[[], Awaitable["Outcome"]]
    about: str = ""
    meld: int | None = None


@dataclass(frozen=True)
class Trail:
    """How a dialog was reached: by an action, then by `steps`, the last of them from `before`.

    If it `is_cut`, the steps stop short of the dialog. trail.py keeps it.
    """

    action: str
    changes_made: Callable[[], int]
    steps: tuple[DialogStep, ...] = ()
    before: "Dialog | None" = None
    is_cut: bool = False


@dataclass(frozen=True)
class _Dialog:
    trail: Trail | None = field(default=None, kw_only=True)
    # Once this is false the table has moved on, and the front end closes the dialog.
    stands: Callable[[], bool] = field(default=lambda: True, kw_only=True)


@dataclass(frozen=True)
class Confirm(_Dialog):
    question: str
    yes: Callable[[], Awaitable["Outcome"]]


@dataclass(frozen=True)
class Choose(_Dialog):
    """A question with a list of answers. With `at_table`, they are best shown beside the cards."""

    question: str
    choices: tuple[Choice, ...]
    at_table: bool = False


@dataclass(frozen=True)
class Ask(_Dialog):
    """A line to be typed. An empty answer accepts what is `offered`.

    `error` says what went wrong on the way here. `other` is a way on that needs no typing.
    `typed` is what had been typed when the line dropped.
    """

    title: str
    question: str
    answer: Callable[[str], Awaitable["Outcome"]]
    offered: str = ""
    about: str = ""
    purpose: Purpose = "text"
    error: str = ""
    other: Choice | None = None
    typed: str = ""


@dataclass(frozen=True)
class Show(_Dialog):
    title: str
    parts: tuple[Part, ...]
    choices: tuple[Choice, ...] = ()


@dataclass(frozen=True)
class Field:
    option: Option
    value: Any

    @property
    def word(self) -> str:
        return self.option.word(self.value)

    @property
    def sentence(self) -> str:
        return self.option.sentence(self.value)


@dataclass(frozen=True)
class Form(_Dialog):
    """Settings to fill in.

    `change(key, value)` gives the form anew. With no `submit`, a change takes effect at once.
    The last `folded` fields are out of sight until they are asked for.
    """

    title: str
    fields: tuple[Field, ...]
    change: Callable[[str, Any], Awaitable["Form"]]
    submit: Choice | None = None
    choices: tuple[Choice, ...] = ()
    folded: int = 0

    def ask_for(self, field: Field) -> Ask:
        """The question for a typed field. A front end gets it from `trail.ask_for`."""
        option = field.option

        async def take_line(text: str) -> "Outcome":
            return await self.change(option.key, text.strip() or field.value)

        def ask_lines(lines: list[str], error: str = "") -> Ask:
            async def take(text: str) -> "Outcome":
                more = [*lines, *filter(None, map(str.strip, text.split(LINE_BREAK)))]
                if more and more[-1].lower() == "done":
                    return await self.change(option.key, "\n".join(more[:-1]) or field.value)
                known = option.faults("\n".join(lines))
                faults = [each for each in option.faults("\n".join(more)) if each not in known]
                return ask_lines(more, f"{faults[0]} Go on, and mend it later." if faults else "")

            question = f"Line {len(lines) + 1}? Type or paste it. After the last, type done."
            about = f"Line {len(lines)} was: {inert(lines[-1])}" if lines else field.sentence
            return Ask(option.label, question, take, "", about, "lines", error, stands=self.stands)

        if option.typed == "lines":
            return ask_lines([])
        question = f"{option.label}?"
        return Ask(self.title, question, take_line, field.value, field.sentence, stands=self.stands)


Dialog = Confirm | Choose | Ask | Show | Form
Outcome = Done | Dialog
