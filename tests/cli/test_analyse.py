import json
import os
import pty
import subprocess
import sys
from functools import cache

import pytest
from click.testing import CliRunner

from bertha_core.engine.moves import Play
from bertha_core.engine.rules import Rules
from bertha_core.store.record import write_record
from bertha_tui.cli import main
from tests.bots.games import played_game


@cache
def record():
    return played_game(["expert", "normal", "easy"], Rules(contracts=(3,)), 1)


def analyse(data, *flags):
    return CliRunner().invoke(main, ["analyse", "-", *flags], input=data)


def test_programs_get_every_decision_of_every_seat():
    result = analyse(write_record(record()), "--json")
    seats = json.loads(result.stdout)["seats"]
    assert [seat["name"] for seat in seats] == ["North", "East", "South"]
    assert seats[0]["accuracy"] == 100 > seats[2]["accuracy"] >= 0
    assert all(isinstance(seat["luck"], float) for seat in seats)
    decisions = [decision for seat in seats for decision in seat["decisions"]]
    assert len(decisions) == sum(isinstance(step, Play) for step in record().steps)
    for decision in decisions:
        assert decision["deal"] >= 1
        assert decision["played"]["do"] in ("draw", "lay", "discard")
        assert decision["grade"] in ("best", "good", "doubtful", "mistake")
        assert (decision["better"] is None) == (decision["loss"] == 0)
    assert result.stderr == ""


def test_people_get_a_table_and_the_costliest_choices_however_the_file_was_saved(tmp_path):
    path = tmp_path / "game.txt"
    path.write_bytes(write_record(record()).replace("\n", "\r\n").encode("utf-16"))
    result = CliRunner(charset="ascii").invoke(main, ["analyse", str(path)])
    assert result.stdout.splitlines()[1].split()[:3] == ["North", "100", "masterly"]
    assert "Better to" in result.stdout


@pytest.mark.parametrize("kept", [0, 0.7])
def test_an_empty_or_unfinished_record_is_refused_in_one_line(kept):
    lines = write_record(record()).splitlines()
    result = analyse("\n".join(lines[: int(len(lines) * kept)]), "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith("Error: Line ")
    assert len(result.stderr.splitlines()) == 1


def test_the_progress_bar_is_on_standard_error_and_any_process_gives_the_same_review():
    ours, theirs = pty.openpty()
    printed = subprocess.run(
        [sys.executable, "-m", "bertha_tui", "analyse", "-", "--json"],
        input=write_record(record()).encode(),
        stdout=subprocess.PIPE,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm", "PYTHONHASHSEED": "7"},
        check=True,
    ).stdout
    shown = os.read(ours, 4096)
    os.close(theirs)
    os.close(ours)
    assert b"Judging" in shown
    assert printed == analyse(write_record(record()), "--json").stdout_bytes
