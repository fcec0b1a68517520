from tests.support.cable import Cable
from tests.support.json_client import JsonClient, connect, new_key
from tests.support.terminal import ENTER, RIGHT


async def test_a_200_ms_round_trip_drops_no_key_typed_ahead(server):
    host = await JsonClient.greeted(server.port, "Host")
    code = (await host.do("create", seats=3))["table"]
    async with (
        Cable(server.port, round_trip=0.2) as cable,
        connect(cable.port, code, new_key()) as conn,
    ):
        typist = await conn.create_process(term_type="xterm", term_size=(80, 24))
        # Through three screens without waiting to see any, with arrow keys cut across packets.
        line = "the quick brown fox jumps over the lazy dog " * 3 + "!"
        for char in f"Nana{ENTER}?{RIGHT * 5}q/{line}{ENTER}":
            typist.stdin.write(char)
        assert (await host.event("chat", **{"from": "Nana"}))["text"] == line
