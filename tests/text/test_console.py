import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.limits import Limits
from bertha_core.hub.players.visitor import Visitor
from bertha_tui.terminal.keys import Key
from bertha_tui.terminal.line_editor import LineEditor
from bertha_tui.terminal.width import text_width
from bertha_tui.text.console import Console, Echo, Signal
from bertha_tui.transport.connection import Connection, Login


class Wire:
    echoed = ""

    def write(self, data):
        self.echoed += data.decode()

    def backlog(self):
        return 0


async def typed(keys, term="xterm"):
    """The lines that these keys make, and what was echoed."""
    wire, lines = Wire(), []
    connection = Connection(wire, Login(Visitor("here"), term=term), Limits(paste_length=20))
    connection.feed(keys.encode())
    connection.feed_eof()
    console = Console(connection, lambda: None)
    while Signal.END not in lines:
        try:
            lines.append(await console.read())
        except Refusal as refusal:
            lines.append(refusal.code)
    return lines[:-1], wire.echoed


@pytest.mark.parametrize(
    ("keys", "lines"),
    [
        ("a\rb\nc\r\nd\r\0\ne\n", ["a", "b", "c", "d", "e"]),
        ("\ufeffdraw\r\n", ["draw"]),
        ("drew\x7f\baw\r", ["draw"]),
        ("\x7f\x7fhi\r", ["hi"]),
        ("oops\x15take\r", ["take"]),
        ("add 9s 3 \x172\r", ["add 9s 2"]),
        ("say teh\x1b\x7fthe\r", ["say the"]),
        ("9s\x1b[Hadd \x1b[F 2\r", ["add 9s 2"]),
        ("cafe\u0301\x7f\r", ["caf"]),
        ("d\x1b[Ar\x1bOBa\x1b[1;5Cw\x1b[15~\x1b[[A\r", ["draw"]),
        ("\x1b[200~hand\x1b[201~\r", ["hand"]),
        ("hand\x1b[\r", ["hand"]),
        ("a\x07\u202eb\tc\r", ["ab c"]),
        ("half\x03\x03", ["dropped", Signal.INTERRUPT]),
        ("x\x04\r\x04y\r", ["x"]),
        ("x" * 21 + "\rok\r", ["too_long"]),  # An unmarked paste is skipped whole.
        ("away\r\r\r", ["away"]),
        ("discard k", []),
    ],
)
async def test_keys_become_lines(keys, lines):
    assert (await typed(keys))[0] == lines


async def test_a_script_goes_on_after_a_line_that_is_too_long():
    assert (await typed("x" * 21 + "\nok\n", term=None))[0] == ["too_long", "ok"]


async def test_a_script_keeps_its_blank_lines_and_its_last_line():
    assert await typed("a\n\nb", term=None) == (["a", "", "b"], "")


async def test_backspace_rubs_out_both_columns_of_a_wide_letter():
    assert (await typed("a花\x7f"))[1] == "a花\b\b  \b\b"


async def test_no_keys_make_the_echo_drive_a_terminal():
    _, echoed = await typed("a\x1b[200~\x1b[2J\x9b\x07\x1b[201~\x1b[D\x1bc\x0e\x1b]0;x\x07b\r")
    assert {char for char in echoed if not char.isprintable()} == set("\b\r\n")


EDITS = ["left", "right", "home", "end", "backspace", "delete", "ctrl+w", "ctrl+u", "ctrl+k"]


@given(st.lists(st.sampled_from([*EDITS, "a", "b", " ", "花", "one two three"]), max_size=30))
def test_the_cursors_row_always_shows_the_line_around_the_cursor(presses):
    editor, echo, screen = LineEditor(99), Echo(), pyte.Screen(11, 3)
    for press in presses:
        if press in EDITS:
            editor.press(Key(press))
        else:
            editor.insert(press)
        pyte.Stream(screen).feed(echo.update(editor.text, editor.cursor, 10))
        cells = [screen.buffer[screen.cursor.y][x].data for x in range(11)]
        before, after = "".join(cells[: screen.cursor.x]), "".join(cells[screen.cursor.x :])
        assert editor.text[: editor.cursor].endswith(before)
        assert editor.text[editor.cursor :].startswith(after.rstrip())
        if text_width(editor.text) <= 10 and not screen.cursor.y:
            assert (before + after).rstrip() == editor.text.rstrip()
