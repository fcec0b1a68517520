"""Coming and going: finding a table, and what the server remembers of a player."""

import re
from dataclasses import replace
from typing import Any

from msgspec import to_builtins

from bertha_core.client.client import Client
from bertha_core.client.flows import account, history, table_forms
from bertha_core.client.flows.lobby import go_to
from bertha_core.client.options import LEVEL, TABLE_OPTIONS
from bertha_core.client.outcomes import Done, Outcome, Show
from bertha_core.client.status import lobby_line
from bertha_core.engine.phrasing import listed
from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.engine.rules import name_key
from bertha_core.protocol import codes
from bertha_core.protocol import requests as ask
from bertha_core.protocol.views import Listing
from bertha_tui.text import typed
from bertha_tui.text.commands.command import HelpTopic, act
from bertha_tui.text.dialogue import Dialogue, Goodbye

TOPIC = HelpTopic("lobby")

_PADDING = {"a", "new", "now", "game", "table", "seats", "players", "against", "with", "bots"}
_RECENT = 10


@TOPIC.command(
    "play", "start at once against bots. Choices can follow: play 3 easy quick.", "p", "play now"
)
async def play(talk: Dialogue, rest: str) -> Outcome:
    client = talk.client
    client.show_local(None)
    if client.view and client.view.phase == "waiting" and client.view.you is not None:
        return await act(talk, "", "start")
    _check_free(client)
    choices = await _choices(client, rest)
    choices.setdefault("private", True)
    level = choices.setdefault("level", client.prefs.bot_level)
    await table_forms.play_bots(client, ask.Create(**choices))
    await client.prefer(bot_level=level)
    return Done()


@TOPIC.command(
    "create", "open a table for friends. Choices can follow: create 5 mother private.",
    "open", "new", "host", "open table",
)  # fmt: skip
async def create(talk: Dialogue, rest: str) -> None:
    client = talk.client
    client.show_local(None)
    _check_free(client)
    choices = await _choices(client, rest)
    await table_forms.create_table(client, ask.Create(**choices), bots=int("level" in choices))


@TOPIC.command("tables", "list the public tables, and your own.", "list")
async def tables(talk: Dialogue, rest: str) -> None:
    reply = await talk.client.request(ask.Tables())
    yours = {each.table for each in reply.yours}
    lines = [f"Your table {_listing(each)}" for each in reply.yours]
    lines += [f"Table {_listing(each)}" for each in reply.tables if each.table not in yours]
    talk.say(*lines, "Type join or watch, and a code." if lines else "No table is open.")


@TOPIC.command("join KJ4M7X", "sit at that table, or watch it if there is no seat.", "j")
async def join(talk: Dialogue, rest: str) -> Outcome:
    return await _go(talk, rest, watching=False)


@TOPIC.command("watch KJ4M7X", "watch that table. You see nobody's cards.")
async def watch(talk: Dialogue, rest: str) -> Outcome:
    return await _go(talk, rest, watching=True)


@TOPIC.command("lobby", "go to the lobby. Your seat is kept.", "step out")
async def lobby(talk: Dialogue, rest: str) -> Outcome:
    client = talk.client
    client.show_local(None)
    talk.repeat_prompt()
    if not (view := client.view):
        return Done()
    outcome = await act(talk, "", "step_out")
    if view.you is not None and view.phase != "over":
        return Done(f"Your seat is kept. Type join {view.table} to go back to it.")
    return outcome


@TOPIC.command("leave", "leave the game, and give up your seat for good.")
async def leave(talk: Dialogue, rest: str) -> Outcome:
    ids = {action.id for action in talk.client.actions()}
    if "close" in ids:
        return await act(talk, "", "close")
    return await act(talk, "", "leave" if "leave" in ids else "step_out")


TOPIC.action(
    "rematch", "rematch", "after a game, play again with the same table.", "play again",
    otherwise="That is for the players, once the game is over.",
)  # fmt: skip


@TOPIC.command("history", "your past games and your figures.", "stats", "games")
async def past_games(talk: Dialogue, rest: str) -> Outcome:
    outcome = await history.history(talk.client)
    if isinstance(outcome, Show):
        count = typed.number(rest) or _RECENT
        return replace(outcome, choices=outcome.choices[: 1 + count])  # The first is no game.
    return outcome


