"""Text files as people save and mail them."""

import codecs
import email
import re
import sys
from pathlib import Path

from bertha_core.engine.refusal import Refusal

_ENCODED_MAIL = re.compile(rb"(?im)^content-transfer-encoding: *(base64|quoted-printable)")


def encoding_of(start: bytes) -> str:
    """The encoding that a file's first four bytes give away."""
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # With no byte order mark, the zero half of the first letter gives UTF-16 away.
    if start[:2].count(0) == 1:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8"


def read_text(name: str, most_bytes: int) -> str:
    """A whole file, or standard input for "-"."""
    try:
        if name == "-":
            data = sys.stdin.buffer.read(most_bytes + 1)
        else:
            with Path(name).open("rb") as file:
                data = file.read(most_bytes + 1)
    except OSError as error:
        raise Refusal("bad_file", f"Cannot read {name}: {error.strerror}.") from None
    if len(data) > most_bytes:
        raise Refusal("bad_file", f"That file is too large: the limit is {most_bytes:,} bytes.")
    return "\n".join(map(_decoded, _parts(data)))


def _parts(data: bytes) -> list[bytes]:
    """The body and attachments of a message saved from a mail program; else just the file."""
    if not _ENCODED_MAIL.search(data):
        return [data]
    try:
        parts = [part.get_payload(decode=True) for part in email.message_from_bytes(data).walk()]
    except RecursionError:
        return [data]
    return [part for part in parts if isinstance(part, bytes)]


def _decoded(data: bytes) -> str:
    encoding = encoding_of(data[:4])
    try:
        return data.decode(encoding)
    except UnicodeError:
        # What is not UTF-8 was most likely saved as "ANSI" on Windows.
        return data.decode("cp1252" if encoding == "utf-8" else encoding, errors="replace")
