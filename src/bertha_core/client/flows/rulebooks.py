"""A family writes its own rules: from a preset, through what was understood, to a saved name."""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import Any

from msgspec import to_builtins
from msgspec.structs import asdict, replace

from bertha_core.client.action import Action
from bertha_core.client.flows import table_forms
from bertha_core.client.flows.table_forms import FormValues
from bertha_core.client.options import Option, rule_options
from bertha_core.client.outcomes import (
    Ask,
    Choice,
    Choose,
    Confirm,
    Done,
    Field,
    Form,
    Outcome,
    Part,
    Show,
    Text,
)
from bertha_core.client.state import ClientState
from bertha_core.engine.ladder_text import LadderLine, read_ladder
from bertha_core.engine.phrasing import listed
from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.engine.rulebooks import ladder_in_words, read_rules, unchangeable
from bertha_core.engine.rules import MOST_POINTS, PRESETS, Rules, changed_rules, name_key
from bertha_core.protocol import requests as ask
from bertha_core.protocol.sanitize import inert
from bertha_core.protocol.views import Rulebook, TableView

Books = dict[str, Rulebook]

_TITLE = "Your family's rules"
_COSTS = {"wild": "A wild card", "ace": "An ace", "high": "A 10 to king", "low": "A 3 to 9"}
_FIRST = ("jokers", "hand_size")
_CHOSEN = [key for key in rule_options(Rules()) if key != "contracts"]
# With it any hand size can be put in words, before the real ladder has been read.
_ANY_LADDER = ["a set of 3"]


def rulebook_actions(view: TableView | None) -> Iterator[Action]:
    if view is None:
        about = "Your own ladder, jokers and points."
        yield Action("rulebooks", _TITLE, "you", flow=write_rules, about=about)


async def write_rules(state: ClientState) -> Outcome:
    """It opens on a preset, so that nobody writes over another's rules by accident."""
    books = {each.name: each for each in (await state.request(ask.GetRulebooks())).rulebooks}
    return _form(state, books, _values_of(next(iter(PRESETS)), books))


def _values_of(name: str, books: Books) -> FormValues:
    rules = books[name].rules
    values = {key: getattr(rules, key) for key in _CHOSEN}
    values |= {key: str(cost) for key, cost in asdict(rules.points).items()}
    own_name = name if books[name].changeable else ""
    return values | {"preset": name, "name": own_name, "ladder": ladder_in_words(rules)}


def _form(state: ClientState, books: Books, values: FormValues) -> Form:
    async def change(key: str, value: Any) -> Form:
        if key != "preset":
            return _form(state, books, values | {key: value})
        filled_in = _values_of(values["preset"], books)
        own = {key: it for key, it in values.items() if it not in (filled_in[key], "")}
        return _form(state, books, _values_of(value, books) | own)

    chosen = rule_options(
        read_rules({key: values[key] for key in _CHOSEN} | {"ladder": _ANY_LADDER})
    )
    starts = {name: name for name in books if name != "quick"}
    faults = partial(_faults, hand_size=values["hand_size"])
    about = _told(faults(values["ladder"])) or "A contract a line, as on your card: 2 sets of 3."
    shown = [
        Option("preset", "Start from", starts, "Choose the nearest. Your changes are kept."),
        Option("name", "Name", {}, "What the family will choose it by.", typed="name"),
        Option("ladder", "Ladder", {}, about, typed="lines", faults=faults),
        *(chosen.pop(key) for key in _FIRST),
    ]
    folded = [chosen[key] for key in _CHOSEN if key in chosen]
    about = f"Its points if you are caught with it, from 0 to {MOST_POINTS}."
    folded += [
        Option(key, f"{card} costs", {}, about, typed="number") for key, card in _COSTS.items()
    ]
    fields = tuple(Field(option, values[option.key]) for option in (*shown, *folded))
    submit = Choice("Check them", partial(_check, state, books, values))
    choices = []
    if state.front_end != "page":  # There the ladder has a box in which any line can be changed.
        mend = partial(_ask_which_line, values, partial(change, "ladder"))
        choices.append(Choice("Mend the ladder", mend, "Change, add or remove one line."))
    if books[name := values["preset"]].changeable:
        choices.append(Choice(f"Delete {name}", partial(_ask_to_delete, state, name)))
    return Form(_TITLE, fields, change, submit, tuple(choices), folded=len(folded))


def _faults(ladder: str, hand_size: int) -> list[str]:
    try:
        return [inert(line.fault) for line in read_ladder(ladder, hand_size) if line.fault]
    except Refusal as refusal:
        return [refusal.message]


