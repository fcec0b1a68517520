"""What happened to a player's games without them, kept until they have been told."""

import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

import msgspec
from msgspec import Struct

Setting = Literal["clock", "pace", "coach", "slow"]
Kind = Literal[
    "ended", "deal_ended", "stood_in", "borrowed", "loan_ended", "seated", "seat_held", "left_out",
    "removed", "closed", "expired", "damaged", Setting,
]  # fmt: skip


class Missed(Struct, frozen=True, omit_defaults=True):
    """One piece of news for `player`. A later one of the same kind, game and deal replaces it.

    `people` are ids, so that a player who is forgotten leaves no name here. `bots` are names.
    `value` is a setting's new value, or the player's points in the deal or the game.
    """

    player: str
    kind: Kind
    game: str
    table: str
    deal: int = 0
    people: tuple[str, ...] = ()
    bots: tuple[str, ...] = ()
    value: float = 0


def add(db: sqlite3.Connection, news: Iterable[Missed]) -> None:
    db.executemany(
        "INSERT OR REPLACE INTO missed (player, topic, data)"
        " SELECT id, ?, ? FROM players WHERE id = ?",
        [
            (f"{each.game} {each.kind} {each.deal}", msgspec.json.encode(each), each.player)
            for each in news
        ],
    )


def waiting_for(db: sqlite3.Connection, player: str) -> dict[int, Missed]:
    """By id, oldest first. A row that cannot be read is passed over."""
    query = "SELECT id, CAST(data AS BLOB) FROM missed WHERE player = ? ORDER BY id"
    news = {}
    for number, data in db.execute(query, (player,)).fetchall():
        with suppress(msgspec.DecodeError, UnicodeError):
            news[number] = msgspec.json.decode(data, type=Missed)
    held = db.execute("SELECT game FROM held_seats WHERE player = ?", (player,)).fetchall()
    return {
        number: each
        for number, each in news.items()
        if each.kind != "seat_held" or (each.game,) in held  # Else it is no longer true.
    }


def add_damaged(db: sqlite3.Connection, game: str, table: str) -> None:
    rows = db.execute("SELECT player FROM open_seats WHERE game = ?", (game,)).fetchall()
    add(db, [Missed(player, "damaged", game, table) for (player,) in rows])


def remove(db: sqlite3.Connection, ids: Iterable[int]) -> None:
    db.executemany("DELETE FROM missed WHERE id = ?", [(number,) for number in ids])
