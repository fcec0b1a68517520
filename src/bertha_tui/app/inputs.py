"""Hands each key, click and paste to Textual, if it is one that the player meant."""

import re
from functools import partial

from textual import events
from textual.errors import NoWidget

from bertha_core.client.outcomes import LINE_BREAK
from bertha_core.engine.refusal import Refusal
from bertha_tui.app.gestures import Command, GestureGuard, Press
from bertha_tui.app.screens.base import BerthaScreen
from bertha_tui.terminal.keys import LATE_TAIL, Click, Input, Key, Paste, Wheel
from bertha_tui.terminal.line_editor import one_line
from bertha_tui.terminal.width import is_inside_emoji

_WHEEL_ROWS = 3
_LEFT_BUTTON = 1


async def deliver(
    arrived: Input, screen: BerthaScreen, guard: GestureGuard, paste_length: int
) -> None:
    """Post the input to the app as an event, or raise a refusal that says why it does nothing."""
    state = screen.state
    if isinstance(arrived, Paste) or (
        isinstance(arrived, Key) and (arrived.character or "").strip()
    ):
        await screen.open_line()
        if isinstance(screen.app.screen, BerthaScreen):
            screen = screen.app.screen
    if screen.line and arrived != Key("escape"):
        screen.line.is_escape_pending = False
    undo_escape, state.undo_escape = state.undo_escape, None
    match arrived:
        case Key(LATE_TAIL.name):  # What seemed to be Escape was the start of another key.
            state.message = None
            if undo_escape:
                await undo_escape()
        case Wheel(step=step):
            screen.action_scroll(step * _WHEEL_ROWS)
        case Paste(None):
            raise Refusal("too_long", f"A paste can have at most {paste_length} characters.")
        case Paste(str(text)):
            if not screen.line:
                raise Refusal("no_line", "Nothing here takes text, so the paste was dropped.")
            state.message = None
            if screen.line.takes_lines:
                text = re.sub(r"\r\n?|\n", f" {LINE_BREAK} ", text)
            screen.app.post_message(events.Paste(one_line(text)))
        case Key() if _edits_line(screen, arrived):
            state.message = None
            guard.note_press(arrived, None)
            screen.app.post_message(event_for(arrived))
        case Key() | Click():
            await _press(arrived, screen, guard)


def event_for(press: Press) -> events.Event:
    if isinstance(press, Key):
        if press.character and is_inside_emoji(press.character):  # Textual drops it as a key.
            return events.Paste(press.character)
        return events.Key(press.name, press.character)
    x, y = press.x, press.y
    return events.Click(None, x, y, 0, 0, _LEFT_BUTTON, shift=False, meta=False, ctrl=False)


def _edits_line(screen: BerthaScreen, key: Key) -> bool:
    if not screen.line or key.character:
        return screen.line is not None
    active = screen.keys_in_force.get(key.name)
    return active is not None and active.node is screen.line


async def _press(press: Press, screen: BerthaScreen, guard: GestureGuard) -> None:
    command = command_for(screen, press)
    if isinstance(press, Click) or (command and not screen.is_harmless(command)):
        can_hurry = command is not None and screen.can_hurry(command)
        if not guard.admits(press, partial(command_for, screen), can_hurry=can_hurry):
            return
    guard.note_press(press, command)
    if command is None:
        raise Refusal("no_such_key", _why_nothing(press))
    screen.before_command(command)
    if not command.enabled:
        await screen.explain_disabled(command)
    elif isinstance(press, Key):
        screen.app.post_message(event_for(_as_bound(screen, press)))
    else:
        screen.app.post_message(event_for(press))


def command_for(screen: BerthaScreen, press: Press) -> Command | None:
    """What a press would do just now. A key that `check_action` forbids has a disabled command."""
    if isinstance(press, Click):
        return _click_command(screen, press)
    name = _as_bound(screen, press).name
    if active := screen.keys_in_force.get(name):
        return screen.command(active.binding.action)
    commands = [screen.command(action) for action in _declared_actions(screen, name)]
    return next((each for each in reversed(commands) if not each.enabled), None)


def _click_command(screen: BerthaScreen, click: Click) -> Command | None:
    if target := screen.target_at(click.x, click.y):
        action = screen.action_for(target)
        return screen.command(action) if action else None
    try:
        widget, _ = screen.get_widget_at(click.x, click.y)
    except NoWidget:
        return None
    return Command("click", subject=id(widget)) if widget.can_focus else None


def _declared_actions(screen: BerthaScreen, key: str) -> list[str]:
    bindings = screen.own_bindings()
    return [binding.action for binding in bindings if key in binding.key.split(",")]


def _as_bound(screen: BerthaScreen, key: Key) -> Key:
    """A capital with no binding of its own is its small letter, so Caps Lock does no harm."""
    if key.name == key.name.lower() or _declared_actions(screen, key.name):
        return key
    return Key(key.name.lower(), key.name.lower(), key.time)


def _why_nothing(press: Press) -> str:
    if isinstance(press, Click):
        return "There is nothing to click there."
    typed = press.character or ""
    if typed.isalpha() and not typed.isascii():
        return f'"{typed}" is not a key here. Switch to Latin letters, or use arrows and Enter.'
    name = f'"{typed}"' if typed.strip() else press.name.title()
    return f"{name} does nothing here. The keys are in the bottom line."
