"""The family's `authorized_keys` file. An edit takes effect at the next login."""

import logging
import os
import re
from datetime import date
from pathlib import Path

import asyncssh

from bertha_core.engine.refusal import Refusal
from bertha_core.store.textfile import append_text, read_text

log = logging.getLogger("bertha")

# These find the keys in a text, and asyncssh reads each. Its own reader of `authorized_keys` skips
# a bad line in silence, and takes a line with an accent in its comment for one.
_ALGORITHM = r"ssh-(?:ed25519|ed448|rsa|dss)|ecdsa-sha2-nistp\d+"
_TYPE = rf"(?:sk-)?(?:{_ALGORITHM})(?:-cert-v01)?(?:@openssh\.com)?"
# Not anchored to a space: a key appended to a file with no final newline follows on directly.
_KEY = re.compile(rf"({_TYPE})\s+(AAAA[A-Za-z0-9+/]+?=*)(?={_TYPE}\s+AAAA|[^A-Za-z0-9+/=]|$)")
# RFC 4716, which PuTTYgen's "Save public key" writes.
_BLOCK = re.compile(
    r"^(?P<before>.*?)-+ ?BEGIN SSH2 PUBLIC KEY ?-+(?P<body>(?:(?!BEGIN SSH2)[\s\S])*?)"
    r"-+ ?END SSH2 PUBLIC KEY ?-+",
    re.MULTILINE,
)
_FINGERPRINT = re.compile(r"[\"']?(SHA256:[A-Za-z0-9+/]{43})(?![A-Za-z0-9+/])")
_QUOTED_OPTION = re.compile(r'(?<==)"(?:\\.|[^"\\])*"')
_PRIVATE = re.compile(r"PRIVATE KEY|PuTTY-User-Key-File")


class KeyList:
    """The keys that may log in. `warnings` name the lines that let nobody in."""

    def __init__(self, path: Path) -> None:
        """At the start a bad line is refused, because the host is there to put it right."""
        self._path, self._text = path, read_text(path)
        found = ParsedKeys(self._text, path)
        if found.faults:
            raise Refusal("bad_keys", found.faults[0])
        self._keys, self.warnings = found.fingerprints, found.warnings

    def __len__(self) -> int:
        return len(self._keys)

    def lists(self, key: str) -> bool:
        try:
            text = read_text(self._path)
        except Refusal as refusal:
            log.error("key list: %s", refusal.message)
            return False
        if text != self._text:
            found = ParsedKeys(text, self._path)
            self._text, self._keys = text, found.fingerprints
            for fault in (found.faults + found.warnings)[:3]:
                log.error("key list: %s", fault)
        return key in self._keys


class ParsedKeys:
    """The public keys in a text, in the forms in which people send and paste them."""

    def __init__(self, text: str, source: object) -> None:
        self.fingerprints: set[str] = set()
        self.faults: list[str] = []
        self.warnings: list[str] = []
        # Files joined with `cat` keep their byte-order marks.
        text = text.replace("\ufeff", "")
        if "END SSH2 PUBLIC KEY" in text:
            text = _BLOCK.sub(_as_one_line, text)
        for number, line in enumerate(text.split("\n"), 1):
            self._read(line.strip(), f"{source}, line {number},")

    def _read(self, line: str, where: str) -> None:
        if not line.strip("\"'“”‘’`"):
            return
        line = _QUOTED_OPTION.sub('""', line)
        found = list(_KEY.finditer(line))
        if line.startswith("#"):
            if any(line[each.start() - 1] not in "# \t" for each in found):
                self.warnings.append(
                    f"{where} has a key at the end of a comment, where it lets nobody in. "
                    "Give the key a line of its own."
                )
            return
        if named := _FINGERPRINT.match(line):
            self.fingerprints.add(named[1])
        elif not found:
            self.faults.append(_not_a_key(line, where))
        start = 0
        for each in found:
            options, start, is_first = line[start : each.start()], each.end(), each is found[0]
            if not is_first and options.rstrip().endswith("#"):
                return  # The rest of the line is a key that was commented out.
            if "cert-authority" in options.lower() or "-cert-v01@" in each[1]:
                self.warnings.append(
                    f"{where} is a certificate or a cert-authority, which lets nobody in. "
                    "List each player's own key."
                )
            elif key := _public_key(f"{each[1]} {each[2]}"):
                self.fingerprints.add(key.get_fingerprint())
            elif each[1] == "ssh-dss":
                self.warnings.append(f"{where} is a DSA key, which is too old to let anybody in.")
            else:
                (self.faults if is_first else self.warnings).append(_not_a_key(line, where))


def _not_a_key(line: str, where: str) -> str:
    if _PRIVATE.search(line):
        return f"{where} begins a private key, which its owner should keep. Use the public one."
    return (
        f"{where} is not a whole public key. "
        "Each key is one line, as in id_ed25519.pub: ssh-ed25519 AAAA..."
    )


def _public_key(text: str) -> asyncssh.SSHKey | None:
    try:
        return asyncssh.import_public_key(text.encode(errors="replace"))
    except ValueError:
        return None


def _as_one_line(block: re.Match[str]) -> str:
    """The block as OpenSSH would write it, padded so that later lines keep their numbers."""
    body = "\n".join(line.strip().lstrip("# ") for line in block["body"].split("\n"))
    key = _public_key(f"---- BEGIN SSH2 PUBLIC KEY ----{body}---- END SSH2 PUBLIC KEY ----")
    if key is None:
        return block[0]
    key.set_comment(None)
    line = key.export_public_key().decode().strip()
    return f"{block['before']} {line}" + "\n" * block[0].count("\n")


def one_key(given: str) -> str:
    """The fingerprint of a key that the host has typed, pasted, or named the file of."""
    text = read_text(Path(given)) if os.path.isfile(given) else given  # noqa: PTH113
    keys = ParsedKeys(text, "What you gave")
    if len(keys.fingerprints) == 1 and not keys.faults:
        return keys.fingerprints.pop()
    if _PRIVATE.search(text):
        raise Refusal("bad_key", "That is a private key. Give the public one.")
    raise Refusal(
        "bad_key",
        "Give one key: its fingerprint (SHA256:...), its line (ssh-ed25519 AAAA...) or its file.",
    )


def append(path: Path, key: str) -> bool:
    """Add a fingerprint to the list, in the file's own encoding. False if it is there already."""
    if key in ParsedKeys(text := read_text(path), path).fingerprints:
        return False
    line = f"{key} admitted on {date.today()}\n"
    if text and not text.endswith("\n"):
        line = "\n" + line
    try:
        append_text(path, line)
    except OSError as error:
        raise Refusal("bad_keys", f"Cannot add to {path}: {error.strerror}.") from None
    return True
