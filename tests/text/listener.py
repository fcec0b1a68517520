"""A person in text mode on a real hub in this process, so that a test can choose the cards."""

import asyncio
import re

from msgspec.structs import replace

from bertha_core.client.public_address import PublicAddress
from bertha_core.engine.cards import parse_cards
from bertha_core.engine.log import Laid, TurnedUp
from bertha_core.engine.melds import TableMeld
from bertha_core.hub.players.visitor import Visitor
from bertha_core.protocol import requests as ask
from bertha_tui.server.dispatch import receive
from bertha_tui.transport.connection import Connection, Login

PATIENCE = 30
VENUE = PublicAddress("cards.example", 2222, "SHA256:example")
HERE = "127.0.0.1"


class Listener:
    """Also the wire under its own connection."""

    def __init__(
        self, hub, user="play", *, command="text", term=None, key=None, public_address=VENUE
    ):
        self.heard, self.status = "", None
        self._read, self._more = 0, asyncio.Event()
        login = Login(Visitor(HERE, key), user, command, term)
        self.connection = Connection(self, login, hub.limits)
        self.task = hub.tasks.start(receive(hub, public_address, self.connection))

    def write(self, data):
        self.heard += data.decode()
        self._more.set()

    write_error = write

    def backlog(self):
        return 0

    def set_reading(self, reading):
        pass

    def finish(self, status):
        self.status = status

    def press(self, keys):
        self.connection.feed(keys if isinstance(keys, bytes) else keys.encode())

    async def hears(self, wanted):
        """All that was said from the last thing heard to the end of this text or pattern."""
        pattern = re.compile(re.escape(wanted)) if isinstance(wanted, str) else wanted
        try:
            async with asyncio.timeout(PATIENCE):
                while not (found := pattern.search(self.heard, self._read)):
                    self._more.clear()
                    await self._more.wait()
        except TimeoutError:
            raise AssertionError(f"no {wanted!r} in:\n{self.heard[self._read :]}") from None
        start, self._read = self._read, found.end()
        return self.heard[start : self._read]

    async def do(self, line, wanted):
        self.press(line + "\n")
        return await self.hears(wanted)

    def find(self, pattern):
        return re.findall(pattern, self.heard)[-1]


async def newcomer(hub, name, **login):
    listener = Listener(hub, **login)
    await listener.do(name, "You are in the lobby")
    return listener


async def friend(hub, name):
    session = hub.connect(Visitor(HERE))
    await session.request(ask.Hello(name))
    return session


async def dealt(hub, hand, *, stock="Kd", top="7h", melds=(), contract=1, term=None, **create):
    """Ann, to draw with these cards, and the sessions of Bob and Cy, who play after her.

    A meld is its owner's seat, its kind and its cards.
    """
    ann, bob, cy = [await friend(hub, name) for name in ("Ann", "Bob", "Cy")]
    code = (await ann.request(ask.Create(seats=3, pace=0, **create))).table
    for other in (bob, cy):
        await other.request(ask.Join(code))
    await ann.request(ask.Start())
    table, (turned,) = await hub.find(code), parse_cards(top)
    deal = table.game.deal
    down = [TableMeld(kind, parse_cards(cards), owner) for owner, kind, cards in melds]
    deal = replace(
        deal,
        dealer=2,
        contracts=(contract,) * 3,
        hands=(parse_cards(hand), *deal.hands[1:]),
        stock=parse_cards(stock) + deal.stock,
        discards=(turned,),
        log=(*(Laid(meld.owner, (), (meld,), ()) for meld in down), TurnedUp(2, turned)),
        melds=tuple(down),
    )
    table.game = replace(table.game, deal=deal)
    listener = Listener(hub, ann.player.token, term=term)
    await listener.hears("Your turn")
    return listener, bob, cy


async def pass_turn(session):
    """Draw, and throw what was drawn."""
    await session.request(ask.Draw("stock"))
    await session.request(ask.Discard(card := session.view().play.drawn))
    return card


def on_table(session):
    return [" ".join(meld.cards) for meld in session.view().play.melds]
