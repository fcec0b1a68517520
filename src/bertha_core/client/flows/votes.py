"""Asking the table to agree to something, and answering when someone else asks."""

from collections.abc import Iterator

from bertha_core.client.action import Action, sending
from bertha_core.client.narration import question_text
from bertha_core.client.situation import has_company
from bertha_core.engine.view import View
from bertha_core.protocol import requests as ask
from bertha_core.protocol.views import TableView


def vote_actions(view: TableView) -> Iterator[Action]:
    if view.question and view.you in view.question.awaiting:
        text = question_text(view, view.question)
        yes, no = (ask.Vote(agree, view.question.number) for agree in (True, False))
        yield Action("vote_yes", "Yes", request=yes, about=text, basis=text)
        yield Action("vote_no", "No", request=no, about=text, basis=text)
    elif view.question and view.slow and view.you is not None:
        # It could stay open for a week, and until then the table can decide nothing else.
        text = question_text(view, view.question)
        taking_back = sending(ask.Vote(False, view.question.number))
        yield Action("call_off", "Take back my yes", flow=taking_back, about=text, basis=text)
    if any(each.by == view.you for each in view.objections):
        about = "The others can then ask again, and decide without you if you have gone."
        yield Action("withdraw", "Withdraw my no", flow=sending(ask.Withdraw()), about=about)


def player_motions(view: TableView, play: View) -> Iterator[Action]:
    if not view.slow and has_company(view):
        yield Action(
            "over_days",
            "Ask to play the rest over days",
            flow=sending(ask.Propose("slow")),
            about="To finish it tomorrow: everyone plays their turns when they can.",
            confirm="If all agree, this becomes a game over days for good. Ask them?",
        )
    if not play.last_deal:
        yield Action(
            "finish",
            "Ask to finish after this deal",
            flow=sending(ask.Propose("finish")),
            about="Players are then ranked by contracts made, and then by score.",
            confirm="If all agree, the game ends after this deal. Ask them?",
        )


def spectator_motions(view: TableView) -> Iterator[Action]:
    about = "The players must agree."
    for seat, chair in enumerate(view.chairs):
        if chair.bot:
            flow, text = sending(ask.Propose("seat", seat)), f"Ask to take over from {chair.name}"
            yield Action("take_seat", text, flow=flow, about=about, seat=seat)
