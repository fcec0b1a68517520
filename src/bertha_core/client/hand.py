"""The cards that a player holds: their order, their groups, and what the coach says of them."""

from collections import Counter

from msgspec import Struct

from bertha_core.bots.coach import Outlook
from bertha_core.engine.arranging import sorted_hand
from bertha_core.engine.cards import Card, is_wild
from bertha_core.engine.laying import Position, without
from bertha_core.engine.melds import MIN_MELD
from bertha_core.engine.phrasing import counted
from bertha_core.engine.view import View
from bertha_core.solver import distance, nearest_plan


class Group(Struct, frozen=True):
    label: str
    cards: tuple[Card, ...]


class HandProgress(Struct, frozen=True):
    """The coach's few words on how the hand stands. `urgent` when cards can be laid."""

    text: str
    urgent: bool = False


def grouped(position: Position, outlook: Outlook) -> tuple[Group, ...]:
    """Group the hand by its best plan. Cards of a rank stay together, and the rest are spare."""
    *planned, loose = map(list, outlook.groups)
    if outlook.away:
        planned = _plan_sparing_fours(position, outlook.away)
        loose = list(without(position.hand, *(card for cards in planned for card in cards)))
    for cards in planned:
        naturals = [card for card in cards if not is_wild(card)]
        if _label(cards) == "set":
            cards += [card for card in loose if card[0] == naturals[0][0]]
            loose = [card for card in loose if card[0] != naturals[0][0]]
    for rank, count in Counter(card[0] for card in loose if not is_wild(card)).items():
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
    counts = Counter(card[0] for card in hand if not is_wild(card))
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
    naturals = [card for card in cards if not is_wild(card)]
    if len(naturals) < 2:
        return "meld" if len(cards) >= MIN_MELD else "keep"
    return "set" if len({card[0] for card in naturals}) == 1 else "run"


def progress(play: View, outlook: Outlook) -> HandProgress:
    if outlook.goes_out and play.drawn:
        return HandProgress("You can go out!", urgent=True)
    if play.position.down:
        if outlook.lay:
            return HandProgress(f"{counted(len(outlook.lay.cards), 'card')} can go", urgent=True)
        return HandProgress(f"{len(play.hand)} to go")
    if outlook.away and not outlook.lay:
        return HandProgress(f"{counted(outlook.away, 'card')} away")
    return HandProgress("You have it!", urgent=True)
