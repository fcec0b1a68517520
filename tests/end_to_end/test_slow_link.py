import asyncio

from tests.support.json_client import JsonClient, connect, new_key
from tests.support.terminal import ENTER, RIGHT

ONE_WAY = 0.1


async def delayed(reader, writer):
    loop = asyncio.get_running_loop()
    while data := await reader.read(65536):
        loop.call_later(ONE_WAY, writer.write, data)
    loop.call_later(ONE_WAY, writer.close)


async def test_a_200_ms_round_trip_drops_no_key_typed_ahead(server):
    async def link(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", server.port)
        await asyncio.gather(delayed(reader, far_writer), delayed(far_reader, writer))

    host = await JsonClient.greeted(server.port, "Host")
    code = (await host.do("create", seats=3))["table"]
    proxy = await asyncio.start_server(link, "127.0.0.1", 0)
    async with connect(proxy.sockets[0].getsockname()[1], code, new_key()) as conn:
        typist = await conn.create_process(term_type="xterm", term_size=(80, 24))
        # Through three screens without waiting to see any, with arrow keys cut across packets.
        line = "the quick brown fox jumps over the lazy dog " * 3 + "!"
        for char in f"Nana{ENTER}?{RIGHT * 5}q/{line}{ENTER}":
            typist.stdin.write(char)
        assert (await host.event("chat", **{"from": "Nana"}))["text"] == line
    proxy.close()
