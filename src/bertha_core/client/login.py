"""The way in: the join phrase, a name or a personal code, and any table that was asked for."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from bertha_core.client.lobby import go_to
from bertha_core.client.login_target import LoginTarget
from bertha_core.client.outcomes import Ask, Done, Outcome
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol import codes
from bertha_core.protocol.requests import Hello

if TYPE_CHECKING:
    from bertha_core.client.client import Client

_TAKEN = "That name is taken. If it is yours, type your personal code; or pick another."


async def log_in(client: "Client", target: LoginTarget) -> Outcome:
    """Get in with no questions, or ask the next one. A Refusal from this call is final."""
    hello = Hello(token=target.token, exact=True, resume=target.table is None)
    return await _Login(client, target).attempt(hello)


class _Login:
    def __init__(self, client: "Client", target: LoginTarget) -> None:
        self._client, self._target = client, target

    async def attempt(self, hello: Hello, remark: str = "") -> Outcome:
        try:
            await self._client.request(hello)
        except Refusal as refusal:
            if refusal.code == "phrase_needed":
                return self._ask_phrase(hello)
            if refusal.code == "name_needed":
                return self._ask_name(hello, remark)
            if refusal.code in codes.REFUSALS:
                return await self.attempt(replace(hello, token=None), refusal.message)
            if refusal.code == "name_taken" and self._client.address:
                raise Refusal(refusal.code, _TAKEN) from None
            raise
        await self._client.attend(newcomer=hello.name is not None)
        if not self._target.table:
            return Done(remark)
        try:
            return await go_to(self._client, self._target.table)
        except Refusal as refusal:
            return Done(refusal.message)

    def _ask_phrase(self, hello: Hello) -> Ask:
        async def answer(text: str) -> Outcome:
            return await self.attempt(replace(hello, phrase=text))

        question = "This server is private. What is the join phrase?"
        return Ask("Big Bertha", question, answer, purpose="phrase")

    def _ask_name(self, hello: Hello, remark: str) -> Ask:
        offered = self._target.name or ""

        async def answer(text: str) -> Outcome:
            if token := codes.token_in(text):
                return await self.attempt(replace(hello, token=token))
            name = text.strip() or offered
            return await self.attempt(replace(hello, name=name or "Player", exact=bool(name)))

        about = "Been here before? Type your personal code instead." if self._client.address else ""
        question = "What is your name?"
        return Ask("Big Bertha", question, answer, offered, remark or about, purpose="name")
