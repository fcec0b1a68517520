"""What to do now, with a reason that a beginner can check against their own cards."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from bertha_core.bots import expert
from bertha_core.bots.memory import Memory
from bertha_core.bots.normal import layable_count
from bertha_core.engine.cards import JOKER, SUIT_NAMES, Card, is_wild, label, labels, rank_plural
from bertha_core.engine.laying import Position, without
from bertha_core.engine.legal_moves import adds_for, swaps_for
from bertha_core.engine.moves import Discard, Draw, Lay, Move
from bertha_core.engine.phrasing import counted
from bertha_core.engine.view import View
from bertha_core.solver import best_lay, distance, outs

_LONGEST = 110
_MOST_NAMED = 5


class Hint(Struct, frozen=True):
    """There is no move while it is somebody else's turn."""

    move: Move | None
    text: str


def hint(view: View, names: Sequence[str]) -> Hint:
    if view.you is None or not view.in_play:
        return Hint(None, "There is nothing to play just now.")
    position, memory = view.position, Memory(view)
    if not view.your_turn:
        return Hint(None, _hope(position, memory.unseen))
    move = expert.choose(view, 0)
    match move:
        case Draw(pile):
            assert view.discard is not None
            return Hint(move, _why_draw(position, view.discard, pile == "discard"))
        case Lay():
            return Hint(move, _why_lay(position, move))
        case Discard(card) if lay := best_lay(position):
            return Hint(move, _why_not_lay(view, card, lay, names))
        case Discard(card):
            text = _why_throw(position, card, memory.unseen)
            warned = f"{text} {_warning(view, card, memory, names)}".rstrip()
            return Hint(move, warned if len(warned) <= _LONGEST else text)


def _hope(position: Position, unseen: Counter[Card]) -> str:
    now = layable_count(position, None)
    if now == len(position.hand):
        return "As things stand, you can go out on your turn."
    if position.down:
        wanted = [card for card in +unseen if layable_count(position, card) > now]
        return (
            f"Hope for {_some(wanted, position)}, to lay more."
            if wanted
            else "No one card lays more yet."
        )
    if now:
        return "As things stand, you can go down on your turn."
    away = distance(position.hand, position.contract, position.rules)
    if not away:
        return "You hold your contract, but cannot lay it and still keep enough cards."
    helpful = outs(position.hand, position.contract, position.rules, unseen)
    if not helpful:
        return f"You are {counted(away, 'card')} away, and no unseen card brings you nearer."
    return f"You are {counted(away, 'card')} away. Hope for {_some(list(helpful), position)}."


def _why_draw(position: Position, top: Card, take: bool) -> str:
    name, hand = label(top), (*position.hand, top)
    laid, without_it = layable_count(position, top), layable_count(position, None)
    away = then = 0
    if not position.down and not without_it:
        away = distance(position.hand, position.contract, position.rules)
        then = distance(hand, position.contract, position.rules)
    if not take:
        if without_it == len(position.hand):
            return "Draw from the stock: you can go out whatever you draw."
        if then < away or laid > without_it:
            return f"Draw from the stock: {name} helps a little, but a new card may help more."
        if away:
            return f"Draw from the stock: {name} brings your contract no nearer."
        return f"Draw from the stock: {name} would not let you lay any more."
    if laid == len(position.hand):
        return f"Take {name}: then you can go out."
    if laid > without_it:
        if position.rules.must_go_out(position.contract):
            return f"Take {name}: it brings you nearer to going out."
        can = "go down" if away else f"lay {counted(laid, 'card')}"
        return f"Take {name}: then you can {can}."
    if is_wild(top):
        kind = "joker" if top == JOKER else "two"
        return f"Take {name}: a {kind} is wild, and stands for any card."
    if then < away:
        return f"Take {name}: it leaves you {counted(then, 'card')} away from your contract."
    if swaps_for(replace(position, hand=hand), top):
        return f"Take {name}: you can swap it for a {position.rules.wild_name} when you go down."
    if adds_for(replace(position, hand=hand), top):
        return f"Take {name}: it fits a meld on the table, for when you are down."
    return f"Take {name}: it gives you more ways to make a meld."


