"""Every key of the common terminals, as the system's terminfo has it, split in every way."""

import re
import subprocess
from itertools import combinations, pairwise

import pytest

from bertha_tui.terminal.key_parser import KeyParser
from bertha_tui.terminal.keys import LATE_TAIL, Key
from tests.support.terminal import need

TERMINALS = [
    "xterm", "xterm-256color", "xterm-color", "screen", "screen-256color", "tmux", "tmux-256color",
    "linux", "vt100", "vt102", "vt220", "rxvt", "rxvt-unicode", "rxvt-unicode-256color", "putty",
    "putty-256color", "konsole", "gnome", "vte", "alacritty", "kitty", "st", "iTerm2.app", "nsterm",
    "ms-terminal", "mintty", "cygwin", "Eterm", "mlterm", "teraterm", "ansi",
]  # fmt: skip
NAMES = {
    "kcuu1": "up", "kcud1": "down", "kcub1": "left", "kcuf1": "right", "khome": "home",
    "kend": "end", "kpp": "pageup", "knp": "pagedown", "kich1": "insert", "kdch1": "delete",
    "kbs": "backspace", "kent": "enter", "kcbt": "tab",
    "kUP": "up", "kDN": "down", "kLFT": "left", "kRIT": "right", "kHOM": "home", "kEND": "end",
    "kPRV": "pageup", "kNXT": "pagedown", "kIC": "insert", "kDC": "delete",
}  # fmt: skip
ESCAPE, NEXT = Key("escape"), Key("q", "q")
# The Mac's terminals send Alt and an arrow as the very bytes of Escape and then another key. Only
# time tells the two apart, so no front end lets one Escape close a line that holds text.
ESCAPE_AND_A_KEY = re.compile(rb"\x1b(\x1b.+|[bf])")
ESCAPES = {"E": "\x1b", "r": "\r", "n": "\n", "s": " ", "t": "\t", "b": "\b"}


def unescaped(found):
    if found["control"]:
        return chr(ord(found["control"]) ^ 0x40)
    if found["octal"]:
        return chr(int(found["octal"], 8))
    return ESCAPES.get(found["letter"], found["letter"])


def keys_of(terminal):
    need("infocmp")
    entry = subprocess.run(["infocmp", "-1x", terminal], capture_output=True, text=True)
    assert entry.returncode == 0, "These entries come with the ncurses-term package."
    pattern = r"\^(?P<control>.)|\\(?P<octal>[0-7]{3})|\\(?P<letter>.)"
    return {
        capability: re.sub(pattern, unescaped, value).encode("latin-1")
        for capability, value in re.findall(r"^\t(k\w+)=(.*),$", entry.stdout, re.MULTILINE)
        if capability != "kmous"  # Only the start of a mouse report.
    }


def parsed(pieces, gap=0.0):
    """What the pieces give. The key pressed after them must come through untouched."""
    parser = KeyParser(paste_length=20)
    inputs = [each for n, piece in enumerate(pieces) for each in parser.feed(piece, n * gap)]
    assert parser.feed(b"q", len(pieces) * gap) == [NEXT], pieces
    return inputs


def splits(data):
    for count in range(len(data)):
        for cuts in combinations(range(1, len(data)), count):
            yield [data[start:end] for start, end in pairwise((0, *cuts, len(data)))]


@pytest.mark.parametrize("terminal", TERMINALS)
def test_every_key_is_itself_or_nothing(terminal):
    keys = keys_of(terminal)
    for capability, data in keys.items():
        inputs = parsed([data])
        assert len(inputs) <= 1, capability
        assert not any(key.character for key in inputs), capability
        name = NAMES.get(capability) or NAMES.get(capability[:-1])
        if name and inputs and data not in (b"\x1bb", b"\x1bf"):  # These are Alt+B and Alt+F.
            assert inputs[0].name.split("+")[-1] == name, capability
    for arrow in ("kcuu1", "kcud1", "kcub1", "kcuf1"):
        assert parsed([keys[arrow]]) == [Key(NAMES[arrow])]


@pytest.mark.parametrize("terminal", TERMINALS)
def test_tab_after_escape_is_tab_unless_the_two_are_one_of_the_terminals_keys(terminal):
    parser = KeyParser(paste_length=20, term=terminal)
    inputs = parser.feed(b"\x1b", 0) + parser.feed(b"\t", 0.5)
    is_a_key = b"\x1b\t" in keys_of(terminal).values()
    assert inputs == [ESCAPE, LATE_TAIL if is_a_key else Key("tab")]


def test_no_split_and_no_delay_makes_another_key():
    every_key = {data for terminal in TERMINALS for data in keys_of(terminal).values()}
    assert len(every_key) > 250
    for data in sorted(every_key):
        whole = parsed([data])
        for pieces in splits(data):
            assert parsed(pieces, gap=0.01) == whole, pieces
            late = [whole, [], [ESCAPE, LATE_TAIL]]
            if len(pieces[0]) == 1 and ESCAPE_AND_A_KEY.fullmatch(data):
                late += [[ESCAPE, *parsed([data[1:]])], [ESCAPE, ESCAPE, LATE_TAIL]]
            assert parsed(pieces, gap=0.5) in late, pieces
