"""The one line that says what can be done now."""

from bertha_core.bots.coach import Outlook
from bertha_core.client.narration import listed, question_text
from bertha_core.client.tray import Tray
from bertha_core.engine.cards import label
from bertha_core.engine.melds import MIN_MELD
from bertha_core.engine.phrasing import counted
from bertha_core.engine.view import View
from bertha_core.protocol.views import TableView

LOBBY = (
    "You are in the lobby. Type play for a game against bots, create to open a table, "
    "join and a table's code, tables to list them, or help."
)


def prompt(view: TableView | None, tray: Tray, outlook: Outlook | None) -> str:
    if view is None:
        return LOBBY
    if view.question and view.you in view.question.awaiting:
        return f"{question_text(view, view.question)} Do you agree? Type yes or no."
    if view.you is None:
        return _watching(view)
    if not (play := view.play):
        if view.host == view.you:
            bots = " with bots in the free seats" * ("" in view.names)
            return f"Type start to begin{bots}, invite for an invitation to send, or help table."
        return f"Waiting for {view.names[view.host or 0]} to start. Type say and a message to chat."
    if play.phase == "over":
        return "The game is over. Type rematch to play again, scores, lobby or quit."
    if view.adjourned:
        return "Type resume to carry on with this adjourned game, lobby for another, or quit."
    if view.chairs[view.you].stand_in:
        return "Press Enter to take your seat back."
    if play.phase == "scored":
        return _between_deals(view, view.you)
    return _your_turn(play, tray, outlook) if play.your_turn else _their_turn(view, play)


def is_awaited(view: TableView | None) -> bool:
    """Whether there is nothing for this person to wait for."""
    if view is None or view.phase == "over" or view.adjourned:
        return True
    if view.question and view.you in view.question.awaiting:
        return True
    if view.you is None:
        return False
    if not view.play:
        return view.host == view.you and "" not in view.names
    return view.play.your_turn or (view.phase == "scored" and not view.chairs[view.you].ready)


def coaching(outlook: Outlook | None, *, down: bool) -> str:
    if outlook and outlook.lay:
        if outlook.goes_out:
            return "You can go out!"
        more = f"You can lay {counted(len(outlook.lay.cards), 'card')}."
        return more if down else "You can go down!"
    if outlook and outlook.away:
        return f"You are {counted(outlook.away, 'card')} away from going down."
    return ""


def _your_turn(play: View, tray: Tray, outlook: Outlook | None) -> str:
    if play.phase == "draw":
        assert play.discard is not None
        return f"Your turn. Type draw for a card from the stock, or take for {label(play.discard)}."
    if tray:
        return f"{tray.fault(play.position) or ''} Lay more cards, or type undo.".lstrip()
    if len(play.hand) == 1:
        return "Type discard to throw your last card and go out."
    down = play.position.down
    lays = "meld and some cards, " * (len(play.hand) > MIN_MELD) + "add and a card, " * down
    if outlook is None:
        return f"Type {lays}or discard and a card to end your turn."
    coach = coaching(outlook, down=down)
    if outlook.lay:
        return f"{coach} Type best for the best lay, {lays}or discard and a card."
    return f"{coach} Type discard and a card to end your turn, or hint.".lstrip()


def _their_turn(view: TableView, play: View) -> str:
    chair = view.chairs[play.turn]
    if chair.bot or chair.stand_in:
        return "The bots are playing."
    if chair.away:
        return f"Waiting for {chair.name}, who is away. Type standin to let a bot play for them."
    return f"Waiting for {chair.name}."


def _between_deals(view: TableView, you: int) -> str:
    if not view.chairs[you].ready:
        return f"Type ready for the next deal, {'review for lessons, ' * view.coach}or scores."
    late = [each.name or "" for each in view.chairs if not (each.bot or each.ready or each.away)]
    return f"Waiting for {listed(late) or 'the table'} to be ready."


def _watching(view: TableView) -> str:
    offers = ["table to hear how it stands"]
    if not view.play:
        offers += ["sit to take a seat"] * ("" in view.names)
    elif view.phase != "over":
        offers += ["sit to ask for a bot's seat"] * any(each.bot for each in view.chairs)
        lost = any(each.reclaimable for each in view.chairs)
        offers += ["reclaim if a disconnected player is you"] * lost
    return f"You have no seat here. Type {', '.join(offers)}, or lobby."
