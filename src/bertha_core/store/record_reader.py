"""Reading a game record, however it was mailed or saved, and checking all that it claims."""

import re
from collections import deque
from typing import NamedTuple
from unicodedata import category
from urllib.parse import unquote, unquote_plus

from bertha_core.engine.game import Game, apply, new_game
from bertha_core.engine.moves import NextDeal, Step
from bertha_core.engine.notation import read_step
from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.engine.rulebooks import read_rules, value_from_text
from bertha_core.engine.rules import HOUSE_RULES, MAX_SEATS, Rules
from bertha_core.engine.shuffle import SECRET_BYTES, Shuffler, commitment
from bertha_core.store.record import BY_BOT, FORMAT, VERSION, Record, lines_for
from bertha_core.store.textfile import read_mailed

MAX_RECORD_BYTES = 2_000_000

_TAG = re.compile(r'\[\s*(\w+)\s+"([^"]*)"\s*\]')
_OPENING = re.compile(r"\[\s*format\b", re.IGNORECASE)
# The rest of a wrapped move is cards, numbers and a lay's own words. No statement is only those.
_REST = re.compile(
    r"(?:(?:swap|set|run|add|low|high|\d+|(?:10|\w)[cdhs♣♦♥♠]|xj|\(stand-in\))(?:[ ,;]++|$))++",
    re.I,
)
_LONGEST_NAME = 40
_CUT_OFF = "the record stops here, before the end of the game."
_TYPOGRAPHY = str.maketrans("“”„", '"""', "\ufeff\u200b\x1a")


class _Line(NamedTuple):
    number: int
    text: str

    def fault(self, cause: str) -> Refusal:
        return Refusal("bad_record", f"Line {self.number}: {cause}")


def read_record_file(name: str) -> Record:
    """The checked record in a file or a saved mail. "-" is standard input."""
    return read_record(read_mailed(name, MAX_RECORD_BYTES))


def read_record(text: str) -> Record:
    """The record, once the engine has replayed its every move and re-derived its every deal."""
    lines = _lines(text)
    start, end = lines[0], lines[-1]
    if end is not start and not _is_ending(end.text):
        lines.pop()  # It was cut off, maybe in the middle of this line.
    tags: dict[str, list[_Line]] = {}
    while lines and lines[0].text.startswith("["):
        line = lines.popleft()
        if not (tag := _TAG.fullmatch(line.text)):
            raise line.fault(f'{quoted(line.text)} is not a tag of the form [Name "value"].')
        tags.setdefault(tag[1].lower(), []).append(_Line(line.number, tag[2].strip()))
    header = _Header(start, tags)
    header.check_format()
    if not lines:
        raise end.fault(_CUT_OFF)
    names, rules, shuffler = header.names(), header.rules(), header.shuffler()
    steps, stood_in = _steps(new_game(len(names), rules, shuffler), lines, end)
    game, date = _shown(header["Game"].text), _shown(header["Date"].text)
    return Record(game, date, names, rules, shuffler, steps, stood_in)


def _lines(text: str) -> deque[_Line]:
    """The record's statements: without the mail around it, its quote marks or its wrapping."""
    found: list[tuple[int, list[str]]] = []
    ended, text = False, text.encode(errors="replace").decode().translate(_TYPOGRAPHY)
    for number, raw in enumerate(re.split(r"\r{0,2}\n|\r", text), 1):
        line = " ".join(raw.split()).lstrip("> ")
        if ended and _OPENING.match(line):
            raise _Line(number, line).fault("a second record starts here. Keep one to a file.")
        if ended or not line or line[0] == "#" or not (found or _OPENING.match(line)):
            continue
        if found and _continues(found[-1][1], line):
            found[-1][1].append(line)
        else:
            found.append((number, [line]))
            ended = _is_ending(line)
    if not found:
        raise Refusal("bad_record", f'Line 1: a record begins with [Format "{FORMAT} {VERSION}"].')
    return deque(_Line(number, " ".join(parts)) for number, parts in found)


def _is_ending(line: str) -> bool:
    return line.lower().startswith("winner")


def _continues(parts: list[str], line: str) -> bool:
    if parts[0].startswith("["):
        return not parts[-1].endswith("]") and not line.startswith("[")
    return bool(_REST.fullmatch(line))


