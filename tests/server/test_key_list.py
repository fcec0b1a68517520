"""The key list as hosts really write it."""

import subprocess

import pytest

from bertha_core.engine.refusal import Refusal
from bertha_tui.server.key_list import KeyList, ParsedKeys, append, one_key
from tests.server.helpers import line_for
from tests.support.json_client import asyncssh, new_key
from tests.support.terminal import need

KEYS = [new_key(), asyncssh.generate_private_key("ecdsa-sha2-nistp256")]
ONE, TWO = (line_for(key).strip() for key in KEYS)
BOTH = {key.get_fingerprint() for key in KEYS}
BLOCK = KEYS[1].export_public_key("rfc4716").decode()
CERTIFICATE = KEYS[0].generate_user_certificate(KEYS[1], "Jo").export_certificate().decode()


@pytest.mark.parametrize(
    "text",
    [
        f"{ONE}{TWO}",
        f"{TWO}{ONE}",
        f"{ONE} nana@laptop{TWO} jo@phone",
        f"{ONE} my-ssh-key{TWO}",
        f"{ONE} my-ssh-rsa-key{TWO}",
        f"{ONE} Léo's phone\nno-pty {TWO} Zoë",
        f"{ONE} nana@laptop\ufeff{TWO}",
        f"{ONE} nana@laptop{BLOCK}",
        f"{BLOCK.strip()}{ONE}",
        f"\"{ONE} nana\"\n'{TWO}'",
        f"“{ONE}”\n> {TWO.replace(' ', chr(0xA0))}",
        f'{ONE}\nfrom="10.*",command="cert-authority"\t{TWO}',
        f"{ONE} cert-authority\n{TWO}",
        f"{ONE}\n{KEYS[1].get_fingerprint()} Jo",
    ],
)
def test_both_keys_are_found(text):
    found = ParsedKeys(text, "keys")
    assert (found.fingerprints, found.faults, found.warnings) == (BOTH, [], [])


def test_puttygens_saved_public_key(tmp_path):
    puttygen, private = need("puttygen"), tmp_path / "key.ppk"
    make = ["-t", "ed25519", "-C", "Nana: " + "long " * 20, "--new-passphrase", "/dev/null"]
    subprocess.run([puttygen, *make, "-o", private], check=True)
    saved = subprocess.check_output([puttygen, private, "-O", "public"], text=True)
    printed = subprocess.check_output([puttygen, private, "-l"], text=True).split()[2]
    (tmp_path / "keys").write_text(saved, newline="\r\n")
    assert one_key(str(tmp_path / "keys")) == printed
    assert f"line {saved.count(chr(10)) + 1}," in ParsedKeys(saved + "oops", "keys").faults[0]
    with pytest.raises(Refusal, match="private key"):
        KeyList(private)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"cert-authority {ONE}", "cert-authority, which lets nobody in"),
        (f'no-pty,Cert-Authority,principals="a b" {ONE}', "cert-authority, which lets nobody in"),
        (CERTIFICATE, "is a certificate"),
        (f"# The family{ONE}", "a key at the end of a comment"),
        (f"# Gone: {ONE}\n#{TWO}", None),
        ("".join(f"# {line}\n" for line in BLOCK.splitlines()), None),
    ],
    ids=[
        "authority",
        "among options",
        "certificate",
        "in a comment",
        "commented out",
        "block commented out",
    ],
)
def test_a_line_that_lets_nobody_in_is_not_counted_and_stops_no_start(tmp_path, text, said):
    (tmp_path / "keys").write_text(text)
    keys = KeyList(tmp_path / "keys")
    assert len(keys) == 0
    assert [said in warning for warning in keys.warnings] == ([True] if said else [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_key_is_added_whatever_the_encoding_and_the_last_line(tmp_path, encoding):
    (path := tmp_path / "keys").write_bytes(f"{ONE}\r\n# Léo".encode(encoding))
    assert append(path, KEYS[1].get_fingerprint())
    assert not append(path, KEYS[1].get_fingerprint())
    assert all(map(KeyList(path).lists, BOTH))
