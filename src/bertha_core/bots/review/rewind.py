"""A seat's earlier views of a finished deal, made from that seat's last view alone.

The engine plays the deal's log again. Every card that the seat never saw is a placeholder.
"""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from bertha_core.engine.cards import Card
from bertha_core.engine.deal import Deal, dealt, with_item
from bertha_core.engine.game import Game, apply
from bertha_core.engine.laying import Position, staged
from bertha_core.engine.log import Discarded, Drew, Laid, TurnedUp
from bertha_core.engine.melds import TableMeld
from bertha_core.engine.moves import Discard, Draw, Lay, Play
from bertha_core.engine.shuffle import Shuffler
from bertha_core.engine.view import View, view

_UNSEEN = Card("??")


def view_at(final: View, at: int) -> View:
    """The seat's view when the log had `at` entries, but for the order of its hand."""
    return next((earlier for earlier, _ in plays_seen(final) if len(earlier.log) == at), final)


def plays_seen(final: View) -> Iterator[tuple[View, Play]]:
    """Each move of the deal, with the seat's view just before it."""
    plays, draws = list(_plays(final)), iter(final.draws)
    hand = Counter(final.hand)
    for play, lost in plays:
        if play.seat == final.you:
            hand.update(lost)
    hand.subtract(final.draws)
    deal = _first_deal(final, tuple(sorted(hand.elements())))
    game = Game(final.rules, Shuffler(b""), deal, final.sheet[:-1], final.last_deal)
    for play, lost in plays:
        yield view(game, final.you), play
        deal = game.deal
        if play.seat != final.you:
            shown = tuple(lost.elements())
            held = shown + (_UNSEEN,) * (len(deal.hands[play.seat]) - len(shown))
            deal = replace(deal, hands=with_item(deal.hands, play.seat, held))
        elif isinstance(play.move, Draw):
            drawn = next(draws)
            if play.move.pile == "stock":
                deal = replace(deal, stock=(drawn, *deal.stock[1:]))
        game = apply(replace(game, deal=deal), play)


def _first_deal(final: View, hand: tuple[Card, ...]) -> Deal:
    turned_up = final.log[0]
    assert isinstance(turned_up, TurnedUp) and final.you is not None
    contracts = tuple(seat.contract for seat in final.seats)
    deck = [_UNSEEN] * len(final.rules.deck(len(contracts)))
    deal = dealt(deck, final.deal, final.dealer, contracts, final.rules)
    hands = with_item(deal.hands, final.you, hand)
    return replace(deal, hands=hands, discards=(turned_up.card,), log=(turned_up,))


def _plays(final: View) -> Iterator[tuple[Play, Counter[Card]]]:
    """Each move, and the cards that it took from its player's hand, less any won by a swap."""
    melds: tuple[TableMeld, ...] = ()
    for entry in final.log:
        match entry:
            case Drew(seat, pile):
                yield Play(seat, Draw(pile)), Counter()
            case Discarded(seat, card):
                yield Play(seat, Discard(card)), Counter([card])
            case Laid(seat, swaps, new_melds, adds):
                lay = Lay(swaps, new_melds, adds)
                given = (*(swap.card for swap in swaps), *lay.cards)
                contract = final.seats[seat].contract
                after = staged(Position(given, contract, final.rules, seat, melds=melds), lay)
                melds, lost = after.melds, Counter(given)
                lost.subtract(after.hand)
                yield Play(seat, lay), lost
