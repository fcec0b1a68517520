"""What the table waits for, from whom, and the sentence that says so."""

from typing import Literal

from msgspec import Struct

from bertha_core.bots.coach import Outlook
from bertha_core.client.action import ActionId
from bertha_core.client.narration import question_text, table_terms, time_left
from bertha_core.client.tray import fault
from bertha_core.engine.cards import Card, label
from bertha_core.engine.log import Drew
from bertha_core.engine.melds import MIN_MELD
from bertha_core.engine.moves import Lay
from bertha_core.engine.phrasing import counted, listed
from bertha_core.engine.view import View
from bertha_core.protocol.views import Listing, PadView, TableView

SituationKind = Literal[
    "lobby", "waiting", "vote", "watching", "adjourned", "away", "their_turn", "draw", "play",
    "tray", "between_deals", "over", "lesson", "replay", "pad",
]  # fmt: skip


class Situation(Struct, frozen=True):
    """What the table waits for, as the prompt tells it.

    `sentence` names no key. `suggested` has the ids of the actions to point to, best first.
    `yours` says that the next step is this person's. `awaited` are the seats waited for.
    `advice` is the sentence without the card just drawn, where it tells of one.
    """

    kind: SituationKind
    sentence: str
    suggested: tuple[ActionId, ...] = ()
    yours: bool = False
    awaited: tuple[int, ...] = ()
    advice: str = ""


def situation(
    view: TableView | None,
    tray: Lay,
    picked: tuple[Card, ...],
    outlook: Outlook | None,
    next_game: Listing | None = None,
) -> Situation:
    """Work out the prompt. `next_game` is a game over days elsewhere that waits for this person."""
    if view is None and next_game:
        return Situation("lobby", f"Table {next_game.table} waits for you.", ("back_to",))
    if view is None:
        sentence = "Play now against bots, open a table, or join one."
        return Situation("lobby", sentence, ("play_now", "open_table", "join_code", "learn"))
    if view.pad:
        return _at_a_pad(view.pad)
    if view.question and view.you in view.question.awaiting:
        sentence = f"{question_text(view, view.question)} Do you agree?"
        return Situation("vote", sentence, ("vote_yes", "vote_no"), True, view.question.awaiting)
    if not (play := view.play):
        return _waiting_room(view)
    if view.you is None:
        return _watching(view, play)
    if play.phase == "over":
        if next_game and view.slow:
            sentence = f"The game is over. Table {next_game.table} waits for you."
            other: ActionId = "step_out" if view.left_out else "rematch"
            return Situation("over", sentence, ("next_game", other), True)
        if view.left_out:
            sentence = "The game is over. The rematch has already started."
            return Situation("over", sentence, ("step_out",), True)
        offer = "A rematch is open." if view.rematch else "Play again?"
        return Situation("over", f"The game is over. {offer}", ("rematch", "step_out"), True)
    if view.adjourned:
        sentence = "This game is adjourned, and saved."
        return Situation("adjourned", sentence, ("resume", "step_out"), True)
    if view.chairs[view.you].stand_in:
        return Situation("away", "A bot is standing in for you until you are back.", ("back",))
    if view.slow and not play.your_turn:
        return _free_to_go(view, play, next_game)
    if play.phase == "scored":
        return _between_deals(view)
    if not play.your_turn:
        return _their_turn(view, play)
    if play.phase == "draw":
        assert play.discard
        turn = f"Your turn, {time_left(view.deadline)} left." if view.deadline else "Your turn."
        sentence = f"{turn} Draw from the stock, or take {label(play.discard)}."
        return Situation("draw", sentence, ("draw_stock", "draw_discard"), True, (play.turn,))
    kind: SituationKind = "play" if tray == Lay() else "tray"
    advice, suggested = _advice(play, tray, picked, outlook)
    sentence = advice
    if tray == Lay() and len(picked) < MIN_MELD and len(play.hand) > 1 and play.drawn in play.hand:
        sentence = f"{_just_drawn(play)} {advice}"
    return Situation(kind, sentence, suggested, True, (play.turn,), advice)


def instant_bot_is_playing(view: TableView | None) -> bool:
    """Whether the table waits only for a bot that takes no time over its turn."""
    if not (view and view.play and view.play.in_play) or view.adjourned or view.you is None:
        return False
    return view.chairs[view.play.turn].bot and (view.slow or view.pace == 0)


def absent(view: TableView) -> list[int]:
    """The seats for which a bot could stand in; only the one to play, if it is among them."""
    away = [
        seat
        for seat, chair in enumerate(view.chairs)
        if chair.replaceable and not chair.stand_in and seat != view.you
    ]
    return [view.play.turn] if view.play and view.play.turn in away else away


def not_ready(view: TableView) -> tuple[int, ...]:
    return tuple(
        seat
        for seat, chair in enumerate(view.chairs)
        if not (chair.ready or chair.bot or chair.away)
    )


def has_free_seat(view: TableView) -> bool:
    return any(not (chair.name or chair.held_for) for chair in view.chairs)


def held_for(view: TableView) -> list[str]:
    """Those who have yet to say whether they will play the rematch."""
    return [chair.held_for for chair in view.chairs if chair.held_for]


def _at_a_pad(pad: PadView) -> Situation:
    if pad.scores.winners:
        return Situation("pad", "The game is over.", ("pad_sheet", "correct_deal", "step_out"))
    if not pad.can_score:
        return Situation("pad", "You are following this game.", ("pad_sheet", "step_out"))
    sentence = f"When deal {pad.deal} is over, score it."
    return Situation("pad", sentence, ("enter_deal", "correct_deal", "pad_sheet"))


