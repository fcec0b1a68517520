import pytest
from hypothesis import given
from hypothesis import strategies as st
from textual.binding import BindingsMap

from bertha_tui.terminal.key_parser import KeyParser
from bertha_tui.terminal.keys import LATE_TAIL, Click, Key, Paste, Wheel

ESCAPE, Q = Key("escape"), Key("q", "q")
CASES = [
    (b"D", Key("D", "D")),
    (b"?", Key("question_mark", "?")),
    ("в".encode(), Key("в", "в")),
    (b"\r\n", Key("enter")),
    (b"\r\0", Key("enter")),
    (b"\x17", Key("ctrl+w")),
    (b"\x1b\x7f", Key("alt+backspace")),
    (b"\xff", Key("alt+backspace")),
    (b"\x1bOD", Key("left")),
    (b"\x9bD", Key("left")),
    (b"\xc2\x9bD", Key("left")),
    (b"\x1b[1;2C", Key("shift+right")),
    (b"\x1b[1;7D", Key("alt+ctrl+left")),
    (b"\x1bO5D", Key("ctrl+left")),
    (b"\x1b[3$", Key("shift+delete")),
    (b"\x1b[d", Key("shift+left")),
    (b"\x1b[[A", Key("f1")),
    (b"\x1b[27u", ESCAPE),
    (b"\x1b[100;5u", Key("ctrl+d")),
    (b"\x1b[100:68;2u", Key("D", "D")),
    (b"\x1b[100;129u", Key("d", "d")),
    (b"\x1b[100;1:3u", None),
    (b"\x1b[9999999u", None),
    (b"\x1b[27;3;127~", Key("alt+backspace")),
    (b"\x1b[<0;5;7M", Click(4, 6)),
    (b"\x1b[<0;5;7m", None),
    (b"\x1b[<32;5;7M", None),
    (b"\x1b[32;5;7M", Click(4, 6)),
    (b"\x1b[M %'", Click(4, 6)),
    (b"\x1b[M#dx", None),
    (b"\x1b[M \x9bd", Click(122, 67)),
    (b"\x1b[M \xe4d", Click(195, 67)),
    (b"\x1b[M \xc3\xa4d", Click(195, 67)),
    (b"\x1b[M \0d", None),
    (b"\x1b[<65;5;7M", Wheel(4, 6, 1)),
    (b"\x1b[M`%'", Wheel(4, 6, -1)),
    (b"\x1b]11;rgb:dddd/0000/dddd\x07", None),
    (b"\x1b]11;rgb:dddd/0000/dddd\x1b\\", None),
    (b"\x1bP>|XTerm(379)\x1b\\", None),
    (b"\x90>|XTerm(379)\x9c", None),
    (b"\x1b_Gi=1;OK\x1b\\", None),
    (b"\x1b[?2026;2$y", None),
    (b"\x1b[1;5R", None),
    (b"\x1b[48;60000;60000;0;0t", None),
    (b"\x1b[" + b"1;" * 60 + b"d", None),
    (b"\x1b[200~dx\x1b[A\r\x1b\x1b[201~", Paste("dx\x1b[A\r\x1b")),
    (b"\x1b[200~" + b"x" * 50 + b"\x1b[201~", Paste(None)),
]


def parsed(pieces, gap=0.0):
    parser = KeyParser(paste_length=20)
    return [each for n, piece in enumerate(pieces) for each in parser.feed(piece, n * gap)]


def splits(data):
    yield [data[n : n + 1] for n in range(len(data))]
    for n in range(len(data)):
        yield [data[:n], data[n:]]


@pytest.mark.parametrize(("data", "meaning"), CASES)
def test_input_means_the_same_however_it_is_split(data, meaning):
    for pieces in splits(data):
        assert parsed([*pieces, b"q"], gap=0.01) == ([meaning, Q] if meaning else [Q])


# Escape and then Backspace are two keys that people press: see the test of those.
@pytest.mark.parametrize(("data", "meaning"), [each for each in CASES if each[0] != b"\x1b\x7f"])
def test_a_late_tail_gives_at_most_an_escape(data, meaning):
    for pieces in splits(data):
        *inputs, last = parsed([*pieces, b"q"], gap=0.5)
        assert last == Q
        tail = meaning if isinstance(meaning, Paste) else LATE_TAIL
        assert inputs in ([], [meaning], [ESCAPE, tail])


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (b"\x1bd", "alt+d"),
        (b"\x1bD", "alt+shift+d"),
        (b"\x1b\r", "alt+enter"),
        (b"\x1b\x1b[D", "alt+left"),
        ("\x1bв".encode(), "alt+в"),
        (b"\xe4", "alt+d"),
    ],
)
def test_alt_and_a_key_types_nothing(data, name):
    for pieces in splits(data):
        assert parsed([*pieces, b"q"], gap=0.01) == [Key(name), Q]


@pytest.mark.parametrize("start", [b"\x1b[", b"\x1bO", b"\x1b]", b"\x1bP", b"\x1b]1", b"\x1b[1;"])
def test_an_unfinished_sequence_never_swallows_ctrl_c(start):
    assert parsed([start, b"\x03q"], gap=1) == [Key("ctrl+c"), Q]


def test_keys_pressed_after_escape_are_themselves():
    assert parsed([b"\x1b", b"q"], gap=0.2) == [ESCAPE, Q]
    assert parsed([b"\x1b", b"\x1b", b"\x1b[A"], gap=0.2) == [ESCAPE, ESCAPE, Key("up")]
    assert parsed([b"\x1b", b"O", b"l"], gap=5) == [ESCAPE, Key("O", "O"), Key("l", "l")]


@pytest.mark.parametrize("backspace", [b"\x7f", b"\b"])
def test_backspace_soon_after_escape_is_backspace(backspace):
    assert parsed([b"\x1b", backspace], gap=0.5) == [ESCAPE, Key("backspace")]


def test_a_tail_in_one_piece_is_swallowed_however_late():
    assert parsed([b"\x1b", b"[d", b"q"], gap=600) == [ESCAPE, LATE_TAIL, Q]


def test_each_input_has_the_time_of_its_own_bytes():
    assert [each.time for each in parsed([b"a", b"\x1b", b"b\x1b[<0;1;1M"], gap=1)] == [0, 1, 2, 2]


def test_names_are_those_of_textuals_bindings():
    for character in set(map(chr, range(33, 127))) - {","}:
        (key,) = parsed([character.encode()])
        assert list(BindingsMap([(character, "act")]).key_to_bindings) == [key.name]


@given(st.lists(st.binary(max_size=20) | st.sampled_from([data for data, _ in CASES])))
def test_any_bytes_leave_the_parser_working(pieces):
    assert parsed([*pieces, b"\x1b[201~\r\r\r\rq"])[-1] == Q


def test_a_scripts_text_comes_whole_and_its_codes_are_still_not_text():
    parser = KeyParser(10, has_pty=False)
    assert parser.feed(b"say hello\r\n" + b"x" * 1000, 0) == [
        Paste("say hello"),
        Key("enter"),
        Paste("x" * 1000),
    ]
    assert parser.feed(b"\x1b[Cy\n", 0) == [Key("right"), Key.typed("y"), Key("enter")]
