"""A private server shows nothing, in any front end, before its check."""

import json
import re
import subprocess

import pytest

from bertha_core.engine.refusal import Refusal
from bertha_tui.server.key_list import KeyList
from tests.server.helpers import admin, seated
from tests.support.json_client import JsonClient, new_key
from tests.support.terminal import Terminal, key_file, need, ssh

PHRASE = "Blueberry grunt"


def line_for(key):
    return key.export_public_key().decode()


async def test_the_phrase_is_asked_once_for_each_key_and_each_new_guest(serve):
    server, key = serve(env={"BERTHA_PHRASE": PHRASE}), new_key()
    assert "Family only" in server.banner and PHRASE not in server.banner
    keyed = await JsonClient.open(server.port, "play", key)
    assert (await keyed.ask("hello", name="Nana"))["error"] == "phrase_needed"
    assert (await keyed.ask("hello", name="Nana", phrase="hodge podge"))["error"] == "wrong_phrase"
    await keyed.do("hello", name="Nana", phrase=" blueberry  GRUNT")
    guest = await JsonClient.greeted(server.port, "Guest", phrase=PHRASE)

    server.stop()
    server.start()
    await JsonClient.greeted(server.port, None, "play", key)
    await JsonClient.greeted(server.port, token=guest.hello["token"])
    for stranger in (
        await JsonClient.open(server.port),
        await JsonClient.open(server.port, "play", new_key()),
    ):
        assert (await stranger.ask("hello", name="Nana"))["error"] == "phrase_needed"
    assert not re.search("blueberry|hodge", server.log, re.I)


async def test_guessing_the_phrase_is_cut_short_even_for_the_right_guess(serve):
    server = serve("--phrase", PHRASE, "--guesses-per-ten-minutes", 2)
    errors = []
    for guess in ("one", "two", "three", PHRASE):
        guesser = await JsonClient.open(server.port)
        errors.append((await guesser.ask("hello", name="X", phrase=guess))["error"])
    assert errors == ["wrong_phrase"] * 2 + ["rate_limited"] * 2


@pytest.mark.parametrize("by", ["phrase", "key list"])
async def test_no_front_end_shows_a_stranger_anything(serve, tmp_path, by):
    key = new_key()
    (tmp_path / "keys").write_text(line_for(key))
    flags = ("--phrase", PHRASE) if by == "phrase" else ("--authorized-keys", tmp_path / "keys")
    server = serve(*flags)
    nana = await seated(server, "Zenobia", "play", key, phrase=PHRASE)
    game = (await nana.play())["game"]
    table = (await nana.do("create"))["table"]
    assert "Zenobia" in (await nana.conn.run(f"export {game}")).stdout

    stranger = await JsonClient.open(server.port)
    admin(server, "announce", "Zenobia has baked")
    seen = [await stranger.ask("hello", name="X")]
    for do in ("tables", "standings", "history", "view", "link_code", "watch", "join", "export"):
        seen.append(await stranger.ask(do, table=table, game=game))
    assert not any(reply["ok"] for reply in seen) and not stranger.events

    for command in (f"export {game}", "text", f"text {table}"):
        line = ssh(server.port, "play", command)
        done = subprocess.run(line, input="tables\nX\nlook\n", capture_output=True, text=True)
        assert "This server is private" in done.stdout + done.stderr
        seen += [done.stdout, done.stderr]
    with Terminal(ssh(server.port, table)) as screen:
        screen.wait_for("This server is private")
        if by == "phrase":
            screen.type("\x1b[Awrong\r")
            screen.wait_for("not the join phrase")
        seen.append(screen.received.decode())
        if by == "phrase":
            screen.type(f"\x15{PHRASE}\r")
            screen.wait_for("What is your name")
            screen.type("Cousin\r")
            screen.wait_for("Zenobia")
    assert not re.search(f"Zenobia|Digby|{table}|{game}", str(seen))


def test_an_edit_to_the_key_list_takes_effect_at_the_next_login(serve, tmp_path):
    keys, early, late = tmp_path / "keys", key_file(tmp_path / "early"), key_file(tmp_path / "late")
    keys.write_text(early.with_suffix(".pub").read_text())
    server = serve("--authorized-keys", keys)

    def refusal(key):
        line = ssh(server.port, "play", "json", flags=[f"-oIdentityFile={key}"])
        said = subprocess.check_output(line, input=b'{"do": "hello", "name": "Cousin"}\n')
        return json.loads(said).get("error")

    assert (refusal(early), refusal(late)) == (None, "not_family")
    keys.write_text("oops\n" + late.with_suffix(".pub").read_text())
    assert (refusal(early), refusal(late)) == ("not_family", None)
    assert "line 1, is not a whole public key" in server.log
    keys.unlink()
    assert refusal(late) == "not_family"


async def test_an_empty_key_list_lets_nobody_in(serve, tmp_path):
    (tmp_path / "keys").touch()
    visitor = await JsonClient.open(serve("--authorized-keys", tmp_path / "keys").port)
    assert (await visitor.ask("hello", name="X"))["error"] == "not_family"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_key_list_is_read_as_openssh_reads_it(tmp_path, encoding):
    public = key_file(tmp_path / "key").with_suffix(".pub")
    printed = subprocess.check_output([need("ssh-keygen"), "-lf", public], text=True).split()[1]
    gone = new_key()
    lines = f'# Family\n\nno-pty,command="a b" {public.read_text()}#{line_for(gone)}'
    (tmp_path / "keys").write_bytes(lines.replace("\n", "\r\n").encode(encoding))
    keys = KeyList(tmp_path / "keys")
    assert keys.lists(printed) and not keys.lists(gone.get_fingerprint())


def test_a_key_that_was_wrapped_in_the_mail_is_refused_by_line(tmp_path):
    line = line_for(new_key())
    (tmp_path / "keys").write_text(f"# Family\n{line[:60]}\n{line[60:]}")
    with pytest.raises(Refusal, match="line 2, is not a whole public key"):
        KeyList(tmp_path / "keys")
