"""Drawing, laying and discarding. Cards wait in the tray until they make a legal lay."""

import re
from contextlib import suppress

from msgspec.structs import replace

from bertha_core.engine.cards import Card, is_two, label, labels
from bertha_core.engine.laying import Position, after_lay, staged, without
from bertha_core.engine.melds import End, Kind, Meld, check_meld, meld_text
from bertha_core.engine.moves import Add, Discard, Draw, Lay, Swap
from bertha_core.engine.options import adds_for, melds_from, swaps_for
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol.requests import GetHint, Ready
from bertha_tui.text import describe, typed
from bertha_tui.text.commands.command import Topic
from bertha_tui.text.dialogue import Dialogue
from bertha_tui.text.waiting import holding

TOPIC = Topic("turn")

_ENDS: dict[str, End] = {"low": "low", "bottom": "low", "high": "high", "top": "high"}
_KINDS: dict[str, Kind] = {"set": "set", "run": "run"}
# Laying more cannot mend these, so the cards are not left waiting.
_HOPELESS = ("nothing_to_discard", "first_turn_out")


@TOPIC.command("draw", "draw from the stock.", "d", "stock")
async def draw(talk: Dialogue, rest: str) -> None:
    if set(typed.words_of(rest)) <= {"a", "card", "stock", "deck", "pile"}:
        await talk.request(Draw("stock"))
    else:
        await take(talk, rest)


@TOPIC.command("take", "take the top discard instead.", "t", "pick up", "pickup")
async def take(talk: Dialogue, rest: str) -> None:
    words = [word for word in typed.words_of(rest) if word not in ("it", "top", "card", "pile")]
    if words in (["stock"], ["deck"]):
        await talk.request(Draw("stock"))
        return
    top = talk.play.discard
    if top and words not in ([], ["discard"], ["discards"]) and typed.cards(words, [top]) != (top,):
        raise Refusal("not_on_top", f"The top discard is {label(top)}.")
    await talk.request(Draw("discard"))


@TOPIC.command(
    "meld 4h 5h 2c",
    "lay a set or a run. A two stands where you type it. Until your contract is whole, "
    "melds wait; then they all go down.",
    "m", "lay", "lay down",
)  # fmt: skip
async def meld(talk: Dialogue, rest: str) -> None:
    if not rest and talk.view.coach:
        await best(talk, rest)
        return
    position, melds = _to_lay(talk), []
    for part in re.split(r"[;+/]|\b(?=(?:set|run)\b)", rest.lower()):
        if words := typed.words_of(part):
            kind = _KINDS.get(words[0])
            cards = typed.cards(words[bool(kind) :], position.hand)
            position = replace(position, hand=without(position.hand, *cards))
            melds.append(await _meld_of(talk, position, cards, kind))
    if not melds:
        raise Refusal("usage", "Name the cards, as in: meld 4h 5h 2c.")
    await _put(talk, Lay(melds=tuple(melds)))


@TOPIC.command("set 9c 2d 2h", "meld these as a set.")
async def meld_set(talk: Dialogue, rest: str) -> None:
    await meld(talk, f"set {rest}")


@TOPIC.command("run 2d 9c 2h", "meld these as a run.")
async def meld_run(talk: Dialogue, rest: str) -> None:
    await meld(talk, f"run {rest}")


@TOPIC.command(
    "add 9s 2", "add a card to meld 2. The number can be left out; low or high picks an end.", "a"
)
async def add(talk: Dialogue, rest: str) -> None:
    position = _to_lay(talk)
    words = typed.words_of(rest)
    end = next((_ENDS[word] for word in words if word in _ENDS), None)
    cards, index = _cards_and_meld([word for word in words if word not in _ENDS], position, "add")
    left, adds = list(cards), []
    while left:
        # In whatever order they were typed: each card may need another to go first.
        card = next((each for each in left if _places(position, each, index, end)), None)
        if card is None:
            raise _why_not(position, left[0], index, end)
        places = {
            f"{describe.place(each).capitalize()}: {meld_text(position.melds[each.meld])}": each
            for each in _places(position, card, index, end)
        }
        adds.append(await talk.choose(f"Where does {label(card)} go?", places))
        position = staged(position, Lay(adds=(adds[-1],)))
        left.remove(card)
    await _put(talk, Lay(adds=tuple(adds)))


@TOPIC.command("swap 5h 1", "give a card for the two in meld 1, where the house rules allow it.")
async def swap(talk: Dialogue, rest: str) -> None:
    position = _to_lay(talk)
    (card, *others), index = _cards_and_meld(typed.words_of(rest), position, "swap")
    if others:
        raise Refusal("usage", "Swap one card at a time, as in: swap 5h 1.")
    if index is not None or not position.rules.swap_twos:
        await _put(talk, Lay(swaps=(Swap(index or 0, card),)))
        return
    swaps = {
        describe.meld(talk.view, each.meld, position.melds[each.meld]): each
        for each in swaps_for(position, card)
    }
    if not swaps:
        raise Refusal("bad_swap", f"No two in another player's meld stands for {label(card)}.")
    await _put(talk, Lay(swaps=(await talk.choose("Which meld's two do you want?", swaps),)))


@TOPIC.command("undo", "take back the last cards that are waiting, or undo all.", "u", "take back")
async def undo(talk: Dialogue, rest: str) -> None:
    if not talk.tray:
        raise Refusal("empty", "No cards are waiting, and a move that is made stays made.")
    if rest.lower() == "all":
        talk.tray.clear()
    talk.tray.take_back()
    _tell_tray(talk)


