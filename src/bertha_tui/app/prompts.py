"""What the table tells a player that they can do now: the prompt, and the keys beneath it."""

from bertha_core.client.narration import listed, question_text
from bertha_core.engine.cards import label, labels
from bertha_core.engine.melds import meld_text
from bertha_core.engine.phrasing import counted
from bertha_core.engine.view import View
from bertha_core.protocol.views import TableView
from bertha_tui.app.turn import Turn
from bertha_tui.app.widgets.bars import Cue, Hint
from bertha_tui.app.widgets.goal import Aim

Guidance = tuple[Cue, tuple[Hint, ...]]

_MORE = (Hint("/", "chat"), Hint("s", "scores"), Hint("v", "log"), Hint("q", "leave"))
_MOVE = Hint("←→", "move")
_YES_NO = (Hint("y", "yes"), Hint("n", "no"))


def guidance(view: TableView, play: View, turn: Turn | None) -> Guidance:
    if turn and turn.doubt:
        return Cue(turn.doubt.question, "alarm"), _YES_NO
    if turn and turn.choice:
        place = f"{turn.choice.chosen + 1} of {len(turn.choice.options)}"
        keys = Hint("↑↓", "move"), Hint("enter", "choose"), Hint("esc", "cancel")
        return Cue(f"{turn.choice.question} ({place})", "turn"), keys
    if is_asked(view) and view.question:
        return Cue(f"{question_text(view, view.question)} y/n", "alarm"), (*_YES_NO, *_MORE)
    if view.adjourned:
        cue = Cue("Adjourned, and saved." + " Enter plays on; q leaves." * bool(turn), "turn")
        return cue, (Hint("enter", "play on"),) * bool(turn) + _MORE
    if not turn:
        doing = f"{view.names[play.turn]} to play." if play.in_play else "The deal is over."
        doing = "The game is over." if play.phase == "over" else doing
        return Cue(f"You are watching. {doing} Tab has more."), _MORE
    if not play.in_play:
        return _between_deals(view, play)
    if not play.your_turn:
        return _waiting(view, play)
    return _drawing(view, play) if play.phase == "draw" else _laying(view, play, turn)


def is_asked(view: TableView) -> bool:
    return view.question is not None and view.you in view.question.awaiting


def absentee(view: TableView) -> int | None:
    """Whom a bot could stand in for: the player who is awaited, before any other."""
    away = [n for n, chair in enumerate(view.chairs) if chair.away and not chair.stand_in]
    return view.play.turn if view.play and view.play.turn in away else next(iter(away), None)


def _between_deals(view: TableView, play: View) -> Guidance:
    look = (Hint("b", "melds"), *(Hint("h", "review"),) * view.coach, *_MORE)
    if play.phase == "over":
        offer = "A rematch is open: r joins it." if view.rematch else "Press r for a rematch."
        return Cue(f"{offer} Press q to leave the table.", "turn"), (Hint("r", "rematch"), *look)
    late = [n for n, each in enumerate(view.chairs) if not (each.ready or each.bot or each.away)]
    if view.you in late:
        cue = Cue("Press Enter when you are ready for the next deal.", "turn")
        return cue, (Hint("enter", "ready"), *look)
    names = listed([view.names[seat] for seat in late]) or "the table"
    return Cue(f"Ready. Waiting for {names}."), (Hint("n", "nudge"), *look)


def _tidying(view: TableView) -> tuple[Hint, ...]:
    hint, group = (Hint("h", "hint"),) * view.coach, (Hint("g", "group"),) * view.coach
    return (
        _MOVE,
        *hint,
        Hint("o", "sort"),
        *group,
        Hint("/", "chat"),
        Hint("<>", "shift"),
        *_MORE[1:],
    )


def _waiting(view: TableView, play: View) -> Guidance:
    chair = view.chairs[play.turn]
    if view.you is not None and view.chairs[view.you].away:
        return Cue("You are away. Press any key to come back.", "turn"), _tidying(view)
    if chair.away and not chair.stand_in:
        cue = Cue(f"{chair.name} is away. Wait, or press b to let a bot stand in.", "turn")
        return cue, (Hint("b", "bot stands in"), Hint("n", "nudge"), *_tidying(view))
    nudge = (Hint("n", "nudge"),) * (not chair.bot)
    cue = Cue(f"{chair.name} is playing. You can sort your cards while you wait.")
    return cue, (*_tidying(view)[:-3], *nudge, *_MORE[1:])


def _drawing(view: TableView, play: View) -> Guidance:
    top = label(play.discard) if play.discard else ""
    cue = Cue(f"Your turn. Press d to draw from the stock, or t to take {top}.", "turn")
    return cue, (Hint("d", "draw"), Hint("t", f"take {top}"), *_tidying(view))


def _laying(view: TableView, play: View, turn: Turn) -> Guidance:
    pick = (_MOVE, Hint("space", "pick"), Hint("m", "meld"))
    add = (Hint("a", "add"),) * bool(play.melds or turn.tray)
    add += (Hint("w", "swap"),) * bool(play.rules.swap_twos and play.melds)
    best = (Hint("l", "best lay"),) * view.coach
    if turn.tray:
        keys = (Hint("enter", "lay"), Hint("u", "take back"), *pick, *add, *best)
        if fault := turn.tray.fault(play.position):
            return Cue(fault, "turn"), (*keys[1:], keys[0])
        return Cue("Press Enter to lay the tray, or u to take it back.", "turn"), keys
    keys = (*pick[:1], Hint("x", "discard"), *pick[1:], *add, *best, *_tidying(view)[1:])
    outlook, picked = turn.adviser.fresh, len(turn.holding.picked)
    drew = f"You drew {label(play.drawn)}. " if play.drawn and play.drawn in play.hand else ""
    if len(play.hand) == 1:
        advice = "Press x to discard your last card and go out!"
    elif picked >= 3:
        drew, advice = "", f"{picked} cards picked. Press m to make them a meld."
    elif picked == 2:
        drew, advice = "", "2 cards picked. A meld needs 3: pick more with space."
    elif not view.coach:
        advice = "Space picks cards to meld; x discards."
    elif outlook and outlook.lay:
        can = "go out" if outlook.goes_out else "lay more" if turn.position.down else "go down"
        advice = f"You can {can}: press l for the best lay."
    else:
        advice = "Move to a card, and press x to discard it."
    return Cue(f"Your turn. {drew}{advice}", "turn"), keys


def aim(play: View, turn: Turn) -> Aim:
    position, outlook = play.position, turn.adviser.latest
    plain = Aim(position.contract, position.down)
    if not outlook:
        return plain
    if outlook.lay and outlook.goes_out and play.your_turn and play.phase == "play":
        return plain._replace(coach="★ You can go out!", urgent=True)
    if position.down:
        fit = counted(len(outlook.lay.cards), "card") + " can go" if outlook.lay else ""
        return plain._replace(coach=fit or f"{len(play.hand)} to go", urgent=bool(fit))
    if outlook.away and not outlook.lay:
        return plain._replace(coach=f"{counted(outlook.away, 'card')} away")
    return plain._replace(coach="★ You have it!", urgent=True)


def tray_text(turn: Turn) -> str:
    lay = turn.tray.lay
    parts = [f"swap {label(swap.card)} into {swap.meld + 1}" for swap in lay.swaps]
    parts += [meld_text(meld) for meld in lay.melds]
    for meld in dict.fromkeys(add.meld for add in lay.adds):
        parts.append(f"{labels(add.card for add in lay.adds if add.meld == meld)} onto {meld + 1}")
    return "Tray: " + " + ".join(parts)
