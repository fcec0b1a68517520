"""Drawing, laying and discarding. Cards wait in the tray, and go down as soon as they can."""

import re
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bertha_core.client.outcomes import Confirm, Done, Outcome
from bertha_core.engine.arranging import sorted_hand
from bertha_core.engine.cards import Card, label, labels
from bertha_core.engine.laying import staged
from bertha_core.engine.melds import End
from bertha_core.engine.refusal import Refusal, quoted
from bertha_tui.text import describe, typed
from bertha_tui.text.answering import follow
from bertha_tui.text.commands.command import HelpTopic, act
from bertha_tui.text.dialogue import Dialogue

TOPIC = HelpTopic("turn")

_ENDS: dict[str, End] = {"low": "low", "bottom": "low", "high": "high", "top": "high"}
_KINDS = ("set", "run")
_NO_DEAL = "No deal is being played."
_NOT_ENDED = "That is for when a deal has ended, and only once."


@TOPIC.command("draw", "draw from the stock.", "d", "stock")
async def draw(talk: Dialogue, rest: str) -> Outcome:
    if set(typed.words_of(rest)) <= {"a", "card", "stock", "deck", "pile"}:
        return await act(talk, "", "draw_stock", _NO_DEAL)
    return await take(talk, rest)


@TOPIC.command("take", "take the top discard instead.", "t", "pick up", "pickup")
async def take(talk: Dialogue, rest: str) -> Outcome:
    words = [word for word in typed.words_of(rest) if word not in ("it", "top", "card", "pile")]
    if words in (["stock"], ["deck"]):
        return await draw(talk, "")
    top = talk.play.discard
    if top and words not in ([], ["discard"], ["discards"]) and typed.cards(words, [top]) != (top,):
        raise Refusal("not_on_top", f"The top discard is {label(top)}.")
    return await act(talk, "", "draw_discard")


@TOPIC.command(
    "meld 4h 5h 2c",
    "lay a set or a run. A two stands where you type it. Melds wait in your tray until they are "
    "all that you need; then they go down. Name one card to hear the melds that it can make.",
    "m", "lay", "lay down",
)  # fmt: skip
async def meld(talk: Dialogue, rest: str) -> Outcome | None:
    client = talk.client
    if not rest and client.legal("lay"):
        return await client.choose("lay")
    if not rest and client.table.coach:
        return await best(talk, rest)
    async with _laying(talk):
        parts = re.split(r"[;+/]|\b(?=(?:set|run)\b)", rest.lower())
        for words in list(filter(None, map(typed.words_of, parts))) or [[]]:
            await follow(talk, await _one_meld(talk, words))
    return None


@TOPIC.command("set 9c 2d 2h", "meld these as a set.")
async def meld_set(talk: Dialogue, rest: str) -> Outcome | None:
    return await meld(talk, f"set {rest}")


@TOPIC.command("run 2d 9c 2h", "meld these as a run.")
async def meld_run(talk: Dialogue, rest: str) -> Outcome | None:
    return await meld(talk, f"run {rest}")


@TOPIC.command(
    "add 9s 2", "add a card to meld 2. The number can be left out; low or high picks an end.", "a"
)
async def add(talk: Dialogue, rest: str) -> None:
    client, words = talk.client, typed.words_of(rest)
    end = next((_ENDS[word] for word in words if word in _ENDS), None)
    async with _laying(talk):
        cards, index = _cards_and_meld(talk, [word for word in words if word not in _ENDS], "add")
        kept = Counter(client.hand) - Counter(cards)
        while cards:  # The client stops at a card that does not fit, and then says why.
            await follow(talk, await client.choose("add", cards, meld=index, end=end))
            cards = tuple((Counter(client.hand) - kept).elements())


@TOPIC.command("swap 5h 1", "give a card for the two in meld 1, where the house rules allow it.")
async def swap(talk: Dialogue, rest: str) -> None:
    async with _laying(talk):
        cards, index = _cards_and_meld(talk, typed.words_of(rest), "swap")
        if len(cards) > 1:
            raise Refusal("usage", "Swap one card at a time, as in: swap 5h 1.")
        await follow(talk, await talk.client.choose("swap", cards, meld=index))


@TOPIC.command("undo", "take back the last cards from your tray, or undo all.", "u", "take back")
async def undo(talk: Dialogue, rest: str) -> Outcome:
    return await act(talk, "", "clear_tray" if typed.bare(rest) == "all" else "take_back", _NO_DEAL)


