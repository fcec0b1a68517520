"""Logging in: the join phrase, a name or a personal code, and any table that was asked for."""

from dataclasses import dataclass

from msgspec.structs import replace

from bertha_core.client.flows.account import remember_key
from bertha_core.client.flows.lobby import go_to
from bertha_core.client.outcomes import Ask, Choice, Choose, Done, Outcome
from bertha_core.client.state import ClientState
from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.protocol import codes
from bertha_core.protocol.requests import GetWayBack, Hello
from bertha_core.protocol.sanitize import inert

_TITLE = "Big Bertha"


@dataclass(frozen=True)
class LoginTarget:
    """The table, personal code and name that a visitor came with.

    `name` is only a suggestion for a newcomer, and never identifies anyone.
    A word that could be a name or a mistyped code is given as both.
    """

    table: str | None = None
    token: str | None = None
    name: str | None = None
    # With no `table`: whether to go back to the seat of a game in progress, or to the lobby.
    resume: bool = True


def login_target(user: str, code: str | None = None) -> LoginTarget:
    table = token = name = None
    if codes.is_token(user):
        token = user
    elif codes.is_table_code(user):
        table = user
    if user.lower() not in ("play", "guest") and not codes.is_certain(user):
        name = inert(user[:40])
        name = (name.capitalize() if name.islower() else name) or None
    if code:
        given_token = codes.token_in(code)
        token = given_token or token
        table = codes.table_in(code) or (table if given_token else code)
    return LoginTarget(table, token, name)


async def log_in(state: ClientState, target: LoginTarget) -> Outcome:
    """Log in, or give the first question to ask. A Refusal from this call is final.

    A question that comes once `state.is_attending` can be cancelled: the player is in.
    """
    return await _Login(state, target).attempt(Hello(token=target.token, exact=True))


class _Login:
    def __init__(self, state: ClientState, target: LoginTarget) -> None:
        self._state, self._table, self._offered = state, target.table, target.name or ""
        self._resume = target.resume

    async def attempt(self, hello: Hello, remark: str = "") -> Outcome:
        try:
            await self._state.request(replace(hello, resume=self._resume and not self._table))
        except Refusal as refusal:
            if refusal.code == "phrase_needed":
                return self._ask_phrase(hello)
            if refusal.code == "name_needed":
                return self._ask_name(hello, remark)
            if refusal.code in codes.REFUSALS and hello.token is not None:
                return await self.attempt(replace(hello, token=None), refusal.message)
            raise
        await self._state.attend(newcomer=hello.name is not None)
        arrival = await self._go_to_table(remark, hello.name)
        if hello.token and (await self._state.request(GetWayBack())).new_key:
            return self._offer_to_remember(arrival)
        return arrival

    async def _go_to_table(self, remark: str, name: str | None) -> Outcome:
        if not self._table:
            return Done(remark)
        try:
            return await go_to(self._state, self._table)
        except Refusal as refusal:
            was_a_name = name is not None and codes.tidy(name) == codes.tidy(self._table)
            return Done(remark if was_a_name else refusal.message)

    def _ask_phrase(self, hello: Hello) -> Ask:
        async def answer(text: str) -> Outcome:
            # Someone who has given the phrase before can give their personal code instead.
            token = codes.token_in(text)
            if not (token and codes.is_certain(token)):
                token = hello.token
            return await self.attempt(replace(hello, phrase=text, token=token))

        question = "This server is private. What is the join phrase?"
        return Ask(_TITLE, question, answer, purpose="phrase")

    def _ask_name(self, hello: Hello, remark: str = "") -> Ask:
        # A code that got this far without naming a player is an invitation.
        hello = replace(hello, token=None, invite=hello.invite or hello.token)

        async def answer(text: str) -> Outcome:
            return await self._take_name(hello, text.strip() or self._offered)

        about = "Been here before? Type your personal code instead." if self._state.address else ""
        question = "What is your name?"
        return Ask(_TITLE, question, answer, self._offered, remark or about, purpose="name")

    async def _take_name(self, hello: Hello, text: str) -> Outcome:
        """What is typed for a name may be a personal code, a mistyped one, or an invitation."""
        as_name = replace(hello, name=text or "Player", exact=bool(text))
        if not self._state.address:
            return await self.attempt(as_name)
        token, table = codes.token_in(text), codes.table_in(text)
        if table and codes.is_faultless(table):
            self._table = table
            if not token:
                return self._ask_name(hello, f"{table} is a table's code. You will go there next.")
        if token and codes.is_certain(token):
            return await self.attempt(replace(hello, token=token))
        if token or codes.may_be_token(text):
            return self._ask_if_name(hello, as_name, text)
        return await self.attempt(as_name)

    def _ask_if_name(self, hello: Hello, as_name: Hello, text: str) -> Choose:
        async def type_again() -> Outcome:
            self._offered = ""
            return self._ask_name(hello, "Check each letter of your personal code.")

        async def use_as_name() -> Outcome:
            try:
                return await self.attempt(as_name)
            except Refusal as refusal:
                if refusal.code not in ("name_taken", "too_long"):
                    raise
                return self._ask_name(hello, refusal.message)

        question = f"{quoted(text, 40)} looks like a personal code with a slip in it. Which is it?"
        choices = (
            Choice("My code: let me type it again", type_again),
            Choice("My name: I am new here", use_as_name),
        )
        return Choose(question, choices)

    def _offer_to_remember(self, arrival: Outcome) -> Choose:
        async def carry_on() -> Outcome:
            return arrival

        async def remember() -> Outcome:
            remembered = await remember_key(self._state)
            return remembered if arrival == Done() else arrival

        choices = (
            Choice("Remember it", remember, "Whoever uses this device's SSH key plays as you."),
            Choice("Not now", carry_on, "Best on a shared or borrowed computer."),
        )
        return Choose("Remember this device, so that it needs no code next time?", choices)