@TOPIC.command(
    "best", "hear the best lay, and choose whether to make it.", "b", "go down", "go out"
)
async def best(talk: Dialogue, rest: str) -> None:
    _to_lay(talk)
    if not (lay := (await talk.outlook()).lay):
        raise Refusal("no_lay", "There is nothing that you can lay just now.")
    kept = describe.in_order(talk.view, staged(talk.position, lay).hand, talk.prefs)
    talk.say(f"The best lay is {describe.lay(lay)}. You would keep {labels(kept)}.")
    await talk.confirm("Lay it?", "Nothing was laid.")
    await talk.request(lay)
    talk.tray.clear()


@TOPIC.command("discard kd", "throw a card, which ends your turn.", "x", "throw", "throw away")
async def discard(talk: Dialogue, rest: str) -> None:
    _to_lay(talk)
    hand, words = talk.position.hand, typed.words_of(rest)
    named = talk.play.draws[-1:] if words == ["it"] else typed.cards(words, hand)
    cards = named or hand
    if len(cards) != 1:
        example = describe.in_order(talk.view, hand, talk.prefs)[0]
        raise Refusal("usage", f"Name one card, as in: discard {label(example)}.")
    without(hand, card := cards[0])
    if doubt := await _doubt(talk, card):
        await talk.confirm(doubt, f"You keep {label(card)}.")
    waiting = bool(talk.tray)
    await talk.request(Discard(card))
    if waiting:
        talk.say("The cards that were waiting are back in your hand.")


@TOPIC.command("hint", "ask the coach what to do, and why.", "advice")
async def hint(talk: Dialogue, rest: str) -> None:
    talk.say((await talk.request(GetHint())).text)


@TOPIC.command("ready", "go on to the next deal.", "r", "next", "deal", "continue")
async def ready(talk: Dialogue, rest: str) -> None:
    await talk.request(Ready())


def _to_lay(talk: Dialogue) -> Position:
    """The hand and the table with the tray's cards in place, once the player has drawn."""
    position = talk.position
    if not talk.play.drawn:
        first = "Draw first." if talk.play.your_turn else "It is not your turn."
        raise Refusal("not_now", first if talk.play.in_play else "This deal has ended.")
    return talk.tray.applied(position)


async def _meld_of(
    talk: Dialogue, position: Position, cards: tuple[Card, ...], kind: Kind | None
) -> Meld:
    options = [each for each in melds_from(cards, position.rules) if kind in (None, each.kind)]
    if kind and not options:
        check_meld(Meld(kind, cards), position.rules)
    if all(each.kind == "run" for each in options):
        for order in (cards, cards[::-1]):
            if Meld("run", order) in options:
                return Meld("run", order)
    ways = {f"The {each.kind} {meld_text(each)}": each for each in options}
    return await talk.choose("Those cards make more than one meld. Which do you mean?", ways)


def _cards_and_meld(
    words: list[str], position: Position, verb: str
) -> tuple[tuple[Card, ...], int | None]:
    words = [word for word in words if word not in ("meld", "number", "end", "in")]
    number = typed.number(words[-1]) if len(words) > 1 else None
    cards = typed.cards(words if number is None else words[:-1], position.hand)
    if not cards:
        raise Refusal("usage", f"Name a card and a meld's number, as in: {verb} 9s 2.")
    without(position.hand, *cards)
    return cards, None if number is None else number - 1


def _places(position: Position, card: Card, index: int | None, end: End | None) -> list[Add]:
    return [
        each
        for each in adds_for(position, card)
        if index in (None, each.meld) and (end is None or each.end in (None, end))
    ]


def _why_not(position: Position, card: Card, index: int | None, end: End | None) -> Refusal:
    if index is None:
        return Refusal("bad_add", f"{label(card)} fits no meld that you can add to.")
    reasons = []
    for each in (end,) if end else _ENDS.values():
        try:
            staged(position, Lay(adds=(Add(index, card, each),)))
        except Refusal as refusal:
            reasons.append(refusal.message)
    return Refusal("bad_add", " ".join(dict.fromkeys(reasons)))


async def _put(talk: Dialogue, more: Lay) -> None:
    """Lay these cards with all that wait, if that is legal yet; otherwise they wait too."""
    _to_lay(talk)  # The turn may have passed while a question waited for its answer.
    position, tray = talk.position, talk.tray
    tray.put(position, more)
    lay = tray.lay
    try:
        after_lay(position, lay)
    except Refusal as refusal:
        if refusal.code in _HOPELESS:
            tray.take_back()
            raise
        _tell_tray(talk)
        return
    try:
        await talk.request(lay)
    except Refusal:
        tray.take_back()
        raise
    tray.clear()


def _tell_tray(talk: Dialogue) -> None:
    talk.say(*holding(talk.view, talk.position, talk.tray, talk.prefs))
    talk.repeat_prompt()


async def _doubt(talk: Dialogue, card: Card) -> str | None:
    """The question to ask before this discard, if the player wants to be asked."""
    confirm, name = talk.prefs.confirm, label(card)
    if confirm == "never":
        return None
    if talk.tray:
        return f"The cards that are waiting would go back into your hand. Throw {name} anyway?"
    if len(talk.position.hand) > 1:
        if is_two(card):
            return f"{name} is wild. Throw it anyway?"
        with suppress(Refusal):
            if card in (await talk.outlook()).layable:
                return f"You could lay {name}. Throw it anyway?"
    return f"Throw {name}?" if confirm == "always" else None