@TOPIC.command(
    "best", "hear the best lay, and choose whether to make it.",
    "b", "go down", "go out", "lay best",
)  # fmt: skip
async def best(talk: Dialogue, rest: str) -> Outcome:
    client = talk.client
    await client.await_outlook()
    if not (found := client.legal("lay_best")):
        return await act(talk, "", "lay_best", _NO_DEAL)
    action = found[0]
    assert action.tray

    async def lay_it() -> Outcome:
        await client.do(action)
        await _lay_if_legal(talk)
        return Done()

    kept = sorted_hand(staged(talk.play.position, action.tray).hand, "suit")
    question = f"The best lay is {describe.lay(action.tray)}. You would keep {labels(kept)}."
    return Confirm(f"{question} Lay it?", lay_it, stands=lambda: bool(client.still_offered(action)))


@TOPIC.command("discard kd", "throw a card, which ends your turn.", "x", "throw", "throw away")
async def discard(talk: Dialogue, rest: str) -> Outcome:
    await _check_drawn(talk)
    client, hand, words = talk.client, talk.play.hand, typed.words_of(rest)
    named = talk.play.draws[-1:] if words == ["it"] else typed.cards(words, hand)
    if len(cards := named or hand) != 1:
        example = sorted_hand(hand, "suit")[0]
        raise Refusal("usage", f"Name one card, as in: discard {label(example)}.")
    # A card that waits in the tray cannot be picked, but it is offered.
    found = [action for action in client.legal("discard") if action.cards == cards]
    return await (client.do(found[0]) if found else client.choose("discard", cards))


TOPIC.action("hint", "hint", "ask the coach what to do, and why.", "advice", otherwise=_NO_DEAL)


TOPIC.action("ready", "ready", "go on to the next deal.", "r", "deal", otherwise=_NOT_ENDED)


@TOPIC.command("next", "go on: in a lesson, in a replay, or to the next deal.", "continue")
async def go_on(talk: Dialogue, rest: str) -> Outcome:
    if rest and typed.bare(rest) not in ("deal", "hand"):
        raise Refusal("not_now", f"There is no next {quoted(rest)} just now.")
    steps = [each.id for each in talk.client.actions() if each.id in ("go_on", "next_move")]
    return await act(talk, "", steps[0] if steps else "ready", _NOT_ENDED)


async def _check_drawn(talk: Dialogue) -> None:
    """Refuse if no card can be played yet, so that this is said before any fault in a card."""
    if not talk.play.drawn:
        await act(talk, "", "discard")


@asynccontextmanager
async def _laying(talk: Dialogue) -> AsyncIterator[None]:
    """Make one step of all that a command puts in the tray, and undo it all on a refusal."""
    await _check_drawn(talk)
    client, play = talk.client, talk.play
    steps = client.table.tray
    try:
        yield
    except Refusal:
        if client.view and client.view.play == play and client.view.tray != steps:
            await client.keep_tray(steps)
        raise
    if len(client.table.tray) > len(steps) + 1:
        await client.keep_tray((*steps, client.tray))
    await _lay_if_legal(talk)


async def _lay_if_legal(talk: Dialogue) -> None:
    client = talk.client
    if client.local:
        await talk.catch_up(prompting=False)  # A lesson has something to say at this step.
    if client.legal("lay"):
        await client.choose("lay")


async def _one_meld(talk: Dialogue, words: list[str]) -> Outcome:
    client = talk.client
    kind = words[0] if words and words[0] in _KINDS else None
    if not (cards := typed.cards(words[1:] if kind else words, client.hand)):
        raise Refusal("usage", "Name the cards, as in: meld 4h 5h 2c.")
    kinds = [
        (action, action.tray.melds[-1].kind)
        for action in client.actions(cards)
        if action.id == "meld" and action.tray and not action.why_not
    ]
    if not kinds:
        return await client.choose("meld", cards)
    if not (ways := [action for action, each in kinds if kind in (None, each)]):
        raise Refusal("bad_meld", f"{labels(cards)} make no {kind}.")
    if kind == "run" or all(each == "run" for _, each in kinds):
        as_typed = [way for order in (cards, cards[::-1]) for way in ways if way.cards == order]
        ways = as_typed[:1] or ways
    if len(ways) == 1 and len(ways[0].cards) == len(cards):  # No card goes unless it was named.
        return await client.do(ways[0])
    return client.ask_which(ways)


def _cards_and_meld(
    talk: Dialogue, words: list[str], verb: str
) -> tuple[tuple[Card, ...], int | None]:
    words = [word for word in words if word not in ("meld", "number", "end", "in")]
    number = typed.number(words[-1]) if len(words) > 1 else None
    if not (cards := typed.cards(words if number is None else words[:-1], talk.client.hand)):
        raise Refusal("usage", f"Name a card and a meld's number, as in: {verb} 9s 2.")
    return cards, None if number is None else number - 1
