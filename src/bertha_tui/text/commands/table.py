"""Setting a table up: who sits at it, and by what rules."""

import re
from typing import Any

from msgspec.structs import asdict

from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import PRESETS, Rules, in_words, preset
from bertha_core.protocol import requests as ask
from bertha_tui.text import describe, typed
from bertha_tui.text.commands.command import Topic
from bertha_tui.text.commands.lobby import LEVELS
from bertha_tui.text.dialogue import Dialogue

TOPIC = Topic("table")

_PACES = {"instant": 0.0, "fast": 1.0, "normal": ask.DEFAULT_PACE, "slow": 6.0}
_OPPOSITES = {
    True: False, False: True, "any": "own", "own": "any", "first": "lowest", "lowest": "first",
}  # fmt: skip
_HOUR = 3600
_CHANGING = (
    "Type rules and a number to switch that rule, rules hands 1 2 3 for a shorter game, "
    f"or rules and a preset: {', '.join(PRESETS)}."
)


@TOPIC.command("start", "deal the first hand. Bots fill the free seats.", "begin")
async def start(talk: Dialogue, rest: str) -> None:
    await talk.request(ask.Start())


@TOPIC.command("invite", "an invitation to send to a friend.", "invitation")
async def invite(talk: Dialogue, rest: str) -> None:
    code = talk.view.table
    talk.quote(
        *talk.public_address.invitation(code)
        if talk.public_address
        else [f"The table's code is {code}."]
    )


@TOPIC.command("bot easy", "seat a bot: easy, normal or expert.", "bots", "add bot", "add a bot")
async def bot(talk: Dialogue, rest: str) -> None:
    levels = typed.words_of(rest) or ["normal"]
    if not set(levels) <= set(LEVELS):
        raise Refusal("usage", f"A bot is one of: {', '.join(LEVELS)}.")
    for level in levels:
        await talk.request(ask.AddBot(LEVELS[level]))


@TOPIC.command("remove Digby", "free that seat, before the start.", "kick")
async def remove(talk: Dialogue, rest: str) -> None:
    view = talk.view
    others = [seat for seat, name in enumerate(view.names) if name and seat != view.you]
    await talk.request(ask.Remove(typed.seat(view, rest, others, "Nobody else is seated.")))


@TOPIC.command("seats 5", "change the number of seats.")
async def seats(talk: Dialogue, rest: str) -> None:
    await _configure(talk, seats=typed.number(rest.lower()) or 0)


@TOPIC.command("rules", f"hear the house rules, or change them. {_CHANGING}", "rule", "preset")
async def rules(talk: Dialogue, rest: str) -> None:
    if rest:
        await _configure(talk, rules=_changed(talk.view.rules, rest))
    elif view := talk.session.view():
        talk.say(*describe.house_rules(view), *describe.settings(view))
        talk.say(f"The shuffle's seal is {view.commitment}.")
        yours = view.phase == "waiting" and view.host == view.you
        talk.say(_CHANGING if yours else "Type learn for how the game is played.")
    else:
        talk.say("Each table has its own house rules. Type learn for how the game is played.")


@TOPIC.command("cut any words", "cut the deck: your words are mixed into every shuffle.")
async def cut(talk: Dialogue, rest: str) -> None:
    again = talk.view.you is not None and talk.view.chairs[talk.view.you].has_cut
    await talk.request(ask.Cut(rest))
    if again:
        talk.say("That cut replaces your last one.")


@TOPIC.command("private", "take the table off the lobby's list.")
async def private(talk: Dialogue, rest: str) -> None:
    await _configure(talk, private=typed.switch(rest, bare=True))


@TOPIC.command("public", "put it on the list.")
async def public(talk: Dialogue, rest: str) -> None:
    await _configure(talk, private=not typed.switch(rest, bare=True))


@TOPIC.command("coach off", "switch hints and the best lay off, or on, for the whole table.")
async def coach(talk: Dialogue, rest: str) -> None:
    await _configure(talk, coach=typed.switch(rest, bare=talk.view.coach))


@TOPIC.command("pace 5", f"the seconds a bot takes over a turn, or {', '.join(_PACES)}.", "speed")
async def pace(talk: Dialogue, rest: str) -> None:
    await _configure(talk, pace=_seconds(rest, _PACES))


@TOPIC.command("clock 90", "let a bot stand in after so many seconds; or clock off.")
async def clock(talk: Dialogue, rest: str) -> None:
    await _configure(talk, clock=round(_seconds(rest, {"off": 0})))


async def _configure(talk: Dialogue, **change: Any) -> None:
    def state() -> tuple[object, ...]:
        return talk.view.rules, len(talk.view.chairs), describe.settings(talk.view)

    before = state()
    await talk.request(ask.Configure(**change))
    if state() == before:
        talk.say("Nothing changes: that is how the table is set.")


def _seconds(text: str, named: dict[str, float]) -> float:
    word = (text.lower().split() or [""])[0].rstrip(".")
    if word in named:
        return named[word]
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", word) or float(word) > _HOUR:
        raise Refusal("usage", f"Give seconds from 0 to {_HOUR}, or: {', '.join(named)}.")
    return float(word)


def _changed(now: Rules, text: str) -> dict[str, Any]:
    """A preset, a list of hands, or one rule switched by its number or its key."""
    keys, chosen = list(in_words(now)), asdict(now)
    first, *values = typed.words_of(text) or [""]
    number = typed.number(first)
    key = keys[number - 1] if number and number <= len(keys) else first
    if key in ("contracts", "hands", "hand"):
        hands = range(1, 11) if values == ["all"] else {typed.number(each) or 0 for each in values}
        if not hands or not all(1 <= each <= 10 for each in hands):
            raise Refusal("usage", "Give hands from 1 to 10, as in: rules hands 1 2 3. Or all.")
        return chosen | {"contracts": sorted(hands)}
    if key in keys:
        given, other = text.split(maxsplit=1)[1:], _OPPOSITES[chosen[key]]
        if given:
            other = typed.switch(given[0], bare=True) if isinstance(other, bool) else given[0]
        return chosen | {key: other}
    if number is not None:
        raise Refusal("usage", f"The rules are numbered from 1 to {len(keys)}.")
    return asdict(preset(text))
