"""Real OpenSSH clients in real terminals, driven by keystrokes and read with pyte."""

import re
import termios
import time
from pathlib import Path

from tests.support.server import BERTHA, SEEDED
from tests.support.terminal import (
    DOWN,
    ENTER,
    LEFT,
    PATIENCE,
    PAUSE,
    RIGHT,
    Terminal,
    cards_in_hand,
    key_file,
    ssh,
)

RECORD = Path(__file__).parents[1] / "fixtures" / "version-1.txt"
PROMPTS = "Press d or t|for the best lay|Press Enter|last card|Discard a card to end"


def hand(terminal):
    return cards_in_hand(terminal.screen)


def act(terminal):
    """Do what the prompt says, with the coach's help. False if it asks for nothing."""
    terminal.pump()
    if not (asked := re.search(PROMPTS, terminal.text)):
        return False
    prompt = asked[0]

    def press(keys):
        terminal.type(PAUSE + keys)
        # The pause redraws the screen, and half of one lacks the prompt too.
        terminal.wait_for(lambda text: prompt not in text and terminal.screen.display[-1].strip())

    if prompt == "Press d or t":
        terminal.type("h")
        press("t" if terminal.wait_for(r"▌(Take|Draw) ")[1] == "Take" else "d")
    elif prompt == "for the best lay":
        press("l")
    elif prompt == "Press Enter":
        press(ENTER)
    elif prompt == "last card":
        press("x")
    else:
        terminal.type("h")
        terminal.wait_for(r"▌Throw ")
        press("xy")
        terminal.wait_for(lambda text: "▶ You" not in text)  # Not just the question that x asks.
    return True


def test_three_people_play_a_quick_game_to_its_winner(server, tmp_path):
    with Terminal(ssh(server.port, "nana", key=key_file(tmp_path / "key"))) as nana:
        nana.wait_for("Nana_")
        nana.type(ENTER + "o" + DOWN + LEFT + DOWN + RIGHT * 3 + ENTER)
        code = nana.wait_for(r"(?s)Table (\w{6}).*House rules .* quick")[1]
        with (
            Terminal(ssh(server.port, code)) as hector,
            Terminal(ssh(server.port, "play", code.lower(), flags=["-t"])) as flora,
        ):
            players = {"Nana": nana, "Hector": hector, "Flora": flora}
            for name in ("Hector", "Flora"):
                players[name].wait_for("What is your name")
                players[name].type(name + ENTER)
                nana.wait_for(name)
            nana.type(PAUSE + ENTER)
            for player in players.values():
                player.wait_for(lambda _, player=player: len(hand(player)) == 13)
            assert len({tuple(hand(player)) for player in players.values()}) == 3

            deadline = time.monotonic() + PATIENCE
            while not all("rematch" in player.text for player in players.values()):
                if any([act(player) for player in players.values()]):  # noqa: C419
                    deadline = time.monotonic() + PATIENCE
                assert time.monotonic() < deadline, nana.text
                nana.pump(0.01)

            (winner,) = [name for name, each in players.items() if "You win!" in each.text]
            for name, player in players.items():
                assert name == winner or f"{winner} wins!" in player.text
            flora.type("\x03\x03")
            assert flora.wait_for_exit() == 0
            assert flora.received.rfind(b"\x1b[?1049l") > flora.received.rfind(b"\x1b[?1049h")


def test_bertha_play_saves_resumes_and_restores_the_terminal(tmp_path):
    command = [*SEEDED, "play", "--data", str(tmp_path)]
    with Terminal(command) as first:
        first.wait_for("What is your name")
        first.type(ENTER + "p" + ENTER)
        first.wait_for("Press d")
        first.type("d")
        first.wait_for(lambda text: "You drew" in text and len(hand(first)) == 14)
        held = hand(first)
    with Terminal(command) as second:
        second.wait_for(lambda text: "You drew" in text and hand(second) == held)
        second.resize(160, 48)
        second.wait_for("This deal")
        second.type("\x03" + ENTER)
        assert second.wait_for_exit() == 0
        assert termios.tcgetattr(second.fd)[3] & termios.ECHO
        assert "saved" in second.text


def test_a_record_is_replayed_with_all_hands_open():
    with Terminal([*BERTHA, "replay", RECORD]) as terminal:
        terminal.wait_for(lambda text: "Move 0 of" in text and len(re.findall("[♣♦♥♠]", text)) > 52)
        terminal.type(RIGHT * 2)
        terminal.wait_for("Move 2 of")
        terminal.type("n")
        terminal.wait_for("(?s)deal 2.*Move 7 of")
        terminal.type("\x1b[F")
        terminal.wait_for(r"(?s)The race.*Move (\d+) of \1\.")
        terminal.type("pp")
        terminal.wait_for("(?s)deal 2.*Move 7 of")
        terminal.type("q")
        assert terminal.wait_for_exit() == 0
