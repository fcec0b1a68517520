"""Text files as people save and mail them, in whatever editor they had."""

import email
import sys
from contextlib import nullcontext
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from bertha_core.engine.refusal import Refusal

# Left to choose among all encodings, the library reads a short Western file as Czech or Japanese.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_MOST_BYTES = 1_000_000


def read_text(path: Path) -> str:
    """The text of a file that a person wrote, with plain line endings and no byte order mark."""
    return str(_text_in(path)).replace("\r\n", "\n").replace("\r", "\n")


def append_text(path: Path, text: str) -> None:
    """Add to a text file, in the encoding that it has."""
    old = _text_in(path)
    encoding = old.encoding
    if encoding in ("utf_16", "utf_32"):  # These would write a second byte order mark.
        encoding += "_le" if old.raw[0] == 0xFF else "_be"
    with path.open("ab") as file:
        file.write(text.encode(encoding))


def read_mailed(name: str, most_bytes: int) -> str:
    """The text of a file, or of a saved mail's body and attachments. "-" is standard input."""
    data = _read(None if name == "-" else Path(name), most_bytes)
    try:
        mail = email.message_from_bytes(data)
        parts = [part.get_payload(decode=True) for part in mail.walk()] if mail.keys() else [data]
    except RecursionError:
        raise Refusal("bad_file", "That mail has too many mails inside it.") from None
    texts = (_decoded(part) for part in parts if isinstance(part, bytes))
    return "\n".join(str(text) for text in texts if text is not None)


def _text_in(path: Path) -> CharsetMatch:
    text = _decoded(_read(path, _MOST_BYTES))
    if text is None or "\0" in str(text):
        raise Refusal("bad_file", f"Cannot read {path} as text. Save it as UTF-8.")
    return text


def _decoded(data: bytes) -> CharsetMatch | None:
    # The default threshold takes a few accents or suit signs in a row for noise.
    return from_bytes(data, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False).best()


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
