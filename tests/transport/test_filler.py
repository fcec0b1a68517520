from asyncssh.encryption import get_default_encryption_algs

from tests.support.json_client import JsonClient


async def test_each_reply_is_one_packet(server):
    client = await JsonClient.greeted(server.port, "Ann")
    await client.do("ping")
    before = client.conn._recv_seq
    await client.do("ping")
    assert client.conn._recv_seq == before + 1
    await client.close()


def test_no_cipher_that_needs_filler_is_offered():
    assert not [name for name in get_default_encryption_algs() if b"cbc" in name]
