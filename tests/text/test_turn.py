from bertha_core.engine.cards import label
from bertha_core.protocol import requests as ask
from tests.text.listener import dealt, on_table, pass_turn

HAND = "4h 5h 2c 9c 9d 9s 9h Jc Js 3d 6s 8c Qh"
DOWN = [(0, "set", "8c 8d 8s"), (1, "run", "Ts Js Qs"), (2, "set", "9c 9d 9h")]


async def test_melds_wait_for_the_whole_contract_and_can_be_undone(hub):
    ann, bob, _ = await dealt(hub, HAND, stock="7h", contract=2)
    await ann.do("meld 9c 9d 9s", "Draw a card first.")
    await ann.do("draw", "You drew 7♥.")
    await ann.do("meld 9c 9d 9s", "In your tray, not down yet: Meld 1, your set: 9♣ 9♦ 9♠.")
    await ann.hears("this lay has no run")
    await ann.do("meld Jc Js 2c", "Meld 2, your set")
    await ann.do("undo", "Meld 1, your set: 9♣ 9♦ 9♠.\n")
    await ann.do("meld 4h 5h 2c", "4♥ 5♥ 2♣(6)")
    await ann.hears("this run has 3")
    assert on_table(bob) == []

    await ann.do("add 7h 2", "You are down!")
    assert on_table(bob) == ["9c 9d 9s", "4h 5h 2c 7h"]
    await ann.do("undo", "a move that is made stays made")
    await ann.do("add nine of hearts to meld one", "Meld 1, your set: 9♣ 9♦ 9♠ 9♥.")
    await ann.do("Discard the Queen of Hearts.", "You threw Q♥.")
    await ann.hears("Bob is playing.")


async def test_the_player_chooses_where_a_two_or_a_card_goes(hub):
    ann, bob, _ = await dealt(hub, "2h 2d 2s 9s 5c 4d 6d 7d 3c", melds=DOWN)
    await ann.do("draw", "You drew")
    await ann.do("add 9s", "1. Low end of run 2: 10♠ J♠ Q♠.\n2. Set 3: 9♣ 9♦ 9♥")
    await ann.do("7", "Type a number from 1 to 2")
    await ann.do("two", "You added 9♠ to meld 3.")
    await ann.do("add 2h 2", "Where does 2♥ go?")
    await ann.do("hand", "Nothing was done.")
    await ann.hears("You hold 9 cards")
    await ann.do("add 2h 2 high", "10♠ J♠ Q♠ 2♥(K)")
    await ann.do("meld 5c 2d 2s", "1. Set 5♣ 2♦ 2♠.\n2. Run 2♦(3) 2♠(4) 5♣")
    await ann.do("2", "You laid")
    assert on_table(bob)[1:] == ["Ts Js Qs 2h", "9c 9d 9h 9s", "2d 2s 5c"]


async def test_a_chain_of_adds_in_any_order_and_the_way_out(hub):
    ann, bob, _ = await dealt(hub, "As Ks 4d", stock="8h", melds=DOWN)
    await ann.do("draw", "You can go out!")
    await ann.do("add 4d 2", "The low end of that run takes 9♠, not 4♦.")
    await ann.do("add 4d 9", "There is no such meld")
    await ann.do("add 4d", "4♦ fits no meld")
    await ann.do("add as ks", "10♠ J♠ Q♠ K♠ A♠")
    await ann.do("add 8", "Discard your last card")
    await ann.do("discard", "You went out! You made contract 1")
    assert bob.view().phase == "scored"


async def test_the_last_card_is_kept_and_does_not_wait_in_the_tray(hub):
    ann, _, _ = await dealt(hub, "8h", stock="9s", melds=DOWN)
    await ann.do("draw", "You drew")
    await ann.do("add 8h", "You added")
    await ann.do("add 9s 3", "so keep one card")
    await ann.do("x", "You went out!")


