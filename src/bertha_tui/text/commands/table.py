"""Setting a table up: who sits at it, and by what rules."""

import re
from typing import Any

from msgspec.structs import asdict

from bertha_core.client.flows.table_forms import change_table
from bertha_core.client.options import LEVEL, rule_options, table_options
from bertha_core.client.outcomes import Done, Form, Outcome
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import HOUSE_RULES, PRESETS, Rules, in_words
from bertha_core.protocol.requests import AddBot
from bertha_core.protocol.sanitize import folded
from bertha_tui.text import describe, typed
from bertha_tui.text.commands.command import HelpTopic, act
from bertha_tui.text.dialogue import Dialogue
from bertha_tui.text.forms import value_of

TOPIC = HelpTopic("table")

_PACE_WORDS = {"instant": "at once", "fast": "brisk", "normal": "steady"}
_SECONDS_IN = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_BEFORE_THE_START = "That is for the players, before the game starts."
_CHANGING = (
    "Type rules and a number to switch that rule, rules contracts 1 2 3 for a shorter game, "
    f"or rules and a preset: {', '.join(PRESETS)}."
)


@TOPIC.command("start", "deal the cards. Bots fill the free seats.", "begin")
async def start(talk: Dialogue, rest: str) -> Outcome:
    talk.client.show_local(None)
    return await act(talk, "", "start", _BEFORE_THE_START)


TOPIC.action(
    "invite", "invite", "an invitation to send to a friend.", "invitation",
    otherwise="Nobody else can connect to this game.",
)  # fmt: skip


@TOPIC.command("bot easy", "seat a bot: easy, normal or expert.", "bots", "add bot", "add a bot")
async def bot(talk: Dialogue, rest: str) -> None:
    for level in [LEVEL.parse(word) for word in typed.words_of(rest) or [talk.client.table.level]]:
        await talk.client.request(AddBot(level))


TOPIC.action(
    "remove", "remove Digby", "free that seat, before the start.", "kick",
    otherwise=_BEFORE_THE_START,
)  # fmt: skip


@TOPIC.command("seats 5", "change the number of seats.")
async def seats(talk: Dialogue, rest: str) -> Outcome:
    return await _configure(talk, seats=typed.number(typed.bare(rest)) or 0)


@TOPIC.command("rules", f"hear the house rules, or change them. {_CHANGING}", "rule", "preset")
async def rules(talk: Dialogue, rest: str) -> Outcome:
    view = talk.client.view
    if rest:
        return await _configure(talk, **_changed(talk.client.table.rules, rest))
    if not view or talk.client.local:
        return await act(talk, "", "rules")
    talk.say(*describe.house_rules(view), " ".join(describe.table_settings(view)))
    talk.say(f"The shuffle's seal is {view.commitment}.")
    yours = view.phase == "waiting" and view.host == view.you
    return Done(_CHANGING if yours else "Type how for how the game is played.")


TOPIC.action(
    "cut", "cut any words", "cut the deck: your words are mixed into every shuffle.",
    otherwise=_BEFORE_THE_START,
)  # fmt: skip


@TOPIC.command("private", "take the table off the lobby's list.")
async def private(talk: Dialogue, rest: str) -> Outcome:
    return await _configure(talk, private=typed.switch(rest, default=True))


@TOPIC.command("public", "put it on the list.")
async def public(talk: Dialogue, rest: str) -> Outcome:
    return await _configure(talk, private=not typed.switch(rest, default=True))


@TOPIC.command("coach off", "switch hints and the best lay off, or on, for the whole table.")
async def coach(talk: Dialogue, rest: str) -> Outcome:
    return await _configure(talk, coach=typed.switch(rest, default=talk.client.table.coach))


@TOPIC.command(
    "pace 5", "the seconds a bot takes over a turn; or instant, fast, normal or slow.", "speed"
)
async def pace(talk: Dialogue, rest: str) -> Outcome:
    word = _PACE_WORDS.get(typed.bare(rest), rest)
    return await _configure(talk, pace=_seconds(talk, "pace", word))


@TOPIC.command("clock 90", "let a bot stand in after so many seconds; or clock 2 days, or off.")
async def clock(talk: Dialogue, rest: str) -> Outcome:
    return await _configure(talk, clock=round(_seconds(talk, "clock", rest)))


@TOPIC.command("slow", "play this game over days, each turn when you can; or slow off.")
async def slow(talk: Dialogue, rest: str) -> Outcome:
    wanted = typed.switch(rest, default=True)
    if wanted and talk.client.table.play and not talk.client.table.slow:
        return await act(talk, "", "over_days", "That is for a game with other people in it.")
    return await _configure(talk, slow=wanted)


async def _configure(talk: Dialogue, **change: Any) -> Outcome:
    """Fill in the form that changes the table, and send it."""
    client = talk.client

    def state() -> tuple[object, ...]:
        return client.table.rules, len(client.table.chairs), describe.table_settings(client.table)

    client.show_local(None)
    before = state()
    form = await change_table(client)
    assert isinstance(form, Form)
    for key, value in change.items():
        form = await form.change(key, value)
    assert form.submit
    outcome = await form.submit.run()
    await talk.catch_up(prompting=False)
    if outcome == Done() and state() == before:
        return Done("Nothing changes: that is how the table is set.")
    return outcome


def _seconds(talk: Dialogue, key: str, text: str) -> float:
    """A length of time, or one of the option's own words."""
    if not text:
        raise Refusal("usage", f"Give a number of seconds too, as in: {key} 30.")
    if found := re.fullmatch(r"([0-9]{0,8}\.?[0-9]+) *(?:([smhdw])[a-z]*)?", typed.bare(text)):
        return float(found[1]) * _SECONDS_IN[found[2] or ""]
    view = talk.client.table
    options = table_options(slow=view.slow, contracts=view.rules.contracts)
    if key not in options:
        raise Refusal("not_now", f"This table has no {key} to set.")
    return float(options[key].parse(text))


def _changed(now: Rules, text: str) -> dict[str, Any]:
    """A preset, or one rule by its number, its key or its label: switched, or given a value."""
    first, _, value = text.partition(" ")
    keys, chosen, options = list(in_words(now)), asdict(now), rule_options(now)
    number = typed.number(typed.bare(first))
    for at, key in enumerate(keys, 1):
        if not (option := options.get(key)):
            continue
        names = {folded(key), folded(option.label), folded(option.label).removesuffix("s")}
        names |= {"hand", "hands"} if key == "contracts" else set()
        if number == at or folded(first) in names:
            if isinstance(chosen[key], bool) and typed.bare(value) in typed.YES + typed.NO:
                return {key: typed.switch(value, default=True)}
            if value or option.many:
                return {key: value_of(option, value)}
            return {key: option.stepped(chosen[key], 1)}
    if number is not None:
        raise Refusal("usage", f"The rules that change here are 1 to {len(HOUSE_RULES)}.")
    return {"preset": text}
