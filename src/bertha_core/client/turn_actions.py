"""Drawing, laying and discarding: what is legal, and what is worth a second thought."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from bertha_core.bots.coach import Outlook
from bertha_core.client import laying
from bertha_core.client.action import Action
from bertha_core.engine.cards import Card, is_two, label, labels
from bertha_core.engine.laying import Position, staged, without
from bertha_core.engine.melds import MIN_MELD, End, Meld, meld_text
from bertha_core.engine.moves import Add, Discard, Draw, Lay
from bertha_core.engine.options import adds_for, melds_from, swaps_for
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.view import View
from bertha_core.protocol.prefs import Prefs
from bertha_core.protocol.views import TableView

_DRAWS = {"draw_stock": "Draw from the stock", "draw_discard": "Take the discard"}
_PLAYS = {
    "lay": "Lay the tray",
    "lay_best": "Best lay",
    "meld": "Make a meld",
    "add": "Add to a meld",
    "swap": "Swap for a two",
    "discard": "Discard",
}


def turn_actions(
    view: TableView, tray: Lay, picked: tuple[Card, ...], outlook: Outlook | None, prefs: Prefs
) -> list[Action]:
    """Every id here is always present, if only to say why not."""
    play = view.play
    assert play
    if why_not := _why_not_your_turn(view, play):
        return _refused(_DRAWS | _PLAYS, why_not)
    if play.phase == "draw":
        found = [*_draws(play), *_refused(_PLAYS, "Draw a card first.")]
    else:
        position = play.position
        without(staged(position, tray).hand, *picked)
        found = [
            _lay(position, tray),
            _best_lay(view, position, outlook),
            *_melds(position, tray, picked),
            *_adds(position, tray, picked),
            *_swaps(position, tray, picked),
            *_discards(position, tray, picked, outlook, prefs),
            *_refused(_DRAWS, "You have drawn already. Lay cards, or discard to end your turn."),
        ]
    moment = view.game, play.deal, len(play.log), tray
    return [replace(action, picked=picked, basis=moment) for action in found]


def _why_not_your_turn(view: TableView, play: View) -> str | None:
    if view.you is None:
        return "You are watching this table, not playing at it."
    if not play.in_play:
        return "The game is over." if play.phase == "over" else "This deal has ended."
    if view.adjourned:
        return "This game is adjourned. Resume it first."
    return None if play.your_turn else "It is not your turn yet."


def _refused(named: dict[str, str], why_not: str) -> list[Action]:
    return [Action(id, label, "turn", why_not=why_not) for id, label in named.items()]


def _cannot(id: str, why_not: str) -> Action:
    return Action(id, _PLAYS[id], "turn", why_not=why_not)


def _draws(play: View) -> Iterator[Action]:
    yield Action("draw_stock", _DRAWS["draw_stock"], "turn", Draw("stock"))
    assert play.discard
    yield Action("draw_discard", f"Take {label(play.discard)}", "turn", Draw("discard"))


def _lay(position: Position, tray: Lay) -> Action:
    if tray == Lay():
        return _cannot("lay", "The tray is empty. Make a meld, or add a card to one.")
    if why_not := laying.fault(position, tray):
        return _cannot("lay", why_not)
    return Action("lay", _PLAYS["lay"], "turn", tray, about=laying.tray_text(tray))


def _best_lay(view: TableView, position: Position, outlook: Outlook | None) -> Action:
    if not view.coach:
        return _cannot("lay_best", "This table plays without the coach.")
    if not outlook:
        return _cannot("lay_best", "The coach is still thinking. Try again.")
    if not (lay := outlook.lay):
        why_not = "Nothing can be laid." if position.down else "You cannot go down yet."
        return _cannot("lay_best", why_not)
    return Action("lay_best", _PLAYS["lay_best"], "turn", lay, lay, about=laying.tray_text(lay))


def _staging(position: Position, tray: Lay, more: Lay, action: Action) -> Action:
    """This action, putting more in the tray. If that makes a whole lay, it is a move too."""
    try:
        lay = laying.with_more(position, tray, more)
    except Refusal as refusal:
        return replace(action, why_not=refusal.message)
    return replace(action, tray=lay, request=None if laying.fault(position, lay) else lay)


def _melds(position: Position, tray: Lay, picked: tuple[Card, ...]) -> Iterator[Action]:
    melds: Sequence[Meld]
    if not picked:
        melds, why_not = [], "Pick the cards for a meld first."
    elif len(picked) < MIN_MELD:
        melds = laying.melds_with(position, tray, picked)
        why_not = f"Your cards make no set or run with {labels(picked)}."
    else:
        try:
            melds = melds_from(picked, position.rules)
        except Refusal as refusal:
            melds, why_not = [], refusal.message
    if not melds:
        yield _cannot("meld", why_not)
    for meld in melds:
        text = f"{meld.kind.capitalize()} {meld_text(meld)}"
        action = Action("meld", text, "turn", cards=meld.cards, which="Which meld do you mean?")
        yield _staging(position, tray, Lay(melds=(meld,)), action)


def _adds(position: Position, tray: Lay, picked: tuple[Card, ...]) -> Iterator[Action]:
    after = staged(position, tray)
    if not (position.down or tray.melds):
        yield _cannot("add", "You can add to melds once you are down. Make your own melds first.")
        return
    places = [add for card in dict.fromkeys(picked) for add in adds_for(after, card)]
    if not picked:
        yield _cannot("add", "Pick the card to add first.")
    elif not places:
        yield _cannot("add", f"{label(picked[0])} fits no meld that you may add to.")
    for add in places:
        where = f"{add.end.capitalize()} end of run" if add.end else "Set"
        action = Action(
            "add",
            f"{where} {add.meld + 1}: {meld_text(after.melds[add.meld])}",
            "turn",
            cards=(add.card,),
            meld=add.meld,
            end=add.end,
            which=f"Where does {label(add.card)} go?",
        )
        yield _staging(position, tray, Lay(adds=(add,)), action)


def _swaps(position: Position, tray: Lay, picked: tuple[Card, ...]) -> Iterator[Action]:
    if not position.rules.swap_twos:
        yield _cannot("swap", "At this table a two stays where it was laid.")
        return
    after = staged(position, tray)
    swaps = [swap for card in dict.fromkeys(picked) for swap in swaps_for(after, card)]
    if not picked:
        yield _cannot("swap", "Pick the card that a two stands for first.")
    elif not swaps:
        yield _cannot("swap", f"No two in another player's meld stands for {label(picked[0])}.")
    for swap in swaps:
        action = Action(
            "swap",
            f"Swap for the two in {swap.meld + 1}: {meld_text(after.melds[swap.meld])}",
            "turn",
            cards=(swap.card,),
            meld=swap.meld,
            which=f"Where does {label(swap.card)} go?",
        )
        yield _staging(position, tray, Lay(swaps=(swap,)), action)


def why_not_there(position: Position, card: Card, meld: int, end: End | None) -> str:
    """Why this card cannot be added to this meld, in the engine's words."""
    ends: tuple[End, ...] = (end,) if end else ("low", "high")
    reasons = []
    for each in ends:
        try:
            staged(position, Lay(adds=(Add(meld, card, each),)))
        except Refusal as refusal:
            reasons.append(refusal.message)
    return " ".join(dict.fromkeys(reasons)) or f"{label(card)} cannot go there."


