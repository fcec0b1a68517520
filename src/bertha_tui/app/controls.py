"""From a table of bindings to commands, and to the keys that the footer, help and menu list."""

from collections.abc import Awaitable, Callable, Hashable
from typing import Any, ClassVar, NamedTuple

from textual.actions import parse
from textual.binding import Binding, BindingType

from bertha_core.engine.refusal import Refusal
from bertha_tui.app.spans import Target
from bertha_tui.app.typed_line import TypedLine
from bertha_tui.terminal.keys import Key

Bindings = list[BindingType]

# A binding in this group is shown at the top right, not in the footer.
IN_HEADER = Binding.Group("header")

_KEY_DISPLAYS = {
    "escape": "esc", "slash": "/", "question_mark": "?", "left": "←", "right": "→", "up": "↑",
    "down": "↓",
}  # fmt: skip


class Command(NamedTuple):
    """What one input means just now: a call of `action_NAME`, and what it would act on."""

    name: str
    args: tuple[Any, ...] = ()
    subject: Hashable = None
    enabled: bool = True


class BindingTarget(Target, frozen=True):
    """A key's name in the header or the footer."""

    binding: Binding


class Controls:
    """Whatever has the keyboard: a screen, or a line or a question on top of one.

    The convention is Textual's. Of the `BINDINGS` for a key, the first that `check_action` allows
    runs its `action_...` method. A binding's description is for the footer, and its tooltip for
    the help and the menu. Textual's own dispatch is not used, because a command has to be known
    before it is run: see gestures.py.
    """

    BINDINGS: ClassVar[Bindings] = []
    # Actions that only move a cursor, and so can do no harm when they come unmeant.
    HARMLESS: ClassVar[frozenset[str]] = frozenset()

    # If there is one, it takes every character, editing key and paste.
    line: TypedLine | None = None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return True

    def subject(self, action: str) -> Hashable:
        """What the action would be done to, where its arguments do not say."""
        return None

    def is_harmless(self, command: Command) -> bool:
        return command.name in self.HARMLESS

    def can_hurry(self, command: Command) -> bool:
        """Whether it only leads on to more to read, so that a quick second press may do it."""
        return False

    def takes(self, key: Key) -> bool:
        """Whether this key is offered to `line` before the bindings."""
        return True

    def line_changed(self) -> None:
        """Called after each edit of `line`."""

    def command_at(self, target: Target) -> Command | None:
        return self.command_of(target.binding) if isinstance(target, BindingTarget) else None

    async def run_disabled(self, command: Command) -> None:
        """Say why not."""
        raise Refusal("not_now", "That key does nothing just now.")

    def bindings(self) -> tuple[Binding, ...]:
        return self._keymap().bindings

    def key_hints(self) -> list[Binding]:
        """The bindings worth showing just now, the most useful first."""
        by_key: dict[str, Binding] = {}
        for binding, name, args in self._keymap().shown:
            if binding.key not in by_key and self.check_action(name, args):
                by_key[binding.key] = binding
        return list(by_key.values())

    def command(self, name: str, *args: Any) -> Command:
        return Command(name, args, self.subject(name), bool(self.check_action(name, args)))

    def command_of(self, binding: Binding) -> Command:
        _, name, args = parse(binding.action)
        return self.command(name, *args)

    def command_for(self, key: Key) -> Command | None:
        """A capital with no binding of its own is its small letter, so Caps Lock does no harm."""
        by_key = self._keymap().by_key
        if not (calls := by_key.get(key.name) or by_key.get(key.name.lower())):
            return None
        return self._first_allowed(calls) or self.command_of(calls[-1].binding)

    def meanings(self) -> dict[str, Command]:
        """The command of each key just now. Only one with several bindings needs working out."""
        keymap = self._keymap()
        allowed = ((name, self._first_allowed(keymap.by_key[name])) for name in keymap.shared)
        return keymap.fixed | {name: command for name, command in allowed if command}

    async def perform(self, command: Command) -> None:
        if not command.enabled:
            await self.run_disabled(command)
            return
        method: Callable[..., Awaitable[None] | None] = getattr(self, f"action_{command.name}")
        if (pending := method(*command.args)) is not None:
            await pending

    def _first_allowed(self, calls: list["_Call"]) -> Command | None:
        for _, name, args in calls:
            if self.check_action(name, args):
                return Command(name, args, self.subject(name))
        return None

    def _keymap(self) -> "_Keymap":
        if type(self) not in _KEYMAPS:
            _KEYMAPS[type(self)] = _Keymap(self.BINDINGS)
        return _KEYMAPS[type(self)]


class _Call(NamedTuple):
    """A binding, with its action parsed."""

    binding: Binding
    name: str
    args: tuple[Any, ...]


class _Keymap:
    """One class's `BINDINGS`, sorted out once."""

    def __init__(self, bindings: Bindings) -> None:
        self.bindings = tuple(each for each in bindings if isinstance(each, Binding))
        calls = [_Call(each, *parse(each.action)[1:]) for each in self.bindings]
        self.shown = [call for call in calls if call.binding.show]
        self.by_key: dict[str, list[_Call]] = {}
        for call in calls:
            for key in call.binding.key.split(","):
                self.by_key.setdefault(key, []).append(call)
        self.shared = [key for key, found in self.by_key.items() if len(found) > 1]
        self.fixed = {
            key: Command(found[0].name, found[0].args)
            for key, found in self.by_key.items()
            if len(found) == 1
        }


_KEYMAPS: dict[type, _Keymap] = {}


def key_display(binding: Binding) -> str:
    first = binding.key.split(",")[0]
    return binding.key_display or _KEY_DISPLAYS.get(first, first)


def action_id(binding: Binding) -> str | None:
    """The id of the client's action that this binding does, if it does one."""
    _, name, args = parse(binding.action)
    return str(args[0]) if name == "do" else None
