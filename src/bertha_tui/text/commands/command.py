"""A command, and the topic under which the help lists it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from bertha_core.client.outcomes import Outcome
from bertha_tui.text.commands.actions import act
from bertha_tui.text.dialogue import Dialogue

# It is given the rest of the line, after the command's own name.
CommandHandler = Callable[[Dialogue, str], Awaitable[Outcome | None]]
_H = TypeVar("_H", bound=CommandHandler)


@dataclass(frozen=True)
class TextCommand:
    """The first word of the example is its name."""

    example: str
    purpose: str
    aliases: tuple[str, ...]
    handler: CommandHandler

    @property
    def names(self) -> tuple[str, ...]:
        return (self.example.split()[0], *self.aliases)

    def __str__(self) -> str:
        return f"{self.example}: {self.purpose}"


@dataclass(frozen=True)
class HelpTopic:
    name: str
    commands: list[TextCommand] = field(default_factory=list)

    def command(self, example: str, purpose: str, *aliases: str) -> Callable[[_H], _H]:
        def register(handler: _H) -> _H:
            self.commands.append(TextCommand(example, purpose, aliases, handler))
            return handler

        return register

    def action(
        self, id: str, example: str, purpose: str, *aliases: str, otherwise: str = ""
    ) -> None:
        """A command that only names one of the client's actions."""
        self.command(example, purpose, *aliases)(partial(act, id=id, otherwise=otherwise))
