"""One gesture is at most one command, and only the one that the player saw.

Two things change what an input means before a person can react: their own last input, when it is
repeated (a double click, a bouncing or a held key), and news from the table. Either way the input
is refused. Different keys typed ahead are neither, and run in their order.
"""

from collections.abc import Callable
from typing import NamedTuple

from bertha_core.engine.refusal import Refusal
from bertha_tui.app.controls import Command
from bertha_tui.app.spans import Target
from bertha_tui.terminal.keys import Click, Key

# Longer than a double click, and than the pause before a held key repeats (0.66 s under X11).
REPEAT_SECONDS = 0.7
# Longer than the gap between a held key's repeats.
HELD_SECONDS = 0.25
# The time to see a change and hold back a finger, with a trip over the network.
REACTION_SECONDS = 0.5

Press = Key | Click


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
        self._last: tuple[Press, Command | None] | None = None
        self._repeats_until = 0.0
        self._changes: list[_Change] = []

    def note_change(self, before: Meanings, after: Meanings, now: float) -> None:
        """News has been drawn, which nobody at this keyboard asked for."""
        self._changes = [each for each in self._changes if each.seen_by > now]
        self._changes.append(_Change(now + REACTION_SECONDS, before, after))

    def note_press(self, press: Press, command: Command | None) -> None:
        self._last, self._repeats_until = (press, command), press.time + REPEAT_SECONDS

    def check(self, press: Press, meaning_of: Callable[[Press], Command | None]) -> None:
        """Refuse a press whose meaning has changed faster than a person can follow."""
        if self._last and press.time < self._repeats_until:
            earlier, meant = self._last
            if _is_repeat(earlier, press) and meaning_of(earlier) != meant:
                self._repeats_until = max(self._repeats_until, press.time + HELD_SECONDS)
                raise Refusal(
                    "repeated", "That came twice and counted once. To go on, press it again."
                )
        for change in self._changes:
            if press.time < change.seen_by and _was_changed(press, change):
                raise Refusal("changed", "The screen changed just then, so nothing was done.")


def _is_repeat(earlier: Press, later: Press) -> bool:
    if isinstance(earlier, Click) and isinstance(later, Click):
        return abs(earlier.x - later.x) <= 2 and abs(earlier.y - later.y) <= 1
    return earlier == later


def _was_changed(press: Press, change: _Change) -> bool:
    _, before, after = change
    if isinstance(press, Click):
        target = before.target_at(press.x, press.y)
        return target is not None and target != after.target_at(press.x, press.y)
    name = press.name if press.name in before.keys else press.name.lower()
    return name in before.keys and name in after.keys and before.keys[name] != after.keys[name]
