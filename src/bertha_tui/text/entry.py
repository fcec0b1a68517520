"""The way in: the join phrase, a name or a personal code, and any table that was asked for."""

from msgspec.structs import replace

from bertha_core.engine.refusal import Refusal
from bertha_core.hub import codes
from bertha_core.hub.requests import Hello
from bertha_tui.arrival import Arrival
from bertha_tui.text.commands.lobby import join, personal_command
from bertha_tui.text.dialogue import Dialogue, Goodbye

_ABOUT_NAMES = ("name_taken", "too_long", "empty")


async def enter(talk: Dialogue, came: Arrival) -> None:
    hello = Hello(token=came.token, exact=True, resume=came.table is None)
    offered, welcomed = came.name, False
    while True:
        try:
            reply = await talk.request(hello)
            break
        except Refusal as refusal:
            code, message = refusal.code, refusal.message
        if code in ("phrase_needed", "wrong_phrase"):
            hello = replace(hello, phrase=await _answer(talk, message, None))
        elif code in codes.REFUSALS:
            talk.say(message)
            hello = replace(hello, token=None)
        elif code == "name_needed" or code in _ABOUT_NAMES:
            if not welcomed:
                talk.say("Welcome to Big Bertha, a game of rummy. Type a line, then press Enter.")
                talk.say("If you have played here before, your personal code will do for a name.")
            if code in _ABOUT_NAMES:
                talk.say(message)
                offered = None
            welcomed = True
            accept = f" Enter alone accepts {offered}." if offered else ""
            name = await _answer(talk, f"What is your name?{accept}", offered)
            token = codes.token_in(name)
            hello = replace(hello, name=None if token else name, token=token)
        else:
            raise Refusal(code, message)
    _greet(talk, newcomer=hello.name is not None, guest="token" in reply)
    if came.table:
        try:
            await join(talk, came.table)
        except Refusal as refusal:
            talk.say(refusal.message)


async def _answer(talk: Dialogue, question: str, default: str | None) -> str:
    while True:
        talk.say(question)
        try:
            answer = await talk.read() or default
        except Refusal as refusal:
            talk.say(refusal.message)
            continue
        if answer and answer.lower() in ("quit", "exit"):
            raise Goodbye
        if answer and answer.lower() in ("help", "?"):
            talk.say("The commands come after this question. Type quit to go.")
        elif answer:
            return answer


def _greet(talk: Dialogue, *, newcomer: bool, guest: bool) -> None:
    if not newcomer:
        talk.say(f"Welcome back, {talk.player.name}.")
        return
    talk.say(f"Hello, {talk.player.name}.")
    if guest:
        talk.quote(*personal_command(talk))
    talk.say("Type learn for how to play, or words to have cards spelled out for a screen reader.")
