"""The tray: a lay that is being put together. None of it is on the table until it is sent."""

from bertha_core.engine.cards import label, labels
from bertha_core.engine.laying import Position, after_lay, check_cards_kept, staged
from bertha_core.engine.melds import Meld, meld_text
from bertha_core.engine.moves import Lay
from bertha_core.engine.refusal import Refusal


def with_more(position: Position, tray: Lay, more: Lay) -> Lay:
    """Put more swaps, melds or adds in the tray. Refused if that could never become a legal lay."""
    lay = Lay(tray.swaps + more.swaps, tray.melds + more.melds, tray.adds + more.adds)
    after = staged(position, lay)
    check_cards_kept(after)
    # Adds never count toward a contract, so an add to a meld in the tray becomes part of it.
    first = len(position.melds)
    melds = tuple(Meld(each.kind, each.cards) for each in after.melds[first:])
    return Lay(lay.swaps, melds, tuple(add for add in lay.adds if add.meld < first))


def fault(position: Position, tray: Lay) -> str | None:
    """Why the tray cannot be laid as it is, or None if it can."""
    try:
        after_lay(position, tray)
    except Refusal as refusal:
        return refusal.message
    return None


def tray_text(tray: Lay) -> str:
    parts = [f"swap {label(swap.card)} into meld {swap.meld + 1}" for swap in tray.swaps]
    parts += [meld_text(meld) for meld in tray.melds]
    for meld in dict.fromkeys(add.meld for add in tray.adds):
        cards = labels(add.card for add in tray.adds if add.meld == meld)
        parts.append(f"{cards} added to meld {meld + 1}")
    return " + ".join(parts)


def laid_places(meld: Meld, laid: Meld | None) -> range:
    """The places in `meld` of the cards that were in it, as `laid`, before the tray added any."""
    if laid is None:
        return range(0)
    first = laid.places[0] - meld.places[0] if meld.kind == "run" else 0
    return range(first, first + len(laid.cards))


def staged_places(meld: Meld, laid: Meld | None) -> list[int]:
    """The places in a meld whose cards are still in the tray. A new meld has no `laid`."""
    kept = dict(zip(laid_places(meld, laid), laid.cards if laid else (), strict=True))
    return [place for place, card in enumerate(meld.cards) if kept.get(place) != card]
