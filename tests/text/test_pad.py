"""A score pad in text mode."""

from bertha_tui.text.commands.dispatch import COMMANDS
from tests.text.listener import newcomer


async def test_a_deal_is_scored_and_corrected(hub):
    ann, bob = await newcomer(hub, "Ann"), await newcomer(hub, "Bob")
    await ann.do("pad Ann, Bob and Aunt May", "Deal 1: Ann deals.")
    await ann.hears("When deal 1 is over, score it. Type enter")
    await bob.do(f"join {ann.find(r'Score pad (......)')}", "Aunt May: 0 points; needs")
    await ann.do("enter", "Type a line for each player")
    await ann.do("ann out", "Ann: Went out.")
    await ann.do("done", "Give the points of Bob and Aunt May")
    await ann.do("Bob down with K, 5, ace", "Bob: Down, with 40 points in 3 cards.")
    await ann.do("aunt may 22", "points go in 5s")
    await ann.do("aunt may 20", "Were they down?")
    await ann.do("3 80", "Aunt May: Not down, with 80 points.")
    await ann.do("done", "Deal 2: Bob deals.")
    await bob.hears("Ann entered deal 1.")
    await bob.do("correct", "Bob: Down, with 40 points.")
    await bob.do("bob down card 2", "30 points in 1 card")
    await bob.do("done", "Deal 1 is corrected")
    await ann.hears('Bob corrected deal 1: Bob from "down 40" to "down 30".')
    assert "Bob corrected" not in await ann.do(
        "scores", "Deal 1: Ann out, Bob down 30, Aunt May 80"
    )
    await ann.do("enter Ann out, Bob out; aunt down K, 2, 3", "Aunt May: Down, with 45 points")
    await ann.do("done", "Only one player goes out, and this has Ann and Bob.")


async def test_no_command_is_a_fault_at_a_pad(hub):
    ann = await newcomer(hub, "Ann")
    await ann.do("pad Ann Bob", "Deal 1")
    code = ann.find(r"Score pad (\w+)")
    for name, command in COMMANDS.items():
        if name == command.names[0] and name not in ("quit", "wait"):
            await ann.do(f"{name}\ncancel\njoin {code}\nrename", "Put your new name")
    assert "went wrong" not in ann.heard
