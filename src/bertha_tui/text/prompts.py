"""The one line that says what can be done now."""

from bertha_core.bots.coach import Outlook
from bertha_core.engine.cards import label
from bertha_core.engine.melds import MIN_MELD
from bertha_core.engine.phrasing import counted
from bertha_core.engine.view import View
from bertha_core.hub.news import TableView
from bertha_tui.narration import listed, question_text
from bertha_tui.tray import Tray

LOBBY = (
    "You are in the lobby. Type play for a game against bots, create to open a table, "
    "join and a table's code, tables to list them, or help."
)


def prompt(seen: TableView | None, tray: Tray, outlook: Outlook | None) -> str:
    if seen is None:
        return LOBBY
    if seen.question and seen.you in seen.question.awaiting:
        return f"{question_text(seen, seen.question)} Do you agree? Type yes or no."
    if seen.you is None:
        return _watching(seen)
    if not (play := seen.play):
        if seen.host == seen.you:
            bots = " with bots in the free seats" * ("" in seen.names)
            return f"Type start to begin{bots}, invite for an invitation to send, or help table."
        return f"Waiting for {seen.names[seen.host or 0]} to start. Type say and a message to chat."
    if play.phase == "over":
        return "The game is over. Type rematch to play again, scores, lobby or quit."
    if seen.adjourned:
        return "Type resume to carry on with this adjourned game, lobby for another, or quit."
    if seen.chairs[seen.you].stand_in:
        return "Press Enter to take your seat back."
    if play.phase == "scored":
        return _between_deals(seen, seen.you)
    return _your_turn(play, tray, outlook) if play.your_turn else _their_turn(seen, play)


def is_awaited(seen: TableView | None) -> bool:
    """Whether there is nothing for this person to wait for."""
    if seen is None or seen.phase == "over" or seen.adjourned:
        return True
    if seen.question and seen.you in seen.question.awaiting:
        return True
    if seen.you is None:
        return False
    if not seen.play:
        return seen.host == seen.you and "" not in seen.names
    return seen.play.your_turn or (seen.phase == "scored" and not seen.chairs[seen.you].ready)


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


def _their_turn(seen: TableView, play: View) -> str:
    chair = seen.chairs[play.turn]
    if chair.bot or chair.stand_in:
        return "The bots are playing."
    if chair.away:
        return f"Waiting for {chair.name}, who is away. Type standin to let a bot play for them."
    return f"Waiting for {chair.name}."


def _between_deals(seen: TableView, you: int) -> str:
    if not seen.chairs[you].ready:
        return f"Type ready for the next deal, {'review for lessons, ' * seen.coach}or scores."
    late = [each.name or "" for each in seen.chairs if not (each.bot or each.ready or each.away)]
    return f"Waiting for {listed(late) or 'the table'} to be ready."


def _watching(seen: TableView) -> str:
    offers = ["table to hear how it stands"]
    if not seen.play:
        offers += ["sit to take a seat"] * ("" in seen.names)
    elif seen.phase != "over":
        offers += ["sit to ask for a bot's seat"] * any(each.bot for each in seen.chairs)
        lost = any(each.reclaimable for each in seen.chairs)
        offers += ["reclaim if a disconnected player is you"] * lost
    return f"You have no seat here. Type {', '.join(offers)}, or lobby."
