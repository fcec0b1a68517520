"""Opening a table, changing one, and starting a game against bots."""

from collections.abc import Awaitable, Callable
from typing import Any

from msgspec.structs import asdict, replace

from bertha_core.bots.levels import Level
from bertha_core.client.options import (
    LENGTH,
    LEVEL,
    PRESET,
    RULE_OPTIONS,
    TABLE_OPTIONS,
    Option,
    table_options,
)
from bertha_core.client.outcomes import Choice, Done, Field, Form, Outcome
from bertha_core.client.state import ClientState
from bertha_core.engine.rules import PRESETS, Rules, preset_name
from bertha_core.protocol import requests as ask
from bertha_core.protocol.views import TableView

FormValues = dict[str, Any]


async def open_table(state: ClientState) -> Outcome:
    async def submit(values: FormValues) -> Outcome:
        table = {key: values[key] for key in TABLE_OPTIONS}
        create = ask.Create(rules=asdict(_rules(values)), **table)
        await create_table(state, create, values["bots"], values["level"])
        return Done()

    def options(values: FormValues) -> list[Option]:
        first, private, others = _table_options(state, values)
        counts = {count: str(count) for count in range(values["seats"])}
        bots = Option("bots", "Bots", counts, "Seats still empty at the start get bots too.")
        return [*first, bots, LEVEL, *private, PRESET, *RULE_OPTIONS.values(), *others]

    values = asdict(ask.Create()) | _rule_values(state.last_rules)
    values |= {"bots": 0, "level": state.prefs.bot_level}
    return _form("Open a table", "Open the table", options, values, submit)


async def change_table(state: ClientState) -> Outcome:
    """The form that changes a table. It sends only what was changed, so others' changes stay."""
    view = state.table
    before = table_values(view) | _rule_values(view.rules)

    async def submit(values: FormValues) -> Outcome:
        changes = {key: values[key] for key in TABLE_OPTIONS if values[key] != before[key]}
        if _rules(values) != view.rules:
            changes["rules"] = asdict(_rules(values))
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

    def options(values: FormValues) -> list[Option]:
        first, private, others = _table_options(state, values)
        if not view.play:
            return [*first, *private, PRESET, *RULE_OPTIONS.values(), *others]
        if view.you == view.host:
            return [*private, *others]
        return [option for option in others if option.key != "coach"]

    return _form("Change the table", "Make these changes", options, before, submit)


async def play_now(state: ClientState) -> Outcome:
    async def submit(values: FormValues) -> Outcome:
        rules = replace(state.last_rules, contracts=values["length"])
        await state.prefer(bot_level=values["level"])
        await play_bots(state, ask.Create(rules=asdict(rules), private=True), values["level"])
        return Done()

    values = {"length": state.last_rules.contracts, "level": state.prefs.bot_level}
    return _form("Play now against bots", "Deal", lambda _: [LENGTH, LEVEL], values, submit)


async def create_table(state: ClientState, create: ask.Create, bots: int, level: Level) -> None:
    await state.request(create)
    for _ in range(min(bots, create.seats - 1)):
        await state.request(ask.AddBot(level))


async def play_bots(state: ClientState, create: ask.Create, level: Level) -> None:
    await create_table(state, create, create.seats - 1, level)
    await state.request(ask.Start())


def table_values(view: TableView) -> FormValues:
    """The value of each of TABLE_OPTIONS."""
    values = {key: getattr(view, key) for key in TABLE_OPTIONS if key != "seats"}
    return values | {"seats": len(view.chairs)}


def _table_options(state: ClientState, values: FormValues) -> tuple[list[Option], ...]:
    """The table's options in three groups: fixed at the start, privacy, and the rest."""
    options = table_options(slow=values["slow"], contracts=values["contracts"])
    if not state.address:  # Nobody else can connect, to watch or to be waited for.
        del options["private"], options["slow"]
    first = [options.pop(key) for key in ("slow", "seats") if key in options]
    private = [options.pop("private")] if "private" in options else []
    return first, private, list(options.values())


def _rule_values(rules: Rules) -> FormValues:
    return asdict(rules) | {"preset": preset_name(rules)}


def _rules(values: FormValues) -> Rules:
    return Rules(**{key: values[key] for key in RULE_OPTIONS})


def _form(
    title: str,
    button: str,
    options: Callable[[FormValues], list[Option]],
    values: FormValues,
    submit: Callable[[FormValues], Awaitable[Outcome]],
) -> Form:
    async def change(key: str, value: Any) -> Form:
        changed = values | {key: value}
        if key == "preset":
            changed |= _rule_values(PRESETS[value])
        elif key in RULE_OPTIONS:
            changed |= _rule_values(_rules(changed))
        elif key == "slow" and value != values["slow"]:
            changed["clock"] = 0  # Live clocks are in seconds, and slow ones in hours or days.
        elif key == "seats" and "bots" in changed:
            changed["bots"] = min(changed["bots"], value - 1)
        return _form(title, button, options, changed, submit)

    fields = tuple(Field(option, values[option.key]) for option in options(values))
    leading = 1 if fields[0].option.key == "slow" else 0
    return Form(title, fields, change, Choice(button, lambda: submit(values)), leading=leading)
