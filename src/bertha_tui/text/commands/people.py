"""The others at the table: talking to them, waiting for them and deciding with them."""

from bertha_core.engine.refusal import Refusal
from bertha_core.protocol import requests as ask
from bertha_core.protocol.events import Said
from bertha_tui.text import typed
from bertha_tui.text.commands.command import Topic
from bertha_tui.text.dialogue import Dialogue

TOPIC = Topic("people")

_RECENT = 20


@TOPIC.command("say hello", "chat with the table.", "tell")
async def say(talk: Dialogue, rest: str) -> None:
    if not rest:
        raise Refusal("usage", "Put your message after it, as in: say hello.")
    await talk.request(ask.Chat(rest))


@TOPIC.command("chat", "what has been said lately.")
async def chat(talk: Dialogue, rest: str) -> None:
    _ = talk.view
    if rest:
        await say(talk, rest)
    elif not (history := (tuple(talk.session.table.chat) if talk.session.table else ())):
        talk.say("Nobody has said anything yet.")
    else:
        for said in history[-_RECENT:]:
            talk.quote_chat(Said(said.name, said.text))


@TOPIC.command("nudge", "remind whoever the table is waiting for.", "poke")
async def nudge(talk: Dialogue, rest: str) -> None:
    await talk.request(ask.Nudge())
    talk.say("Nudged.")


@TOPIC.command("away", "tell the table that you have stepped away. Any key ends it.", "brb", "afk")
async def away(talk: Dialogue, rest: str) -> None:
    await talk.request(ask.Away())


@TOPIC.command("back", "tell them that you are back.")
async def back(talk: Dialogue, rest: str) -> None:
    await talk.request(ask.Away(away=False))
    talk.repeat_prompt()


@TOPIC.command(
    "standin Ann", "let a bot play for someone who is away; or standin me.", "stand in", "stand-in"
)
async def stand_in(talk: Dialogue, rest: str) -> None:
    view, turn = talk.view, talk.play.turn
    absent = [seat for seat, chair in enumerate(view.chairs) if chair.away and not chair.stand_in]
    likely = [turn] if turn in absent else absent
    seat = typed.seat(view, rest.removeprefix("for "), likely, "Nobody is away.")
    await talk.request(ask.StandIn(seat))


@TOPIC.command("adjourn", "ask the table to stop until another day.", "pause")
async def adjourn(talk: Dialogue, rest: str) -> None:
    await talk.request(ask.Propose("adjourn"))


@TOPIC.command("resume", "carry on with an adjourned game.")
async def resume(talk: Dialogue, rest: str) -> None:
    if not talk.view.adjourned:
        raise Refusal("not_adjourned", "This game is not adjourned.")
    await talk.request(ask.Resume())


@TOPIC.command("finish", "ask the table to end the game after this deal.")
async def finish(talk: Dialogue, rest: str) -> None:
    await talk.request(ask.Propose("finish"))


@TOPIC.command(
    "sit Digby", "while watching, ask for a bot's seat.", "seat", "take over", "take seat"
)
async def sit(talk: Dialogue, rest: str) -> None:
    view = talk.view
    if not view.play:
        await talk.request(ask.Join(view.table))
        return
    bots = [seat for seat, chair in enumerate(view.chairs) if chair.bot]
    await talk.request(ask.Propose("seat", typed.seat(view, rest, bots, "No bot has a seat here.")))


@TOPIC.command("reclaim Ann", "if you are Ann and have lost your code, ask for your seat back.")
async def reclaim(talk: Dialogue, rest: str) -> None:
    view = talk.view
    lost = [seat for seat, chair in enumerate(view.chairs) if chair.reclaimable]
    seat = typed.seat(view, rest, lost, "No guest at this table is disconnected.")
    await talk.request(ask.Propose("reclaim", seat))


@TOPIC.command("yes", "agree to what the table is asked.", "y", "agree", "vote yes")
async def agree(talk: Dialogue, rest: str) -> None:
    await talk.request(ask.Vote(agree=True))


@TOPIC.command("no", "refuse it.", "n", "disagree", "vote no")
async def disagree(talk: Dialogue, rest: str) -> None:
    await talk.request(ask.Vote(agree=False))
