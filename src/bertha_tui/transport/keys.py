"""Host key files and public keys' fingerprints, for code that must not load an SSH library."""

import base64
import hashlib
import re
from pathlib import Path

# Options may come before the type, and a comment after the key.
_KEY = re.compile(r"(?:^|\s)((?:ssh|ecdsa|sk)-\S+)\s+(AAAA[A-Za-z0-9+/]+=*)(?:\s|$)")


def fingerprint(line: str) -> str | None:
    """As `ssh-keygen -l` prints it; None unless the line holds one whole key."""
    if not (found := _KEY.search(line)):
        return None
    try:
        blob = base64.b64decode(found[2], validate=True)
    except ValueError:
        return None
    fields, rest = [], blob
    while rest:
        length = int.from_bytes(rest[:4])
        if len(rest) < 4 + length:
            return None
        fields.append(rest[4 : 4 + length])
        rest = rest[4 + length :]
    if len(fields) < 2 or fields[0] != found[1].encode():
        return None
    return "SHA256:" + base64.b64encode(hashlib.sha256(blob).digest()).decode().rstrip("=")


HOST_KEY = "ssh_host_ed25519_key"
# Shown only to clients that have no Ed25519.
SECOND_HOST_KEY = "ssh_host_ecdsa_key"
HOST_KEYS = (HOST_KEY, SECOND_HOST_KEY)


def host_key_files(folder: Path) -> list[Path]:
    """Those that the folder has, the Ed25519 one first."""
    return [folder / name for name in HOST_KEYS if (folder / name).is_file()]
