"""The disk dies, and the family plays on somewhere else."""

import asyncio
import shutil
import signal
import time

from tests.server.helpers import eventually, gets_in, line_for
from tests.support.json_client import JsonClient, new_key
from tests.support.server import Server, bertha

PHRASE = "Chéticamp râpure"


async def test_the_worst_day(tmp_path):
    old, usb, nana_key, cousin_key = tmp_path / "old", tmp_path / "usb", new_key(), new_key()
    old.mkdir()
    (old / "family").write_text(line_for(nana_key) + line_for(cousin_key))
    (old / "settings.toml").write_text(
        f'phrase = "{PHRASE}"\nauthorized_keys = "family"\npublic_address = "old.example.org"\n'
        f'backups = "{usb}"\nbackup_seconds = 1\n'
    )
    with Server(old, "--config", str(old / "settings.toml")) as first:
        people = [await JsonClient.greeted(first.port, "Nana", "play", nana_key)]
        for name in ("Léo", "Jo"):
            people.append(await JsonClient.greeted(first.port, name, phrase=PHRASE))
        table = (await people[0].do("create", seats=3, pace=0))["table"]
        for person in people[1:]:
            await person.do("join", table=table)
        await people[0].do("start")
        for _ in range(8):
            views = [(await person.do("view"))["view"] for person in people]
            mover = people[views[0]["turn"]]
            mover.view = views[views[0]["turn"]]
            await mover.do(**mover.next_request())
        views = [(await person.do("view"))["view"] for person in people]
        after = time.strftime("bertha-%Y-%m-%d-%H%M%S", time.gmtime(time.time() + 1))
        await eventually(lambda: any(file.name > after for file in usb.glob("bertha-*.zip")))
        first.stop(signal.SIGKILL)
    shutil.rmtree(old)

    second = Server(tmp_path / "new")
    where = ["--data", second.data, "--hostkeys", second.hostkeys]
    done = await asyncio.to_thread(bertha, "admin", *where, "restore", max(usb.glob("bertha-*")))
    assert done.returncode == 0, done.stderr
    with second:
        assert second.fingerprint == first.fingerprint
        assert "Family only" in second.banner and "old.example.org" not in second.banner
        assert not await gets_in(second, new_key())
        assert await gets_in(second, cousin_key)
        assert await gets_in(second, new_key(), phrase="cheticamp rapure")
        back = [await JsonClient.greeted(second.port, None, "play", nana_key)]
        for person in people[1:]:
            back.append(await JsonClient.greeted(second.port, token=person.hello["token"]))
        for person, before in zip(back, views, strict=True):
            now = (await person.do("view"))["view"]
            for fact in ("table", "you", "hand", "turn", "phase"):
                assert now[fact] == before[fact]
            assert [seat["name"] for seat in now["seats"]] == ["Nana", "Léo", "Jo"]
        mover = back[views[0]["turn"]]
        await mover.do(**mover.next_request())
    assert not old.exists() and "fault in" not in second.log
