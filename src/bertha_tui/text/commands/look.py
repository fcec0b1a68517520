"""Asking how things stand. None of these is a move."""

import asyncio
from contextlib import suppress

from bertha_core.client.narration import turns, who
from bertha_core.engine.arranging import arranged
from bertha_core.engine.cards import labels
from bertha_core.engine.laying import without
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol.requests import Arrange, GetReview
from bertha_tui.text import describe, prompts, typed
from bertha_tui.text.changes import sentence
from bertha_tui.text.commands.command import Topic
from bertha_tui.text.dialogue import Dialogue
from bertha_tui.text.waiting import holding

TOPIC = Topic("look")


@TOPIC.command("hand", "your cards, and what you need.", "h", "my hand", "tray", "contract")
async def hand(talk: Dialogue, rest: str) -> None:
    position = talk.position
    talk.say(*holding(talk.view, position, talk.tray, talk.prefs))
    if not position.down:
        talk.say(describe.goal(position.contract))
    if talk.play.in_play and talk.view.coach:
        outlook = await talk.outlook()
        if talk.play.drawn or not outlook.lay:
            talk.say(*filter(None, [prompts.coaching(outlook, down=position.down)]))


@TOPIC.command("table", "the players, the melds and the piles.", "look", "board", "who", "status")
async def table(talk: Dialogue, rest: str) -> None:
    view = talk.view
    if view.play:
        talk.say(*describe.table(view, view.play))
    else:
        talk.say(f"Table {view.table}.", describe.company(view))
    talk.repeat_prompt()


@TOPIC.command("melds", "only the melds, with their numbers.")
async def melds(talk: Dialogue, rest: str) -> None:
    talk.say(*describe.melds(talk.view, talk.play))


@TOPIC.command("sort suit", "order your hand by suit or by rank.", "order")
async def sort(talk: Dialogue, rest: str) -> None:
    words = [word.removesuffix("s") for word in typed.words_of(rest) if word != "by"]
    if words not in ([], ["suit"], ["rank"]):
        raise Refusal("usage", "Type sort suit or sort rank.")
    other = "suit" if talk.prefs.sort == "rank" else "rank"
    await talk.prefer(sort=words[0] if words else other)
    talk.say(f"Your hand is sorted by {talk.prefs.sort}.")
    with suppress(Refusal):  # The choice holds, though there is no hand to sort just now.
        await _arrange(talk, Arrange(()))


@TOPIC.command("arrange 4h 5h", "move these cards to the front of your hand.", "move")
async def arrange(talk: Dialogue, rest: str) -> None:
    held = describe.in_order(talk.view, talk.position.hand, talk.prefs)
    without(held, *(first := typed.cards(typed.words_of(rest), held)))
    await _arrange(talk, Arrange(arranged(held, first)))


@TOPIC.command("plan", "your hand, grouped by the coach's best plan.", "group")
async def plan(talk: Dialogue, rest: str) -> None:
    groups = (await talk.outlook()).groups
    await talk.request(Arrange(tuple(card for group in groups for card in group)))
    talk.say(*(f"Group {number}: {labels(group)}." for number, group in enumerate(groups, 1)))


@TOPIC.command("log", "every turn of this deal, or with a number the last few.")
async def log(talk: Dialogue, rest: str) -> None:
    _ = talk.play
    talk.say(*map(sentence, turns(talk.view)[-(typed.number(rest.lower()) or 0) :]))


@TOPIC.command("scores", "the score sheet, deal by deal.", "score", "s", "sheet")
async def scores(talk: Dialogue, rest: str) -> None:
    view, play = talk.view, talk.play
    talk.say(*(describe.sheet_row(view, *row) for row in enumerate(play.sheet, 1)))
    ladder = view.rules.contracts
    for seat, player in enumerate(play.seats):
        made = sum(row[seat].down for row in play.sheet)
        talk.say(f"{who(view, seat)}: {player.score} points, {made} of {len(ladder)} hands made.")


@TOPIC.command("review", "after a deal, the chances that you missed.")
async def review(talk: Dialogue, rest: str) -> None:
    lessons = (await talk.request(GetReview())).review
    talk.say(*lessons or ["The coach saw no missed chance in that deal."])


@TOPIC.command("wait", "in a piped script, hold the next line until you have something to do.")
async def wait(talk: Dialogue, rest: str) -> None:
    async def awaited() -> None:
        # Polled, because a connection that is not being read gives no other sign that it is lost.
        while not (talk.console.connection.lost or prompts.is_awaited(talk.session.view())):
            await asyncio.sleep(0.1)

    if talk.console.has_pty:
        talk.repeat_prompt()
    else:
        await talk.hearing(awaited(), prompt=True)


async def _arrange(talk: Dialogue, request: Arrange) -> None:
    await talk.request(request)
    talk.say(*holding(talk.view, talk.position, talk.tray, talk.prefs))
