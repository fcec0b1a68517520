"""Entering a deal on a pad, or correcting one: a line for each player, such as "down 25"."""

import re
import unicodedata
from dataclasses import replace
from math import gcd
from typing import Any, NamedTuple

from bertha_core.client.options import Option
from bertha_core.client.outcomes import Choice, Confirm, Done, Field, Form, Outcome
from bertha_core.client.state import ClientState
from bertha_core.engine.deal import with_item
from bertha_core.engine.pad import Entry, cheapest_card, cost_of, entry_of, read_entry, read_hand
from bertha_core.engine.phrasing import counted, listed
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import Rules
from bertha_core.protocol import requests as ask
from bertha_core.protocol.views import PadView, TableView

_HOW_TO_TYPE = "Type out. Or the points or cards left, as in 80, down 25 or down K 5 A."
_WORDS = re.compile(r"\b(not down|out|down|cards?|points?|pts|went|was|with|and)\b")


class _Hand(NamedTuple):
    """What was typed for one player. `left` is their points, or their cards as text."""

    out: bool
    down: bool
    left: int | str


def _read(typed: str) -> _Hand:
    """A number by itself is points, unless the word "card" is there."""
    text = unicodedata.normalize("NFKC", typed).lower()
    words, rest = set(_WORDS.findall(text)), _WORDS.sub(" ", text).strip(" ,.:;")
    is_points = re.fullmatch(r"-?[0-9]{1,6}", rest) and not words & {"card", "cards"}
    return _Hand("out" in words, "down" in words, int(rest) if is_points else rest)


async def enter_deal(state: ClientState) -> Outcome:
    """The form closes once that deal has been entered, perhaps on another phone."""
    view, pad = state.table, state.table.pad
    assert pad

    def stands() -> bool:
        return state.table.deal == pad.deal and state.table.phase != "over"

    typed = state.pad_drafts.get((view.game, pad.deal), ())
    return replace(_form(state, view, pad, pad.deal, typed), stands=stands)


async def correct_deal(state: ClientState) -> Outcome:
    """The form closes if the sheet changes, so that it never undoes another's correction."""
    view, pad = state.table, state.table.pad
    assert pad

    def stands() -> bool:
        return (state.table.pad or pad).scores == pad.scores

    return replace(_form(state, view, pad, len(pad.scores.sheet)), stands=stands)


def _form(
    state: ClientState, view: TableView, pad: PadView, deal: int, typed: tuple[str, ...] = ()
) -> Form:
    entries = [entry_of(row) for row in pad.scores.sheet]
    is_new, seats = deal > len(entries), range(len(view.chairs))
    typed = typed or tuple("" if is_new else entries[deal - 1].hand_in_words(n) for n in seats)
    if is_new:
        state.pad_drafts = {(view.game, deal): typed}
    keys = [f"{view.game}-{deal}-{seat}" for seat in seats]

    async def change(key: str, value: Any) -> Form:
        if key == "deal":
            return _form(state, view, pad, value)
        if key not in keys:
            raise Refusal("changed", "That was for another deal, so nothing was done.")
        return _form(state, view, pad, deal, with_item(typed, keys.index(key), value))

    async def save() -> Outcome:
        entry = _entry(view, typed)

        async def send() -> Outcome:
            await state.request(ask.Score(deal, entry.left, entry.down, entry.out, not is_new))
            return Done("" if is_new else f"Deal {deal} is corrected, and all after it.")

        if is_new and entries[-1:] == [entry]:
            return Confirm(f"Deal {deal - 1} has just these scores. Count them again?", send)
        return await send()

    how = "" if state.front_end == "page" else _HOW_TO_TYPE
    meanings = [_understood(view.rules, text) for text in typed]
    fields = [
        Field(Option(key, name, {}, " ".join(meaning).strip() or how, typed="hand"), text)
        for key, name, text, meaning in zip(keys, view.names, typed, meanings, strict=True)
    ]
    if not is_new:
        deals = {number: str(number) for number in range(1, len(entries) + 1)}
        fields.insert(0, Field(Option("deal", "Deal", deals, "Which one is wrong?"), deal))
    doubts = (f"{name}: {it[1]}" for name, it in zip(view.names, meanings, strict=True) if it[1])
    title = f"Score deal {deal}" if is_new else "Correct a deal"
    return Form(title, tuple(fields), change, Choice(f"Save deal {deal}", save, next(doubts, "")))


def _entry(view: TableView, typed: tuple[str, ...]) -> Entry:
    hands = dict(enumerate(map(_read, typed)))
    outs = [seat for seat, hand in hands.items() if hand.out]
    blank = [view.names[seat] for seat, hand in hands.items() if hand.left == "" and not hand.out]
    if len(outs) > 1:
        names = listed([view.names[seat] for seat in outs])
        raise Refusal("bad_score", f"Only one player goes out, and this has {names}.")
    if blank:
        otherwise = "" if outs else ", or say who went out"
        raise Refusal("bad_score", f"Give the points of {listed(blank)}{otherwise}.")
    left = [hand.left for hand in hands.values()]
    down = [seat for seat, hand in hands.items() if hand.down]
    return read_entry(view.rules, view.names, left, down, next(iter(outs), None))


def _understood(rules: Rules, typed: str) -> tuple[str, str]:
    """What a line has been taken to mean, and any doubt about it."""
    hand = _read(typed)
    try:
        cards = read_hand(hand.left, rules) if isinstance(hand.left, str) else ()
    except Refusal as refusal:
        return "", refusal.message
    points = hand.left if isinstance(hand.left, int) else cost_of(cards, rules)
    if hand.out:
        return ("", "Whoever went out has no points.") if points else ("Went out.", "")
    if hand.left == "":
        return "", ""
    told = f"{'Down' if hand.down else 'Not down'}, with {counted(points, 'point')}"
    told += f" in {counted(len(cards), 'card')}." if cards else "."
    if (step := gcd(*map(rules.cost, rules.faces))) and points % step:
        return told, f"Count again: under these rules points go in {step}s."
    if not hand.down and points < (least := rules.hand_size * cheapest_card(rules)):
        return (
            told,
            f"Were they down? Then mark that: {rules.hand_size} cards cost {least} or more.",
        )
    return told, ""
