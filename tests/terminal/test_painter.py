import subprocess

import pyte
from hypothesis import given
from hypothesis import strategies as st
from rich.style import Style

from bertha_tui.terminal.look import Look
from bertha_tui.terminal.painter import Painter
from bertha_tui.terminal.width import text_width
from tests.support.terminal import need

COLUMNS, ROWS = 12, 3
REST = "\x1b[m\x1b[3;12H"
STYLES = [None, Style(color="red"), Style(color="#102030", bgcolor="#ffdf87", bold=True)]

texts = st.lists(st.sampled_from(["a", " ", "♥", "李", "😀", "q\u0303", "री"]), max_size=8).map(
    "".join
)
runs = st.lists(st.tuples(texts, st.sampled_from(STYLES)), max_size=3)
puts = st.tuples(st.integers(0, COLUMNS), st.integers(0, ROWS), runs)
looks = st.builds(
    Look, st.sampled_from(["true", "256", "16", "none"]), st.sampled_from(["unicode", "ascii"])
)


def shown(frames):
    screen = pyte.Screen(COLUMNS, ROWS)
    pyte.Stream(screen).feed("".join(frames))
    return [[screen.buffer[y][x] for x in range(COLUMNS)] for y in range(ROWS)]


def painter_for(look):
    painter = Painter(look)
    painter.reset(COLUMNS, ROWS)
    return painter


@given(looks, st.lists(st.lists(puts, max_size=4), max_size=8))
def test_the_clients_screen_always_equals_a_full_repaint(look, updates):
    diffing, frames = painter_for(look), []
    for count, update in enumerate(updates, 1):
        for put in update:
            diffing.put(*put)
        frames.append(diffing.frame())
        whole = painter_for(look)
        for put in (put for each in updates[:count] for put in each):
            whole.put(*put)
        assert shown(frames) == shown([whole.frame()])


def test_only_what_changed_is_sent():
    painter = painter_for(Look("16"))
    painter.put(0, 1, [("ten of ♥", STYLES[1])])
    painter.frame()
    painter.put(0, 1, [("two of ♥", STYLES[1])])
    assert painter.frame() == "\x1b[2;2H\x1b[0;31mwo" + REST
    assert painter.frame() == ""


@given(looks, st.lists(puts, max_size=6))
def test_a_resent_screen_is_whole_without_the_frames_before_it(look, update):
    painter = painter_for(look)
    for put in update:
        painter.put(*put)
    first = painter.frame()
    painter.resend()
    assert shown(["scribble", painter.frame()]) == shown([first])


def test_no_control_character_gets_through():
    painter = painter_for(Look("none"))
    painter.frame()
    painter.put(0, 0, [("a\x1b[2J\x9b\u202e\x07b", None)])
    assert painter.frame() == "\x1b[1;1H\x1b[0ma[2Jb" + REST


def test_ascii_keeps_every_column():
    painter = painter_for(Look("none", "ascii"))
    painter.put(0, 0, [("10♥ é李 ▶", None)])
    assert "".join(cell.data for cell in shown([painter.frame()])[0]) == "10h e?? >   "


@given(looks, st.lists(puts, max_size=6))
def test_a_connection_dropped_after_any_frame_leaves_a_usable_shell(look, updates):
    painter, screen = painter_for(look), pyte.Screen(COLUMNS, ROWS)
    for put in updates:
        painter.put(*put)
        pyte.Stream(screen).feed(painter.frame())
        assert pyte.modes.DECAWM in screen.mode
        assert not screen.cursor.hidden
        assert screen.cursor.attrs == screen.default_char


def test_a_long_frame_hides_the_cursor_only_while_it_is_drawn():
    painter = Painter(Look())
    painter.reset(80, 24)
    for y in range(24):
        painter.put(0, y, [("x" * 80, None)])
    frame = painter.frame()
    assert frame.startswith("\x1b[?25l\x1b[?7l")
    assert frame.endswith("\x1b[?7h\x1b[m\x1b[24;80H\x1b[?25h")


def test_the_cursor_moves_though_no_cell_changes():
    painter = painter_for(Look())
    painter.frame()
    painter.cursor = (4, 0)
    assert painter.frame().endswith("\x1b[1;5H")
    assert painter.frame() == ""


@given(looks, texts)
def test_text_takes_as_many_cells_as_its_width_says(look, text):
    painter = Painter(look)
    painter.reset(40, 1)
    painter.put(0, 0, [(text, None), ("|", None)])
    screen = pyte.Screen(40, 1)
    pyte.Stream(screen).feed(painter.frame())
    assert screen.buffer[0][text_width(text)].data == "|"


def test_a_terminal_that_parts_a_family_keeps_its_columns_and_no_trace():
    painter, screen = painter_for(Look()), pyte.Screen(COLUMNS, ROWS)
    for text in ("👨\u200d👩\u200d👧   |", "ab   |"):
        painter.put(0, 0, [(text, None)])
        pyte.Stream(screen).feed(painter.frame().replace("\u200d", ""))
        assert screen.buffer[0][5].data == "|"
        assert ("👩" in screen.display[0]) == ("👩" in text)


def test_a_real_terminal_keeps_every_vowel_sign(tmp_path):
    need("tmux")
    names = ["श्रीमती|", "தமிழ்நாடு|", "বাংলা|"]
    painter = painter_for(Look())
    for y, name in enumerate(names):
        painter.put(0, y, [(name, None)])
    (tmp_path / "frame").write_text(painter.frame())
    # The terminal answers the question after the frame only when it has drawn the frame.
    script = r"stty -echo; cat frame; printf '\033[5n'; read -d n; tmux wait -S drawn; read"
    tmux = ["tmux", "-u", "-f", "/dev/null", "-S", "socket"]
    steps = ["new", "-d", "bash", "-c", script, ";", "wait", "drawn", ";", "capture-pane", "-p"]
    done = subprocess.run(
        [*tmux, *steps, ";", "kill-server"], cwd=tmp_path, capture_output=True, check=True
    )
    assert done.stdout.decode().split() == names
