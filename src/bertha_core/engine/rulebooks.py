"""Rules from plain data, as requests, files and records give them, and back to text."""

import tomllib
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import asdict

from bertha_core.engine.contracts import MOST_CONTRACTS, Need, as_ladder
from bertha_core.engine.ladder_text import read_contract, read_ladder
from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.engine.rules import HAND_SIZES, PRESETS, Points, Rules, name_key, preset

_CHOICES = {
    "add_to": '"any" or "own"',
    "winner": '"first", "lowest" or "out"',
    "wild_limit": '"none", "half" or "fewer"',
    "contracts": "a rising list of numbers",
    "hand_size": f"a number from {HAND_SIZES[0]} to {HAND_SIZES[-1]}",
    "points": "whole numbers for any of wild, ace, high and low",
    "ladder": 'a list of contracts, each in words or a list of {"kind": "set", "size": 3}',
}
_TYPES = {field.name: field.type for field in msgspec.structs.fields(Rules)}


def read_rules(
    keys: Mapping[str, Any], saved: Mapping[str, Rules] | None = None, base: Rules = Rules()
) -> Rules:
    """The `preset`, or else the base, with the other keys changed. `saved` are presets too.

    A new ladder is played whole unless `contracts` is given with it.
    """
    changes = dict(keys)
    if (name := changes.pop("preset", None)) is not None:
        own = {name_key(each): rules for each, rules in (saved or {}).items()}
        base = own.get(name_key(str(name))) or preset(str(name))
    values = asdict(base)
    # The ladder comes last, since the size of a hand can settle what a line means.
    for key in sorted(changes, key=lambda key: key == "ladder"):
        values[key] = _value(key, changes[key], values)
    if values["ladder"] != base.ladder and "contracts" not in changes:
        del values["contracts"]
    try:
        return Rules(**values)
    except ValueError as error:
        raise Refusal("bad_rules", str(error)) from None


def _value(key: str, given: Any, values: dict[str, Any]) -> Any:
    if key not in _TYPES:
        known = ", ".join(_TYPES)
        raise Refusal("bad_rules", f"There is no rule {quoted(str(key))}. The rules are {known}.")
    if key == "points" and isinstance(given, Mapping):
        given = asdict(values["points"]) | dict(given)
    if key == "ladder":
        return _ladder(given, values["hand_size"])
    return _converted(key, given, _TYPES[key])


def _ladder(given: Any, hand_size: int) -> tuple[tuple[Need, ...], ...]:
    if isinstance(given, str):
        return as_ladder(line.contract().needs for line in read_ladder(given, hand_size))
    contracts = _converted("ladder", given, list[str | tuple[Need, ...]])
    if len(contracts) > MOST_CONTRACTS:
        raise Refusal("bad_rules", f"A ladder has at most {MOST_CONTRACTS} contracts.")
    return tuple(
        as_ladder([read_contract(each, number, hand_size).contract().needs])[0]
        if isinstance(each, str)
        else each
        for number, each in enumerate(contracts, 1)
    )


def _converted(key: str, given: Any, kind: Any) -> Any:
    try:
        return msgspec.convert(given, kind)
    except msgspec.ValidationError:
        raise Refusal("bad_rules", f"{key} must be {_CHOICES.get(key, 'true or false')}.") from None


def unchangeable(name: str) -> Refusal:
    if name_key(name) in PRESETS:
        return Refusal("bad_rules", f"{quoted(name)} is a preset. Give yours another name.")
    why = f"Only its author or an organiser can change {quoted(name)}."
    return Refusal("not_creator", f"{why} Give yours another name.")


def rules_from_toml(text: str) -> Rules:
    try:
        return read_rules(tomllib.loads(text.removeprefix("\ufeff")))
    except tomllib.TOMLDecodeError as error:
        raise Refusal("bad_rules", f"The rules are not valid TOML: {error}.") from None


def ladder_in_words(rules: Rules) -> str:
    """A contract on each line, for a person to change. It reads back as the same ladder."""
    return "\n".join(map(str, rules.all_contracts))


def rules_as_text(rules: Rules) -> dict[str, str]:
    """Each key's value as one line of plain text, for the tags of a record."""
    return {key: str(value).lower() for key, value in asdict(rules).items()} | {
        "contracts": " ".join(map(str, rules.contracts)),
        "ladder": "; ".join(contract.brief for contract in rules.all_contracts),
        "points": " ".join(map(str, asdict(rules.points).values())),
    }


def value_from_text(key: str, text: str) -> Any:
    """One value of `rules_as_text`, as `read_rules` takes it."""
    words = text.lower().replace(",", " ").split()
    if key == "ladder":
        return text.split(";")
    try:
        if key == "points":
            return dict(zip(Points.__struct_fields__, map(int, words), strict=True))
        return msgspec.convert(
            words if key == "contracts" else text.lower(), _TYPES[key], strict=False
        )
    except ValueError:
        raise Refusal("bad_rules", f"{quoted(text)} is not a value for {key}.") from None
