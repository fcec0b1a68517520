"""What a listener hears, and the lesson."""

import re

from bertha_core.client.flows.table import QUICK_PHRASES
from bertha_core.engine.moves import Add, Discard, Draw, Lay
from tests.text.listener import Listener, dealt, newcomer, pass_turn

HAND = "4h 5h 2c 9c 9d 9s 9h Jc Js 3d 6s 8c Qh"


async def test_the_hand_is_read_by_suit_and_then_only_what_changed(hub):
    ann, bob, cy = await dealt(hub, HAND, stock="Kd 3c 3s Jd")
    by_suit = "Spades: 6♠ 9♠ J♠. Hearts: 4♥ 5♥ 9♥ Q♥. Clubs: 8♣ 9♣ J♣. Diamonds: 3♦ 9♦. Twos: 2♣."
    assert f"You hold 13 cards. {by_suit}" in ann.heard.replace("\n", " ")
    await ann.do("confirm never\ndraw", "You drew K♦.\nDiamonds: 3♦ 9♦ K♦.\n")
    await ann.do("discard kd", "You threw")
    await pass_turn(bob)
    await pass_turn(cy)
    await ann.hears("Your turn")
    await ann.do("draw", "Diamonds: 3♦ 9♦ J♦. Jacks: J♠ J♣ J♦.\n")
    await ann.hears("Type best")
    assert ann.heard.count("You hold") == ann.heard.count("You drew J♦") == 1
    await ann.do("words\nhand", "Spades: six, nine, jack.\nHearts: four, five, nine, queen.")


async def test_asking_for_one_thing(hub):
    ann, _, _ = await dealt(hub, HAND)
    await ann.do("hand hearts", "Hearts: 4♥ 5♥ 9♥ Q♥.\n")
    await ann.do("hand sixes kings", "Sixes: 6♠.\nYou hold no kings.\n")
    await ann.do("hand stars", "no suit or rank")
    top = await ann.do("top", " cards.\n")
    assert "Top discard: 7♥. The stock has" in top
    for _ in range(2):
        assert top.endswith(await ann.do("repeat", " cards.\n"))
    await ann.do("discards", "The pile, from the top: 7♥.")
    await ann.do("unseen nines", "Not yet seen: 9♣ 9♦ 9♥ 9♠.")


async def test_a_tray_is_read_out_after_a_reconnection(hub):
    ann, bob, _ = await dealt(hub, HAND)
    await ann.do("draw\nmeld 9c 9d 9s\nquit", "Goodbye.")
    back = Listener(hub, ann.find(r"(\S+)@cards"))
    await back.hears("In your tray, not down yet: Meld 1, your set: 9♣ 9♦ 9♠.\nYou hold 11 cards.")
    await back.do("meld jc js 2c", "You are down!")
    assert len(bob.view().play.melds) == 2


async def test_anothers_add_says_which_meld_it_went_to(hub):
    melds = [(0, "set", "8c 8d 8s"), (1, "run", "Ts Js Qs")]
    ann, bob, _ = await dealt(hub, "4h Jd", stock="Kd 8h", melds=melds)
    await ann.do("draw\ndiscard kd", "You threw")
    await bob.request(Draw("stock"))
    await bob.request(Lay(adds=(Add(0, "8h"),)))
    await bob.request(Discard(bob.view().play.hand[0]))
    await ann.hears("Bob drew, added 8♥ to meld 1 and threw")


async def test_quick_phrases(hub):
    ann, _, _ = await dealt(hub, HAND)
    await ann.do("phrases", f"2. {QUICK_PHRASES[1]}")
    await ann.do("2", f"You say: {QUICK_PHRASES[1]}")
    await ann.do("phrase 1", f"You say: {QUICK_PHRASES[0]}")
    await ann.do("say 1", "You say: 1\n")


async def test_the_lesson_is_finished_by_typing_what_it_says(hub):
    prompt = re.compile(r"(.*) Type (next|draw|take|meld|add|discard|best|lay|yes|play)\b.*\n")
    ann, line = await newcomer(hub, "Ann"), "tutorial"
    await ann.hears("help.\n")
    for _ in range(40):
        task, word = prompt.findall(await ann.do(line, prompt))[-1]
        if word == "play":
            break
        cards = re.findall(r"\w+[♣♦♥♠]", task) if word in ("meld", "add", "discard") else []
        line = " ".join([word, *cards])
    assert word == "play"
    assert "You went out!" in ann.heard
    assert "not in this lesson" not in ann.heard


async def test_a_real_game_can_start_from_the_middle_of_a_lesson(hub):
    ann = await newcomer(hub, "Ann")
    await ann.do("learn", "The aim:")
    await ann.hears("Type next.")
    await ann.do("nudge", "not part of the lesson")
    await ann.do("play 3", "You are at table")
