"""Real OpenSSH clients in real terminals, driven by keystrokes and read with pyte."""

import re
import termios
import time
from pathlib import Path

from tests.support.server import BERTHA, SEEDED
from tests.support.terminal import DOWN, ENTER, LEFT, PATIENCE, RIGHT, UP, Terminal, key_file, ssh

HOME = "\x1b[H"
PROMPT = 16
RECORD = Path(__file__).parents[1] / "fixtures" / "version-1.txt"


def hand(terminal):
    return re.findall(r"\w+[♣♦♥♠]", " ".join(terminal.screen.display[17:19]))


def act(terminal):
    """Do what the prompt says, with the coach's help. False if it asks for nothing."""
    terminal.pump()
    prompt = terminal.screen.display[PROMPT]

    def press(keys):
        terminal.type(keys)
        terminal.wait_for(lambda _: terminal.screen.display[PROMPT] != prompt)

    if "Press d" in prompt:
        terminal.type("h")
        advice = terminal.wait_for(r"│ (Take|Draw) ")[1]
        press("t" if advice == "Take" else "d")
    elif "press l" in prompt:
        press("l")
    elif "Press Enter" in prompt:
        press(ENTER)
    elif "last card" in prompt:
        press("x")
    elif "x to discard" in prompt:
        terminal.type("h")
        advice = terminal.wait_for(r"Throw (\w+[♣♦♥♠])|press l")
        if advice[1]:
            press(HOME + RIGHT * hand(terminal).index(advice[1]) + "xy")
    else:
        return False
    return True


def test_three_people_play_a_quick_game_to_its_winner(server, tmp_path):
    with Terminal(ssh(server.port, "nana", key=key_file(tmp_path / "key"))) as nana:
        nana.wait_for("Nana_")
        nana.type(ENTER + "o" + DOWN + LEFT + DOWN * 4 + LEFT + UP * 5 + ENTER)
        code = nana.wait_for(r"(?s)Table (\w{6}).*rules: quick")[1]
        with (
            Terminal(ssh(server.port, code)) as hector,
            Terminal(ssh(server.port, "play", code.lower(), flags=["-t"])) as flora,
        ):
            players = {"Nana": nana, "Hector": hector, "Flora": flora}
            for name in ("Hector", "Flora"):
                players[name].wait_for("What is your name")
                players[name].type(name + ENTER)
                nana.wait_for(name)
            nana.type(ENTER)
            for player in players.values():
                player.wait_for(lambda _, player=player: len(hand(player)) == 13)
            assert len({tuple(hand(player)) for player in players.values()}) == 3

            deadline = time.monotonic() + PATIENCE
            while not all("rematch" in player.text for player in players.values()):
                if any([act(player) for player in players.values()]):  # noqa: C419
                    deadline = time.monotonic() + PATIENCE
                assert time.monotonic() < deadline, nana.text
                nana.pump(0.01)

            winners = [
                name for name, each in players.items() if re.search("★ You .*WINNER", each.text)
            ]
            assert winners
            for name, player in players.items():
                for winner in winners:
                    player.wait_for(f"★ {'You' if name == winner else winner} .*WINNER")
            flora.type("\x03\x03")
            assert flora.wait_for_exit() == 0
            assert flora.received.rfind(b"\x1b[?1049l") > flora.received.rfind(b"\x1b[?1049h")


def test_bertha_play_saves_resumes_and_restores_the_terminal(tmp_path):
    command = [*SEEDED, "play", "--data", str(tmp_path)]
    with Terminal(command) as first:
        first.wait_for("What is your name")
        first.type(ENTER * 2)
        first.wait_for("Press d")
        first.type("d")
        first.wait_for(lambda text: "You drew" in text and len(hand(first)) == 14)
        held = hand(first)
    with Terminal(command) as second:
        second.wait_for(lambda text: "Your turn. You drew" in text and hand(second) == held)
        second.resize(160, 48)
        second.wait_for("This deal")
        second.type("\x03" + ENTER)
        assert second.wait_for_exit() == 0
        assert termios.tcgetattr(second.fd)[3] & termios.ECHO
        assert "saved" in second.text


def test_a_record_is_replayed_with_all_hands_open():
    with Terminal([*BERTHA, "replay", RECORD]) as terminal:
        terminal.wait_for(lambda text: "Move 0 of" in text and text.count("holds") >= 3)
        terminal.type(RIGHT * 2)
        terminal.wait_for("Move 2 of")
        terminal.type("n")
        terminal.wait_for("(?s)deal 2.*Move 7 of")
        terminal.type("\x1b[F")
        terminal.wait_for(r"(?s)WINNER.*Move (\d+) of \1\.")
        terminal.type("pp")
        terminal.wait_for("(?s)deal 2.*Move 7 of")
        terminal.type("q")
        assert terminal.wait_for_exit() == 0
