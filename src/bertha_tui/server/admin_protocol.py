"""What `bertha admin` and the server say to each other: one line of JSON each way."""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from bertha_core.engine.refusal import Refusal
from bertha_tui.server import folders
from bertha_tui.transport.sockets import connected_socket

Verb = Literal[
    "status", "health", "settings", "who", "tables", "players", "bans", "refused", "kick", "ban",
    "unban", "close", "announce", "new-code", "link", "rename", "add-key", "remove-key", "forget",
    "rescue", "invite",
]  # fmt: skip
AdminRow = dict[str, str | bool | int | float | list[str] | None]

_TIMEOUT_SECONDS = 120


class AdminRequest(Struct, frozen=True):
    """A command. With `address`, the subject is a network address. `value` is a name or a key."""

    verb: Verb
    subject: str = ""
    address: bool = False
    value: str = ""
    organiser: bool | None = None


class AdminReply(Struct, frozen=True):
    message: str = ""
    rows: list[AdminRow] = []
    refused: bool = False


def send(data: Path, request: AdminRequest) -> AdminReply:
    """The reply of the server that uses this data folder."""
    try:
        line = msgspec.json.encode(request) + b"\n"
        with connected_socket(data / folders.ADMIN_SOCKET) as server:
            server.settimeout(_TIMEOUT_SECONDS)
            server.sendall(line)
            with server.makefile("rb") as lines:
                reply = msgspec.json.decode(lines.readline(), type=AdminReply)
    except (FileNotFoundError, NotADirectoryError, ConnectionRefusedError):
        raise Refusal(
            "not_running",
            f"No server is running on {data}. Give the --data that it was started with "
            f"(for the service, {folders.SERVICE_DATA}).",
        ) from None
    except PermissionError:
        message = f"Only the owner of {data} can look after its server. Try sudo."
        raise Refusal("not_owner", message) from None
    except UnicodeError:
        raise Refusal("bad_request", "That text is not UTF-8.") from None
    except (OSError, msgspec.DecodeError):
        raise Refusal("no_answer", "The server did not answer. Look at its log.") from None
    if reply.refused:
        raise Refusal("refused", reply.message)
    return reply