@TOPIC.command("replay GAME", "a finished game's record, a move a line.", "export", "record")
async def replay(talk: Dialogue, rest: str) -> None:
    view = talk.client.view
    if not (game := rest or (view and view.game)):
        raise Refusal("usage", "Give the game's id too. Type history to hear yours.")
    talk.quote(*(await talk.client.request(ask.Export(game))).record.splitlines())


@TOPIC.command("standings", "everyone's wins on this server.", "leaders")
async def standings(talk: Dialogue, rest: str) -> Outcome:
    return await history.standings(talk.client)


@TOPIC.command(
    "code", "your own link and command, which bring you back as yourself; and your devices.",
    "link", "me", "whoami", "devices",
)  # fmt: skip
async def code(talk: Dialogue, rest: str) -> Outcome:
    return await account.way_back(talk.client)


@TOPIC.command("rename", "change your name.")
async def rename(talk: Dialogue, rest: str) -> None:
    if not rest:
        raise Refusal("usage", "Put your new name after it, as in: rename Nana.")
    talk.quote((await account.rename(talk.client, rest)).message)


TOPIC.action(
    "family", "family", "for an organiser: invite someone by name, or get them back in.",
    otherwise="That is for an organiser.",
)  # fmt: skip


TOPIC.action(
    "rulebooks", "rulebook", "write your family's own rules, or change them.", "rulebooks",
    otherwise="That is for the lobby.",
)  # fmt: skip


@TOPIC.command("quit", "disconnect. Your seat is kept.", "exit", "q", "bye", "goodbye", "logout")
async def quit_game(talk: Dialogue, rest: str) -> None:
    if rest:  # "Bye for now, all" was meant for the table.
        raise Refusal("usage", "Type quit alone to go, or say and a message to chat.")
    raise Goodbye


def _check_free(client: Client) -> None:
    view = client.view
    if view and view.you is not None and view.phase != "over":
        raise Refusal("at_a_table", "You are at a table. For another game, type lobby first.")


async def _choices(client: Client, text: str) -> dict[str, Any]:
    """The fields of a request to create a table."""
    switches = [key for key, option in TABLE_OPTIONS.items() if set(option.values) == {True, False}]
    books = await table_forms.rulebooks(client)
    choices: dict[str, Any] = {"rules": to_builtins(table_forms.next_rules(client, books))}
    text = f" {name_key(text.lower().replace('over days', 'slow').replace(',', ' '))} "
    for name in sorted(books, key=len, reverse=True):
        if found := re.search(rf"[ -]{re.escape(name_key(name))}[ .!-]", text):
            choices["rules"], text = {"preset": name}, text.replace(found[0], " ")
    for word in typed.words_of(text.replace("-", " ")):
        if (seats := typed.number(word)) is not None:
            choices["seats"] = seats
        elif word in switches:
            choices[word] = True
        elif word == "public":
            choices["private"] = False
        elif word in LEVEL.values:
            choices["level"] = word
        elif word not in _PADDING:
            raise Refusal(
                "usage",
                f"{quoted(word)} is not a choice. Give the number of seats, a preset "
                f"({', '.join(books)}), a bot ({', '.join(LEVEL.values)}), "
                f"or any of: {', '.join(switches)}.",
            )
    return choices


async def _go(talk: Dialogue, text: str, *, watching: bool) -> Outcome:
    client = talk.client
    client.show_local(None)
    code = codes.table_in(text) or codes.tidy(text.lower().removeprefix("table "))
    code = code or _only_table(client)
    talk.repeat_prompt()
    if not watching:
        return await go_to(client, code)
    await client.request(ask.Watch(code))
    return Done()


def _only_table(client: Client) -> str:
    """The table that is being watched, or the only one there is."""
    if client.view:
        return client.view.table
    known = {each.table for each in (*client.tables.yours, *client.tables.tables)}
    if len(known) != 1:
        raise Refusal("usage", "Give the table's code too. Type tables to hear the public ones.")
    return known.pop()


def _listing(table: Listing) -> str:
    return f"{table.table}: {listed(table.players)}. {lobby_line(table)}"