def _told(faults: list[str]) -> str:
    """The first in full, and which other contracts have one."""
    others = [fault.split()[1].strip(",") for fault in faults[1:]]
    return " ".join([*faults[:1], *[f"Mend {listed(others)} too."] * bool(others)])


async def _ask_which_line(values: FormValues, change: Callable[[str], Awaitable[Form]]) -> Outcome:
    lines = read_ladder(values["ladder"], values["hand_size"])
    texts = [inert(line.text) for line in lines]

    async def ask_for(at: int) -> Outcome:
        old = "".join(texts[at : at + 1])

        async def answer(text: str) -> Outcome:
            new = [] if text.strip().lower() == "remove" else [text or old]
            ladder = "\n".join([*texts[:at], *new, *texts[at + 1 :]])
            for line in read_ladder(ladder, values["hand_size"])[at : at + len(new)]:
                if line.fault:
                    raise Refusal("bad_rules", inert(line.fault))
            return await change(ladder)

        about = f"{inert(lines[at].fault or '')} To take it out, type remove." if old else ""
        return Ask("Ladder", f"Contract {at + 1}?", answer, old, about.strip())

    choices = [
        Choice(text + " (to mend)" * bool(line.fault), partial(ask_for, at))
        for at, (line, text) in enumerate(zip(lines, texts, strict=True))
    ]
    return Choose("Which line?", (*choices, Choice("Add a line", partial(ask_for, len(lines)))))


async def _check(state: ClientState, books: Books, values: FormValues) -> Outcome:
    name = inert(values["name"])
    if not name:
        raise Refusal("empty", "Give these rules a name first.")
    keys = {key: values[key] for key in _CHOSEN}
    keys["points"] = {key: _points(values[key], card) for key, card in _COSTS.items()}
    if faults := _faults(values["ladder"], values["hand_size"]):
        raise Refusal("bad_rules", _told(faults))
    old = [book for book in books.values() if name_key(book.name) == name_key(name)]
    if old and not old[0].changeable:
        raise unchangeable(name)
    lines, is_replacing = list(read_ladder(values["ladder"], values["hand_size"])), bool(old)
    return await _settle(state, name, keys, lines, is_replacing)


def _points(typed: str, card: str) -> int:
    if not (typed := typed.strip()).isdecimal() or len(typed) > 3:
        raise Refusal("bad_rules", f"{card} must cost a whole number from 0 to {MOST_POINTS}.")
    return int(typed)


async def _settle(
    state: ClientState, name: str, keys: FormValues, lines: list[LadderLine], is_replacing: bool
) -> Outcome:
    """Ask about each line that could mean two things, and then show what was understood."""
    for at, line in enumerate(lines):
        if len(line.readings) > 1:
            choices = []
            for reading in line.readings:
                settled = [*lines[:at], replace(line, readings=(reading,)), *lines[at + 1 :]]
                run = partial(_settle, state, name, keys, settled, is_replacing)
                choices.append(Choice(str(reading).capitalize(), run))
            question = (
                f"Contract {line.number} says {quoted(inert(line.text), 40)}. Which is meant?"
            )
            return Choose(question, tuple(choices))
    rules = read_rules(keys | {"ladder": [str(line.contract()) for line in lines]})
    parts: list[Part] = [Text(f"{each.number}. {each}") for each in rules.all_contracts]
    others = [text for key, text in changed_rules(rules).items() if key != "ladder"]
    parts.append(Text(" ".join(others) or "All else is as in Big Bertha."))
    if is_replacing:
        parts.insert(0, Text(f"This replaces {name} for the whole family, from their next game."))
    verb = f"Replace {name}" if is_replacing else "Save"
    return Show(f"{name}, as understood", tuple(parts), _ways_to_save(state, name, rules, verb))


def _ways_to_save(state: ClientState, name: str, rules: Rules, verb: str) -> tuple[Choice, ...]:
    async def save() -> Outcome:
        await state.request(ask.SaveRules(name, to_builtins(rules)))
        return Done(f"{name} is saved. Your next table offers it first.")

    async def save_and_play() -> Outcome:
        await save()
        create = ask.Create(rules=to_builtins(rules), private=True, level=state.prefs.bot_level)
        await table_forms.play_bots(state, create)
        return Done()

    return Choice(verb, save), Choice(f"{verb}, and try them against bots", save_and_play)


async def _ask_to_delete(state: ClientState, name: str) -> Outcome:
    async def delete() -> Outcome:
        await state.request(ask.DeleteRules(name))
        return Done(f"{name} has been deleted.")

    return Confirm(f"Delete {name} for the whole family? Games that have begun go on.", delete)
