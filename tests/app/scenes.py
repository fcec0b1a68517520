"""Each screen of the app, reached as a player reaches it. A scene yields at each one, by name."""

import asyncio
from dataclasses import replace

from bertha_core.bots.levels import choose
from bertha_core.hub.players.family import Family
from bertha_core.protocol import requests as ask
from tests.support.screen import ADDRESS, Screen, greeted, stacked_table
from tests.support.terminal import DOWN, ENTER, ESC, HOME, RIGHT

BACK = ESC

# Five players with four melds each, and all eight twos in runs: no legal board has more.
CROWDED_MELDS = (
    "set Tc Tc Td; set Kc Kc Kd; run Th 2c Qh; run 2c 9s Ts",
    "set Jc Jc Jd; set Qc Qc Qd; run 8h 9h 2d; run Ts 2d Qs",
    "set 3c 3c 3d; set 4c 4c 4d; run 2h Jh Qh; run 9d Td 2h",
    "set 5c 5c 5d; set 6c 6c 6d; run 8s 9s 2s; run 9h Th 2s",
    "set 7c 7c 7d; set 8c 8c 8d; run 3s 4s 5s; set Ac Ac Ad",
)
CROWDED_HANDS = [
    " ".join(word for word in melds.replace(";", "").split() if len(word) == 2) + f" {spare}"
    for melds, spare in zip(CROWDED_MELDS, ("Kh", "3h", "4h", "5h", "6h"), strict=True)
]
CROWDED_STOCK = "7h As Ah Ks Js 6s 7s"
CROWDED_STEPS = [
    step
    for seat, (melds, card) in enumerate(
        zip(CROWDED_MELDS, CROWDED_STOCK.split()[1:], strict=False), 1
    )
    for step in (f"{seat} draw", f"{seat} lay {melds}", f"{seat} discard {card}")
]

HANDS = (
    "3s 4s 6s 7s 9c 9d 9h 2h Jc Qd Kd 5h Ah",
    "4h 5h 2d 7h 8h Kc Ks Kh 3c 3d 8s Td Js",
    "6c 6d 6h Tc Jc Qc Kc 4d 5d 9s As 7c 7d",
    "",
)
STOCK = "8c Qs Ad 3h 5c 9s 4c"
OPENING = (
    "1 draw", "1 discard Qs",
    "2 draw", "2 lay run 4h 5h 2d 7h 8h; set Kc Ks Kh", "2 discard Ad",
    "3 draw", "3 lay set 6c 6d 6h; run Tc Jc Qc Kc", "3 discard As",
    "4 take", "4 discard As",
)  # fmt: skip
RULES = {"contracts": [2, 3, 4]}


async def first_visit(hub, size):
    other = await greeted(hub, "Hector")
    await other.request(ask.Create())
    me = Screen(hub, size=size, user="nana")
    yield "welcome", me, "Nana_"
    me.type(ENTER)
    yield "lobby", me, "Play now"
    for key, name, sign in (
        ("p", "play-now", "Length"),
        ("s", "settings", "Theme"),
        ("w", "way-back", "Your own command"),
        ("?", "help", "Keys and rules"),
    ):
        me.type(key)
        yield name, me, sign
        me.type(BACK)
    me.type("l" + ENTER)
    yield "tutorial", me, "one suit"
    me.type("qjkj4")
    yield "join-by-code", me, "kj4_"
    await me.press(BACK * 2, "Play now")
    me.type("o" + DOWN + RIGHT + DOWN + RIGHT)
    yield "open-a-table", me, "‹ mother ›"
    await me.choose_row("More settings")
    await me.until("Length")
    me.type(DOWN + RIGHT)
    yield "more-settings", me, "‹ 1 ›"
    await me.press(HOME + ENTER, "Digby")
    await other.request(ask.Join(hub.tables[-1].state.code))
    await other.request(ask.Chat("Kettle is on. Ready when you are!"))
    yield "waiting-room", me, "Kettle"
    for key, name, sign in (("i", "invitation", "fingerprint"), ("a", "add-a-bot", "expert")):
        me.type(key)
        yield name, me, sign
        me.type(BACK)
    me.type("x2")
    yield "remove", me, "from the table"
    me.type("nkmy cut")
    yield "cut", me, "my cut_"


async def private_server(hub, size):
    hub.auth.family = Family("blueberry grunt")
    yield "phrase", Screen(hub, size=size), "join phrase"


async def a_deal(hub, size):
    table, (_, hector, *_) = await stacked_table(hub, HANDS, STOCK, OPENING, RULES)
    await hector.request(ask.Chat("Who has all the twos?"))
    me = Screen(hub, "Nana", size)
    yield "table-returning", me, "have it"
    me.type("d" + "9 9 9")
    yield "table-picking", me, "can go down"
    me.type("h")
    yield "table-hint", me, "Lay|Go down"
    me.type("l")
    yield "table-tray", me, "Tray"
    me.type("u2x")
    yield "table-confirm", me, "is wild"
    me.type("n6m")
    yield "table-choice", me, "Which meld"
    me.type(BACK + "g" + ENTER)
    yield "table-what-now", me, "What now"
    me.type(BACK + "e")
    yield "table-tracker", me, "[Uu]nseen"
    me.type("e/Just thinking")
    yield "table-typing", me, "thinking_"
    me.type(ENTER + "\t")
    yield "table-menu", me, "At the table"
    me.type("sc")
    yield "table-menu-finding", me, "sc_"
    me.type(BACK * 2)
    for key, name, sign in (
        ("?", "table-help", "Keys and rules"),
        ("v", "log", "so far"),
        ("c", "chat", "Just thinking"),
        ("\x03", "leaving", "keep my seat"),
    ):
        me.type(key)
        yield name, me, sign
        me.type(BACK)
    await me.settle()
    await hector.request(ask.Propose("finish"))
    yield "table-vote", me, "y or n"
    await hector.request(ask.Vote(False))
    await greeted(hub, "Cousin", "Cousin")
    yield "spectator", Screen(hub, "Cousin", size, user=table.state.code), "watching"


