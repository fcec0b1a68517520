"""`ssh play@host status`, through the real OpenSSH client."""

import json
import subprocess

from tests.support.json_client import JsonClient
from tests.support.terminal import ssh


def status(server, user, *words):
    line = ssh(server.port, user, "status", *words)
    return subprocess.run(line, stdin=subprocess.DEVNULL, capture_output=True, text=True)


async def test_status_lists_your_games_and_takes_no_seat(server):
    ann = await JsonClient.greeted(server.port, "Ann")
    token = ann.hello["token"]
    assert (status(server, token).stdout, status(server, token, "json").stdout) == ("", "[]\n")
    waiting = (await ann.do("create", slow=True))["table"]
    create = {"seats": 3, "slow": True, "clock": 86_400, "rules": {"preset": "mother"}}
    playing = (await ann.do("create", **create))["table"]
    await ann.do("start")
    await ann.until(lambda _: ann.next_request())

    done = status(server, token)
    assert (done.returncode, done.stdout.splitlines()) == (
        0,
        [
            f"{playing} your turn, about 24 hours left, deal 1 (Ann, Digby, Mabou)",
            f"{waiting} not started (Ann)",
        ],
    )
    assert json.loads(status(server, token, "JSON").stdout) == (await ann.do("tables"))["yours"]
    # Through the sshd relay the user name is fixed, so the code comes after the command.
    assert status(server, "play", token.lower()).stdout == done.stdout
    assert len(json.loads(status(server, "play", "--json", token).stdout)) == 2
    await ann.do("draw", **{"from": "stock"})
    assert not [event for event in ann.events if event.get("code") == "replaced"]

    stranger = status(server, "play")
    assert not stranger.stdout and "not known" in stranger.stderr
    assert status(server, token, "please").returncode == 1


def test_status_shows_a_stranger_nothing_on_a_private_server(serve):
    done = status(serve("--phrase", "blue nose"), "play")
    assert (done.returncode, done.stdout) == (1, "") and "private" in done.stderr
