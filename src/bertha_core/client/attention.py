"""When to call for a person's attention: the bell, the title, and news of what they missed."""

from collections.abc import Hashable, Sequence

from bertha_core.engine.log import Discarded
from bertha_core.protocol.replies import TablesReply
from bertha_core.protocol.views import TableView


def is_worth_telling(view: TableView | None, missed: Sequence[str], *, has_chat: bool) -> bool:
    """It is over days, or if what was missed is more than the table's last round."""
    if not (view and view.play and view.play.in_play and missed):
        return False
    if view.slow:
        return view.play.your_turn
    is_later_deal = view.last_move[0] < view.play.deal
    return is_later_deal or has_chat or len(missed) > len(view.chairs)


def is_awaited_anywhere(view: TableView | None, tables: TablesReply) -> bool:
    if view and view.play and view.play.your_turn and not view.adjourned:
        return True
    others = (each for each in tables.yours if not view or each.table != view.table)
    return any(each.your_vote or (each.your_turn and (each.slow or not view)) for each in others)


def reason_to_ring(view: TableView | None) -> Hashable:
    """What the table waits for from this person, if anything. The bell rings when it changes."""
    if view is None or view.you is None:
        return None
    if view.question and view.you in view.question.awaiting:
        return view.game, view.question.motion, view.question.by
    if not (play := view.play):
        is_full = view.host == view.you and "" not in view.names and not view.slow
        has_company = sum(not chair.bot for chair in view.chairs) > 1
        return (view.game, "full") if is_full and has_company else None
    if view.adjourned or view.chairs[view.you].stand_in:
        return None
    if play.your_turn:
        turns = sum(isinstance(entry, Discarded) for entry in play.log)
        return view.game, play.deal, turns
    if not play.in_play and play.turn != view.you and not view.chairs[view.you].ready:
        return view.game, play.deal, "ended"
    return None
