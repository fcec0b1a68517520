"""Opening a table, changing one, and starting a game against bots."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from msgspec import to_builtins

from bertha_core.client.action import Flow
from bertha_core.client.options import (
    LEVEL,
    TABLE_OPTIONS,
    Option,
    length_option,
    rule_options,
    table_options,
)
from bertha_core.client.outcomes import Choice, Done, Field, Form, Outcome
from bertha_core.client.state import ClientState
from bertha_core.engine.phrasing import counted
from bertha_core.engine.rulebooks import read_rules
from bertha_core.engine.rules import HOUSE_RULES, Rules, changed_rules, rulebook_name, whole_ladder
from bertha_core.protocol import requests as ask
from bertha_core.protocol.views import TableView

# The value of each of a table's options, and its "rules".
FormValues = dict[str, Any]
Books = dict[str, Rules]
# The options that are in sight, and those that are folded away.
_Layout = tuple[list[Option], list[Option]]

_DIFFERENCES_TOLD = 3


async def rulebooks(state: ClientState) -> Books:
    return {each.name: each.rules for each in (await state.request(ask.GetRulebooks())).rulebooks}


def next_rules(state: ClientState, books: Books) -> Rules:
    """The rules to offer first. One short game does not shorten the next."""
    if not (last := state.profile and state.profile.last_rules):
        return next(iter(books.values()))
    return last if last in books.values() else whole_ladder(last)


async def open_table(write_rules: Flow, state: ClientState) -> Outcome:
    async def submit(values: FormValues) -> Outcome:
        table = {key: values[key] for key in TABLE_OPTIONS}
        create = ask.Create(rules=to_builtins(values["rules"]), **table)
        await create_table(state, create, values["bots"])
        return Done()

    def layout(values: FormValues) -> _Layout:
        shown, folded = _before_the_start(state, values, books)
        counts = {count: str(count) for count in range(values["seats"])}
        bots = Option("bots", "Bots", counts, "Seats still empty at the start get bots too.")
        return shown, [folded[0], bots, *folded[1:]]

    books = await rulebooks(state)
    values = {key: getattr(ask.Create(), key) for key in TABLE_OPTIONS}
    values |= {"rules": next_rules(state, books), "bots": 0, "level": state.prefs.bot_level}
    own = Choice("Write your own rules", partial(write_rules, state), "Your ladder and points.")
    return form("Open a table", "Open the table", layout, books, values, submit, own)


async def change_table(state: ClientState) -> Outcome:
    """The form that changes a table. It sends only what was changed, so others' changes stay."""
    view, books = state.table, await rulebooks(state)
    before = table_values(view) | {"rules": view.rules}

    async def submit(values: FormValues) -> Outcome:
        changes = {key: to_builtins(values[key]) for key in before if values[key] != before[key]}
        needs_a_vote = view.slow and view.play is not None
        clock = changes.pop("clock", None) if needs_a_vote else None
        if values["slow"] != view.slow:
            changes["clock"] = values["clock"]
        if changes:
            await state.request(ask.Configure(**changes))
        if clock is None:
            return Done()
        await state.request(ask.Propose("clock", clock=clock))
        return Done("The clock changes once everyone has agreed.")

    def layout(values: FormValues) -> _Layout:
        if not view.play:
            return _before_the_start(state, values, books)
        options = _table_options(state, values)
        keys = ("private", "coach", "pace", "clock") if view.you == view.host else ("pace", "clock")
        return [options[key] for key in keys if key in options], []

    return form("Change the table", "Make these changes", layout, books, before, submit)