def _discards(
    position: Position, tray: Lay, picked: tuple[Card, ...], outlook: Outlook | None, prefs: Prefs
) -> Iterator[Action]:
    # A two that the tray has swapped for is not in the hand until the tray is laid.
    cards = [card for card in dict.fromkeys(picked or position.hand) if card in position.hand]
    if not cards:
        yield _cannot("discard", "That two is yours only once the tray is laid.")
    for card in cards:
        yield Action(
            "discard",
            f"Discard {label(card)}",
            "turn",
            Discard(card),
            cards=(card,),
            confirm=_second_thought(position, tray, card, outlook, prefs),
            which="Which card do you throw?",
        )


def _second_thought(
    position: Position, tray: Lay, card: Card, outlook: Outlook | None, prefs: Prefs
) -> str | None:
    name = label(card)
    if tray != Lay():
        return f"The tray is not laid, and would go back into your hand. Discard {name} anyway?"
    if prefs.confirm == "never":
        return None
    if len(position.hand) > 1:
        if outlook and outlook.goes_out:
            return f"You could go out. Discard {name} instead?"
        if is_two(card):
            return f"{name} is wild. Discard it anyway?"
        if outlook and card in outlook.layable:
            return f"You could lay {name}. Discard it anyway?"
        if outlook and outlook.lay and not position.down:
            return f"You could go down first. Discard {name} anyway?"
        if outlook and outlook.lay:
            return f"You could still lay {labels(outlook.lay.cards)}. Discard {name} anyway?"
    return f"Discard {name}?" if prefs.confirm == "always" else None