async def test_a_swap_waits_until_its_two_is_laid(hub):
    melds = [DOWN[0], (1, "run", "4h 2c 6h")]
    ann, bob, _ = await dealt(hub, "5h 3c Jd", melds=melds, rules={"preset": "cape-breton"})
    await ann.do("draw", "You drew")
    await ann.do("swap 3c", "No two in another's meld stands for 3♣.")
    await ann.do("swap 5h", "5♥ for the wild card in meld 2")
    assert on_table(bob)[1] == "4h 2c 6h"
    await ann.do("add two to 1", "You swapped 5♥ for a two and added 2♣")
    assert on_table(bob) == ["8c 8d 8s 2c", "4h 5h 6h"]


async def test_risky_discards_ask_as_the_player_prefers(hub):
    ann, bob, cy = await dealt(hub, HAND)
    await ann.do("take", "You took 7♥.")
    await ann.do("discard kd", "You do not have K♦.")
    await ann.do("discard 2c", "2♣ is wild. Discard it anyway?")
    await ann.do("no", "Nothing was done.")
    await ann.do("discard 9c", "You could lay 9♣.")
    await ann.do("confirm always", "Ask before discard: always.")
    await ann.do("discard 3d", "Discard 3♦")
    await ann.do("meld 9c 9d 9s", "In your tray")
    await ann.do("discard 3d", "would go back into your hand")
    await ann.do("yes", "You threw 3♦.")
    assert on_table(bob) == []

    thrown = await pass_turn(bob), await pass_turn(cy)
    told = await ann.hears("Your turn")
    assert told.count(f"Bob drew and threw {label(thrown[0])}.") == told.count("Bob drew") == 1
    assert "You hold" not in told
    await ann.do("confirm never", "Ask before discard: never.")
    await ann.do("draw", "You drew")
    await ann.do("discard 2c", "You threw 2♣.")


async def test_the_coach_offers_the_best_lay_and_a_plan(hub):
    ann, bob, _ = await dealt(hub, HAND)
    await ann.do("take kd", "The top discard is 7♥.")
    await ann.do("draw from the stock", "You can go down!")
    await ann.do("hint", "Go down with")
    await ann.do("plan", "Set: 9♣ 9♦ 9♥ 9♠.")
    await ann.do("best", "Lay it?")
    assert on_table(bob) == []
    await ann.do("y", "You are down!")
    assert sorted(" ".join(on_table(bob)).split()) == ["2c", "9c", "9d", "9h", "9s", "Jc", "Js"]


async def test_with_the_coach_off_nothing_tells_what_could_be_laid(hub):
    ann, _, _ = await dealt(hub, HAND, coach=False)
    await ann.do("draw", "Lay cards if you can")
    for command in ("hint", "best", "plan"):
        await ann.do(command, "This table plays without the coach.")
    await ann.do("hand", "You hold 14 cards")
    await ann.do("discard 9c", "You threw 9♣.")
    assert "You can" not in ann.heard
    assert "coach says" not in ann.heard


async def test_the_hand_keeps_its_order_and_is_read_in_words(hub):
    ann, bob, _ = await dealt(hub, "4h 3s Ts 2c")
    await ann.do("sort by rank", "3♠ 4♥ 10♠ 2♣.")
    await ann.do("sort", "Spades: 3♠ 10♠.\nHearts: 4♥.\nTwos: 2♣.")
    await ann.do("arrange 2c 4h", "2♣ 4♥ 3♠ 10♠.")
    await ann.do("suits letters", "10h Qs")
    await ann.do("hand", "2c 4h 3s 10s.")
    await ann.do("words", "ten of hearts")
    await ann.do("hand", "two of clubs, four of hearts, three of spades, ten of spades.")
    await bob.request(ask.Chat("[/oops] who has 4♥?"))
    await ann.hears("Bob says: [/oops] who has 4♥?")


async def test_a_near_miss_is_pointed_out_and_never_played(hub):
    ann, bob, _ = await dealt(hub, HAND)
    await ann.do("darw", "Did you mean draw?")
    await ann.hears("Your turn")
    await ann.do("9c 9d", "meld, then the cards")
    await ann.do("bye all", "Type quit alone")
    assert bob.view().phase == "draw"
