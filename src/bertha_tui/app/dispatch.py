"""Takes each input to the one command that it means, or says why it means none."""

from functools import partial

from bertha_core.engine.refusal import Refusal
from bertha_tui.app.controls import Command, Controls
from bertha_tui.app.gestures import GestureGuard, Press
from bertha_tui.app.page import Page
from bertha_tui.app.typed_line import TypedLine
from bertha_tui.terminal.keys import LATE_TAIL, Click, Input, Key, Paste, Wheel

_WHEEL_ROWS = 3


async def dispatch(arrived: Input, page: Page, guard: GestureGuard, paste_length: int) -> None:
    controls = page.controls
    if controls.line and arrived != Key("escape"):
        controls.line.is_escape_pending = False
    undo_escape, page.state.undo_escape = page.state.undo_escape, None
    match arrived:
        case Key(LATE_TAIL.name):  # What seemed to be Escape was the start of another key.
            page.state.message = None
            if undo_escape:
                await undo_escape()
        case Wheel(step=step):
            page.scroll_rows(step * _WHEEL_ROWS)
        case Paste(None):
            raise Refusal("too_long", f"A paste can have at most {paste_length} characters.")
        case Paste(str(text)):
            if not controls.line:
                raise Refusal("no_line", "Nothing here takes text, so the paste was dropped.")
            page.state.message = None
            controls.line.insert(text)
            _edited(controls, controls.line)
        case Key() if controls.line and controls.takes(arrived) and controls.line.press(arrived):
            page.state.message = None
            guard.note_press(arrived, None)
            _edited(controls, controls.line)
        case Key() | Click():
            await _press(arrived, page, guard)


async def _press(press: Press, page: Page, guard: GestureGuard) -> None:
    controls, command = page.controls, _meaning(page, press)
    if isinstance(press, Click) or (command and not controls.is_harmless(command)):
        can_hurry = command is not None and controls.can_hurry(command)
        if not guard.admits(press, partial(_meaning, page), can_hurry=can_hurry):
            return
    guard.note_press(press, command)
    if command is None:
        raise Refusal("no_such_key", _why_nothing(press, controls))
    page.clear_message(command)
    await controls.perform(command)


def _meaning(page: Page, press: Press) -> Command | None:
    if isinstance(press, Key):
        return page.controls.command_for(press)
    target = page.target_at(press.x, press.y)
    return page.controls.command_at(target) if target else None


def _edited(controls: Controls, line: TypedLine) -> None:
    controls.line_changed()
    if line.overflowed:
        raise Refusal("too_long", f"This line is full at {len(line.text)} characters.")


def _why_nothing(press: Press, controls: Controls) -> str:
    if isinstance(press, Click):
        return "There is nothing to click there."
    typed = press.character or ""
    if typed.isalpha() and not typed.isascii():
        return f'"{typed}" is not a key here. Switch to Latin letters, or use arrows and Enter.'
    name = f'"{typed}"' if typed.strip() else press.name.title()
    return f"{name} does nothing here. The keys are in the bottom line."
