"""All that a screen drawn by another program needs, so that it holds no rule of the game."""

from msgspec import UNSET
from msgspec.structs import asdict, replace

from bertha_core.client.client import Client
from bertha_core.client.flows.table import QUICK_PHRASES
from bertha_core.client.flows.turn import sorts
from bertha_core.client.hand import progress
from bertha_core.client.narration import CHAT_MUTED, NO_CHAT, house_rules, latest_turns, seat_status
from bertha_core.client.notes import notes
from bertha_core.client.pad import board
from bertha_core.client.results import deal_result, game_result, ladder
from bertha_core.client.state import ClientState
from bertha_core.client.tracker import Latest, Spot, latest, tracker
from bertha_core.client.tray import laid_places, staged_places
from bertha_core.engine.cards import RANKS, Card, rank_label
from bertha_core.engine.melds import TableMeld
from bertha_core.engine.view import View
from bertha_core.protocol.views import TableView
from bertha_tui.jsonl.actions import offered
from bertha_tui.jsonl.encode import flat_view
from bertha_tui.jsonl.shapes import AtPad, AtTable, Guidance, InGame, ShownLocalTable, ShownMeld

_TURNS_TOLD = 12
_CHAT_LINES_TOLD = 100


def guidance(
    client: Client, picked: tuple[Card, ...], dialogs: list[int], chat_length: int
) -> Guidance:
    """The guidance for wherever the person is. `dialogs` are the numbers of those still open."""
    view, local = client.view, client.local
    shown = Guidance(
        name=client.name,
        prefs=client.prefs,
        situation=client.situation(picked),
        actions=[
            replace(offered(action), listing=action.listing or UNSET)
            for action in client.actions(picked)
        ],
        picked=picked,
        notes=notes(client),
        dialogs=dialogs,
        is_awaited=client.is_awaited,
        view=flat_view(view) if view else None,
    )
    if local and shown.view:
        lit = sorted(local.lit)
        shown.local = ShownLocalTable(local.title, local.progress, lit, local.hands, local.chart)
        shown.view.near_seat = local.near_seat
    if not view:
        return shown
    if view.pad:
        ranks = [*map(rank_label, RANKS), *["Joker"] * view.rules.jokers]
        return AtPad(**asdict(shown), board=board(view, view.pad), ranks=ranks)
    at_table = AtTable(
        **asdict(shown),
        house_rules=house_rules(view),
        missed=client.missed if client.has_missed_much else [],
        phrases=QUICK_PHRASES,
        statuses=[seat_status(view, seat) for seat in range(len(view.chairs))],
        empty_chat=CHAT_MUTED if client.prefs.muted else NO_CHAT,
        chat_length=chat_length,
        chat=client.chat[-_CHAT_LINES_TOLD:],
    )
    return _in_game(at_table, client, view, view.play) if view.play else at_table


def _in_game(at_table: AtTable, state: ClientState, view: TableView, play: View) -> InGame:
    position, outlook, picked = state.position, state.latest_outlook, at_table.picked
    melds = position.melds if position else play.melds
    fresh = latest(play)
    return InGame(
        **asdict(at_table),
        hand=state.hand,
        sorts=list(sorts(state).values()),
        wilds=play.rules.wilds,
        groups=state.groups,
        drawn=play.drawn,
        layable=sorted(outlook.layable) if outlook else [],
        progress=progress(play, outlook) if outlook else None,
        fits=sorted(state.fits(picked[0])) if len(picked) == 1 else [],
        melds=[_meld(meld, n, play, fresh) for n, meld in enumerate(melds)],
        needs=[str(play.rules.contract(seat.contract)) for seat in play.seats],
        ladders=[ladder(play, seat) for seat in range(len(play.seats))],
        log=latest_turns(view, _TURNS_TOLD),
        tracker=tracker(play, coach=view.coach),
        deal_result=deal_result(view),
        game_result=game_result(view),
    )


def _meld(meld: TableMeld, index: int, play: View, fresh: Latest) -> ShownMeld:
    places = range(len(meld.cards))
    laid = play.melds[index] if index < len(play.melds) else None
    staged = staged_places(meld, laid)
    just_laid = [
        place
        for n, place in enumerate(laid_places(meld, laid))
        if index in fresh.melds or Spot(index, n) in fresh.added
    ]
    return ShownMeld(
        owner=meld.owner,
        kind=meld.kind,
        cards=meld.cards,
        stands_for=[meld.stands_for(n) for n in places] if meld.kind == "run" else None,
        staged=bool(staged),
        staged_places=staged,
        fresh_places=just_laid,
    )
