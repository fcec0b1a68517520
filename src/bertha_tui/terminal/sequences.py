"""What one whole character or escape sequence means. Whatever is not listed means nothing.

The encodings are those of xterm's "Control Sequences", rxvt's manual, the Linux console and kitty's
keyboard protocol. Sequences are written here without their leading Escape.
"""

import re
import sys

from bertha_tui.terminal.keys import Click, Input, Key, Wheel, is_text

SHIFT, ALT, CTRL = 1, 2, 4
_MODIFIERS = {"shift": SHIFT, "alt": ALT, "ctrl": CTRL, "super": 8, "hyper": 16, "meta": 32}

_CONTROLS = {
    "\r": "enter", "\n": "enter", "\t": "tab", "\x7f": "backspace", "\b": "backspace",
    "\x1b": "escape",
}  # fmt: skip
_BY_LETTER = {
    "A": "up", "B": "down", "C": "right", "D": "left", "H": "home", "F": "end",
    "P": "f1", "Q": "f2", "R": "f3", "S": "f4",
}  # fmt: skip
_BY_NUMBER = {
    1: "home", 2: "insert", 3: "delete", 4: "end", 5: "pageup", 6: "pagedown", 7: "home", 8: "end",
    11: "f1", 12: "f2", 13: "f3", 14: "f4", 15: "f5", 17: "f6", 18: "f7", 19: "f8", 20: "f9",
    21: "f10", 23: "f11", 24: "f12",
}  # fmt: skip
_RXVT_ENDINGS = {"~": 0, "$": SHIFT, "^": CTRL, "@": CTRL | SHIFT}
_IRREGULAR = {
    "OM": "enter", "[Z": "shift+tab",
    "[[A": "f1", "[[B": "f2", "[[C": "f3", "[[D": "f4", "[[E": "f5",
    "[a": "shift+up", "[b": "shift+down", "[c": "shift+right", "[d": "shift+left",
    "Oa": "ctrl+up", "Ob": "ctrl+down", "Oc": "ctrl+right", "Od": "ctrl+left",
}  # fmt: skip

# Kitty may add the kind of event to the modifiers: 1 is a press, 2 a repeat and 3 a release.
_HELD = r"(?P<held>[1-9][0-9]{0,2})(?::[12])?"
_LETTER_KEY = re.compile(rf"(?:\[|O|(?:\[1;|O1;|O){_HELD})(?P<letter>[A-Z])")
_NUMBER_KEY = re.compile(rf"\[(?P<number>[0-9]{{1,2}})(?:;{_HELD})?(?P<ending>[~$^@])")
_CSI_U = re.compile(rf"\[(?P<code>[0-9]{{1,7}})(?::[0-9:]*)?(?:;(?:{_HELD})?(?:;[0-9:]*)?)?u")
_OTHER_KEY = re.compile(rf"\[27;{_HELD};(?P<code>[0-9]{{1,7}})~")
_MOUSE = re.compile(r"\[(?P<sgr><?)([0-9]{1,3});([0-9]{1,4});([0-9]{1,4})M")

_LEFT_BUTTON = 0
_WHEEL_STEPS = {64: -1, 65: 1}
_MOUSE_MODIFIERS = 4 | 8 | 16
# The older mouse encodings add this to each number, to make it printable.
_MOUSE_OFFSET = 32


def character_key(character: str, held: int = 0) -> Key | None:
    """The key that sent one character, with these modifiers held."""
    if character in _CONTROLS:
        return _named(_CONTROLS[character], held)
    if "\x01" <= character <= "\x1a":
        return _named(chr(ord(character) + 0x60), held | CTRL)
    if (byte := raw_byte(character)) is not None:
        return character_key(chr(byte - 0x80), held | ALT)  # Alt, sent as the eighth bit.
    if not is_text(character):
        return None
    if held == SHIFT and len(character.upper()) == 1:
        return Key.typed(character.upper())
    if not held:
        return Key.typed(character)
    if character.isupper():
        held |= SHIFT
    return _named(Key.typed(character).name.lower(), held)


def sequence_input(sequence: str, held: int = 0) -> Input | None:
    """What a CSI or SS3 sequence stands for, with these modifiers held besides its own."""
    if sequence in _IRREGULAR:
        return _named(_IRREGULAR[sequence], held)
    if sequence.startswith("[M"):
        button, x, y = ((raw_byte(each) or ord(each)) - _MOUSE_OFFSET for each in sequence[2:])
        return _mouse(button, x, y)
    if found := _MOUSE.fullmatch(sequence):
        button, x, y = map(int, found.groups()[1:])
        return _mouse(button if found["sgr"] else button - _MOUSE_OFFSET, x, y)
    if found := _CSI_U.fullmatch(sequence) or _OTHER_KEY.fullmatch(sequence):
        code = int(found["code"])
        return character_key(chr(code), held | _held(found)) if code <= sys.maxunicode else None
    if found := _LETTER_KEY.fullmatch(sequence):
        if sequence.startswith("[") and sequence.endswith("R"):
            return None  # A report of the cursor's place looks the same as F3.
        return _named(_BY_LETTER.get(found["letter"]), held | _held(found))
    if found := _NUMBER_KEY.fullmatch(sequence):
        held |= _held(found) | _RXVT_ENDINGS[found["ending"]]
        return _named(_BY_NUMBER.get(int(found["number"])), held)
    return None


def raw_byte(character: str) -> int | None:
    """The byte, if this is how "surrogateescape" decodes one that is not UTF-8."""
    return ord(character) - 0xDC00 if "\udc80" <= character <= "\udcff" else None


def _held(found: re.Match[str]) -> int:
    return (int(found["held"] or 1) - 1) & sum(_MODIFIERS.values())  # Not Caps Lock or Num Lock.


def _named(name: str | None, held: int) -> Key | None:
    if name is None:
        return None
    *modifiers, key = name.split("+")
    modifiers += [modifier for modifier, bit in _MODIFIERS.items() if held & bit]
    return Key("+".join([*sorted(set(modifiers)), key]))


def _mouse(button: int, x: int, y: int) -> Click | Wheel | None:
    if x < 1 or y < 1:
        return None  # Further out than the oldest encoding can count.
    if step := _WHEEL_STEPS.get(button & ~_MOUSE_MODIFIERS):
        return Wheel(x - 1, y - 1, step)
    return Click(x - 1, y - 1) if button == _LEFT_BUTTON else None
