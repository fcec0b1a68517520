"""A command, the topic under which the help lists it, and doing an action as a command."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from bertha_core.client.action import ActionId
from bertha_core.client.client import CANNOT_NOW, Client
from bertha_core.client.narration import NO_TABLE
from bertha_core.client.outcomes import Outcome
from bertha_core.engine.refusal import Refusal, quoted
from bertha_tui.text import typed
from bertha_tui.text.answering import follow
from bertha_tui.text.dialogue import Dialogue
from bertha_tui.text.questions import has_words

# It is given the rest of the line, after the command's own name.
CommandHandler = Callable[[Dialogue, str], Awaitable[Outcome | None]]
_H = TypeVar("_H", bound=CommandHandler)


@dataclass(frozen=True)
class TextCommand:
    """Something that can be typed. Its name is the first word of its example."""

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
    """The commands that `help` lists together."""

    name: str
    commands: list[TextCommand] = field(default_factory=list)

    def command(self, example: str, purpose: str, *aliases: str) -> Callable[[_H], _H]:
        def register(handler: _H) -> _H:
            self.commands.append(TextCommand(example, purpose, aliases, handler))
            return handler

        return register

    def action(
        self, id: ActionId, example: str, purpose: str, *aliases: str, otherwise: str = ""
    ) -> None:
        """A command that only names one of the client's actions."""
        self.command(example, purpose, *aliases)(partial(act, id=id, otherwise=otherwise))


async def act(talk: Dialogue, rest: str, id: ActionId, otherwise: str = "") -> Outcome:
    """Do an action. `rest` names the player or table that it is for, or answers its question.

    `otherwise` is the refusal if this table does not have the action at all.
    """
    client = talk.client
    _close_local_for(client, id)
    if not any(action.id == id for action in client.actions()):
        raise Refusal("not_now", _why_not_here(client, id, otherwise))
    actions = client.legal(id)
    if rest and any(action.seat is not None for action in actions):
        seat = typed.seat(client.table, rest)
        if not any(action.seat == seat for action in actions):
            raise Refusal("not_now", f"That cannot be done for {client.table.names[seat]} now.")
        return await client.choose(id, seat=seat)
    if rest and any(action.listing for action in actions):
        if not (named := [action for action in actions if has_words(action.label, rest)]):
            raise Refusal("no_table", f"There is no table {quoted(rest)} in that list.")
        return await client.do(named[0])
    outcome = await client.choose(id)
    # A word after the command never stands for a yes: "leave on" must still ask.
    return await follow(talk, outcome, "" if any(each.confirm for each in actions) else rest)


def _close_local_for(client: Client, id: ActionId) -> None:
    """Close a lesson or a replay if the action is for the table behind it, and is no move."""
    local = client.local
    if local and not any(action.id == id for action in client.actions()):
        client.show_local(None)
        if not any(action.section != "turn" for action in client.legal(id)):
            client.show_local(local)


def _why_not_here(client: Client, id: ActionId, otherwise: str) -> str:
    if client.local:
        return f"That is not part of the {client.local.title.lower()}. Type close to end it."
    if client.view is None and id != "family":
        return NO_TABLE
    return otherwise or f"{CANNOT_NOW} Type menu to hear what can."
