import pytest
from msgspec.structs import replace

from bertha_core.engine.rules import PRESETS
from bertha_core.hub.hub import open_hub
from bertha_core.protocol import requests as ask
from bertha_tui.text.commands.dispatch import COMMANDS
from tests.hub.club import until
from tests.support.clock import FakeClock
from tests.text.listener import Listener, dealt, friend, newcomer, pass_turn

HAND = "4h 9s Jc"


@pytest.fixture
async def hub_and_clock(tmp_path):
    async with open_hub(tmp_path / "hub.db", clock=(clock := FakeClock())) as hub:
        yield hub, clock


async def test_setting_a_table_up(hub):
    ann, bob = await newcomer(hub, "Ann"), await newcomer(hub, "Bob")
    await ann.do("create 9", "for 2 to 6 players")
    await ann.do("create 5 seats Cape Breton", "4. You may swap for another's two.")
    code = ann.find(r"at table (\w+)")
    await ann.do("invite", f"ssh -p 2222 {code}@cards.example")
    await bob.do("tables", f"Table {code}: Ann. Not started, 4 seats free; cape-breton")
    await bob.do("join", "Waiting for Ann to start.")
    await bob.do("start", "Only Ann")
    for command, news in {
        "rules 6": "Changed: Aces are high only.",
        "rules add_to own": "Changed: Add only to your own melds.",
        "rules contracts 4, 2": "Changed: The game is contracts 2, 4.",
        "seats 4": "2 seats free.",
        "add bot expert": "Digby (expert bot)",
        "remove dig": "2 seats free.",
        "private": "Changed: Private: yes.",
        "coach off": "the coach off",
        "pace slow": "Ann set the bots",
        "clock 90": "Ann set the",
        "cut for luck": "Ann cut the deck.",
    }.items():
        ann.press(command + "\n")
        await bob.hears(news)
    await ann.do("remove Bob", "Remove Bob from the table?")
    await ann.do("yes", "3 seats free.")
    await bob.hears("You were removed from that table.\nYou are in the lobby")
    await ann.do("start", "You are on contract 2")

    rules = replace(PRESETS["cape-breton"], ace_low=False, add_to="own", contracts=(2, 4))
    assert (await hub.find(code)).state.rules == rules
    await ann.do("lobby", f"Type join {code}")
    await ann.do("create", "The game is all ten contracts.")


async def test_chat_mute_nudge_and_the_bell(hub):
    ann, bob, _ = await dealt(hub, HAND, term="xterm")
    await ann.do("say Draw, Bob!", "You say: Draw, Bob!")
    assert [said.text for said in (await bob.request(ask.GetChats())).chats] == ["Draw, Bob!"]
    await ann.do("mute", "The chat is muted.")
    await bob.request(ask.Chat("psst"))
    await bob.request(ask.Nudge())
    assert "psst" not in await ann.hears("Bob nudges you: the table is waiting.\r\n\a")
    await ann.do("chat", "Bob says: psst")


async def test_away_lasts_until_a_key_and_a_bot_can_stand_in(hub):
    ann, bob, _ = await dealt(hub, HAND, term="xterm")
    ann.press("away\r")
    await ann.hears("You are away.")
    ann.press("\n")
    await bob.request(ask.Chat("tea?"))
    await ann.hears("tea?")
    assert bob.view().chairs[0].away
    await ann.do("draw", "You are back.")
    await ann.do("x kd", "Bob is playing.")
    await ann.do("nudge", "Nudged.")
    bob.close()
    await ann.hears("Bob is disconnected.")
    await ann.hears("Type standin")
    await ann.do("standin", "A bot is standing in for Bob.")
    await ann.hears("Cy is playing.")
    await ann.do("table", "Bob (disconnected for")


async def test_a_phone_that_locks_out_of_turn_is_no_news(hub):
    ann, bob, cy = await dealt(hub, HAND)
    cy.close()
    await bob.request(ask.Chat("tea?"))
    assert "Cy" not in await ann.hears("tea?")


