"""A program that plays over the JSON-lines protocol, through real SSH."""

import asyncio
import json

import msgspec

import bertha_tui.transport.ssh  # noqa: F401  (imports asyncssh without its warnings)

# isort: split
import asyncssh

from bertha_core.bots.levels import choose
from bertha_core.engine.view import View

PATIENCE = 60


def connect(port, user="guest", key=None, **options):
    return asyncssh.connect(
        "127.0.0.1",
        port,
        username=user,
        client_keys=[key] if key else None,
        known_hosts=None,
        agent_path=None,
        config=None,
        **options,
    )


def new_key():
    return asyncssh.generate_private_key("ssh-ed25519")


def sensible_move(view):
    return msgspec.to_builtins(choose("normal", msgspec.convert(view, View), 0))


class JsonClient:
    def __init__(self, conn, process):
        self.conn, self.process = conn, process
        self.view = None
        self.events = []

    @classmethod
    async def open(cls, port, user="guest", key=None, **options):
        conn = await connect(port, user, key, **options)
        return cls(conn, await conn.create_process("json", encoding=None))

    @classmethod
    async def greeted(cls, port, name=None, user="guest", key=None, **hello):
        """A client that has said hello. The reply is its `hello`."""
        client = await cls.open(port, user, key)
        client.hello = await client.do("hello", name=name, **hello)
        return client

    async def read(self):
        async with asyncio.timeout(PATIENCE):
            raw = await self.process.stdout.readline()
        if not raw.endswith(b"\n"):
            raise ConnectionResetError("the server closed the connection")
        message = json.loads(raw)
        if message.get("event") == "view":
            self.view = message["view"]
        elif "event" in message:
            self.events.append(message)
        return message

    async def send(self, raw: bytes):
        """The reply to one raw line."""
        self.process.stdin.write(raw + b"\n")
        while "event" in (message := await self.read()):
            pass
        return message

    async def ask(self, do, **fields):
        return await self.send(json.dumps({"do": do, **fields}).encode())

    async def do(self, do, **fields):
        reply = await self.ask(do, **fields)
        assert reply["ok"], reply
        return reply

    async def until(self, condition):
        """The first view, the current one included, that meets the condition."""
        while not (self.view and condition(self.view)):
            await self.read()
        return self.view

    async def event(self, kind, **fields):
        wanted = {"event": kind, **fields}.items()
        while not (found := [each for each in self.events if wanted <= each.items()]):
            await self.read()
        return found[0]

    def next_request(self, choose=sensible_move):
        """What a sensible player would ask for now, if anything."""
        view = self.view
        if view["phase"] == "scored" and not view["seats"][view["you"]]["ready"]:
            return {"do": "ready"}
        if view["phase"] in ("draw", "play") and view["turn"] == view["you"]:
            return choose(view)
        return None

    async def play(self, until=lambda view: view["phase"] == "over", choose=sensible_move):
        while not until(await self.until(lambda view: until(view) or self.next_request(choose))):
            await self.do(**self.next_request(choose))
        return self.view

    async def close(self):
        self.conn.close()
        await self.conn.wait_closed()
