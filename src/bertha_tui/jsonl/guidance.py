"""All that a screen drawn by another program needs, so that it holds no rule of the game."""

from typing import Any

from bertha_core.client.client import Client
from bertha_core.client.hand import progress
from bertha_core.client.laying import laid_places, staged_places
from bertha_core.client.narration import latest_turns, seat_status
from bertha_core.client.notes import notes
from bertha_core.client.results import deal_result, game_result, ladder
from bertha_core.client.table_actions import QUICK_PHRASES
from bertha_core.client.tracker import Latest, Spot, latest, tracker
from bertha_core.engine.cards import Card
from bertha_core.engine.contracts import CONTRACTS
from bertha_core.engine.melds import TableMeld
from bertha_core.engine.rules import in_words
from bertha_core.engine.view import View
from bertha_core.protocol.views import TableView
from bertha_tui.jsonl.encode import flat_view
from bertha_tui.jsonl.options import encoded_action

_TURNS_TOLD = 12


def guidance(client: Client, picked: tuple[Card, ...]) -> dict[str, Any]:
    view, local = client.view, client.local
    actions = [
        encoded_action(action) | ({"listing": action.listing} if action.listing else {})
        for action in client.actions(picked)
    ]
    shown: dict[str, Any] = {
        "name": client.name,
        "prefs": client.prefs,
        "situation": client.situation(picked),
        "actions": actions,
        "picked": picked,
        "notes": notes(client),
        "view": flat_view(view) if view else None,
    }
    if client.is_newcomer and client.way_back:
        shown["way_back"] = client.way_back
    if local:
        shown["local"] = {
            "title": local.title,
            "progress": local.progress,
            "lit": sorted(local.lit),
            "hands": local.hands,
            "chart": local.chart,
        }
        shown["view"]["near_seat"] = local.near_seat
    if view:
        shown |= {
            "house_rules": list(in_words(view.rules).values()),
            "missed": client.missed,
            "phrases": QUICK_PHRASES,
            "statuses": [seat_status(view, seat) for seat in range(len(view.chairs))],
        }
    if view and view.play:
        shown |= _game(client, view, view.play, picked)
    return shown


def _game(client: Client, view: TableView, play: View, picked: tuple[Card, ...]) -> dict[str, Any]:
    position, outlook = client.position, client.latest_outlook
    melds = position.melds if position else play.melds
    fresh = latest(play)
    return {
        "hand": client.hand,
        "groups": client.groups,
        "drawn": play.drawn,
        "layable": sorted(outlook.layable) if outlook else [],
        "progress": progress(play, outlook) if outlook else None,
        "fits": sorted(client.fits(picked[0])) if len(picked) == 1 else [],
        "melds": [_meld(meld, n, play, fresh) for n, meld in enumerate(melds)],
        "needs": [str(CONTRACTS[seat.contract]) for seat in play.seats],
        "ladders": [ladder(play, seat) for seat in range(len(play.seats))],
        "log": latest_turns(view, _TURNS_TOLD),
        "tracker": tracker(play, coach=view.coach),
        "deal_result": deal_result(view),
        "game_result": game_result(view),
    }


def _meld(meld: TableMeld, index: int, play: View, fresh: Latest) -> dict[str, Any]:
    """A meld as it would be with the tray laid. Its cards are named by their places in it."""
    places = range(len(meld.cards))
    laid = play.melds[index] if index < len(play.melds) else None
    staged = staged_places(meld, laid)
    just_laid = [
        place
        for n, place in enumerate(laid_places(meld, laid))
        if index in fresh.melds or Spot(index, n) in fresh.added
    ]
    return {
        "owner": meld.owner,
        "kind": meld.kind,
        "cards": meld.cards,
        "stands_for": [meld.stands_for(n) for n in places] if meld.kind == "run" else None,
        "staged": bool(staged),
        "staged_places": staged,
        "fresh_places": just_laid,
    }