async def crowded(hub, size):
    names = ("Nana", "Great Uncle Hector J", "李小明", "Zoe\u0308 Q\u0303", "[b]Rita[/]")
    await stacked_table(hub, CROWDED_HANDS, CROWDED_STOCK, CROWDED_STEPS, names=names)
    me = Screen(hub, "Nana", size)
    await me.press("d", "You drew 7")
    yield "table-crowded", me, "can go out!"


async def _play_on(sessions, until):
    while not until(sessions[0].view()):
        for session in sessions:
            seen = session.view()
            if until(sessions[0].view()):
                return
            if seen.play.your_turn:
                await session.request(choose("normal", seen.play, 0))
            elif seen.phase == "scored" and not seen.chairs[seen.you].ready:
                await session.request(ask.Ready())


async def a_whole_game(hub, size):
    names = ("Nana", "Hector", "Flora", "Angus")
    sessions = [await greeted(hub, name, name) for name in names]
    await sessions[0].request(ask.SetPrefs({"motion": False}))
    code = (await sessions[0].request(ask.Create(4, {"contracts": [1, 2, 3, 4, 5]}))).table
    for session in sessions[1:]:
        await session.request(ask.Join(code))
    await sessions[0].request(ask.Start())
    await _play_on(sessions, lambda seen: seen.phase == "scored" and seen.play.deal == 4)
    me = Screen(hub, "Nana", size)
    yield "deal-over", me, "went out"
    me.type("f")
    yield "deal-over-melds", me, "ready"
    me.type("fh")
    yield "review", me, "(?i)review|coach"
    me.type(BACK + "s")
    yield "score-sheet", me, "Score sheet"
    await sessions[0].request(ask.Join(code))
    await _play_on(sessions, lambda seen: seen.phase == "over")
    while not (await sessions[0].request(ask.Analyse(sessions[0].view().game))).review:
        await asyncio.sleep(0.2)
    me = Screen(hub, "Nana", size, user=code)
    yield "game-over", me, "rematch"
    me.type("q" + ENTER + "t")
    yield "standings", me, "Rating"
    me.type(BACK + "g")
    yield "history", me, "More figures"
    me.type("1")
    yield "figures", me, "Your figures"
    me.type(BACK + "g2n" + RIGHT * 5)
    yield "replay", me, "Move"
    me.type("m")
    yield "replay-mistake", me, "Move"
    me.type("h")
    yield "report", me, "Was it me"


async def many_games(hub, size):
    await stacked_table(hub, HANDS, STOCK, OPENING, RULES)
    nana, rita = await greeted(hub, "Nana", "Nana"), await greeted(hub, "Rita")
    await nana.request(ask.StepOut())
    await nana.request(ask.Create(3, slow=True))
    await rita.request(ask.Create(5, {"preset": "quick"}))
    me = Screen(hub, "Nana", size, address=replace(ADDRESS, url="https://cards.example.net"))
    await me.press("q" + DOWN + ENTER, "Lobby")
    yield "lobby-with-games", me, "Your turn"
    me.type("o" + ENTER + "i")
    yield "invitation-with-link", me, "https"


async def frustration(hub, size):
    for seats in (2, 6):
        names = [f"{name}{seats}" for name in ("Nana", "Hector", "Flora", "Angus", "Rita", "Ian")]
        sessions = [await greeted(hub, name, name) for name in names[:seats]]
        await sessions[0].request(ask.SetPrefs({"motion": False}))
        code = (
            await sessions[0].request(ask.Create(seats, {"preset": "frustration"}, coach=False))
        ).table
        for session in sessions[1:]:
            await session.request(ask.Join(code))
        await sessions[0].request(ask.Start())
        await _play_on(sessions, _holds_a_joker)
        me = Screen(hub, names[0], size)
        yield f"frustration-{seats}", me, "(?i)draw"
        me.type("s")
        yield f"frustration-sheet-{seats}", me, "Score sheet"


def _holds_a_joker(seen):
    play = seen.play
    return play.deal > 3 and seen.phase == "draw" and play.your_turn and "Xj" in play.hand


async def real_cards(hub, size):
    await greeted(hub, "Nana", "Nana")
    me = Screen(hub, "Nana", size)
    await me.press("k", "Open the pad")
    await me.press(ENTER.join(("Hector", "[b]Flora", "Angus", "")), "Player 5")
    yield "keep-score", me, "Angus"
    await me.choose_row("Open the pad")
    await me.until("Deal 1: Nana deals")
    await me.settle()
    await me.press(ENTER, "Save deal 1")
    await me.press("out" + ENTER, "‹ out ›")
    await me.press(BACK, "Deal 1: Nana deals")
    await me.press(ENTER, "‹ out ›")
    me.type(ENTER.join(("down 25", "Q K 5 a 2 9 9 10h", "105", "")))
    yield "score-a-deal", me, "105"
    me.type(ENTER)
    yield "pad", me, "Deal 2: Hector deals"
    me.type("s")
    yield "pad-sheet", me, "Hector down 25"


SCENES = (first_visit, many_games, private_server, a_deal, crowded, a_whole_game, frustration)
SCENES += (real_cards,)
