"""The full-screen app on a real hub in this process, with its output read through pyte."""

import asyncio
import re

import pyte
from msgspec.structs import replace

from bertha_core.client.public_address import PublicAddress
from bertha_core.engine.cards import DECK, parse_cards
from bertha_core.engine.deal import dealt
from bertha_core.engine.game import replayed
from bertha_core.engine.laying import without
from bertha_core.engine.notation import read_step
from bertha_core.hub.players.auth import Visitor
from bertha_core.hub.session import Session
from bertha_core.protocol import requests as ask
from bertha_tui.server.dispatch import receive
from bertha_tui.transport.connection import Connection, Login

VENUE = PublicAddress("cards.example.net", 22, "SHA256:uNiVztksCsDhcc0u9e8BujQXVUpKZIDTMczCvj3tD2s")
PATIENCE = 30
CLEAR = b"\x1b[2J"


class Screen:
    """Both the client's terminal and the wire to it."""

    def __init__(self, hub, key=None, size=(80, 24), user="play", term="xterm-256color", **login):
        self.screen = pyte.Screen(*size)
        self.received, self.status, self.waiting = b"", None, 0
        self._stream = pyte.ByteStream(self.screen)
        self._changed = asyncio.Event()
        login = Login(Visitor("127.0.0.1", key), user, term=term, **login)
        self.connection = Connection(self, login, hub.limits)
        self.connection.resize(*size)
        self.task = hub.tasks.start(receive(hub, VENUE, self.connection))

    def write(self, data):
        self.received += data
        self._stream.feed(data)
        self._changed.set()

    write_error = write

    def backlog(self):
        return self.waiting

    def set_reading(self, reading):
        pass

    def finish(self, status):
        self.status = status
        self._changed.set()

    abort = set_reading

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self.connection.resize(columns, rows)

    def type(self, keys):
        self.connection.feed(keys.encode())

    async def until(self, wanted):
        """Wait for a pattern to be on the screen, or for a function of its text to be true."""
        check = wanted if callable(wanted) else lambda text: re.search(wanted, text)
        try:
            async with asyncio.timeout(PATIENCE):
                while not (found := check(self.text)):
                    self._changed.clear()
                    await self._changed.wait()
        except TimeoutError:
            raise AssertionError(f"no {wanted!r} in:\n{self.text}") from None
        return found

    async def press(self, keys, then):
        self.type(keys)
        return await self.until(then)

    async def settle(self):
        """Wait until all that was typed has been handled: Ctrl+L queues behind it, and redraws."""
        redrawn = self.received.count(CLEAR)
        await self.press("\x0c", lambda _: self.received.count(CLEAR) > redrawn)

    def click(self, words, last=False):
        rows = [y for y, row in enumerate(self.screen.display) if words in row]
        y = rows[-1 if last else 0]
        x = self.screen.display[y].index(words)
        self.type(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")

    @property
    def hand(self):
        """The cards in hand, left to right, read from an 80×24 table."""
        rows = self.screen.display[17:19]
        found = [(m.start(), m[0]) for row in rows for m in re.finditer(r"\w+[♣♦♥♠]", row)]
        return [card for _, card in sorted(found)]

    def to(self, card):
        """The keys that take the cursor to a card."""
        return "\x1b[H" + "\x1b[C" * self.hand.index(card)

    def pick(self, *cards):
        return "".join(self.to(card) + " " for card in cards)


async def greeted(hub, name, key=None):
    session = Session(hub, Visitor("127.0.0.1", key))
    await session.request(ask.Hello(name))
    return session


async def stacked_table(hub, hands, stock="", steps=(), rules=None, names=None, **create):
    """A started table whose first deal has these hands, then this turned card and stock.

    Seat 0 is first to play. Each seat's key is its name. The sessions of all seats are returned.
    """
    names = names or ("Nana", "Hector", "Flora", "Angus", "Rita")[: len(hands)]
    sessions = [await greeted(hub, name, name) for name in names]
    request = ask.Create(len(hands), rules, pace=0, **create)
    code = (await sessions[0].request(request)).table
    for session in sessions[1:]:
        await session.request(ask.Join(code))
    await sessions[0].request(ask.Start())

    table = await hub.find(code)
    given = [parse_cards(hand) for hand in hands]
    rest = list(without(DECK, *parse_cards(stock), *(card for hand in given for card in hand)))
    rest = rest[::3] + rest[1::3] + rest[2::3]
    deck = [
        card for hand in given for card in (*hand, *(rest.pop() for _ in range(13 - len(hand))))
    ]
    deck += [*parse_cards(stock), *rest]
    deal = dealt(deck, 1, len(hands) - 1, table.game.deal.contracts)
    table.game = replayed(replace(table.game, deal=deal), map(read_step, steps))
    table.publish()
    return table, sessions
