"""What `bertha admin` and the server say to each other: one line of JSON each way."""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from bertha_core.engine.refusal import Refusal
from bertha_tui.server import folders
from bertha_tui.transport.unix_socket import connected_socket

Verb = Literal[
    "status", "who", "tables", "bans", "kick", "ban", "unban", "close", "announce", "new-code",
    "forget", "backup",
]  # fmt: skip

_PATIENCE = 120


class Order(Struct, frozen=True):
    """With `address`, the subject is a network address and not a player's name."""

    verb: Verb
    subject: str = ""
    address: bool = False


class Answer(Struct, frozen=True):
    message: str = ""
    rows: list[dict[str, str | int]] = []
    archive: bytes = b""
    refused: bool = False


def send(data: Path, order: Order) -> Answer:
    """The answer of the server that uses this data folder."""
    try:
        with connected_socket(data / folders.ADMIN_SOCKET) as server:
            server.settimeout(_PATIENCE)
            server.sendall(msgspec.json.encode(order) + b"\n")
            with server.makefile("rb") as lines:
                answer = msgspec.json.decode(lines.readline(), type=Answer)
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
        raise Refusal("bad_order", "That text is not UTF-8.") from None
    except (OSError, msgspec.DecodeError):
        raise Refusal("no_answer", "The server did not answer. Look at its log.") from None
    if answer.refused:
        raise Refusal("refused", answer.message)
    return answer
