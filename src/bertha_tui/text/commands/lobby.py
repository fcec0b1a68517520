"""Coming and going: finding a table, and what the server remembers of a player."""

from contextlib import suppress
from datetime import datetime
from typing import get_args

from msgspec.structs import asdict, replace

from bertha_core.bots.levels import Level
from bertha_core.client.narration import listed
from bertha_core.engine.phrasing import counted
from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.engine.rules import PRESETS, Rules
from bertha_core.protocol import codes
from bertha_core.protocol import requests as ask
from bertha_core.protocol.history import Career, Standing
from bertha_core.protocol.views import Listing
from bertha_tui.text import typed
from bertha_tui.text.commands.command import Topic
from bertha_tui.text.dialogue import Dialogue, Goodbye

TOPIC = Topic("lobby")

LEVELS: dict[str, Level] = {level: level for level in get_args(Level)}
_PADDING = {"a", "new", "now", "game", "table", "seats", "players", "against", "with", "bots"}
_RECENT = 10


@TOPIC.command("play", "start at once against bots. Choices can follow: play 3 easy quick.", "p")
async def play(talk: Dialogue, rest: str) -> None:
    if view := talk.session.view():
        if view.phase == "waiting" and view.you is not None:
            await talk.request(ask.Start())
            return
        _check_free(talk)
    create, level = _choices(talk, rest, ask.Create(private=True))
    await talk.request(create)
    for _ in range(create.seats - 1):
        await talk.request(ask.AddBot(level or "normal"))
    await talk.request(ask.Start())


@TOPIC.command(
    "create", "open a table for friends. Choices can follow: create 5 mother private.",
    "open", "new", "host",
)  # fmt: skip
async def create(talk: Dialogue, rest: str) -> None:
    _check_free(talk)
    request, level = _choices(talk, rest, ask.Create())
    await talk.request(request)
    if level:
        await talk.request(ask.AddBot(level))


@TOPIC.command("tables", "list the public tables, and your own.", "list")
async def tables(talk: Dialogue, rest: str) -> None:
    reply = await talk.request(ask.Tables())
    yours = {each.table for each in reply.yours}
    lines = [f"Your table {_listing(each)}" for each in reply.yours]
    lines += [f"Table {_listing(each)}" for each in reply.tables if each.table not in yours]
    talk.say(*lines, "Type join or watch, and a code." if lines else "No table is open.")


@TOPIC.command("join KJ4M7X", "sit at that table, or watch it if there is no seat.", "j")
async def join(talk: Dialogue, rest: str) -> None:
    code = await _table_code(talk, rest)
    try:
        await talk.request(ask.Join(code))
    except Refusal as refusal:
        if refusal.code not in ("already_started", "table_full"):
            raise
        talk.say(refusal.message)
        await talk.request(ask.Watch(code))
    talk.repeat_prompt()


@TOPIC.command("watch KJ4M7X", "watch that table. You see nobody's hand.")
async def watch(talk: Dialogue, rest: str) -> None:
    await talk.request(ask.Watch(await _table_code(talk, rest)))
    talk.repeat_prompt()


@TOPIC.command("lobby", "step out to the lobby. Your seat is kept.", "step out")
async def lobby(talk: Dialogue, rest: str) -> None:
    view = talk.session.view()
    await talk.request(ask.StepOut())
    if view and view.you is not None and view.phase != "over":
        talk.say(f"Your seat is kept. Type join {view.table} to go back to it.")
    talk.repeat_prompt()


@TOPIC.command("leave", "give up your seat for good.")
async def leave(talk: Dialogue, rest: str) -> None:
    view = talk.view
    if view.you is not None and view.phase not in ("waiting", "over"):
        others = sum(not chair.bot for chair in view.chairs) > 1
        result = "A bot takes your seat" if others else "The game ends"
        await talk.confirm(f"Leave for good? {result}, and you cannot come back.", "You stay.")
    await talk.request(ask.Leave())
    talk.say(f"You have left table {view.table}.")


@TOPIC.command("rematch", "after a game, play again with the same table.", "play again")
async def rematch(talk: Dialogue, rest: str) -> None:
    await talk.request(ask.Rematch())


@TOPIC.command("history", "your past games and your figures.", "stats", "games")
async def history(talk: Dialogue, rest: str) -> None:
    career: Career = (await talk.request(ask.History())).history
    if not career.played:
        talk.say("You have not finished a game here yet.")
        return
    talk.say(f"You: {_figures(career)}")
    for each in career.tries:
        talk.say(f"Hand {each.contract}: made {each.made} in {counted(each.deals, 'deal')}.")
    for game in career.games[: typed.number(rest) or _RECENT]:
        talk.say(
            f"Game {game.game}, {datetime.fromtimestamp(game.ended):%d %B %Y}: "
            f"{listed(game.players)}. You {'won' if game.won else 'lost'}, with {game.score}."
        )
    talk.say("Type replay and a game's id for its every move.")