async def test_adjourning_resuming_and_finishing(hub):
    ann, bob, cy = await dealt(hub, HAND)
    await bob.request(ask.Propose("finish"))
    await ann.hears("Bob asks to finish after this deal. Do you agree?")
    await ann.do("no", "Ann said no.")
    await ann.do("adjourn", "Waiting for Bob and Cy.")
    for other in (bob, cy):
        await other.request(ask.Vote(agree=True))
    await ann.hears("Type resume")
    await ann.do("resume", "The game goes on.\nYour turn")
    await bob.request(ask.Propose("finish"))
    await cy.request(ask.Vote(agree=True))
    await ann.do("yes", "The table has agreed to finish after this deal.")


async def test_a_latecomer_takes_a_bots_seat_and_an_organiser_lets_a_player_back(hub):
    bob, cy = await friend(hub, "Bob"), await friend(hub, "Cy")
    await hub.admin_players.invite("Bob", organiser=True)
    code = (await bob.request(ask.Create(seats=3, pace=3600))).table
    await cy.request(ask.Join(code))
    await bob.request(ask.Start())
    cy.close()
    late = Listener(hub, code)
    await late.do("Ann", "sit to ask for a bot's seat")
    await late.do("sit", "Waiting for Bob")
    await bob.request(ask.Vote(agree=True))
    await late.hears("You hold 13 cards")
    again = Listener(hub, code)
    await again.do("cy", "Are you Cy?")
    await again.do("1", "Asking Bob")
    await bob.request(ask.Vouch(hub.claims.oldest().number, True))
    await again.hears("You hold 13 cards")
    assert bob.view().names == ("Bob", "Cy", "Ann")


async def test_leaving_for_good_asks_first(hub):
    ann, bob, _ = await dealt(hub, HAND)
    await ann.do("leave", "A bot takes over")
    await ann.do("no", "Nothing was done.")
    assert bob.view().names[0] == "Ann"
    await ann.do("leave", "Type yes or no.")
    await ann.do("yes", "You are in the lobby")
    assert bob.view().chairs[0].bot


async def test_wait_holds_a_script_until_its_turn_and_ends_with_the_connection(hub):
    ann, bob, cy = await dealt(hub, HAND, stock="Kd 3c 3d 8s")
    await ann.do("draw\nx kd\nwait\ndraw\nx 8s\nwait", "Bob is playing.")
    await pass_turn(bob)
    await pass_turn(cy)
    await ann.hears("You threw 8♠.")
    await ann.hears("Bob is playing.")
    ann.connection.lose()
    await ann.task
    assert not bob.view().chairs[0].connected


async def test_every_command_answers_any_nonsense_in_any_place(hub):
    playing, bob, _ = await dealt(hub, HAND)
    await playing.do("draw", "You drew")
    lobby, waiting, watching = [await newcomer(hub, name) for name in ("Di", "Ed", "Flo")]
    rests = ("", "0", "99999999999999999999 ²", "two 7 low", "set ;", "the", "[/x] ♥ \ufffd")
    harmless = {command.names[0] for command in COMMANDS.values()} - {"quit", "wait", "leave"}
    harmless -= {"lobby", "play", "create", "join", "watch", "start", "discard"}
    await waiting.do("create", "Type start")
    await watching.do(f"watch {bob.view().table}", "You are watching.")
    everyone = (playing, lobby, waiting, watching)
    for listener in everyone:
        listener.press("".join(f"{name} {rest}\n" for name in sorted(harmless) for rest in rests))
        listener.press("cancel\nquit\n")
    for listener in everyone:
        await listener.task
        assert listener.status == 0
        assert listener.heard.endswith("Goodbye.\n")
        assert "went wrong" not in listener.heard


async def test_a_game_over_days(hub):
    ann, bob = await newcomer(hub, "Ann"), await friend(hub, "Bob")
    await ann.do("create 3 over days", "You can go")
    await ann.do("notices", "This server sends no notices.")
    await ann.do("clock 2 days", "Ann set the turn clock to 2 days.")
    await bob.request(ask.Join(code := ann.find(r"at table (\w+)")))
    await ann.do("bot", "Deal 1.")
    await ann.do("clock 1 day", "once everyone has agreed")
    await bob.request(ask.Vote(agree=True))
    await ann.do("lobby", "You are in the lobby")
    await until(lambda: bob.view().play.turn != 2)
    if bob.view().play.your_turn:
        await pass_turn(bob)
    await bob.request(ask.Chat("over to you"))
    await ann.hears(f"Table {code} waits for you.")
    told = await ann.do("back", "Your turn,")
    assert "over to you" in told
    assert bob.view().clock == 86_400