def _shown(text: str) -> str:
    """Free text, which no check covers, made safe to put on a screen."""
    controls = ("Cc", "Cf", "Cs", "Zl", "Zp")
    return "".join("?" if category(char) in controls else char for char in text[:_LONGEST_NAME])


class _Header:
    def __init__(self, start: _Line, tags: dict[str, list[_Line]]) -> None:
        self._start = start
        self._tags = tags

    def __getitem__(self, name: str) -> _Line:
        match self._tags.get(name.lower(), []):
            case [line]:
                return line
            case []:
                raise self._start.fault(f"the header that starts here has no {name} tag.")
            case lines:
                raise lines[1].fault(f"there is a second {name} tag.")

    def check_format(self) -> None:
        line = self["Format"]
        version = re.fullmatch(rf"{FORMAT} ([1-9][0-9]{{0,5}})", line.text, re.IGNORECASE)
        if not version:
            raise line.fault(f"{quoted(line.text)} is not a {FORMAT}.")
        if int(version[1]) > VERSION:
            raise line.fault(f"this is a version {version[1]} record. Upgrade to read it.")

    def names(self) -> tuple[str, ...]:
        seats = max(n for n in range(2, MAX_SEATS + 1) if n == 2 or f"seat{n}" in self._tags)
        return tuple(_shown(unquote(self[f"Seat{seat}"].text)) for seat in range(1, seats + 1))

    def rules(self) -> Rules:
        chosen, line = {}, self._start
        try:
            for key in Rules.__struct_fields__:
                tag = key.title().replace("_", "")
                if key in HOUSE_RULES or tag.lower() in self._tags:
                    line = self[tag]
                    chosen[key] = value_from_text(key, line.text)
            line = self._tags.get("ladder", [self["Contracts"]])[0]
            return read_rules(chosen)
        except Refusal as refusal:
            raise refusal if refusal.code == "bad_record" else line.fault(refusal.message) from None

    def shuffler(self) -> Shuffler:
        line = self["Secret"]
        digits = line.text.replace(" ", "")
        if not re.fullmatch(f"[0-9a-fA-F]{{{2 * SECRET_BYTES}}}", digits):
            raise line.fault(f"the secret must be {2 * SECRET_BYTES} hexadecimal digits.")
        secret = bytes.fromhex(digits)
        if commitment(secret) != self["Commitment"].text.replace(" ", "").lower():
            raise line.fault("the secret does not match the commitment.")
        cuts = self._tags.get("cut", [])
        if len(cuts) > MAX_SEATS:
            raise cuts[MAX_SEATS].fault("there are more cuts than a table has seats.")
        return Shuffler(secret, tuple(unquote_plus(cut.text.replace(" ", "")) for cut in cuts))


def _steps(game: Game, lines: deque[_Line], end: _Line) -> tuple[tuple[Step, ...], frozenset[int]]:
    """The steps, and the places among them of a stand-in's moves."""

    def peek() -> _Line:
        if not lines:
            raise end.fault(_CUT_OFF)
        return lines[0]

    def expect(statements: list[str]) -> None:
        for statement in statements:
            line = peek()
            if _words(line.text) != _words(statement):
                found = quoted(line.text, 60)
                raise line.fault(f'the shuffle and the moves give "{statement}", not {found}.')
            lines.popleft()

    steps, stood_in = list[Step](), set[int]()
    expect(lines_for(NextDeal(), game))
    while game.phase != "over":
        line = peek()
        if line.text.lower().endswith(BY_BOT):
            stood_in.add(len(steps))
            lines[0] = line = _Line(line.number, line.text[: -len(BY_BOT)].strip())
        try:
            # A deal's number and a drawn card are facts to check, not part of the step.
            step = read_step(re.sub(r"(?i)^(deal|\d+ (?:draw|take))\b.*", r"\1", line.text))
            game = apply(game, step)
        except Refusal as refusal:
            raise line.fault(refusal.message) from None
        steps.append(step)
        expect(lines_for(step, game))
    return tuple(steps), frozenset(stood_in)


def _words(text: str) -> list[str]:
    plain = text.lower().translate(str.maketrans("♣♦♥♠", "cdhs"))
    return re.findall(r"[^\s,;]+", re.sub(r"\b10(?=[cdhs])", "t", plain))
