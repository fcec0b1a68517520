import os
import subprocess
from email.message import EmailMessage
from pathlib import Path

import pytest
from click.testing import CliRunner

from bertha_tui.cli import main
from tests.support.server import BERTHA
from tests.support.terminal import RIGHT, Terminal

FIXTURE = Path(__file__).parents[1] / "fixtures" / "version-1.txt"
TEXT = FIXTURE.read_text("utf-8")


def replay(*args, stdin=None):
    return CliRunner().invoke(main, ["replay", *map(str, args)], input=stdin)


def mailed(encoding, *, attached=False):
    message = EmailMessage()
    message["Subject"] = "Last night"
    message.set_content("See for yourself." if attached else TEXT, cte=encoding)
    if attached:
        message.add_attachment(TEXT.encode("utf-16"), "application", "octet-stream")
    return bytes(message)


def test_a_sound_record_shows_what_is_left_for_people_to_check():
    result = replay(FIXTURE, "--verify")
    assert result.exit_code == 0
    assert " is sound: " in result.output
    assert TEXT.split('[Commitment "')[1][:64] in result.output
    assert result.output.endswith("Check that your cut is among these:\n  Cape Breton ♥\n")


SAVED = {
    **{name: TEXT.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")},
    "cp1252": TEXT.replace(' "', " “").replace('"]', "”]").replace("\n", "\r\n").encode("cp1252"),
    "quoted-printable": mailed("quoted-printable"),
    "base64": mailed("base64"),
    "attached": mailed("7bit", attached=True),
}


@pytest.mark.parametrize("way", SAVED)
def test_with_no_terminal_the_record_is_printed_however_it_was_saved(way, tmp_path):
    assert "Zoë" in TEXT
    (tmp_path / "game").write_bytes(SAVED[way])
    assert replay(tmp_path / "game").output == TEXT
    assert replay("-", stdin=SAVED[way]).output == TEXT


@pytest.mark.parametrize("flags", [[], ["--verify"]])
@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("\n".join(TEXT.splitlines()[:30]).encode(), "Line 30: the record stops here"),
        (bytes(range(256)), "Line 1: a record begins with"),
        (b"\xff\xfe\x00", "Line 1: a record begins with"),
        (b" " * 2_000_001, "That file is too large: the limit is 2,000,000 bytes."),
    ],
    ids=["cut short", "binary", "half a letter", "huge"],
)
def test_a_bad_file_gets_one_line_and_status_1(flags, data, message):
    result = replay("-", *flags, stdin=data)
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith(f"Error: {message}")
    assert result.stderr.count("\n") == 1


def test_a_missing_file_or_a_folder(tmp_path):
    assert "No such file or directory" in replay(tmp_path / "absent").stderr
    assert replay(tmp_path).stderr == f"Error: Cannot read {tmp_path}: Is a directory.\n"


def test_a_console_that_lacks_a_letter_still_gets_the_verdict():
    env = os.environ | {"PYTHONIOENCODING": "latin-1"}
    done = subprocess.run([*BERTHA, "replay", FIXTURE, "--verify"], env=env, capture_output=True)
    assert (done.returncode, done.stdout[-14:]) == (0, b"Cape Breton ?\n")


@pytest.mark.parametrize("line", ['"$@" replay "$0"', 'cat "$0" | "$@" replay -'])
def test_in_a_terminal_it_steps_through_the_game(line):
    with Terminal(["sh", "-c", line, FIXTURE, *BERTHA]) as terminal:
        terminal.wait_for("Move 0 of .*Zoë to draw")
        terminal.type(RIGHT)
        terminal.wait_for("Move 1 of .*Zoë to play")
        terminal.type("q")
        assert terminal.wait_for_exit() == 0
