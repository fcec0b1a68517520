"""Asking how things stand. None of these is a move."""

import asyncio

from bertha_core.client.client import Client
from bertha_core.client.hand import progress
from bertha_core.client.narration import NO_COACH, turns, who
from bertha_core.client.outcomes import Done, Outcome
from bertha_core.client.results import ladder
from bertha_core.client.situation import has_free_seat
from bertha_core.client.tracker import tracker
from bertha_core.engine.arranging import arranged
from bertha_core.engine.cards import JOKER, labels, rank_plural
from bertha_core.engine.laying import without
from bertha_core.engine.refusal import Refusal, quoted
from bertha_tui.text import describe, typed
from bertha_tui.text.commands.command import HelpTopic, act
from bertha_tui.text.describe import sentence
from bertha_tui.text.dialogue import Dialogue

TOPIC = HelpTopic("look")


@TOPIC.command(
    "hand", "your cards, and what you need. Or just some: hand hearts, hand nines.",
    "h", "my hand", "tray", "contract",
)  # fmt: skip
async def hand(talk: Dialogue, rest: str) -> None:
    client = talk.client
    _check_seated(talk)
    if words := typed.words_of(rest):
        talk.say(*(_some_cards(talk, word) for word in words))
        return
    talk.say(*talk.hand.whole(client.table, talk.play))
    if not talk.play.position.down:
        talk.say(describe.goal(talk.play.position.goal))
    if talk.play.in_play and (outlook := await client.await_outlook()):
        talk.say(sentence(f"The coach says: {progress(talk.play, outlook).text}"))


@TOPIC.command("top", "the top discard, and the size of the stock.", "piles", "pile")
async def top(talk: Dialogue, rest: str) -> None:
    talk.say(describe.piles(talk.play))


@TOPIC.command("discards", "this deal's discards, and who holds a card that they took.", "tracker")
async def discards(talk: Dialogue, rest: str) -> None:
    view, seen = talk.client.table, tracker(talk.play, coach=False)
    talk.say(f"The pile, from the top: {labels(reversed(seen.pile)) or 'nothing'}.")
    for seat, taken in enumerate(seen.taken):
        if taken and seat != view.you:
            talk.say(f"{view.names[seat]} took and still holds {labels(taken)}.")


@TOPIC.command("unseen hearts", "with the coach on, the cards of a suit or rank yet to be seen.")
async def unseen(talk: Dialogue, rest: str) -> None:
    if (counts := tracker(talk.play, coach=talk.client.table.coach).unseen) is None:
        raise Refusal("no_coach", NO_COACH)
    word = typed.bare(rest)
    joker = JOKER if word.startswith("joker") else None
    if not (wanted := joker or typed.suit(word) or typed.rank(word)):
        raise Refusal("usage", "Name a suit or a rank, as in: unseen hearts, or unseen nines.")
    cards = [card for card, count in counts.items() if wanted in card for _ in range(count)]
    talk.say(f"Not yet seen: {labels(cards) or 'none'}.")


@TOPIC.command("repeat", "hear again what was said since your last command.", *typed.REPEAT[1:])
async def repeat(talk: Dialogue, rest: str) -> None:
    talk.repeat()


@TOPIC.command("table", "the players, the melds and the piles.", "look", "board", "who", "status")
async def table(talk: Dialogue, rest: str) -> None:
    view = talk.client.table
    if view.pad:
        talk.say(*describe.pad(view, view.pad))
    elif view.play:
        talk.say(*describe.table(view, view.play))
    else:
        talk.say(f"Table {view.table}.", describe.seating(view))
    talk.repeat_prompt()


@TOPIC.command("melds", "only the melds, with their numbers.")
async def melds(talk: Dialogue, rest: str) -> None:
    talk.say(*describe.melds(talk.client.table, talk.play))


