"""A beginner: it overlooks discards, breaks up its own melds, and is slow to see an add."""

from random import Random

from bertha_core.bots import normal
from bertha_core.engine.cards import is_wild
from bertha_core.engine.moves import Discard, Draw, Lay, Move
from bertha_core.engine.view import View

_OVERLOOKS_DISCARD = 0.5
_OVERLOOKS_LAY = 0.25
_THROWS_ANY_CARD = 0.2


def choose(view: View, seed: int) -> Move:
    # With the moment mixed in, one seed for a whole game does not repeat one mistake for ever.
    random = Random(f"{seed} {view.deal} {len(view.log)}")
    move, position = normal.choose(view, seed), view.position
    if isinstance(move, Draw):
        return Draw("stock") if random.random() < _OVERLOOKS_DISCARD else move
    if isinstance(move, Lay) and not (position.down and random.random() < _OVERLOOKS_LAY):
        return move
    cards = view.hand if random.random() < _THROWS_ANY_CARD else normal.loose_cards(position)
    return Discard(random.choice([card for card in cards if not is_wild(card)] or cards))