async def play_now(state: ClientState) -> Outcome:
    async def submit(values: FormValues) -> Outcome:
        rules, level = to_builtins(values["rules"]), values["level"]
        await state.prefer(bot_level=level)
        await play_bots(state, ask.Create(values["seats"], rules, private=True, level=level))
        return Done()

    def layout(values: FormValues) -> _Layout:
        rules = values["rules"]
        return [length_option(rules), LEVEL, book_option(rules, books)], [TABLE_OPTIONS["seats"]]

    books = await rulebooks(state)
    rules = (state.profile and state.profile.last_rules) or next_rules(state, books)
    values = {"rules": rules, "level": state.prefs.bot_level, "seats": ask.Create().seats}
    return form("Play now against bots", "Deal", layout, books, values, submit)


async def create_table(state: ClientState, create: ask.Create, bots: int) -> None:
    await state.request(create)
    for _ in range(min(bots, create.seats - 1)):
        await state.request(ask.AddBot(create.level))


async def play_bots(state: ClientState, create: ask.Create) -> None:
    await state.request(create)
    await state.request(ask.Start())


def table_values(view: TableView) -> FormValues:
    """The value of each of TABLE_OPTIONS."""
    values = {key: getattr(view, key) for key in TABLE_OPTIONS if key != "seats"}
    return values | {"seats": len(view.chairs)}


def _table_options(state: ClientState, values: FormValues) -> dict[str, Option]:
    options = table_options(slow=values["slow"], contracts=values["rules"].contracts)
    if not state.address:  # Nobody else can connect, to watch or to be waited for.
        del options["private"], options["slow"]
    return options


def _before_the_start(state: ClientState, values: FormValues, books: Books) -> _Layout:
    """Who plays, by which rules, and when. All else is folded away."""
    options, rules = _table_options(state, values), values["rules"]
    shown = [options.pop("seats"), book_option(rules, books)]
    if "slow" in options:
        shown.append(options.pop("slow"))
    house_rules = (rule_options(rules)[key] for key in HOUSE_RULES)
    return shown, [length_option(rules), *options.values(), *house_rules]


def book_option(rules: Rules, books: Books) -> Option:
    told = list(changed_rules(whole_ladder(rules)).values())[:_DIFFERENCES_TOLD]
    about = " ".join(told) or "Big Bertha's own."
    if (length := counted(len(rules.contracts), "contract")) not in about:
        about = f"{length}. {about}"
    return Option("preset", "Rules", {name: name for name in books}, about, other=lambda _: "own")


def form(
    title: str,
    button: str,
    layout: Callable[[FormValues], _Layout],
    books: Books,
    values: FormValues,
    submit: Callable[[FormValues], Awaitable[Outcome]],
    *choices: Choice,
) -> Form:
    rules: Rules = values["rules"]

    async def change(key: str, value: Any) -> Form:
        key = "contracts" if key == "length" else key
        changed: FormValues
        if key == "preset":
            changed = values | {
                "rules": _same_length(read_rules({key: value}, books), rules, books)
            }
        elif key in Rules.__struct_fields__:
            changed = values | {"rules": read_rules({key: value}, base=rules)}
        else:
            changed = values | {key: value}
        if key == "slow" and value != values["slow"]:
            changed["clock"] = 0  # Live clocks are in seconds, and slow ones in hours or days.
        if "bots" in changed:
            changed["bots"] = min(changed["bots"], changed["seats"] - 1)
        return form(title, button, layout, books, changed, submit, *choices)

    def value_of(key: str) -> Any:
        if key == "preset":
            return rulebook_name(rules, books)
        return values[key] if key in values else getattr(rules, key, rules.contracts)

    shown, folded = layout(values)
    fields = tuple(Field(option, value_of(option.key)) for option in (*shown, *folded))
    return Form(title, fields, change, Choice(button, lambda: submit(values)), choices, len(folded))


def _same_length(new: Rules, old: Rules, books: Books) -> Rules:
    """Other rules keep a length that was chosen, unless they have a length of their own."""
    was_chosen = old != whole_ladder(old) and old not in books.values()
    if not was_chosen or new != whole_ladder(new) or old.contracts[-1] > len(new.ladder):
        return new
    return read_rules({"contracts": old.contracts}, base=new)
