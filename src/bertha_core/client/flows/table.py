"""What can be done at a table, apart from playing cards."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from bertha_core.client.action import Action, sending
from bertha_core.client.flows import table_forms
from bertha_core.client.flows.votes import player_motions, spectator_motions
from bertha_core.client.narration import seat_is_kept
from bertha_core.client.outcomes import Ask, Choice, Choose, Done, Outcome
from bertha_core.client.situation import absent, has_company, not_ready
from bertha_core.client.state import ClientState
from bertha_core.engine.view import View
from bertha_core.protocol import requests as ask
from bertha_core.protocol.views import TableView

QUICK_PHRASES = (
    "Nice one!",
    "God must hate me.",
    "Who has all the twos?",
    "I needed that!",
    "Back in a minute.",
    "Good game!",
    "One more?",
)


def game_actions(view: TableView, play: View) -> Iterator[Action]:
    """The actions that a table has once its game has started."""
    if play.phase == "over":
        if view.left_out:
            yield Action("rematch", "Join the rematch", why_not="It has started without you.")
        elif view.you is not None:
            text = "Join the rematch" if view.rematch else "Rematch"
            yield Action("rematch", text, flow=sending(ask.Rematch()))
            if has_company(view) and not view.chairs[view.you].declined:
                declining = sending(ask.Decline(), "No seat is held for you in a rematch.")
                yield Action("decline", "No rematch for me", flow=declining)
    elif view.you is None:
        yield from spectator_motions(view)
    else:
        yield from _resume_or_ready(view, play, view.you)
        yield from _absences(view, play, view.you)
        yield from player_motions(view, play)
        text = "Clock and coach" if view.slow else "Pace, clock and coach"
        yield Action("change_table", text, flow=table_forms.change_table)


def any_table_actions(view: TableView) -> Iterator[Action]:
    """The actions that a table has before, during and after its game: chat, and the ways out."""
    yield Action("say", "Say something", flow=_say)
    has_seat = view.you is not None and view.phase != "over"
    if not has_seat:
        yield Action("step_out", "Go to the lobby", flow=sending(ask.StepOut()))
        return
    ways = list(_ways_to_step_away(view))
    if len(ways) > 1:
        about = "For a minute, to the lobby, or adjourn for the night."
        yield Action("step_away", "Step away", flow=partial(_ask_how, ways), about=about)
    yield from (replace(each, folded=len(ways) > 1) for each in ways)
    yield _leave(view)


def _ways_to_step_away(view: TableView) -> Iterator[Action]:
    assert view.you is not None
    is_playing = view.play and not view.chairs[view.you].away
    if is_playing and not view.slow:
        about = "The others see that you are away."
        yield Action("away", "Back in a minute", flow=sending(ask.Away()), about=about)
    if is_playing:
        flow, about = sending(ask.StandIn(view.you)), "Until you are back."
        yield Action("stand_in_for_me", "Let a bot play for me", flow=flow, about=about)
    yield Action(
        "step_out",
        "Go to the lobby",
        flow=sending(ask.StepOut(), seat_is_kept(view)),
        about="Your seat is kept, and the game is saved.",
    )
    if view.play and not view.adjourned:
        flow, about = sending(ask.Propose("adjourn")), "For another day, if all agree."
        yield Action("adjourn", "Ask to adjourn", flow=flow, about=about)


async def _ask_how(ways: list[Action], state: ClientState) -> Outcome:
    choices = (Choice(way.label, partial(way.flow, state), way.about) for way in ways if way.flow)
    return Choose("Step away. How?", tuple(choices))


def _leave(view: TableView) -> Action:
    is_alone = not has_company(view)
    if view.play and is_alone:
        result = "You are the only person here, so the game ends and is deleted."
    elif view.play:
        result = "A bot takes over, and you cannot come back."
    else:
        result = "The table closes." if is_alone else "Your seat is freed."
    return Action(
        "leave",
        "Leave the game",
        flow=sending(ask.Leave(), f"You have left table {view.table}."),
        about=result,
        confirm=f"{result} Leave for good?" if view.play else None,
        basis=(view.game, result),
    )


def _resume_or_ready(view: TableView, play: View, you: int) -> Iterator[Action]:
    if view.adjourned:
        yield Action("resume", "Play on", request=ask.Resume())
    elif play.phase == "scored" and not view.chairs[you].ready:
        yield Action("ready", "Ready for the next deal", request=ask.Ready(), basis=play.deal)


def _absences(view: TableView, play: View, you: int) -> Iterator[Action]:
    awaited = (play.turn,) if play.in_play else not_ready(view)
    can_hear = [
        seat
        for seat in awaited
        if seat != you and not (view.chairs[seat].bot or view.chairs[seat].stand_in)
    ]
    yield Action(
        "nudge",
        "Nudge whoever is awaited",
        flow=sending(ask.Nudge(), "Nudged."),
        why_not=None if can_hear else "The table is not waiting for anyone else.",
    )
    away = absent(view)
    for seat in away:
        yield Action(
            "stand_in",
            f"Let a bot stand in for {view.names[seat]}",
            flow=sending(ask.StandIn(seat)),
            seat=seat,
            which="For whom?",
        )
    if not away:
        yield Action("stand_in", "Let a bot stand in", why_not=_why_no_stand_in(view))
    if view.chairs[you].away:
        yield Action("back", "I am back", flow=sending(ask.Away(False)))


def _why_no_stand_in(view: TableView) -> str:
    if not view.slow:
        return "Nobody is away who needs a bot to stand in."
    if view.clock:
        return "In this game a bot plays a turn only when its deadline passes."
    return "In a game over days, that takes seven days of silence."


async def _say(state: ClientState) -> Outcome:
    async def say(text: str) -> Outcome:
        await state.request(ask.Chat(text))
        return Done()

    return Ask("Chat", "What do you want to say?", say)
