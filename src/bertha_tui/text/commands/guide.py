"""The help, and how the game is played."""

from bertha_core.client.narration import HOW_TO_PLAY
from bertha_core.engine.contracts import CONTRACTS
from bertha_core.engine.refusal import Refusal, quoted
from bertha_tui.text.commands import lobby, look, people, settings, table, turn
from bertha_tui.text.commands.command import Topic
from bertha_tui.text.describe import TYPING_CARDS
from bertha_tui.text.dialogue import Dialogue

TOPIC = Topic("help")
TOPICS = (turn.TOPIC, look.TOPIC, people.TOPIC, table.TOPIC, lobby.TOPIC, settings.TOPIC, TOPIC)

_ESSENTIALS = ("draw", "take", "meld", "add", "discard", "hint", "hand", "table", "say", "quit")


@TOPIC.command("help turn", "the commands of one topic, or one command, or all.", "?", "commands")
async def help_with(talk: Dialogue, rest: str) -> None:
    word, view = rest.lower().strip(" .!"), talk.session.view()
    commands = [command for topic in TOPICS for command in topic.commands]
    if word == "all":
        found = commands
    elif word:
        found = [each for topic in TOPICS if topic.name == word for each in topic.commands]
        found = found or [each for each in commands if word in each.names]
    elif view and view.play:
        found = [each for each in commands if each.names[0] in _ESSENTIALS]
    else:
        found = (table if view else lobby).TOPIC.commands
    topics = f"help and a topic: {', '.join(topic.name for topic in TOPICS[:-1])} or all."
    if not found:
        raise Refusal("usage", f"There is no help on {quoted(rest)}. Type {topics}")
    talk.say(*map(str, found))
    if not word:
        talk.say(
            f"{TYPING_CARDS} Enter alone says what you can do now.",
            f"Type learn for how to play. For more commands type {topics}",
        )


@TOPIC.command("learn", "how the game is played.", "how", "tutorial")
async def learn(talk: Dialogue, rest: str) -> None:
    talk.say(*(f"{topic}: {text}" for topic, text in HOW_TO_PLAY.items()))
    talk.say("A hand is also called a contract. Type contracts to hear all ten.")
    talk.say("To learn by playing, type play easy quick in the lobby, then hint.")


@TOPIC.command("contracts", "the ten hands.", "hands")
async def contracts(talk: Dialogue, rest: str) -> None:
    talk.say(*(f"Hand {number}: {contract}." for number, contract in CONTRACTS.items()))
