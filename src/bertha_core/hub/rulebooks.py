"""The rules that the family has written. A table holds a copy, so no change reaches it."""

import asyncio
import logging
import sqlite3

import msgspec

from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.engine.rulebooks import read_rules
from bertha_core.engine.rules import PRESETS, Rules, name_key
from bertha_core.protocol import replies
from bertha_core.protocol import requests as ask
from bertha_core.protocol.sanitize import cleaned
from bertha_core.protocol.views import Rulebook
from bertha_core.store.games import as_json
from bertha_core.store.journal import Journal

log = logging.getLogger("bertha")

_MOST_SAVED = 20
_NAME_LENGTH = 24


class Rulebooks:
    def __init__(self, journal: Journal) -> None:
        self._journal, self._changing = journal, asyncio.Lock()
        # By name, the latest first.
        self.saved: dict[str, Rules] = {}

    async def load(self) -> None:
        self.saved = await self._journal.run(_read)

    @property
    def all(self) -> dict[str, Rules]:
        return self.saved | PRESETS

    async def answer(self, request: ask.RulebookRequest) -> replies.RulebooksReply:
        async with self._changing:
            match request:
                case ask.SaveRules(name, rules):
                    await self._save(name, read_rules(rules, self.saved))
                case ask.DeleteRules(name):
                    if (others := self._without(name)) == self.saved:
                        raise Refusal("bad_rules", f"No saved rules are called {quoted(name)}.")
                    await self._store(others)
        books = self.all.items()
        return replies.RulebooksReply(
            tuple(Rulebook(name, rules, name in self.saved) for name, rules in books)
        )

    async def _save(self, typed: str, rules: Rules) -> None:
        name = cleaned(typed, "name for rules", _NAME_LENGTH)
        if name_key(name) in PRESETS:
            raise Refusal("bad_rules", f"{quoted(name)} is a preset. Give yours another name.")
        if len(others := self._without(name)) >= _MOST_SAVED:
            raise Refusal("too_many", f"A server keeps {_MOST_SAVED} rulebooks. Delete one first.")
        await self._store({name: rules} | others)

    def _without(self, name: str) -> dict[str, Rules]:
        return {key: each for key, each in self.saved.items() if name_key(key) != name_key(name)}

    async def _store(self, saved: dict[str, Rules]) -> None:
        await self._journal.run(_write, saved)
        self.saved = saved


def _read(db: sqlite3.Connection) -> dict[str, Rules]:
    saved = {}
    for name, rules in db.execute("SELECT name, rules FROM rulebooks ORDER BY rowid"):
        try:
            saved[name] = msgspec.json.decode(rules, type=Rules)
        except msgspec.DecodeError:
            log.error("the rulebook %r is damaged and was passed over", name)
    return saved


def _write(db: sqlite3.Connection, saved: dict[str, Rules]) -> None:
    db.execute("DELETE FROM rulebooks")
    rows = [(name, as_json(rules)) for name, rules in saved.items()]
    db.executemany("INSERT INTO rulebooks VALUES (?, ?)", rows)
