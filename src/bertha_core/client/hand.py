"""The cards that a player holds: their order, their groups, and what the coach says of them."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from bertha_core.bots.coach import Outlook
from bertha_core.client.action import Action
from bertha_core.client.outcomes import Done, Outcome
from bertha_core.engine.arranging import sorted_hand
from bertha_core.engine.cards import Card, is_two
from bertha_core.engine.laying import Position, without
from bertha_core.engine.melds import MIN_MELD
from bertha_core.engine.moves import Discard
from bertha_core.engine.phrasing import counted
from bertha_core.engine.view import View
from bertha_core.protocol.requests import GetHint
from bertha_core.protocol.views import TableView
from bertha_core.solver import distance, nearest_plan

if TYPE_CHECKING:
    from bertha_core.client.client import Client

_NO_COACH = "This table plays without the coach."


class Group(Struct, frozen=True):
    label: str
    cards: tuple[Card, ...]


class Progress(Struct, frozen=True):
    """The coach's few words on how the hand stands. `urgent` when cards can be laid."""

    text: str
    urgent: bool = False


def grouped(position: Position, outlook: Outlook) -> tuple[Group, ...]:
    """The hand by its best plan. Cards of a kind stay together, and the rest are called spare."""
    *planned, loose = map(list, outlook.groups)
    if outlook.away:
        planned = _plan_sparing_fours(position, outlook.away)
        loose = list(without(position.hand, *(card for cards in planned for card in cards)))
    for cards in planned:
        naturals = [card for card in cards if not is_two(card)]
        if _label(cards) == "set":
            cards += [card for card in loose if card[0] == naturals[0][0]]
            loose = [card for card in loose if card[0] != naturals[0][0]]
    for rank, count in Counter(card[0] for card in loose if not is_two(card)).items():
        if count >= MIN_MELD:
            planned.append([card for card in loose if card[0] == rank])
            loose = [card for card in loose if card[0] != rank]
    groups = [Group(_label(cards), tuple(cards)) for cards in planned]
    if loose:
        groups.append(Group("spare", sorted_hand(loose, "suit")))
    return tuple(groups)


def _plan_sparing_fours(position: Position, away: int) -> list[list[Card]]:
    """The nearest plan, with no run that borrows from four of a kind if another is as near."""
    hand, contract, rules = position.hand, position.contract, position.rules
    counts = Counter(card[0] for card in hand if not is_two(card))
    while True:
        plan = nearest_plan(hand, contract, rules)
        in_runs = [card for kind, cards in plan.melds if kind == "run" for card in cards]
        fewer = (without(hand, card) for card in in_runs if counts[card[0]] >= 4)
        as_near = next((each for each in fewer if distance(each, contract, rules) == away), None)
        if as_near is None:
            return [list(cards) for _, cards in plan.melds if cards]
        hand = as_near


def still_grouped(groups: tuple[Group, ...], hand: tuple[Card, ...]) -> tuple[Group, ...]:
    """The groups, less the cards that have since left the hand."""
    rest, kept = list(hand), []
    for group in groups:
        cards = []
        for card in group.cards:
            if rest[:1] == [card]:
                cards.append(rest.pop(0))
        if cards:
            kept.append(Group(group.label, tuple(cards)))
    return tuple(kept)


def _label(cards: list[Card]) -> str:
    naturals = [card for card in cards if not is_two(card)]
    if len(naturals) < 2:
        return "meld" if len(cards) >= MIN_MELD else "keep"
    return "set" if len({card[0] for card in naturals}) == 1 else "run"


def progress(play: View, outlook: Outlook) -> Progress:
    if outlook.goes_out and play.drawn:
        return Progress("You can go out!", urgent=True)
    if play.position.down:
        if outlook.lay:
            return Progress(f"{counted(len(outlook.lay.cards), 'card')} can go", urgent=True)
        return Progress(f"{len(play.hand)} to go")
    if outlook.away and not outlook.lay:
        return Progress(f"{counted(outlook.away, 'card')} away")
    return Progress("You have it!", urgent=True)


def hand_actions(view: TableView) -> Iterator[Action]:
    """What can be done with one's own cards at any time in a deal."""
    if not (view.play and view.play.in_play and view.you is not None):
        return
    no_coach = None if view.coach else _NO_COACH
    no_tray = None if view.tray else "The tray is empty, and a move that is made stays made."
    yield Action("take_back", "Take back", "turn", flow=_take_back, why_not=no_tray)
    yield Action("clear_tray", "Empty the tray", "turn", flow=_clear_tray, why_not=no_tray)
    yield Action("hint", "Hint", "cards", flow=_hint, why_not=no_coach)
    yield Action("sort", "Sort by suit or by rank", "cards", flow=_sort)
    yield Action("group", "Group by the best plan", "cards", flow=_group, why_not=no_coach)


async def _take_back(client: "Client") -> Outcome:
    await client.keep_tray(client.table.tray[:-1])
    return Done()


async def _clear_tray(client: "Client") -> Outcome:
    await client.keep_tray(())
    return Done()


async def _hint(client: "Client") -> Outcome:
    hint = await client.request(GetHint())
    return Done(hint.text, hint.move.card if isinstance(hint.move, Discard) else None)


async def _sort(client: "Client") -> Outcome:
    """The first use undoes an order made by hand. After that, each switches suit and rank."""
    if client.table.order:
        await client.arrange(())
    else:
        await client.prefer(sort="suit" if client.prefs.sort == "rank" else "rank")
    return Done()


async def _group(client: "Client") -> Outcome:
    if (outlook := await client.await_outlook()) and (play := client.table.play):
        groups = grouped(play.position, outlook)
        await client.arrange(tuple(card for group in groups for card in group.cards), groups)
    return Done()
