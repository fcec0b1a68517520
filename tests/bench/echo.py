"""The floor: asyncssh sending back each byte, and doing nothing else. Usage: PORT"""

import asyncio
import sys

from tests.support.json_client import asyncssh, new_key


class Echo(asyncssh.SSHServerSession):
    def connection_made(self, chan):
        self.chan = chan

    def pty_requested(self, *_):
        return True

    def shell_requested(self):
        return True

    def session_started(self):
        self.chan.write(b"ready")

    def data_received(self, data, datatype):
        self.chan.write(data)


class Anyone(asyncssh.SSHServer):
    def public_key_auth_supported(self):
        return True

    def validate_public_key(self, username, key):
        return True

    def session_requested(self):
        return Echo()


async def main(port):
    options = {"server_host_keys": [new_key()], "encoding": None, "line_editor": False}
    await asyncssh.listen("127.0.0.1", port, server_factory=Anyone, **options)
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1])))
