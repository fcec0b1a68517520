"""The rules that the family has written. A table holds a copy, so no change reaches it."""

import asyncio
import logging
import sqlite3
from typing import NamedTuple

import msgspec

from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.engine.rulebooks import read_rules, unchangeable
from bertha_core.engine.rules import PRESETS, Rules, name_key
from bertha_core.protocol import replies
from bertha_core.protocol import requests as ask
from bertha_core.protocol.sanitize import cleaned
from bertha_core.protocol.views import Rulebook
from bertha_core.store.games import as_json
from bertha_core.store.journal import Journal
from bertha_core.store.saved import Player

log = logging.getLogger("bertha")

_MOST_SAVED = 20
_NAME_LENGTH = 24


class _Book(NamedTuple):
    name: str
    rules: Rules
    # The id of the player who first saved it.
    author: str

    def yields_to(self, player: Player) -> bool:
        return player.organiser or player.id == self.author


class Rulebooks:
    def __init__(self, journal: Journal) -> None:
        self._journal, self._changing = journal, asyncio.Lock()
        # The latest first.
        self._books: list[_Book] = []

    async def load(self) -> None:
        self._books = await self._journal.run(_read)

    @property
    def saved(self) -> dict[str, Rules]:
        return {book.name: book.rules for book in self._books}

    @property
    def all(self) -> dict[str, Rules]:
        return self.saved | PRESETS

    async def answer(self, player: Player, request: ask.RulebookRequest) -> replies.RulebooksReply:
        async with self._changing:
            match request:
                case ask.SaveRules(name, rules):
                    await self._save(player, name, read_rules(rules, self.saved))
                case ask.DeleteRules(name):
                    if not (old := self._to_change(player, name)):
                        raise Refusal("bad_rules", f"No saved rules are called {quoted(name)}.")
                    await self._store([book for book in self._books if book is not old])
        saved = (Rulebook(it.name, it.rules, True, it.yields_to(player)) for it in self._books)
        presets = (Rulebook(name, rules, False) for name, rules in PRESETS.items())
        return replies.RulebooksReply((*saved, *presets))

    async def _save(self, player: Player, typed: str, rules: Rules) -> None:
        name = cleaned(typed, "name for rules", _NAME_LENGTH)
        old = self._to_change(player, name)
        if len(others := [book for book in self._books if book is not old]) >= _MOST_SAVED:
            raise Refusal("too_many", f"A server keeps {_MOST_SAVED} rulebooks. Delete one first.")
        await self._store([_Book(name, rules, old.author if old else player.id), *others])

    def _to_change(self, player: Player, name: str) -> _Book | None:
        """The book of this name, if there is one. Refused if this player may not change it."""
        book = next((it for it in self._books if name_key(it.name) == name_key(name)), None)
        if name_key(name) in PRESETS or (book and not book.yields_to(player)):
            raise unchangeable(name)
        return book

    async def _store(self, books: list[_Book]) -> None:
        await self._journal.run(_write, books)
        self._books = books


def _read(db: sqlite3.Connection) -> list[_Book]:
    books = []
    for name, rules, author in db.execute("SELECT * FROM rulebooks ORDER BY rowid"):
        try:
            books.append(_Book(name, msgspec.json.decode(rules, type=Rules), author))
        except msgspec.DecodeError:
            log.error("the rulebook %r is damaged and was passed over", name)
    return books


def _write(db: sqlite3.Connection, books: list[_Book]) -> None:
    db.execute("DELETE FROM rulebooks")
    rows = [(name, as_json(rules), author) for name, rules, author in books]
    db.executemany("INSERT INTO rulebooks VALUES (?, ?, ?)", rows)