@TOPIC.command("replay GAME", "a finished game's record, a move a line.", "export", "record")
async def replay(talk: Dialogue, rest: str) -> None:
    view = talk.session.view()
    if not (game := rest or (view and view.game)):
        raise Refusal("usage", "Give the game's id too. Type history to hear yours.")
    talk.quote(*(await talk.request(ask.Export(game))).record.splitlines())


@TOPIC.command("standings", "everyone's wins on this server.", "leaders")
async def standings(talk: Dialogue, rest: str) -> None:
    rows: list[Standing] = (await talk.request(ask.Standings())).standings
    lines = [f"{place}. {row.name}: {_figures(row)}" for place, row in enumerate(rows, 1)]
    talk.quote(*lines or ["Nobody has finished a game here yet."])


@TOPIC.command("code", "your personal command, which brings you back as yourself.", "me", "whoami")
async def code(talk: Dialogue, rest: str) -> None:
    talk.quote(*personal_command(talk))


@TOPIC.command("rename", "change your name, between games.")
async def rename(talk: Dialogue, rest: str) -> None:
    talk.quote(f"You are now {(await talk.request(ask.Rename(rest))).name}.")


@TOPIC.command("link", "a one-time code that makes another device's key yours too.")
async def link(talk: Dialogue, rest: str) -> None:
    code = (await talk.request(ask.GetLinkCode())).code
    talk.quote("Type this on the other device soon. It works once:", _way_in(talk, code))


@TOPIC.command("quit", "disconnect. Your seat is kept.", "exit", "q", "bye", "goodbye", "logout")
async def quit_game(talk: Dialogue, rest: str) -> None:
    if rest:  # "Bye for now, all" was meant for the table.
        raise Refusal("usage", "Type quit alone to go, or say and a message to chat.")
    raise Goodbye


def personal_command(talk: Dialogue) -> list[str]:
    return [
        f"This brings you back as {talk.player.name}. Keep it, and keep it to yourself:",
        _way_in(talk, talk.player.token),
    ]


def _way_in(talk: Dialogue, code: str) -> str:
    if talk.public_address is None:
        return code
    if talk.public_address.relayed:
        return talk.public_address.command(f"text {code}")
    return f"{talk.public_address.command(code)} text"


def _check_free(talk: Dialogue) -> None:
    view = talk.session.view()
    if view and view.you is not None and view.phase != "over":
        raise Refusal("at_a_table", "You are at a table. For another game, type lobby first.")


def _choices(talk: Dialogue, text: str, create: ask.Create) -> tuple[ask.Create, Level | None]:
    rules, level = talk.player.last_rules or Rules(), None
    for word in typed.words_of(text.lower().replace("cape breton", "cape-breton")):
        if (seats := typed.number(word)) is not None:
            create = replace(create, seats=seats)
        elif word in ("private", "public"):
            create = replace(create, private=word == "private")
        elif word in PRESETS:
            rules = PRESETS[word]
        elif word in LEVELS:
            level = LEVELS[word]
        elif word not in _PADDING:
            raise Refusal(
                "usage",
                f"{quoted(word)} is not a choice. Give the number of seats, a preset "
                f"({', '.join(PRESETS)}), a bot ({', '.join(LEVELS)}), or private.",
            )
    return replace(create, rules=asdict(rules)), level


async def _table_code(talk: Dialogue, text: str) -> str:
    """With no code given, the table that is being watched, or the only one there is."""
    if code := codes.tidy(text.lower().removeprefix("table ")):
        return code
    with suppress(Refusal):
        return talk.view.table
    reply = await talk.request(ask.Tables())
    known: set[str] = {each.table for each in (*reply.yours, *reply.tables)}
    if len(known) != 1:
        raise Refusal("usage", "Give the table's code too. Type tables to hear the public ones.")
    return known.pop()


def _listing(each: Listing) -> str:
    state = f"{counted(each.free, 'seat')} free" if each.phase == "waiting" else "playing"
    rules = each.preset or "its own"
    return (
        f"{each.table}: {listed(each.players)}; {rules} rules; "
        f"{'adjourned' if each.adjourned else state}."
    )


def _figures(row: Career | Standing) -> str:
    games = counted(row.played, "game")
    return f"{counted(row.wins, 'win')} in {games}, average score {row.average:.0f}."