def _waiting_room(view: TableView) -> Situation:
    host, is_host = view.host or 0, view.you is not None and view.you == view.host
    sentence = f"Waiting for {view.names[host]} to start."
    if view.held is not None:
        return Situation("watching", "A seat is held for you here.", ("sit",), True)
    if view.slow and view.you is not None:
        sentence = "You can go: the game starts by itself when every seat is taken."
        return Situation("waiting", sentence, ("invite", "add_bot") if is_host else ("invite",))
    if held := held_for(view):
        sentence = f"Waiting for {listed(held)} to join the rematch."
    elif is_host:
        sentence = "Everyone is here. Start the game."
        if has_free_seat(view):
            sentence = "Invite the others, then start. Bots will fill the empty seats."
        return Situation("waiting", sentence, ("start", "invite", "add_bot"), True, (host,))
    elif view.slow:
        sentence = f"{table_terms(view)} It starts when every seat is taken."
    if view.you is None:
        suggested: tuple[ActionId, ...] = ("sit",) if has_free_seat(view) else ()
        return Situation("watching", f"You are watching. {sentence}", suggested, awaited=(host,))
    if held:
        return Situation("waiting", sentence, ("say", "start") if is_host else ("say",))
    return Situation("waiting", sentence, ("learn", "invite"), awaited=(host,))


def _free_to_go(view: TableView, play: View, next_game: Listing | None) -> Situation:
    """The situation in a game over days while it is someone else's turn."""
    chair, awaited = view.chairs[play.turn], (play.turn,)
    if not play.in_play:
        return Situation("their_turn", "The next deal is starting.")
    if chair.bot or chair.stand_in:  # It takes a moment, and the turn may then be yours again.
        return Situation("their_turn", f"{chair.name} is playing.", awaited=awaited)
    if chair.replaceable:
        sentence = f"{chair.name} has been silent for a week. Wait, or let a bot stand in."
        return Situation("their_turn", sentence, ("stand_in", "step_out"), awaited=awaited)
    if next_game:
        sentence = (
            f"It is {chair.name}'s turn, so you can go. Table {next_game.table} waits for you."
        )
        return Situation("their_turn", sentence, ("next_game", "step_out"), awaited=awaited)
    if chair.holiday:
        wait = f"{chair.name} is on holiday for {time_left(chair.holiday)}"
    elif view.deadline:
        wait = f"{chair.name} has {time_left(view.deadline)} to play"
    else:
        wait = f"It is {chair.name}'s turn"
    return Situation("their_turn", f"{wait}, so you can go.", ("step_out", "say"), awaited=awaited)


def _watching(view: TableView, play: View) -> Situation:
    if play.phase == "over":
        return Situation("watching", "You are watching. The game is over.", ("step_out",))
    doing = f"{view.names[play.turn]} to play." if play.in_play else "The deal is over."
    if view.adjourned:
        doing = "The game is adjourned."
    awaited = (play.turn,) if play.in_play else not_ready(view)
    sentence = f"You are watching. {doing}"
    return Situation("watching", sentence, ("take_seat",), awaited=awaited)


def _between_deals(view: TableView) -> Situation:
    late = not_ready(view)
    assert view.you is not None
    if not view.chairs[view.you].ready:
        sentence = "The deal is over. Are you ready for the next?"
        return Situation("between_deals", sentence, ("ready", "review"), True, late)
    names = listed([view.names[seat] for seat in late]) or "the table"
    sentence = f"You are ready. Waiting for {names}."
    return Situation("between_deals", sentence, ("nudge", "review"), awaited=late)


def _their_turn(view: TableView, play: View) -> Situation:
    chair, awaited = view.chairs[play.turn], (play.turn,)
    if view.you is not None and view.chairs[view.you].away:
        return Situation("away", "You are marked as away.", ("back",), awaited=awaited)
    if chair.away and not chair.stand_in:
        sentence = f"{chair.name} is away. Wait, or let a bot stand in."
        return Situation("their_turn", sentence, ("stand_in", "nudge"), awaited=awaited)
    return Situation("their_turn", f"{chair.name} is playing.", awaited=awaited)


def _just_drawn(play: View) -> str:
    drew = next(entry for entry in reversed(play.log) if isinstance(entry, Drew))
    return f"You took {label(drew.card)}." if drew.card else f"You drew {label(play.draws[-1])}."


def _advice(
    play: View, tray: Lay, picked: tuple[Card, ...], outlook: Outlook | None
) -> tuple[str, tuple[ActionId, ...]]:
    """What to do after drawing, and the actions for it."""
    position = play.position
    if len(picked) >= MIN_MELD:
        return f"{len(picked)} cards picked. Make them a meld.", ("meld",)
    if tray != Lay():
        if why_not := fault(position, tray):
            return why_not, ("meld", "add", "take_back")
        return "Lay the tray, or take it back.", ("lay", "take_back")
    if len(play.hand) == 1:
        return "Discard your last card and go out!", ("discard",)
    if not outlook:
        advice = "Lay cards if you can, then discard."
        return advice, ("discard", "meld", "add") if position.down else ("discard", "meld")
    if not outlook.lay:
        return "Discard a card to end your turn.", ("discard", "hint")
    if outlook.goes_out:
        can = "You can go out!"
    elif position.down:
        can = f"You can lay {counted(len(outlook.lay.cards), 'card')}."
    else:
        can = "You can go down!"
    return can, ("lay_best", "meld", "discard")


def has_company(view: TableView) -> bool:
    """Whether more than one person has a seat."""
    return sum(bool(chair.name) and not chair.bot for chair in view.chairs) > 1
