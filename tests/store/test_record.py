import re
import textwrap
from random import Random

import pytest
from msgspec.structs import replace

from bertha_core.engine.game import apply, new_game
from bertha_core.engine.moves import LastDeal
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.shuffle import Shuffler
from bertha_core.store.record import write_record
from bertha_core.store.record_reader import MAX_RECORD_BYTES, read_record
from tests.engine.playing import likely_step
from tests.store.games import record

CUTS = ('it\'s "my" 50% + é ♥ > [all] -- ...', "deal me in, and finish winner " * 6 + "#1")


def cut_record():
    shuffler, luck, steps = Shuffler(bytes(32), CUTS), Random(1), []
    game = new_game(len(record(1).names), record(1).rules, shuffler)
    while game.phase != "over":
        steps.append(LastDeal() if game.phase == "scored" else likely_step(game, luck))
        game = apply(game, steps[-1])
    return replace(record(1), shuffler=shuffler, steps=tuple(steps))


RECORD = cut_record()
TEXT = write_record(RECORD)


def wrapped(width, prefix=""):
    return "".join(
        f"{prefix}{part}\n" for line in TEXT.splitlines() for part in textwrap.wrap(line, width)
    )


@pytest.mark.parametrize("seed", range(12))
def test_a_record_reads_back_as_written(seed):
    assert read_record(write_record(record(seed))) == record(seed)


MAILED = {
    "crlf": TEXT.replace("\n", "\r\n"),
    "cr": TEXT.replace("\n", "\r"),
    "through a terminal twice": TEXT.replace("\n", "\r\r\n"),
    "double spaced": TEXT.replace("\n", " \n\n"),
    "no last newline": "\ufeff" + TEXT.rstrip(),
    "in a letter": f"Dear Sam,\nthe winner was me.\n\n{TEXT}\nLove, Nana\n-- \nSent from my phone",
    "quoted twice": textwrap.indent(TEXT, "> > "),
    "wrapped": wrapped(72),
    "wrapped for a phone and quoted": wrapped(30, "> "),
    "smart quotes": re.sub(r'"(.*)"', r"“\1”", TEXT),
    "hard spaces and tabs": TEXT.replace(" d", "\td").replace(" ", "\u00a0"),
    "capitals": re.sub(r"(?m)^[^[].*", lambda line: line[0].upper(), TEXT),
    "tens and suit signs": re.sub(r"\bTs\b", "10♠", TEXT),
    "with comments and new tags": TEXT.replace("\n\n", '\n[Event "x"]\n# Here goes!\n', 1),
}


@pytest.mark.parametrize("way", MAILED)
def test_a_record_survives_the_mail(way):
    assert MAILED[way] != TEXT
    assert read_record(MAILED[way]) == RECORD


def first_line(pattern):
    return next(n for n, line in enumerate(TEXT.splitlines(), 1) if re.match(pattern, line))


@pytest.mark.parametrize(
    ("pattern", "instead", "blamed", "cause"),
    [
        (r"\[Format", '[Format "Big Bertha record 2"]', None, "a version 2 record. Upgrade"),
        (r"\[Format", '[Format "PGN"]', None, '"PGN" is not a Big Bertha record'),
        (r"\[Date", "[Date 2026]", None, "is not a tag of the form"),
        (r"\[Date", '[Game "again"]', None, "a second Game tag"),
        (r"\[Seat2", "", r"\[Format", "has no Seat2 tag"),
        (r"\[AddTo", '[AddTo "some"]', None, '"some" is not a value for add_to'),
        (r"\[Contracts", '[Contracts "3 2"]', None, "must be a rising list"),
        (r"\[Secret", '[Secret "12"]', None, "must be 64 hexadecimal digits"),
        (r"\[Secret", f'[Secret "{"1" * 64}"]', None, "does not match the commitment"),
        (r"cards 2", "cards 2" + " 2c" * 13, None, 'the shuffle and the moves give "cards 2 '),
        (r"\d draw", "", r"\d draw", None),
        (r"\d discard", "1 dance", None, '"dance" is not a move'),
        (r"\d discard", "9 discard 4c", None, "It is not your turn yet"),
        (r"\d discard", "1 discard 14c", None, '"14c" is not a card'),
        (r"scores", "scores 0 0 0", None, 'the shuffle and the moves give "scores '),
        (r"winner", "winner 9", None, 'the shuffle and the moves give "winner '),
    ],
)
def test_damage_is_named_by_line_and_cause(pattern, instead, blamed, cause):
    lines = TEXT.splitlines()
    lines[first_line(pattern) - 1] = instead
    with pytest.raises(Refusal) as caught:
        read_record("\n".join(lines))
    number = first_line(blamed or pattern) + (cause is None)
    assert caught.value.message.startswith(f"Line {number}: ")
    assert (cause or "Draw first") in caught.value.message


