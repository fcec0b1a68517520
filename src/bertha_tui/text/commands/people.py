"""The others at the table: talking to them, waiting for them and deciding with them."""

from functools import partial

from bertha_core.client.action import ActionId
from bertha_core.client.flows.table import QUICK_PHRASES
from bertha_core.client.narration import NO_CHAT
from bertha_core.client.outcomes import Choice, Choose, Done, Outcome
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol.requests import Chat, GetChats
from bertha_tui.text import typed
from bertha_tui.text.answering import follow
from bertha_tui.text.commands.command import HelpTopic, act
from bertha_tui.text.dialogue import Dialogue

TOPIC = HelpTopic("people")

_RECENT = 20
_FOR_PLAYERS = "That is for the players, while a game is on."


@TOPIC.command("say hello", "chat with the table.", "tell")
async def say(talk: Dialogue, rest: str) -> Outcome:
    if not rest:
        talk.say("Put your message after it, as in: say hello.")
        return await phrases(talk, "")
    await talk.client.request(Chat(rest))
    return Done()


@TOPIC.command("phrases", "list the quick phrases; phrase 2 says one.", "phrase", "quick")
async def phrases(talk: Dialogue, rest: str) -> Outcome:
    _ = talk.client.table
    choices = tuple(Choice(phrase, partial(say, talk, phrase)) for phrase in QUICK_PHRASES)
    return await follow(talk, Choose("Quick phrases:", choices), rest)


@TOPIC.command("chat", "what has been said lately.")
async def chat(talk: Dialogue, rest: str) -> Outcome:
    if rest:
        return await say(talk, rest)
    lines = (await talk.client.request(GetChats())).chats  # Asked for, it is told even if muted.
    for line in lines[-_RECENT:]:
        talk.quote_chat(line.name, line.text)
    return Done("" if lines else NO_CHAT)


TOPIC.action(
    "nudge", "nudge", "remind whoever the table is waiting for.", "poke", otherwise=_FOR_PLAYERS
)
TOPIC.action(
    "away", "away", "tell the table that you have stepped away. Any key ends it.", "brb", "afk",
    otherwise=_FOR_PLAYERS,
)  # fmt: skip


@TOPIC.command("back", "tell them that you are back. In the lobby, go back to your table.")
async def back(talk: Dialogue, rest: str) -> Outcome:
    talk.repeat_prompt()
    if talk.client.legal("back_to"):
        return await act(talk, rest, "back_to")
    # Typing the word is usually enough, since any key ends an absence.
    return await act(talk, "", "back") if talk.client.legal("back") else Done()


@TOPIC.command(
    "standin Ann", "let a bot play for someone who is away; or standin me.", "stand in", "stand-in"
)
async def stand_in(talk: Dialogue, rest: str) -> Outcome:
    view, name = talk.client.table, rest.removeprefix("for ")
    if name and typed.seat(view, name) == view.you:
        return await act(talk, "", "stand_in_for_me", _FOR_PLAYERS)
    return await act(talk, name, "stand_in", _FOR_PLAYERS)


TOPIC.action("adjourn", "adjourn", "ask the table to stop until another day.", "pause")
TOPIC.action(
    "resume", "resume", "carry on with an adjourned game.", otherwise="This game is not adjourned."
)
TOPIC.action("finish", "finish", "ask the table to end the game after this deal.")


@TOPIC.command(
    "sit Digby", "while watching, ask for a bot's seat.", "seat", "take over", "take seat"
)
async def sit(talk: Dialogue, rest: str) -> Outcome:
    view = talk.client.table
    otherwise = "No bot has a seat here." if view.you is None else "You have a seat already."
    return await act(talk, rest, "take_seat" if view.play else "sit", otherwise)


@TOPIC.command("yes", "agree to what the table is asked.", "y", "agree", "vote yes")
async def agree(talk: Dialogue, rest: str) -> Outcome:
    return await _vote(talk, "vote_yes")


@TOPIC.command("no", "refuse it.", "n", "disagree", "vote no")
async def disagree(talk: Dialogue, rest: str) -> Outcome:
    return await _vote(talk, "vote_no")


async def _vote(talk: Dialogue, id: ActionId) -> Outcome:
    if not talk.client.legal(id):
        raise Refusal("not_now", "Nothing is being asked of you just now.")
    if talk.console.has_pty and talk.console.line_began < talk.prompted_at:
        raise Refusal("changed", "This question came while you were typing, so that is no vote.")
    return await talk.client.choose(id)
