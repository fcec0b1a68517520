"""Drawing, laying, discarding and arranging cards: what is legal, and what asks first."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from bertha_core.bots.coach import Outlook
from bertha_core.client.action import Action, ActionId
from bertha_core.client.hand import grouped
from bertha_core.client.narration import NO_COACH
from bertha_core.client.outcomes import Done, Outcome
from bertha_core.client.state import ClientState
from bertha_core.client.tray import fault, tray_text, with_more
from bertha_core.engine.arranging import sorted_hand
from bertha_core.engine.cards import Card, is_wild, label, labels
from bertha_core.engine.laying import NO_SWAPS, Position, staged, without
from bertha_core.engine.legal_moves import adds_for, bridges_for, melds_from, melds_with, swaps_for
from bertha_core.engine.melds import MIN_MELD, Meld, meld_text
from bertha_core.engine.moves import Add, Discard, Draw, Lay
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.view import View
from bertha_core.protocol.prefs import Prefs
from bertha_core.protocol.requests import GetHint
from bertha_core.protocol.views import TableView

_DRAWS: dict[ActionId, str] = {
    "draw_stock": "Draw from the stock",
    "draw_discard": "Take the discard",
}
_PLAYS: dict[ActionId, str] = {
    "lay": "Lay the tray",
    "lay_best": "Best lay",
    "meld": "Make a meld",
    "add": "Add to a meld",
    "swap": "Swap for a wild card",
    "discard": "Discard",
}


def turn_actions(
    view: TableView, tray: Lay, picked: tuple[Card, ...], outlook: Outlook | None, prefs: Prefs
) -> list[Action]:
    """The moves of a turn. Each id is always listed, with a `why_not` if it cannot be done."""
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


def _refused(named: dict[ActionId, str], why_not: str) -> list[Action]:
    return [Action(id, label, "turn", why_not=why_not) for id, label in named.items()]


def _cannot(id: ActionId, why_not: str) -> Action:
    return Action(id, _PLAYS[id], "turn", why_not=why_not)


def _draws(play: View) -> Iterator[Action]:
    yield Action("draw_stock", _DRAWS["draw_stock"], "turn", Draw("stock"))
    assert play.discard
    yield Action("draw_discard", f"Take {label(play.discard)}", "turn", Draw("discard"))


def _lay(position: Position, tray: Lay) -> Action:
    if tray == Lay():
        return _cannot("lay", "The tray is empty. Make a meld, or add a card to one.")
    if why_not := fault(position, tray):
        return _cannot("lay", why_not)
    return Action("lay", _PLAYS["lay"], "turn", tray, about=tray_text(tray))


def _best_lay(view: TableView, position: Position, outlook: Outlook | None) -> Action:
    if not view.coach:
        return _cannot("lay_best", NO_COACH)
    if not outlook:
        return _cannot("lay_best", "The coach is still thinking. Try again.")
    if not (lay := outlook.lay):
        why_not = "Nothing can be laid." if position.down else "You cannot go down yet."
        return _cannot("lay_best", why_not)
    return Action("lay_best", _PLAYS["lay_best"], "turn", lay, lay, about=tray_text(lay))


def _into_tray(position: Position, tray: Lay, more: Lay, action: Action) -> Action:
    """Make the action put `more` in the tray. If the lay is then legal, it is the request too."""
    try:
        lay = with_more(position, tray, more)
    except Refusal as refusal:
        return replace(action, why_not=refusal.message)
    return replace(action, tray=lay, request=None if fault(position, lay) else lay)


def _melds(position: Position, tray: Lay, picked: tuple[Card, ...]) -> Iterator[Action]:
    melds: Sequence[Meld]
    if not picked:
        melds, why_not = [], "Pick the cards for a meld first."
    elif len(picked) < MIN_MELD:
        melds = melds_with(position, tray, picked)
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
        yield _into_tray(position, tray, Lay(melds=(meld,)), action)


def _adds(position: Position, tray: Lay, picked: tuple[Card, ...]) -> Iterator[Action]:
    after = staged(position, tray)
    if not (position.down or tray.melds):
        yield _cannot("add", "You can add to melds once you are down. Make your own melds first.")
        return
    places = [add for card in dict.fromkeys(picked) for add in _places(after, card)]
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
        yield _into_tray(position, tray, Lay(adds=(add,)), action)


def _places(position: Position, card: Card) -> list[Add]:
    return adds_for(position, card) + bridges_for(position, card)


def _swaps(position: Position, tray: Lay, picked: tuple[Card, ...]) -> Iterator[Action]:
    if not position.rules.swap_twos:
        yield _cannot("swap", NO_SWAPS)
        return
    after, wild = staged(position, tray), position.rules.wild_name
    swaps = [swap for card in dict.fromkeys(picked) for swap in swaps_for(after, card)]
    if not picked:
        yield _cannot("swap", f"Pick the card that a {wild} stands for first.")
    elif not swaps:
        yield _cannot("swap", f"No {wild} in another's meld stands for {label(picked[0])}.")
    for swap in swaps:
        action = Action(
            "swap",
            f"Swap for the {wild} in meld {swap.meld + 1}: {meld_text(after.melds[swap.meld])}",
            "turn",
            cards=(swap.card,),
            meld=swap.meld,
            which=f"Where does {label(swap.card)} go?",
        )
        yield _into_tray(position, tray, Lay(swaps=(swap,)), action)


def _discards(
    position: Position, tray: Lay, picked: tuple[Card, ...], outlook: Outlook | None, prefs: Prefs
) -> Iterator[Action]:
    # A two that the tray has swapped for is not in the hand until the tray is laid.
    cards = [card for card in dict.fromkeys(picked or position.hand) if card in position.hand]
    if not cards:
        yield _cannot("discard", "That card is yours only once the tray is laid.")
    for card in cards:
        yield Action(
            "discard",
            f"Discard {label(card)}",
            "turn",
            Discard(card),
            cards=(card,),
            confirm=_discard_warning(position, tray, card, outlook, prefs),
            which="Which card do you throw?",
        )


def _discard_warning(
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
        if is_wild(card):
            return f"{name} is wild. Discard it anyway?"
        if outlook and card in outlook.layable:
            return f"You could lay {name}. Discard it anyway?"
        if outlook and card in outlook.needed:
            return f"{name} is part of a meld that your contract needs. Discard it anyway?"
        if outlook and outlook.lay and not position.down:
            return f"You could go down first. Discard {name} anyway?"
        if outlook and outlook.lay:
            return f"You could still lay {labels(outlook.lay.cards)}. Discard {name} anyway?"
    return f"Discard {name}?" if prefs.confirm == "always" else None


def hand_actions(view: TableView) -> Iterator[Action]:
    """What can be done with one's own cards at any time in a deal."""
    if not (view.play and view.play.in_play and view.you is not None):
        return
    no_coach = None if view.coach else NO_COACH
    no_tray = None if view.tray else "The tray is empty, and a move that is made stays made."
    yield Action("take_back", "Take back", "turn", flow=_take_back, why_not=no_tray)
    yield Action("clear_tray", "Empty the tray", "turn", flow=_clear_tray, why_not=no_tray)
    yield Action("hint", "Hint", "cards", flow=_hint, why_not=no_coach)
    yield Action("sort", "Sort by suit or by rank", "cards", flow=_sort)
    yield Action("group", "Group by the best plan", "cards", flow=_group, why_not=no_coach)


async def _take_back(state: ClientState) -> Outcome:
    await state.keep_tray(state.table.tray[:-1])
    return Done()


async def _clear_tray(state: ClientState) -> Outcome:
    await state.keep_tray(())
    return Done()


async def _hint(state: ClientState) -> Outcome:
    hint = await state.request(GetHint())
    return Done(hint.text, hint.move.card if isinstance(hint.move, Discard) else None)


def sorts(state: ClientState) -> dict[str, tuple[Card, ...]]:
    """The hand sorted each way, with the player's own way first."""
    own = state.prefs.sort
    return {by: sorted_hand(state.hand, by) for by in (own, "suit" if own == "rank" else "rank")}


async def _sort(state: ClientState) -> Outcome:
    """The first use undoes an order made by hand. After that, each switches suit and rank."""
    (_, own), (other, _) = sorts(state).items()
    if state.hand == own:
        await state.prefer(sort=other)
    if state.table.order:
        await state.arrange(())
    return Done()


async def _group(state: ClientState) -> Outcome:
    if (outlook := await state.await_outlook()) and (play := state.table.play):
        groups = grouped(play.position, outlook)
        await state.arrange(tuple(card for group in groups for card in group.cards), groups)
    return Done()
