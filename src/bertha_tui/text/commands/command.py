"""A command, and the topic under which the help lists it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from bertha_tui.text.dialogue import Dialogue

# It is given the rest of the line, after the command's own name.
Action = Callable[[Dialogue, str], Awaitable[None]]


@dataclass(frozen=True)
class Command:
    """The first word of the example is its name."""

    example: str
    purpose: str
    aliases: tuple[str, ...]
    action: Action

    @property
    def names(self) -> tuple[str, ...]:
        return (self.example.split()[0], *self.aliases)

    def __str__(self) -> str:
        return f"{self.example}: {self.purpose}"


@dataclass(frozen=True)
class Topic:
    name: str
    commands: list[Command] = field(default_factory=list)

    def command(self, example: str, purpose: str, *aliases: str) -> Callable[[Action], Action]:
        def register(action: Action) -> Action:
            self.commands.append(Command(example, purpose, aliases, action))
            return action

        return register
