"""Opening a table, changing one, and starting a game against bots."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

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
from bertha_core.engine.rules import PRESETS, Rules, preset_name
from bertha_core.protocol import requests as ask
from bertha_core.protocol.views import TableView

if TYPE_CHECKING:
    from bertha_core.client.client import Client

Values = dict[str, Any]


async def open_table(client: "Client") -> Outcome:
    async def submit(values: Values) -> Outcome:
        table = {key: values[key] for key in TABLE_OPTIONS}
        create = ask.Create(rules=asdict(_rules(values)), **table)
        await create_table(client, create, values["bots"], values["level"])
        return Done()

    def options(values: Values) -> list[Option]:
        first, private, others = _table_options(client, values)
        counts = {count: str(count) for count in range(values["seats"])}
        bots = Option("bots", "Bots", counts, "Seats still empty at the start get bots too.")
        return [*first, bots, LEVEL, *private, PRESET, *RULE_OPTIONS.values(), *others]

    values = asdict(ask.Create()) | _rule_values(client.last_rules)
    values |= {"bots": 0, "level": client.prefs.bot_level}
    return _form("Open a table", "Open the table", options, values, submit)


async def change_table(client: "Client") -> Outcome:
    """Only what the person changed is sent, so that a change by someone else meanwhile stays."""
    view = client.table
    before = table_values(view) | _rule_values(view.rules)

    async def submit(values: Values) -> Outcome:
        changes = {key: values[key] for key in TABLE_OPTIONS if values[key] != before[key]}
        if _rules(values) != view.rules:
            changes["rules"] = asdict(_rules(values))
        needs_a_vote = view.slow and view.play is not None
        clock = changes.pop("clock", None) if needs_a_vote else None
        if values["slow"] != view.slow:
            changes["clock"] = values["clock"]
        if changes:
            await client.request(ask.Configure(**changes))
        if clock is None:
            return Done()
        await client.request(ask.Propose("clock", clock=clock))
        return Done("The clock changes once everyone has agreed.")

    def options(values: Values) -> list[Option]:
        first, private, others = _table_options(client, values)
        if not view.play:
            return [*first, *private, PRESET, *RULE_OPTIONS.values(), *others]
        if view.you == view.host:
            return [*private, *others]
        return [option for option in others if option.key != "coach"]

    return _form("Change the table", "Make these changes", options, before, submit)


async def play_now(client: "Client") -> Outcome:
    async def submit(values: Values) -> Outcome:
        rules = replace(client.last_rules, contracts=values["length"])
        await client.prefer(bot_level=values["level"])
        await play_bots(client, ask.Create(rules=asdict(rules), private=True), values["level"])
        return Done()

    values = {"length": client.last_rules.contracts, "level": client.prefs.bot_level}
    return _form("Play now against bots", "Deal", lambda _: [LENGTH, LEVEL], values, submit)


async def create_table(client: "Client", create: ask.Create, bots: int, level: Level) -> None:
    await client.request(create)
    for _ in range(min(bots, create.seats - 1)):
        await client.request(ask.AddBot(level))


async def play_bots(client: "Client", create: ask.Create, level: Level) -> None:
    await create_table(client, create, create.seats - 1, level)
    await client.request(ask.Start())


def table_values(view: TableView) -> Values:
    """The value of each of TABLE_OPTIONS."""
    values = {key: getattr(view, key) for key in TABLE_OPTIONS if key != "seats"}
    return values | {"seats": len(view.chairs)}


def _table_options(client: "Client", values: Values) -> tuple[list[Option], ...]:
    """Those that the start fixes, who may watch, and how the game is run."""
    options = table_options(slow=values["slow"], contracts=values["contracts"])
    if not client.address:  # Nobody else can connect, to watch or to be waited for.
        del options["private"], options["slow"]
    first = [options.pop(key) for key in ("slow", "seats") if key in options]
    private = [options.pop("private")] if "private" in options else []
    return first, private, list(options.values())


def _rule_values(rules: Rules) -> Values:
    return asdict(rules) | {"preset": preset_name(rules)}


def _rules(values: Values) -> Rules:
    return Rules(**{key: values[key] for key in RULE_OPTIONS})


def _form(
    title: str,
    button: str,
    options: Callable[[Values], list[Option]],
    values: Values,
    submit: Callable[[Values], Awaitable[Outcome]],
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
