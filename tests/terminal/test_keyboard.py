import pytest
from hypothesis import given
from hypothesis import strategies as st

from bertha_tui.terminal.keyboard import Click, Key, Keyboard, Paste

CASES = [
    (b"x\r\n\x7f", [Key("x"), Key("enter"), Key("backspace")]),
    (b"\x1b[C\x1bOD\x1b[1;2C", [Key("right"), Key("left"), Key("shift+right")]),
    (b"\x1bd", [Key("escape"), Key("d")]),
    (b"\x1b[<0;5;7M\x1b[<0;5;7m", [Click(4, 6)]),
    (b"\x1b[M %'\x1b[M#%'", [Click(4, 6)]),
    (b"\x1b[<65;5;7M", [Key("down")]),
    (b"\x1b[200~dx\x1b[A\r\x1b[201~y", [Paste("dx\x1b[A\r"), Key("y")]),
    (b"\x1b[200~" + b"x" * 50 + b"\x1b[201~y", [Paste(None), Key("y")]),
    (b"\x1b[48;60000;60000;0;0t\x1b[15~\x1b[[A\x1bOP\x1b[?1;2x", []),
    (b"\xff\xc3\xa9", [Key("é")]),
]


def read(chunks):
    keyboard = Keyboard(paste_length=20)
    return [(type(each), each) for chunk in chunks for each in keyboard.feed(chunk)]


@pytest.mark.parametrize(("data", "expected"), CASES)
def test_input_means_the_same_however_it_is_split(data, expected):
    expected = [(type(each), each) for each in expected]
    assert read([data]) == expected
    assert read(data[n : n + 1] for n in range(len(data))) == expected


@given(st.lists(st.binary(max_size=20) | st.sampled_from([data for data, _ in CASES])))
def test_any_bytes_leave_the_keyboard_working(chunks):
    assert read([*chunks, b"\x1b[201~    \x1b[201~q"])[-1] == (Key, Key("q"))
