"""Prints the JSON Schema of all that the page is sent. `npm run types` makes its types of that."""

import json
from collections.abc import Iterator
from typing import Any

import msgspec

from bertha_core.engine.log import LogEntry
from bertha_core.protocol.events import Farewell, Message, Said
from bertha_tui.jsonl import shapes

# The page's names for types that are unions, or that no other type contains.
_NAMED = {
    "ServerEvent": shapes.Guidance | shapes.Ring | Said | Message | Farewell,
    "Reply": shapes.ReplyFields,
    "Dialog": shapes.ShownDialog,
    "Part": shapes.ShownPart,
    "LogEntry": LogEntry,
    "Card": str,
    "ActionId": str,
}


def page_schema() -> dict[str, Any]:
    types = [*_NAMED.values(), shapes.AtPad, shapes.AtTable, shapes.InGame]
    schemas, structs = msgspec.json.schema_components(types)
    omit_defaults = set(_omitting_defaults(msgspec.Struct))
    for name, struct in structs.items():
        struct.pop("description", None)
        if name not in omit_defaults:
            # msgspec describes what it would read. It writes a field even if that has its default.
            fields = struct["properties"].items()
            struct["required"] += [key for key, field in fields if "default" in field]
    named = {
        name: {"title": name, "anyOf": schema.get("anyOf", [schema])}
        for name, schema in zip(_NAMED, schemas, strict=False)
    }
    # A type is generated only if the root leads to it.
    roots = [{"$ref": f"#/$defs/{name}"} for name in (*named, "AtPad", "AtTable", "InGame")]
    return {"title": "Sent", "anyOf": roots, "$defs": named | structs}


def _omitting_defaults(base: type[msgspec.Struct]) -> Iterator[str]:
    """The names of the structs that leave out a field which has its default."""
    for struct in base.__subclasses__():
        if struct.__struct_config__.omit_defaults:
            yield struct.__name__
        yield from _omitting_defaults(struct)


if __name__ == "__main__":
    print(json.dumps(page_schema()))
