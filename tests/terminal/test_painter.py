import pyte
from hypothesis import given
from hypothesis import strategies as st
from rich.segment import Segment
from rich.style import Style

from bertha_tui.terminal.look import Look
from bertha_tui.terminal.painter import Painter

COLUMNS, ROWS = 12, 3
STYLES = [None, Style(color="red"), Style(color="#102030", bgcolor="#ffdf87", bold=True)]

texts = st.lists(st.sampled_from(["a", " ", "♥", "李", "😀", "q\u0303"]), max_size=8).map("".join)
segments = st.lists(st.builds(Segment, texts, st.sampled_from(STYLES)), max_size=3)
puts = st.tuples(st.integers(0, COLUMNS), st.integers(0, ROWS), segments)
looks = st.builds(
    Look, st.sampled_from(["true", "256", "16", "none"]), st.sampled_from(["unicode", "ascii"])
)


def shown(frames):
    screen = pyte.Screen(COLUMNS, ROWS)
    pyte.Stream(screen).feed("\x1b[?7l" + "".join(frames))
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
    painter.put(0, 1, [Segment("ten of ♥", STYLES[1])])
    painter.frame()
    painter.put(0, 1, [Segment("two of ♥", STYLES[1])])
    assert painter.frame() == "\x1b[2;2H\x1b[0;31mwo"
    assert painter.frame() == ""


def test_no_control_character_gets_through():
    painter = painter_for(Look("none"))
    painter.frame()
    painter.put(0, 0, [Segment("a\x1b[2J\x9b\u202e\x07b")])
    assert painter.frame() == "\x1b[1;1H\x1b[0ma[2Jb"


def test_ascii_keeps_every_column():
    painter = painter_for(Look("none", "ascii"))
    painter.put(0, 0, [Segment("10♥ é李 ▶")])
    assert "".join(cell.data for cell in shown([painter.frame()])[0]) == "10h e?? >   "
