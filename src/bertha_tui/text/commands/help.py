"""The help, the numbered menu of actions, and how the game is played."""

from collections.abc import Awaitable, Callable
from functools import partial

from bertha_core.client.action import Action, ActionId
from bertha_core.client.narration import how_to_play
from bertha_core.client.outcomes import Choice, Choose, Outcome, Show, Text
from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.engine.rules import Rules
from bertha_tui.text import typed
from bertha_tui.text.commands import lobby, look, pad, people, settings, table, turn
from bertha_tui.text.commands.command import HelpTopic, act
from bertha_tui.text.describe import TYPING_CARDS, sentence
from bertha_tui.text.dialogue import Dialogue
from bertha_tui.text.prompts import id_words

# These only move cards about, which a listener would not notice. The commands read them out.
_READ_OUT: dict[ActionId, Callable[[Dialogue, str], Awaitable[Outcome]]] = {
    "sort": look.sort,
    "group": look.plan,
}


TOPIC = HelpTopic("help")
TOPICS = (*(each.TOPIC for each in (turn, look, people, table, lobby, pad, settings)), TOPIC)

_ESSENTIALS = (
    "draw",
    "take",
    "meld",
    "add",
    "discard",
    "hint",
    "hand",
    "top",
    "table",
    "repeat",
    "say",
    "quit",
)


@TOPIC.command("help turn", "the commands of one topic, or one command, or all.", "?", "commands")
async def help_with(talk: Dialogue, rest: str) -> None:
    word, view = typed.bare(rest), talk.client.view
    commands = [command for topic in TOPICS for command in topic.commands]
    if word == "all":
        found = commands
    elif word:
        found = [each for topic in TOPICS if topic.name == word for each in topic.commands]
        found = found or [each for each in commands if word in each.names]
    elif view and view.pad:
        found = pad.TOPIC.commands
    elif view and view.play:
        found = [each for each in commands if each.names[0] in _ESSENTIALS]
    else:
        found = (table if view else lobby).TOPIC.commands
    actions = talk.client.actions()
    topics = f"help and a topic: {', '.join(topic.name for topic in TOPICS[:-1])} or all."
    if not found and (
        action := next((each for each in actions if id_words(each.id) == word), None)
    ):
        talk.say(f"{word}: {sentence(action.label)} {action.about}".rstrip())
        return
    if not found:
        raise Refusal("usage", f"There is no help on {quoted(rest)}. Type {topics}")
    talk.say(*map(str, found))
    if not word:
        talk.say(
            f"{TYPING_CARDS} Enter alone says what you can do now.",
            "Type how for how to play, or menu for all that you can do now.",
            f"For more commands type {topics}",
        )


@TOPIC.command("menu", "all that you can do just now, as a numbered list.", "0", "actions")
async def show_menu(talk: Dialogue, rest: str) -> Outcome:
    await talk.client.await_outlook()
    return _menu(talk)


@TOPIC.command("cancel", "withdraw a question.")
async def cancel(talk: Dialogue, rest: str) -> None:
    talk.repeat_prompt()


@TOPIC.command("how", "how the game is played.")
async def how(talk: Dialogue, rest: str) -> None:
    talk.say(*(f"{topic}: {text}" for topic, text in how_to_play(_rules(talk)).items()))
    talk.say("Type contracts to hear what each of them asks for.")


@TOPIC.command("tutorial", "a lesson of about three minutes, with cards.", "lesson")
async def tutorial(talk: Dialogue, rest: str) -> Outcome:
    return await act(talk, "", "learn", "The lesson is in the lobby. Type how to hear the rules.")


@TOPIC.command("learn", "how the game is played, and then the lesson.")
async def learn(talk: Dialogue, rest: str) -> Outcome | None:
    await how(talk, rest)
    return await tutorial(talk, rest) if talk.client.legal("learn") else None


@TOPIC.command("contracts", "what each contract asks for.", "hands")
async def contracts(talk: Dialogue, rest: str) -> None:
    talk.say(*(f"Contract {each.number}: {each}." for each in _rules(talk).all_contracts))


def _rules(talk: Dialogue) -> Rules:
    view = talk.client.view
    return view.rules if view and view.game else Rules()


def _menu(talk: Dialogue) -> Choose:
    """Every action as a numbered list. A number keeps its action even if the table changes."""
    client = talk.client
    choices: list[Choice] = []
    refused: dict[str, list[str]] = {}
    for id, action in {each.id: each for each in client.actions()}.items():
        actions, words = client.legal(id), id_words(id)
        if not actions:
            refused.setdefault(action.why_not or "", []).append(words)
        elif id in _READ_OUT:
            choices.append(Choice(_label(action), partial(_READ_OUT[id], talk, "")))
        elif len(actions) > 1 and action.cards:
            choices.append(Choice(words.capitalize(), partial(_open, client.ask_which(actions))))
        else:
            choices += [Choice(_label(each), partial(client.do, each)) for each in actions]
    if refused:
        reasons = (Text(f"{', '.join(ids).capitalize()}: {why}") for why, ids in refused.items())
        choices.append(Choice("What must wait, and why", partial(_open, Show("", tuple(reasons)))))
    return Choose("The menu. The words in brackets work without it too.", tuple(choices))


async def _open(outcome: Outcome) -> Outcome:
    return outcome


def _label(action: Action) -> str:
    words = id_words(action.id)
    return action.label if action.label.lower() == words else f"{action.label} ({words})"
