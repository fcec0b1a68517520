import pytest
from hypothesis import given
from hypothesis import strategies as st

from bertha_tui.terminal.keys import Key
from bertha_tui.terminal.line_editor import LineEditor
from bertha_tui.terminal.width import cropped, text_width


@pytest.mark.parametrize(
    ("before", "key", "after"),
    [
        ("ab|c", "home", "|abc"),
        ("ab|c", "ctrl+a", "|abc"),
        ("a|bc", "end", "abc|"),
        ("a|bc", "ctrl+e", "abc|"),
        ("|a", "left", "|a"),
        ("a|", "right", "a|"),
        ("|a", "backspace", "|a"),
        ("a|", "delete", "a|"),
        ("wait for teh|", "alt+backspace", "wait for |"),
        ("one, two-fold |x", "alt+backspace", "one, two-|x"),
        ("one, two-fold |x", "ctrl+w", "one, |x"),
        ("one |two", "ctrl+u", "|two"),
        ("one |two", "ctrl+k", "one |"),
        ("one| two three", "alt+d", "one| three"),
        ("one two|", "ctrl+left", "one |two"),
        ("|one two", "alt+f", "one| two"),
        ("aq\u0303|", "backspace", "a|"),
        ("|q\u0303a", "delete", "|a"),
        ("श्रीमती|", "left", "श्रीम|ती"),
        ("जी श्रीमती|", "alt+backspace", "जी |"),
        ("a👍🏽|", "backspace", "a|"),
    ],
)
def test_editing_keys(before, key, after):
    editor = LineEditor(40, before.replace("|", ""))
    editor.cursor = before.index("|")
    assert editor.press(Key(key))
    assert f"{editor.text[: editor.cursor]}|{editor.text[editor.cursor :]}" == after


@pytest.mark.parametrize("name", ["enter", "escape", "up", "tab", "alt+x", "ctrl+c"])
def test_other_keys_are_left_to_the_caller(name):
    editor = LineEditor(9, "Ann", offered=True)
    assert not editor.press(Key(name))
    assert (editor.text, editor.offered) == ("Ann", True)


def test_typing_replaces_an_offer_unless_it_has_been_edited():
    replaced, edited = LineEditor(9, "Ann", offered=True), LineEditor(9, "Ann", offered=True)
    edited.press(Key("home"))
    for editor in (replaced, edited):
        editor.press(Key.typed("J"))
    assert (replaced.text, edited.text) == ("J", "JAnn")


def test_a_paste_is_one_plain_line_within_the_limit():
    editor = LineEditor(8)
    editor.insert("a\r\nb\t\x1b\u202ec")
    assert (editor.text, editor.overflowed) == ("a b c", False)
    editor.insert("defg")
    assert (editor.text, editor.overflowed) == ("a b cdef", True)
    editor.press(Key("backspace"))
    assert not editor.overflowed


@given(
    st.lists(st.sampled_from(["a", "李", "q\u0303", "री"])), st.integers(0, 9), st.integers(2, 9)
)
def test_the_window_fits_and_shows_the_letter_under_the_cursor(letters, back, width):
    editor = LineEditor(999, "".join(letters))
    for _ in range(back):
        editor.press(Key("left"))
    shown, column = editor.window(width)
    before = cropped(shown, column)
    assert text_width(shown) <= width
    assert text_width(before) == column < width
    assert editor.text[: editor.cursor].endswith(before)
    assert shown[len(before) :][:1] == editor.text[editor.cursor :][:1]