@TOPIC.command("sort rank", "hear your cards by rank, or by suit.", "order")
async def sort(talk: Dialogue, rest: str) -> Outcome:
    client = talk.client
    words = [word.removesuffix("s") for word in typed.words_of(rest) if word != "by"]
    if words not in ([], ["suit"], ["rank"]):
        raise Refusal("usage", "Type sort suit or sort rank.")
    talk.hand.by_rank = words == ["rank"] if words else not talk.hand.by_rank
    order = "rank" if talk.hand.by_rank else "suit"
    await client.prefer(sort=order)
    talk.say(f"Your cards are sorted by {order}.")
    if client.hand and talk.play.in_play:
        await client.arrange(())
        talk.say(*talk.hand.whole(client.table, talk.play))
    return Done()


@TOPIC.command("arrange 4h 5h", "hear these cards first, and the rest in one list.", "move")
async def arrange(talk: Dialogue, rest: str) -> None:
    client = talk.client
    _check_seated(talk)
    first = typed.cards(typed.words_of(rest), client.hand)
    without(client.hand, *first)
    await client.arrange(arranged(client.hand, first))
    talk.say(*talk.hand.whole(client.table, talk.play))


@TOPIC.command("plan", "your cards, grouped by the coach's best plan.", "group")
async def plan(talk: Dialogue, rest: str) -> Outcome:
    outcome = await act(talk, "", "group", "You hold no cards just now.")
    talk.say(*(f"{each.label.capitalize()}: {labels(each.cards)}." for each in talk.client.groups))
    return outcome


@TOPIC.command("log", "every turn of this deal, or with a number the last few.")
async def log(talk: Dialogue, rest: str) -> None:
    count = typed.number(typed.bare(rest)) or len(talk.play.log)
    talk.say(*map(sentence, turns(talk.client.table)[-count:]))


@TOPIC.command("scores", "the score sheet, deal by deal.", "score", "s", "sheet")
async def scores(talk: Dialogue, rest: str) -> Outcome:
    if talk.client.table.pad:
        return await act(talk, "", "pad_sheet")
    view, play = talk.client.table, talk.play
    talk.say(*(describe.sheet_row(view, *row) for row in enumerate(play.sheet, 1)))
    for seat, player in enumerate(play.seats):
        own = ladder(play, seat)
        made = f"{own.made} of {own.rungs} contracts made"
        talk.say(f"{who(view, seat)}: {player.score} points, {made}.")
    return Done()


TOPIC.action(
    "review", "review", "after a deal, your costliest choices.",
    otherwise="The review is for the players, once a deal has ended.",
)  # fmt: skip
TOPIC.action(
    "costliest", "costliest", "after a game, the replay at your costliest choice.",
    otherwise="That is for the players, when the game is over.",
)  # fmt: skip
TOPIC.action(
    "review_game", "analyse", "after a game, everyone's accuracy and luck, and the replay.",
    "analyze", "review game", otherwise="That is for when the game is over.",
)  # fmt: skip


@TOPIC.command("wait", "in a piped script, hold the next line until you have something to do.")
async def wait(talk: Dialogue, rest: str) -> None:
    async def awaited() -> None:
        # Polled, because a connection that is not being read gives no other sign that it is lost.
        while not (talk.console.connection.lost or _has_nothing_to_wait_for(talk.client)):
            await asyncio.sleep(0.1)

    if talk.console.has_pty:
        talk.repeat_prompt()
    else:
        await talk.telling_news_during(awaited())


def _has_nothing_to_wait_for(client: Client) -> bool:
    view, now = client.view, client.situation()
    if view is None or view.pad or client.local or view.phase == "over" or view.adjourned:
        return True
    return now.yours and not (now.kind == "waiting" and has_free_seat(view))


def _check_seated(talk: Dialogue) -> None:
    if talk.play.you is None:
        raise Refusal("not_seated", "You hold no cards while you watch.")


def _some_cards(talk: Dialogue, word: str) -> str:
    held = talk.client.hand
    if suit := typed.suit(word):
        return talk.hand.suit(suit, held)
    if not (rank := typed.rank(word)):
        raise Refusal(
            "usage", f"{quoted(word)} is no suit or rank. Try hand hearts, or hand nines."
        )
    if cards := [card for card in held if card[0] == rank]:
        return f"{rank_plural(rank).capitalize()}: {labels(cards)}."
    return f"You hold no {rank_plural(rank)}."
