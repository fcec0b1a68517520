"""Reading a file that a person wrote, in whatever editor they had."""

import codecs
from pathlib import Path

from bertha_core.engine.refusal import Refusal

_MOST_BYTES = 1_000_000


def read_text(path: Path) -> str:
    """The text, with plain line endings and no byte-order mark."""
    try:
        with path.open("rb") as file:
            raw = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise Refusal("bad_file", f"Cannot read {path}: {error.strerror}.") from None
    if len(raw) > _MOST_BYTES:
        raise Refusal("bad_file", f"{path} is over a megabyte, so it cannot be the right file.")
    utf16 = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if utf16 else ("utf-8-sig", "cp1252"):
        try:
            text = raw.decode(encoding)
        except UnicodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise Refusal("bad_file", f"Cannot read {path} as text. Save it as UTF-8.")
