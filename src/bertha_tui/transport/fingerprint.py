"""Fingerprints of public keys in OpenSSH's one-line form, without loading an SSH library."""

import base64
import hashlib
import re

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
