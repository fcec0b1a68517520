"""What a request does to a pad, and the sentence that tells everyone of it."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from bertha_core.engine.deal import with_item
from bertha_core.engine.pad import Entry, read_entry
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol import requests as ask
from bertha_core.store.pads import Pad, PadChange, PadSeat

_MOST_DEALS = 200


def scored(pad: Pad, request: ask.Score, by: str, at: float) -> tuple[Pad, PadChange | None]:
    deal, entered = request.deal, len(pad.entries)
    if 1 <= deal <= entered and not request.replace:
        raise Refusal("changed", f"Deal {deal} is on the pad already, so it was not counted again.")
    if deal > entered and pad.sheet.winners:
        raise Refusal("game_over", "The game is over. A deal can still be corrected.")
    if not 1 <= deal <= entered + 1:
        raise Refusal("bad_score", f"The next deal is deal {entered + 1}, not {deal}.")
    if deal > _MOST_DEALS:
        raise Refusal("too_many", f"A pad holds {_MOST_DEALS} deals.")
    entry = read_entry(pad.rules, pad.names, request.left, request.down, request.out)
    if deal > entered:
        return replace(pad, entries=(*pad.entries, entry)), PadChange("entered", by, at, deal)
    if (was := pad.entries[deal - 1]) == entry:
        return pad, None
    entries = with_item(pad.entries, deal - 1, entry)
    return replace(pad, entries=entries), PadChange("corrected", by, at, deal, was, entry)


def changed(pad: Pad, request: ask.ChangePad, by: str, at: float) -> tuple[Pad, PadChange]:
    last = len(pad.entries)
    if request.deal not in (None, last):
        raise Refusal("changed", "The pad has changed since you chose that, so nothing was done.")
    match request.change:
        case "not_me":
            if (seat := pad.seat_of(by)) is None:
                raise Refusal("not_seated", "You are not named on this pad.")
            seats = with_item(pad.seats, seat, PadSeat(pad.names[seat]))
            return replace(pad, seats=seats), PadChange("came_off", by, at)
        case "reopen":
            if not pad.cut_short:
                raise Refusal("not_now", "This game was not ended early.")
            return replace(pad, cut_short=False), PadChange("reopened", by, at, last)
        case _ if not last:
            raise Refusal("not_now", "No deal has been entered yet.")
        case "erase":
            change = PadChange("erased", by, at, last, pad.entries[-1])
            return replace(pad, entries=pad.entries[:-1], cut_short=False), change
    if pad.sheet.winners:
        raise Refusal("game_over", "The game is over.")
    return replace(pad, cut_short=True), PadChange("ended", by, at, last)


def in_words(change: PadChange, by: str, names: Sequence[str]) -> str:
    deal = f"deal {change.deal}"
    match change:
        case PadChange(was=Entry() as was, now=Entry() as now):
            return f"{by} corrected {deal}: {'; '.join(_differences(was, now, names))}."
        case PadChange(was=Entry() as was):
            hands = (f"{name} {was.hand_in_words(seat)}" for seat, name in enumerate(names))
            return f"{by} erased {deal}, which had {', '.join(hands)}."
    return {
        "entered": f"{by} entered {deal}.",
        "ended": f"{by} ended the game after {deal}.",
        "reopened": f"{by} let the game go on after {deal}.",
        "came_off": f"{by} took this game out of their own history.",
    }[change.kind]


def _differences(was: Entry, now: Entry, names: Sequence[str]) -> Iterator[str]:
    for seat, name in enumerate(names):
        if (before := was.hand_in_words(seat)) != (after := now.hand_in_words(seat)):
            yield f'{name} from "{before}" to "{after}"'
