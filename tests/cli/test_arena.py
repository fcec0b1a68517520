import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from bertha_tui.cli import main

MATCH = ["arena", "--bots", "expert,normal,easy", "--rules", "quick", "--games", "4"]


def test_a_seed_repeats_in_any_process_and_on_any_number_of_them():
    def match(seed, jobs):
        command = [sys.executable, "-m", "bertha_tui", *MATCH, "--json", "--seed", seed]
        environment = os.environ | {"PYTHONHASHSEED": jobs}
        return json.loads(subprocess.check_output([*command, "--jobs", jobs], env=environment))

    first = match("5", "1")
    assert first == match("5", "2")
    assert first["bots"] != match("6", "1")["bots"]
    assert [row["bot"] for row in first["bots"]] == ["expert", "normal", "easy"]
    assert sum(row["wins"] for row in first["bots"]) == pytest.approx(first["games"])
    for row in first["bots"]:
        assert row["interval"][0] <= row["win_rate"] <= row["interval"][1]


def test_people_get_a_table_of_rates_and_intervals():
    result = CliRunner().invoke(main, [*MATCH, "--jobs", "1"])
    rows = [line.split() for line in result.stdout.splitlines() if "% to " in line]
    assert [row[0] for row in rows] == ["expert", "normal", "easy"]


@pytest.mark.parametrize(
    ("bots", "named"), [("normal", "2 to 6 players"), ("easy,easy,hard", 'no bot "hard"')]
)
def test_a_bad_table_is_refused_in_one_line(bots, named):
    result = CliRunner().invoke(main, ["arena", "--bots", bots])
    assert result.exit_code == 1
    assert named in result.stderr
    assert len(result.stderr.splitlines()) == 1
