"""From one line of JSON to a typed request."""

import re
from typing import Any, get_args

import msgspec

from bertha_core.engine.cards import parse_card, parse_cards
from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.protocol.guidance import GuidanceRequest
from bertha_core.protocol.requests import Request
from bertha_core.protocol.sanitize import inert

_REQUESTS = {kind.__struct_config__.tag: kind for kind in get_args(Request | GuidanceRequest)}
_KEYWORDS = {"do", "from", "kind", "end", "level", "motion", "add_to", "winner", "action", "by"}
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