def test_a_record_that_is_cut_short_doubled_or_missing():
    lines = TEXT.splitlines()
    with pytest.raises(Refusal, match=r"^Line 40: the record stops here"):
        read_record("\n".join(lines[:40]))
    with pytest.raises(Refusal, match=rf"^Line {len(lines) + 1}: a second record starts here"):
        read_record(TEXT * 2)
    with pytest.raises(Refusal, match=r"^Line 1: a record begins with"):
        read_record("")


def test_a_record_that_is_cut_in_the_middle_of_a_line_is_said_to_stop():
    second_line, last_line = TEXT.index("\n") + 1, TEXT.rindex("\nwinner")
    for length in [*range(second_line, 900, 13), last_line - 1, last_line + 4]:
        with pytest.raises(Refusal, match="the record stops here"):
            read_record(TEXT[:length])


def test_a_changed_cut_changes_the_deal_and_is_caught():
    with pytest.raises(Refusal, match="the shuffle and the moves give"):
        read_record(TEXT.replace("deal+me", "deal+us", 1))


def test_names_cannot_drive_the_terminal():
    hostile = TEXT.replace("Nana", "%1B[2J%C2%9B\u202e".replace("[", "%5B") + "x" * 999)
    assert read_record(hostile).names[0] == "?[2J??" + "x" * 34


@pytest.mark.parametrize("filler", ["\r", "[", "1 ", "4h\n", "set ", "> ", '[Cut "x"]\n', "9"])
def test_the_largest_file_allowed_is_refused_without_a_hang(filler):
    head = TEXT[: TEXT.index("\ndeal 1")]
    with pytest.raises(Refusal, match=r"^Line \d+: "):
        read_record(head + filler * (MAX_RECORD_BYTES // len(filler)) + "!")


def damaged(luck):
    lines = TEXT.splitlines()
    for _ in range(luck.randint(1, 3)):
        at = luck.randrange(min(len(lines), luck.choice([25, 999])))
        line = lines[at]
        spot = luck.randint(0, len(line))
        junk = luck.choice([*'[]"%;#>0 9\n\0\x1b\ud800é٣²', "set", " add 4h ", "9" * 5000, "-1"])
        lines[at : at + 1] = luck.choice(
            [
                [],
                [line, line],
                [luck.choice(lines)],
                [line[:spot]],
                [line[:spot] + junk + line[spot + luck.randrange(3) :]],
                [line[:spot] + junk + line[spot + luck.randrange(3) :]],
                [" ".join(luck.sample(line.split(), len(line.split())))],
            ]
        )
    return "\n".join(lines)


def test_malformed_records_give_a_clear_error_or_the_same_moves():
    luck, refusals = Random(1), 0
    for _ in range(3000):
        text = damaged(luck)
        try:
            found = read_record(text)
        except Refusal as refusal:
            refusals += 1
            number = re.fullmatch(r"Line (\d+): \S.{8,250}\.", refusal.message)
            assert number and int(number[1]) <= text.count("\n") + 1
            assert refusal.message.isprintable()
        else:
            assert found.shuffler == RECORD.shuffler
            assert list(found.games())[-1].sheet == list(RECORD.games())[-1].sheet
    assert refusals > 2000
