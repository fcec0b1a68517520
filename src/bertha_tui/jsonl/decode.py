"""From a connection's bytes to lines, and from a line of JSON to a typed request."""

import re
from collections.abc import AsyncIterator
from typing import Any, get_args

import msgspec

from bertha_core.engine.cards import parse_card, parse_cards
from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.protocol.guidance import GuidanceRequest
from bertha_core.protocol.requests import Request
from bertha_core.protocol.sanitize import inert
from bertha_tui.transport.connection import Connection

_REQUESTS = {kind.__struct_config__.tag: kind for kind in get_args(Request | GuidanceRequest)}
_KEYWORDS = {
    "do",
    "from",
    "kind",
    "end",
    "level",
    "motion",
    "add_to",
    "winner",
    "action",
    "by",
    "change",
}
_CARD_LISTS = {"cards", "picked"}
_STRINGS = re.compile(rb'"(?:[^"\\]++|\\.)*+"?')


def read_object(line: bytes, max_depth: int) -> dict[str, Any]:
    depth = 0
    for bracket in re.findall(rb"[][{}]", _STRINGS.sub(b"", line)):
        depth += 1 if bracket in b"[{" else -1
        if depth > max_depth:
            raise Refusal("too_deep", f"JSON can be nested at most {max_depth} deep.")
    try:
        found = msgspec.json.decode(line.decode("utf-8-sig"))
    except UnicodeError:
        raise Refusal("bad_json", "That line is not UTF-8.") from None
    except msgspec.DecodeError as error:
        raise Refusal("bad_json", f"That line is not JSON: {inert(str(error))}.") from None
    if not isinstance(found, dict):
        raise Refusal("bad_request", 'A request is a JSON object, such as {"do": "view"}.')
    return found


def to_request(fields: dict[str, Any]) -> Request | GuidanceRequest:
    fields = _tidied({key: value for key, value in fields.items() if key != "id"})
    verb = fields.get("do")
    if not isinstance(verb, str):
        raise Refusal("bad_request", 'A request needs a "do", such as {"do": "view"}.')
    if verb not in _REQUESTS:
        known = ", ".join(sorted(_REQUESTS))
        raise Refusal(
            "unknown_request", f"There is no request {quoted(verb)}. Try one of: {known}."
        )
    try:
        request: Request | GuidanceRequest = msgspec.convert(fields, _REQUESTS[verb])
    except msgspec.ValidationError as error:
        cause = inert(str(error))[:200]
        raise Refusal("bad_request", f"That {verb} request will not do: {cause}.") from None
    return request


def _tidied(value: Any, key: str = "") -> Any:
    """Cards and keywords as people type them become the one form that the hub knows."""
    match value:
        case dict():
            return {name: _tidied(each, name) for name, each in value.items() if each is not None}
        case list():
            return [_tidied(each, "card" if key in _CARD_LISTS else "") for each in value]
        case str() if key == "card":
            return parse_card(value)
        case str() if key in _CARD_LISTS:
            return parse_cards(value)
        case str() if key in _KEYWORDS:
            return value.strip().lower()
    return value


async def lines(connection: Connection) -> AsyncIterator[bytes | Refusal]:
    """Each line without its ending. One that is too long is refused at once, and never kept."""
    limit = connection.limits.line_bytes
    too_long = Refusal("too_long", f"A line can have at most {limit} bytes.")
    pending, skipping = b"", False
    while data := await connection.read():
        hung_up = False
        if connection.login.term is not None:
            # In a pty, Enter sends a bare return, and Ctrl+C and Ctrl+D are the only ways out.
            data, *rest = re.split(b"[\x03\x04]", data.replace(b"\r", b"\n"), maxsplit=1)
            hung_up = bool(rest)
        *complete, pending = (pending + data).split(b"\n")
        for line in complete:
            if not skipping:
                yield line.rstrip(b"\r") if len(line) <= limit else too_long
            skipping = False
        if hung_up:
            return
        if len(pending) > limit:
            if not skipping:
                yield too_long
            pending, skipping = b"", True
    if pending and not skipping:
        yield pending
