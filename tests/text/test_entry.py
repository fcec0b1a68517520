from bertha_core.client.public_address import PublicAddress
from bertha_core.hub.hub import open_hub
from bertha_core.hub.players.family import Family
from bertha_core.protocol import requests as ask
from tests.text.listener import Listener, dealt, friend, newcomer, pass_turn

TOKEN = r"ssh -p 2222 (\S+)@cards.example text"


async def test_a_guest_is_offered_a_name_and_comes_back_by_their_own_code(hub):
    await friend(hub, "Nana")
    nana = Listener(hub, "nana")
    await nana.hears("Enter alone accepts Nana.")
    await nana.do("", "Are you Nana?")
    await nana.do("2", "Nana is taken")
    await nana.do("Nana of the long name", "at most 20 characters")
    await nana.do("NANA-33333333", "has a slip in it")
    await nana.do("Gran", "Hello, Gran.")
    await nana.do("words", "ten of hearts")
    await nana.do("quit", "Goodbye.")
    await nana.task
    assert nana.status == 0

    await Listener(hub, nana.find(TOKEN)).hears("Welcome back, Gran.")
    again = Listener(hub)
    await again.do(nana.find(TOKEN).lower(), "Welcome back, Gran.")
    await again.do("settings", "Cards in words: on.")
    await Listener(hub).do(nana.find("ssh .*"), "Welcome back, Gran.")


async def test_a_relayed_personal_command_works_as_printed(hub):
    ann = await newcomer(
        hub, "Ann", public_address=PublicAddress("cards.example", 22, "", relayed=True)
    )
    command = ann.find(r"ssh -t play@cards.example (.+)")
    await Listener(hub, command=command).hears("Welcome back, Ann.")


async def test_an_own_command_makes_a_second_key_the_same_player(hub):
    ann = await newcomer(hub, "Ann", key="laptop")
    assert "Keep it" not in ann.heard
    await ann.do("link", "Your own command.")
    await ann.hears(" text")
    phone = Listener(hub, key="phone")
    await phone.do(ann.find(TOKEN), "Remember this device")
    await phone.do("1", "is remembered")
    await Listener(hub, key="phone").hears("Welcome back, Ann.")


async def test_nothing_shows_before_the_join_phrase(tmp_path):
    async with open_hub(tmp_path / "hub.db", family=Family("blue nose")) as hub:
        ann = Listener(hub, "ann")
        await ann.do("tables", "That is not the join phrase.")
        question = "This server is private. What is the join phrase?"
        assert ann.heard.splitlines()[1:] == [
            "With an invitation, or your own link, you need none.",
            f'{question} Or type 1 for "I have a code or a link".',
            "That is not the join phrase. Ask the host for it.",
            f'{question} Or type 1 for "I have a code or a link".',
        ]
        await ann.do("Blue Nose", "What is your name?")
        await ann.do("", "You are in the lobby")


async def test_a_barred_visitor_is_told_once_and_let_go(hub):
    hub.auth.bans.add("127.0.0.1")
    ann = Listener(hub)
    await ann.task
    assert (ann.heard, ann.status) == ("The host has barred you from this server.\n", 1)


async def test_a_code_goes_straight_to_its_table(hub):
    bob = await friend(hub, "Bob")
    code = (await bob.request(ask.Create(private=True))).table
    await Listener(hub, code.lower()).do("Ann", "Waiting for Bob to start.")
    lost = await newcomer(hub, "Cy", user="333333")
    assert 'There is no table "333333" here.' in lost.heard

    await bob.request(ask.Start())
    late = Listener(hub, command=f"text {code}")
    await late.do("Di", f"You are watching table {code}.")
    await late.do("hand", "You hold no cards while you watch.")
    assert "You hold 13" not in late.heard


async def test_a_returning_player_hears_what_they_missed(hub):
    ann, bob, cy = await dealt(hub, "4h 9s Jc")
    await ann.do("draw", "You drew")
    await ann.do("discard kd", "You threw")
    await ann.do("quit", "Goodbye.")
    await pass_turn(bob)
    await pass_turn(cy)

    back = Listener(hub, ann.find(TOKEN))
    told = await back.hears("Your turn")
    assert "Since your last move:\nBob drew and threw" in told
    assert "You drew" not in told
    assert "You hold 3 cards.\nSpades: 9♠.\nHearts: 4♥.\nClubs: J♣." in told

    await Listener(hub, ann.find(TOKEN)).hears("Your turn")
    await back.hears("You are playing on another device.\nYou are in the lobby")


async def test_a_stopping_server_says_so_in_the_middle_of_a_question(hub):
    ann, _, _ = await dealt(hub, "4h 9s Jc")
    await ann.do("leave", "Type yes or no.")
    hub.say_goodbye()
    await ann.task
    assert ann.heard.endswith("connect again to carry on.\n")


async def test_an_old_terminal_gets_only_ascii(hub):
    ann, bob, _ = await dealt(hub, "4h 9s Jc", term="vt100")
    await bob.request(ask.Chat("Zoë has 4♥"))
    await ann.hears("Bob says: Zoe has 4h\r\n")
    assert "Spades: 9s.\r\nHearts: 4h." in ann.heard
    assert ann.heard.isascii()


async def test_a_narrow_terminal_breaks_lines_between_words_but_never_a_command(hub):
    ann = Listener(hub, term="xterm")
    ann.connection.resize(30, 20)
    await ann.do("Ann", "in the lobby")
    long = [line for line in ann.heard.splitlines() if len(line) >= 30]
    assert [line.split()[0] for line in long] == ["ssh"]
