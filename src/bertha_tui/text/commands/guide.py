"""The help, and how the game is played."""

from bertha_core.engine.contracts import CONTRACTS
from bertha_core.engine.refusal import Refusal, quoted
from bertha_tui.text.commands import lobby, look, people, settings, table, turn
from bertha_tui.text.commands.command import Topic
from bertha_tui.text.dialogue import Dialogue

TOPIC = Topic("help")
TOPICS = (turn.TOPIC, look.TOPIC, people.TOPIC, table.TOPIC, lobby.TOPIC, settings.TOPIC, TOPIC)

_ESSENTIALS = ("draw", "take", "meld", "add", "discard", "hint", "hand", "table", "say", "quit")
_HOW_TO_PLAY = (
    "Big Bertha is a rummy for three to five players, with two decks. Each is dealt 13 cards.",
    "On your turn you draw from the stock or take the top discard, lay cards if you can, "
    "and discard one.",
    "A set is three or more cards of one rank: 9♣ 9♦ 9♠. A run is three or more of one suit, "
    "in order: 4♥ 5♥ 6♥. Both are called melds.",
    "Every two is wild, and stands for any card.",
    "The first melds that you lay in a deal must hold your whole contract. Then you are down, "
    "and may lay more melds and add cards to those on the table.",
    "Whoever discards their last card goes out, and the deal ends. The cards left in a hand count "
    "against it: a two 30, an ace 25, a ten or a face card 10, any other 5.",
    "If you were down, you move on to your next contract. If not, you play the same one again. "
    "The first player through the last contract wins; between two, the lower score.",
    "The contracts are called hands. Type contracts to hear all ten.",
)


@TOPIC.command("help turn", "the commands of one topic, or one command, or all.", "?", "commands")
async def help_with(talk: Dialogue, rest: str) -> None:
    word, seen = rest.lower().strip(" .!"), talk.session.view()
    commands = [command for topic in TOPICS for command in topic.commands]
    if word == "all":
        found = commands
    elif word:
        found = [each for topic in TOPICS if topic.name == word for each in topic.commands]
        found = found or [each for each in commands if word in each.names]
    elif seen and seen.play:
        found = [each for each in commands if each.names[0] in _ESSENTIALS]
    else:
        found = (table if seen else lobby).TOPIC.commands
    topics = f"help and a topic: {', '.join(topic.name for topic in TOPICS[:-1])} or all."
    if not found:
        raise Refusal("usage", f"There is no help on {quoted(rest)}. Type {topics}")
    talk.say(*map(str, found))
    if not word:
        talk.say(
            "Type a card as 10h, kd or king of diamonds. Enter alone says what you can do now.",
            f"Type learn for how to play. For more commands type {topics}",
        )


@TOPIC.command("learn", "how the game is played.", "how", "tutorial")
async def learn(talk: Dialogue, rest: str) -> None:
    talk.say(*_HOW_TO_PLAY, "To learn by playing, type play easy quick in the lobby, then hint.")


@TOPIC.command("contracts", "the ten hands.", "hands")
async def contracts(talk: Dialogue, rest: str) -> None:
    talk.say(*(f"Hand {number}: {contract}." for number, contract in CONTRACTS.items()))
