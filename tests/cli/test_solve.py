import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from bertha_tui.cli import main

HAND = "9c 9d 9s 4h 5h 2c 7h Th Kd"
ANSWER = {
    "melds": [
        {"kind": "set", "cards": ["9c", "9d", "9s"]},
        {"kind": "run", "cards": ["4h", "5h", "2c", "7h"]},
    ],
    "laid": 7,
    "left": ["Th", "Kd"],
}


def solve(*arguments, stdin=None, contract=2):
    return CliRunner().invoke(main, ["solve", "--contract", str(contract), *arguments], stdin)


def answers(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize(
    "cards", [HAND.split(), [HAND], ["9♣,", "9D,9s", "4♥️", "5h", "2c", "7h", "10h", "kd"]]
)
def test_a_hand_as_arguments(cards):
    result = solve("--json", *cards)
    assert (result.exit_code, answers(result)) == (0, [ANSWER])


def test_a_contract_that_cannot_be_met_lays_nothing():
    result = solve("--json", HAND, contract=10)
    assert (result.exit_code, answers(result)) == (
        0,
        [{"melds": [], "laid": 0, "left": HAND.split()}],
    )


def test_the_preset_is_obeyed():
    hand = "5h 6h 2c 2d 9h Th Jh Kd"
    assert answers(solve("--json", hand, contract=3))[0]["laid"] == 7
    assert answers(solve("--json", "--rules", "Cape Breton", hand, contract=3))[0]["laid"] == 0


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_files_as_people_save_them(encoding, newline):
    lines = [
        HAND,
        "",
        " , ",
        HAND.replace(" ", "\t").replace("Th", "10♥"),
        json.dumps(HAND.split()),
    ]
    result = solve("--json", stdin=newline.join(lines).encode(encoding))
    assert (result.exit_code, answers(result)) == (0, [ANSWER] * 3)


@pytest.mark.parametrize(
    ("line", "named"),
    [
        (b"9c 1x", '"1x" is not a card'),
        (b"9c 9c 9c 9C", "more than 3 of 9♣"),
        (f"{HAND} Ac 3c 4c 5c 6c 7c".encode(), "this has 15"),
        (b"9c " * 100_000, "at most 4096 characters"),
        (b"9c \xff\xfe", "is not a card"),
    ],
    ids=["card", "fourth copy", "fifteen", "long", "bytes"],
)
def test_a_bad_line_is_named_and_the_others_still_run(line, named):
    result = solve("--json", stdin=b"\n".join([HAND.encode(), line, HAND.encode()]))
    first, bad, last = answers(result)
    assert (result.exit_code, first, last) == (1, ANSWER, ANSWER)
    assert list(bad) == ["error"]
    assert named in bad["error"]


def test_people_are_told_which_line_is_bad():
    result = solve(stdin=f"{HAND}\n\nzz\n")
    assert result.exit_code == 1
    assert result.stderr.startswith('Line 3: "zz" is not a card.')


def test_the_readable_form_shows_what_a_two_stands_for():
    assert solve(HAND).stdout.splitlines() == [
        "Contract 2, a set of 3 and a run of 4: lay 7 of 9 cards.",
        "  set   9♣ 9♦ 9♠",
        "  run   4♥ 5♥ 2♣(6) 7♥",
        "  left  10♥ K♦",
    ]


def test_the_readable_form_says_what_is_wanted():
    lines = solve("9c 9d 9s 5h 6h 7h Kd").stdout.splitlines()
    assert lines[0].endswith("1 card away.")
    assert lines[-1] == "  wants  4♥, 8♥, any two"


def test_a_program_gets_each_answer_before_it_sends_the_next_hand():
    command = [sys.executable, "-m", "bertha_tui", "solve", "--contract=2", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as solver:
        for _ in range(2):
            solver.stdin.write(f"{HAND}\n".encode())
            solver.stdin.flush()
            assert json.loads(solver.stdout.readline()) == ANSWER


def test_a_real_pipe_is_read_without_loading_screens_or_ssh():
    command = [sys.executable, "-X", "importtime", "-m", "bertha_tui", "solve", "--contract=2"]
    done = subprocess.run([*command, "--json"], input=HAND, capture_output=True, text=True)
    assert json.loads(done.stdout) == ANSWER
    assert "bertha_core.solver" in done.stderr
    assert "textual" not in done.stderr
    assert "asyncssh" not in done.stderr
