"""The way in: the join phrase, a name or a personal code, and any table that was asked for."""

from msgspec.structs import replace

from bertha_core.client.login_target import LoginTarget
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol import codes
from bertha_core.protocol.requests import Hello
from bertha_tui.text.commands.lobby import join, personal_command
from bertha_tui.text.dialogue import Dialogue, Goodbye

_ABOUT_NAMES = ("name_taken", "too_long", "empty")


async def enter(talk: Dialogue, target: LoginTarget) -> None:
    hello = Hello(token=target.token, exact=True, resume=target.table is None)
    offered, welcomed = target.name, False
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
    _greet(talk, newcomer=hello.name is not None, guest=reply.token is not None)
    if target.table:
        try:
            await join(talk, target.table)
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