def _why_lay(position: Position, lay: Lay) -> str:
    laid = len(lay.cards)
    wild = position.rules.wild_name
    swap = f"Swap {label(lay.swaps[0].card)} for a {wild}. " if lay.swaps else ""
    if laid == len(position.hand) - 1:
        return f"{swap}Lay {counted(laid, 'card')}, then throw your last one: you are out!"
    fullest = best_lay(position)
    but = ""
    if fullest and len(fullest.cards) > laid:
        kept = next(iter(Counter(fullest.cards) - Counter(lay.cards)))
        but = f" {label(kept)} is more use in your hand."
    if not position.down:
        start = f"{swap}Go down with {counted(laid, 'card')}: you have"
        text = f"{start} {position.goal}.{but}"
        return text if len(text) <= _LONGEST else f"{start} your contract.{but}"
    what = labels(lay.cards) if laid <= _MOST_NAMED else counted(laid, "card")
    melds = {add.meld for add in lay.adds}
    if len(melds) == 1 and not (lay.melds or lay.swaps):
        return f"Add {what} to meld {melds.pop() + 1}: cards on the table cost you no points.{but}"
    return f"{swap}Lay {what}: cards on the table cost you no points.{but}"


def _why_not_lay(view: View, card: Card, lay: Lay, names: Sequence[str]) -> str:
    """For a discard while a card could still be laid."""
    if view.rules.must_go_out(view.position.contract):
        return f"Throw {label(card)}, and lay nothing: only going out wins, and melds help rivals."
    if card not in lay.cards:
        kept = labels(lay.cards[:1])
        return f"Throw {label(card)}, and keep {kept} for now: it can be laid later, to go out."
    seat = (view.turn + 1) % len(view.seats)
    theirs = replace(view.position, hand=(card,), seat=seat)
    if view.seats[seat].down and adds_for(theirs, card):
        return f"Throw {label(card)}: {names[seat]} can add it, and an early end suits you."
    return f"Throw {label(card)}: you could lay it, but the rest give you more ways to go out."


def _why_throw(position: Position, card: Card, unseen: Counter[Card]) -> str:
    name, kept = label(card), without(position.hand, card)
    if not kept:
        return f"Throw {name}, and you are out!"
    if position.down:
        cost = position.rules.cost
        if cost(card) > min(map(cost, kept)):
            return f"Throw {name}: you cannot lay it now, and it would cost {cost(card)} points."
        return f"Throw {name}: you cannot lay it now."
    goal = position.contract, position.rules
    away, count = distance(kept, *goal), outs(kept, *goal, unseen).total()
    spare = away == distance(position.hand, *goal)
    reason = "you can spare it" if spare else "the rest have better chances"
    text = f"Throw {name}: {reason}"
    if not count:
        return f"{text}."
    cards = "1 unseen card" if count == 1 else f"{count} unseen cards"
    return f"{text}, and {cards} would {'finish' if away == 1 else 'help'} your contract."


def _warning(view: View, card: Card, memory: Memory, names: Sequence[str]) -> str:
    """What is known of the next player, who gets the first look at the discard."""
    seat = (view.turn + 1) % len(view.seats)
    if len(view.hand) == 1:
        return ""
    if view.seats[seat].down:
        theirs = replace(view.position, hand=(card,), seat=seat)
        return "" if adds_for(theirs, card) else f"It fits no meld that {names[seat]} can add to."
    taken = [took for took in memory.taken[seat] if not is_wild(took)]
    for took in taken:
        if took[0] != card[0] and sum(other[0] == took[0] for other in taken) > 1:
            return f"{names[seat]} has been taking {rank_plural(took[0])}."
        same_suit = sum(other[1] == took[1] for other in taken)
        if view.rules.suited_runs and took[1] != card[1] and same_suit > 1:
            return f"{names[seat]} has been taking {SUIT_NAMES[took[1]]}."
    return f"{names[seat]} passed one up before." if card in memory.passed[seat] else ""


def _some(cards: list[Card], position: Position) -> str:
    """A short list of cards: 5♥, 9♥ or a two."""
    words = [label(card) for card in cards if not is_wild(card)]
    if len(words) > _MOST_NAMED + 1:
        words[_MOST_NAMED:] = [f"{len(words) - _MOST_NAMED} others"]
    if any(map(is_wild, cards)):
        words.append(f"a {position.rules.wild_name}")
    return " or ".join(filter(None, (", ".join(words[:-1]), words[-1])))
