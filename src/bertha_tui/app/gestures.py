"""One gesture is at most one command, and only the one that the player saw.

Two things change what an input means before a person can react: their own last input, when it is
repeated (a double click, a bouncing or a held key), and news from the table. Either way the input
is refused. Different keys typed ahead are neither, and run in their order.

A key that comes again after a pause is either meant, or the first repeat of a held key. It is
held back for a moment, to see whether more follow.
"""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from bertha_core.engine.refusal import Refusal
from bertha_tui.app.spans import Target
from bertha_tui.terminal.keys import Click, Input, Key

# Longer than a double click, and than the pause before a held key repeats (0.66 s under X11).
REPEAT_SECONDS = 0.7
# Longer than a bounce, and than the gap between a held key's repeats.
HELD_SECONDS = 0.24
# The time to see a change and hold back a finger, with a trip over the network.
REACTION_SECONDS = 0.5

Press = Key | Click


class Command(NamedTuple):
    """What one input means just now: a call of `action_NAME`, and what it would act on."""

    name: str
    args: tuple[Any, ...] = ()
    subject: Hashable = None
    enabled: bool = True


class Meanings(NamedTuple):
    """What each key, and a click on each cell, meant at one moment."""

    keys: dict[str, Command]
    target_at: Callable[[int, int], Target | None]


class _Change(NamedTuple):
    seen_by: float
    before: Meanings
    after: Meanings


class GestureGuard:
    def __init__(self) -> None:
        self.held_back: Key | None = None
        self._last: tuple[Press, Command | None] | None = None
        self._repeats_until = self._bounces_until = 0.0
        self._is_held = False
        self._changes: list[_Change] = []
        self._open: tuple[float, Meanings] | None = None

    def open_change(self, before: Meanings, now: float) -> None:
        """News has been drawn, which nobody at this keyboard asked for.

        What inputs mean after it is seldom needed, so that is given only before the next thing.
        """
        self._changes = [each for each in self._changes if each.seen_by > now]
        self._open = now + REACTION_SECONDS, before

    def has_open_change(self, at: float) -> bool:
        """Whether an input at this time came too soon to answer the latest news."""
        return self._open is not None and at < self._open[0]

    def close_change(self, after: Meanings) -> None:
        if self._open:
            self._changes.append(_Change(*self._open, after))
        self._open = None

    def note_press(self, press: Press, command: Command | None) -> None:
        self._last, self._is_held = (press, command), False
        self._repeats_until = press.time + REPEAT_SECONDS
        self._bounces_until = press.time + HELD_SECONDS
        if isinstance(press, Key) and command and command.enabled:
            # Whoever uses a key that a change has brought has seen that change.
            self._changes = [each for each in self._changes if not _brought(each, press)]

    def admits(
        self, press: Press, meaning_of: Callable[[Press], Command | None], *, can_hurry: bool
    ) -> bool:
        """Refuse a press whose meaning has changed faster than a person can follow.

        False if it has been held back. With `can_hurry`, only a held key counts as a repeat.
        """
        for change in self._changes:
            if press.time < change.seen_by and _was_changed(press, change):
                raise Refusal("changed", "The screen changed just then, so nothing was done.")
        if not self._last or press.time >= self._repeats_until:
            return True
        earlier, meant = self._last
        if not _is_repeat(earlier, press) or meaning_of(earlier) == meant:
            return True
        is_quick = press.time < self._bounces_until
        self._bounces_until = press.time + HELD_SECONDS
        self._repeats_until = max(self._repeats_until, self._bounces_until)
        if isinstance(press, Key) and not is_quick:
            self.held_back, self._is_held = press, True
            return False
        if can_hurry and isinstance(press, Key) and not self._is_held:
            return True
        raise Refusal("repeated", "That came twice and counted once. To go on, press it again.")

    def release(self, following: Input | None) -> Key | None:
        """The key that was held back, unless what follows it shows that it is being held down."""
        key, self.held_back = self.held_back, None
        if key is None or (following == key and following.time < self._bounces_until):
            return None
        self._repeats_until = 0.0
        return key


def _is_repeat(earlier: Press, later: Press) -> bool:
    if isinstance(earlier, Click) and isinstance(later, Click):
        return abs(earlier.x - later.x) <= 2 and abs(earlier.y - later.y) <= 1
    return earlier == later


def _brought(change: _Change, key: Key) -> bool:
    return key.name in change.after.keys and key.name not in change.before.keys


def _was_changed(press: Press, change: _Change) -> bool:
    _, before, after = change
    if isinstance(press, Click):
        target = before.target_at(press.x, press.y)
        return target is not None and target != after.target_at(press.x, press.y)
    name = press.name if press.name in before.keys else press.name.lower()
    return name in before.keys and name in after.keys and before.keys[name] != after.keys[name]
