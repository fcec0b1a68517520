"""Text mode through the real OpenSSH client, in a terminal and out of one."""

import re
import subprocess

import pytest

from tests.support.json_client import JsonClient
from tests.support.terminal import PATIENCE, UP, Terminal, ssh


def piped(server, script, *command, flags=()):
    line = ssh(server.port, "play", *command, flags=flags)
    done = subprocess.run(line, input=script, capture_output=True, timeout=PATIENCE)
    assert done.returncode == 0, done
    return done.stdout.decode()


def test_a_script_as_any_editor_might_save_it(server):
    script = b"\xef\xbb\xbfAnn\r\ncreate 3\r\nsay caf\xe9\r\n" + b"x" * 100_000 + b"\r\nsay last"
    said = piped(server, script)
    assert "Hello, Ann.\n" in said
    assert "You say: caf\ufffd\n" in said
    assert said.count("A line can have at most") == 1
    assert "You say: last\n" in said
    assert said.endswith("Goodbye.\n")
    assert not re.search("[\x00-\x09\x0b-\x1f]", said)


@pytest.mark.parametrize(("term", "command"), [("xterm-256color", ["text"]), ("dumb", [])])
async def test_typing_in_a_terminal_while_news_arrives(server, term, command):
    bob = await JsonClient.greeted(server.port, "Bob")
    code = (await bob.do("create"))["table"]
    with Terminal(ssh(server.port, code, *command, flags=["-t"]), (120, 50), term) as ann:
        ann.wait_for("What is your name")
        ann.type(f"Bex\x15Anm\x7fn{UP}\r")
        ann.wait_for(r"(?m)^Ann +\nHello, Ann\.[\s\S]*Waiting for Bob")
        ann.type("say half a th")
        ann.wait_for("say half a th")
        await bob.do("chat", text="\x1b[2Jhello")
        ann.wait_for(r"(?m)^Bob says: \[2Jhello +\nsay half a th")
        ann.type("ought\r")
        await bob.event("chat", text="half a thought")

        ann.type("leav\x03\x03")
        ann.wait_for("Press Ctrl\\+C again")
        ann.type("\x03" if term == "dumb" else "\x04")
        assert ann.wait_for_exit() == 0
        assert f"Your seat at table {code} is kept." in ann.text
        assert b"\x1b" not in ann.received


def test_a_whole_game_by_doing_what_it_says(server):
    """The player reads only the last line and the coach's hint."""
    with subprocess.Popen(
        ssh(server.port, "ann"), stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    ) as client:

        def do(lines, until):
            client.stdin.write(lines + "\n")
            client.stdin.flush()
            heard = ""
            while not (found := re.search(until, heard, re.MULTILINE)):
                line = client.stdout.readline()
                assert line, heard
                heard += line
            return found

        do("\nwords\ncreate 3 quick\npace 0", "at once")
        asked = "^Your turn|^The game is over|Type (ready|best|discard|yes)"
        line = "start"
        while (now := do(line, asked))[0] != "The game is over":
            if now[0] == "Your turn":
                line = do("hint", "^(Take|Draw) ")[1]
            elif now[1] == "discard":
                line = do("hint", r"^Throw \w+ of \w+")[0]
            else:
                line = now[1]

        assert do("history", r"^1 game, .*average score \d+")
        assert do("standings", r"^Player 1\. Ann: wins")
        assert do("replay", r" discard \w\w$")
        # It always laid what it could, which the coach may count as a slip.
        if do("review", "^Accuracy|Type close or report")[0] != "Accuracy":
            assert do("report", "^Accuracy")
        assert do(do("review game", r"^(\d)\. Replay the game")[1], "Type .*close")
        assert do("rematch", r"^Deal 1\.$")
        client.stdin.close()
        assert client.stdout.read().endswith("Goodbye.\n")
