"""Text files as people save and mail them, in whatever editor they had."""

import codecs
import email
import re
import sys
from contextlib import nullcontext, suppress
from pathlib import Path

from bertha_core.engine.refusal import Refusal

_ENCODED_MAIL = re.compile(rb"(?im)^content-transfer-encoding: *(base64|quoted-printable)")
_MOST_BYTES = 1_000_000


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


def read_text(path: Path) -> str:
    """A file that a person wrote, with plain line endings and no byte order mark."""
    text = _decoded(_read(path, _MOST_BYTES), "strict")
    if text is None or "\0" in text:
        raise Refusal("bad_file", f"Cannot read {path} as text. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_mailed(name: str, most_bytes: int) -> str:
    """A file that may be a saved message, or standard input for "-". Bad bytes are marked."""
    data = _read(None if name == "-" else Path(name), most_bytes)
    return "\n".join(_decoded(part, "replace") or "" for part in _parts(data))


def _read(path: Path | None, most_bytes: int) -> bytes:
    try:
        with path.open("rb") if path else nullcontext(sys.stdin.buffer) as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise Refusal("bad_file", f"Cannot read {path or 'the input'}: {error.strerror}.") from None
    if len(data) > most_bytes:
        named = f"{path}: " if path else ""
        limit = f"the limit is {most_bytes:,} bytes"
        raise Refusal("bad_file", f"{named}That file is too large: {limit}.")
    return data


def _parts(data: bytes) -> list[bytes]:
    """The body and attachments of a message saved from a mail program; else just the file."""
    if not _ENCODED_MAIL.search(data):
        return [data]
    try:
        parts = [part.get_payload(decode=True) for part in email.message_from_bytes(data).walk()]
    except RecursionError:
        return [data]
    return [part for part in parts if isinstance(part, bytes)]


def _decoded(data: bytes, errors: str) -> str | None:
    encoding = encoding_of(data[:4])
    # What is not UTF-8 was most likely saved as "ANSI" on Windows.
    for name, handling in ((encoding, "strict"), (encoding.replace("utf-8", "cp1252"), errors)):
        with suppress(UnicodeError):
            return data.decode(name, handling).removeprefix("\ufeff")
    return None
