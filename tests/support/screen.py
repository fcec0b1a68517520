"""The full-screen app on a real hub in this process, with its output read through pyte."""

import asyncio
import re

import pyte
from msgspec.structs import replace

from bertha_core.client.public_address import PublicAddress
from bertha_core.engine.cards import parse_cards
from bertha_core.engine.deal import dealt
from bertha_core.engine.game import replayed
from bertha_core.engine.laying import without
from bertha_core.engine.notation import read_step
from bertha_core.hub.players.visitor import Visitor
from bertha_core.protocol import requests as ask
from bertha_tui.server.dispatch import receive
from bertha_tui.transport.connection import Connection, Login
from tests.engine.playing import DECK
from tests.support.terminal import DOWN, ENTER, HOME, PAUSE, RIGHT, cards_in_hand

ADDRESS = PublicAddress(
    "cards.example.net", 22, "SHA256:uNiVztksCsDhcc0u9e8BujQXVUpKZIDTMczCvj3tD2s"
)
PATIENCE = 30
CLEAR = b"\x1b[2J"


class Screen:
    """Both the client's terminal and the wire to it."""

    def __init__(
        self,
        hub,
        key=None,
        size=(80, 24),
        user="play",
        term="xterm-256color",
        address=ADDRESS,
        **login,
    ):
        self.screen = pyte.Screen(*size)
        self.received, self.status, self.waiting = b"", None, 0
        self._stream = pyte.ByteStream(self.screen)
        self._changed = asyncio.Event()
        self._text = None
        login = Login(Visitor("127.0.0.1", key), user, term=term, **login)
        self.connection = Connection(self, login, hub.limits)
        self.connection.resize(*size)
        self.task = hub.tasks.start(receive(hub, address, self.connection))

    def write(self, data):
        self.received += data
        self._stream.feed(data)
        self._text = None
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
        if self._text is None:
            lines, columns = range(self.screen.lines), range(self.screen.columns)
            rows = (self.screen.buffer[y] for y in lines)
            self._text = "\n".join("".join([row[x].data for x in columns]) for row in rows)
        return self._text

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self._text = None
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
        await self.until(lambda _: CLEAR in self.received)
        redrawn = self.received.count(CLEAR)
        await self.press(PAUSE, lambda _: self.received.count(CLEAR) > redrawn)

    async def choose_row(self, label, keys=ENTER):
        """Go down a list to a row, and press these keys on it."""
        await self.settle()
        for _ in range(60):
            if re.search(f"▶[^│▶]*? {label}", self.text.replace("\n", "│")):
                return self.type(keys)
            self.type(DOWN)
            await self.settle()
        raise AssertionError(f"no row {label!r} in:\n{self.text}")

    def place_of(self, words, last=False):
        rows = [y for y, row in enumerate(self.screen.display) if words in row]
        assert rows, f"no {words!r} in:\n{self.text}"
        y = rows[-1 if last else 0]
        return self.screen.display[y].index(words), y

    def click(self, words, last=False):
        self.type(click_at(*self.place_of(words, last)))

    @property
    def hand(self):
        return cards_in_hand(self.screen)

    def to(self, card):
        """The keys that take the cursor to a card."""
        return HOME + RIGHT * self.hand.index(card)

    def pick(self, *cards):
        return "".join(self.to(card) + " " for card in cards)


def click_at(x, y):
    return f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m"


async def greeted(hub, name, key=None):
    session = hub.connect(Visitor("127.0.0.1", key))
    await session.request(ask.Hello(name))
    return session


async def stacked_table(hub, hands, stock="", steps=(), rules=None, names=None, **create):
    """A started table whose first deal has these hands, then this turned card and stock.

    Seat 0 is first to play. Each seat's key is its name. The sessions of all seats are returned.
    """
    names = names or ("Nana", "Hector", "Flora", "Angus", "Rita")[: len(hands)]
    sessions = [await greeted(hub, name, name) for name in names]
    for session in sessions:
        await session.request(ask.SetPrefs({"motion": False}))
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
