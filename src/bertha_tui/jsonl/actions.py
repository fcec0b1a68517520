"""The client's actions as JSON: offering them, and doing one that was offered."""

import zlib
from typing import Any

from bertha_core.client.action import Action
from bertha_core.client.client import CANNOT_NOW, TABLE_CHANGED, Client
from bertha_core.client.outcomes import Outcome
from bertha_core.client.tray import with_more
from bertha_core.engine.laying import staged, without
from bertha_core.engine.moves import Lay
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol.guidance import Act, Options
from bertha_tui.jsonl.shapes import OfferedAction

_OPTIONAL = ("about", "request", "tray", "confirm", "why_not", "cards", "meld", "end", "seat")


async def options(client: Client, request: Options) -> dict[str, Any]:
    """What could be done with these cards picked and this tray. It changes nothing."""
    picked, tray = request.picked, request.tray
    play = client.view and client.view.play
    if play and play.drawn:
        await client.await_outlook()
        play = client.view and client.view.play
    if picked or tray != Lay():
        if not play or play.you is None:
            raise Refusal("no_hand", "You hold no cards to pick or to lay.")
        if tray != Lay():
            tray = with_more(play.position, Lay(), tray)
        without(staged(play.position, tray).hand, *picked)
    actions = [action for action in client.actions(picked, tray) if not action.why_not]
    return {
        "prompt": client.situation(picked, tray).sentence,
        "actions": [offered(action) for action in actions],
    }


def offered(action: Action) -> OfferedAction:
    fields = {name: getattr(action, name) for name in _OPTIONAL}
    given = {name: value for name, value in fields.items() if value not in (None, "", ())}
    if action.folded:
        given["folded"] = True
    return OfferedAction(action.id, action.label, action.section, _basis(action), **given)


async def act(client: Client, request: Act) -> Outcome:
    """Do an action that was offered, unless the offer has lapsed."""
    lapsed = Refusal("changed", TABLE_CHANGED)
    ids = (request.action,) if isinstance(request.action, str) else request.action
    named = [action for action in client.actions(request.picked) if action.id in ids]
    if request.basis is not None and request.basis not in map(_basis, named):
        raise lapsed
    if request.label is None:
        if not named:
            raise Refusal("not_now", CANNOT_NOW)
        offered_ids = tuple(action.id for action in named)
        return await client.choose(
            offered_ids, request.picked, meld=request.meld, end=request.end, seat=request.seat
        )
    for action in named:
        if action.label == request.label:
            return await client.do(action)
    raise lapsed


def _basis(action: Action) -> int:
    return zlib.crc32(repr(action.basis).encode())
