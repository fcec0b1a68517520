"""What a careful player would remember of this deal, and what has only just happened."""

from collections import Counter

from msgspec import Struct

from bertha_core.bots.memory import Memory
from bertha_core.client.narration import turn_starts
from bertha_core.engine.cards import Card
from bertha_core.engine.log import Discarded, Drew, Laid
from bertha_core.engine.view import View


class Tracker(Struct, frozen=True):
    """The cards that everyone has seen go by. Each list has the oldest first.

    By seat: the cards `thrown`, and those `taken` from the pile and still held. `unseen` counts
    the copies of each card that you have not seen, and is None at a table with no coach.
    """

    pile: tuple[Card, ...]
    thrown: tuple[tuple[Card, ...], ...]
    taken: tuple[tuple[Card, ...], ...]
    unseen: dict[Card, int] | None


class Spot(Struct, frozen=True):
    """A card on the table: the index of its meld, and its index in that meld."""

    meld: int
    place: int


class Latest(Struct, frozen=True):
    """The melds laid and the cards added in this turn and the one before.

    `thrown_by` is the seat whose discard is on top of the pile, until the next player draws.
    """

    melds: tuple[int, ...]
    added: tuple[Spot, ...]
    thrown_by: int | None


def tracker(play: View, *, coach: bool) -> Tracker:
    """Count the cards that have gone by, from the public log and your own hand alone."""
    memory = Memory(play)
    return Tracker(
        pile=tuple(memory.pile),
        thrown=tuple(map(tuple, memory.thrown)),
        taken=tuple(map(tuple, memory.taken)),
        unseen={card: memory.unseen[card] for card in play.rules.faces} if coach else None,
    )


def latest(play: View) -> Latest:
    """What to mark on the table, so that a player who looked away can see what changed."""
    is_between_turns = play.phase != "play"
    recent = play.log[turn_starts(play)[-1 if is_between_turns else -2] :]
    lays = [entry for entry in recent if isinstance(entry, Laid)]
    first_new = len(play.melds) - sum(len(lay.melds) for lay in lays)

    added = []
    ends = Counter((add.meld, add.end == "low") for lay in lays for add in lay.adds)
    for (meld, is_low), count in ends.items():
        size = len(play.melds[meld].cards)
        at_front = is_low and play.melds[meld].kind == "run"
        added += [Spot(meld, n if at_front else size - 1 - n) for n in range(count)]
    for swap in (swap for lay in lays for swap in lay.swaps):
        added.append(Spot(swap.meld, play.melds[swap.meld].cards.index(swap.card)))

    last = next((e for e in reversed(play.log) if isinstance(e, Discarded | Drew)), None)
    thrown_by = last.seat if isinstance(last, Discarded) else None
    return Latest(tuple(range(first_new, len(play.melds))), tuple(added), thrown_by)
