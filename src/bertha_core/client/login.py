"""Logging in: the join phrase, a name, a code or a link, and any table that was asked for."""

from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from bertha_core.client.client import Client
from bertha_core.client.coming_back import go_back
from bertha_core.client.flows.account import remember_key
from bertha_core.client.flows.lobby import go_to_unseen
from bertha_core.client.outcomes import Ask, Choice, Choose, Done, Outcome, Show, Text
from bertha_core.client.trail import retraced
from bertha_core.engine.phrasing import listed
from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.protocol import codes
from bertha_core.protocol.requests import Claim, GetWayBack, Hello, NameTaken, Peek, Watch
from bertha_core.protocol.sanitize import inert
from bertha_core.protocol.views import Bookmark

_TITLE = "Big Bertha"
_AS_SOON_AS = "If they say yes, you are in at once. If not, ask them for your own link."


@dataclass(frozen=True)
class LoginTarget:
    """The table, code and name that a visitor came with.

    `name` is only a suggestion for a newcomer, and never identifies anyone.
    A word that could be a name or a mistyped personal code is given as both.
    """

    table: str | None = None
    token: str | None = None
    name: str | None = None
    # With no `table`: whether to go back to the seat of a game in progress, or to the lobby.
    resume: bool = True
    # The token was in a link, which a mail scanner may have opened, so it waits for a tap.
    by_link: bool = False
    # The join phrase, if it was typed before the line dropped.
    phrase: str | None = None


def login_target(user: str, code: str | None = None) -> LoginTarget:
    """What a visitor meant by their SSH user name, and by any words after the address."""
    table = token = name = None
    first, _, last = user.rpartition(".")
    if first and codes.is_table_code(first) and codes.is_certain(last):
        table, token = first, last
    elif codes.is_token(user) or codes.is_link(user):
        token = user
    elif codes.is_table_code(user) and (codes.is_faultless(user) or _is_shouted_code(user)):
        table = user
    is_plainly_a_code = table or (token and codes.is_certain(token))
    if user.lower() not in ("play", "guest") and not is_plainly_a_code:
        name = inert(user[:40])
        name = (name.capitalize() if name.islower() else name) or None
    if code:
        given_token = codes.token_in(code)
        token = given_token or token
        table = codes.table_in(code) or (table if given_token else code)
    return LoginTarget(table, token, name)


def _is_shouted_code(user: str) -> bool:
    """A table's code with a slip in it. An account's name, such as dwhart or mark76, is not."""
    return user.isupper() and codes.is_certain(user)


async def log_in(state: Client, target: LoginTarget) -> Outcome:
    """Log in, or give the first question to ask. A Refusal from this call is final.

    A question that comes once `state.is_attending` can be cancelled: the player is in.
    """
    outcome = await _Login(state, target).begin()
    if state.is_attending:
        return outcome
    outcome, bookmark = state.traced("log_in", outcome), state.bookmark()
    return await retraced(outcome, bookmark) if bookmark else outcome


class _Login:
    """Each step is given the hello as it stands so far, and adds to it."""

    def __init__(self, state: Client, target: LoginTarget) -> None:
        self._state, self._target = state, target
        self._table, self._offered = target.table, target.name or ""
        self._sharers: tuple[str, ...] = ()
        state.when_let_in = self._let_in

    async def begin(self) -> Outcome:
        hello = Hello(token=self._target.token, phrase=self._target.phrase, exact=True)
        try:
            peek = await self._state.request(Peek(hello.token))
        except Refusal as refusal:
            if refusal.code != "bad_token":
                raise
            return await self._attempt(Hello(exact=True), refusal.message)
        self._sharers = peek.others
        if peek.named and self._target.by_link:
            return self._offer_link(hello, peek.named, peek.current)
        if peek.claimed and not peek.named:
            return self._waiting(hello, peek.claimed, "Asking an organiser", _AS_SOON_AS)
        if peek.others and not (peek.named or peek.current):
            return self._ask_who(hello, peek.others)
        return await self._attempt(hello)

    async def _let_in(self) -> None:
        await self._attempt(Hello())
        self._state.note_dialog(None)

    def _is_outside(self) -> bool:
        return not self._state.is_attending

    async def _attempt(self, hello: Hello, error: str = "") -> Outcome:
        resume = self._target.resume and not self._table
        try:
            await self._state.request(replace(hello, resume=resume, as_left=True))
        except NameTaken as taken:
            return self._ask_if_them(hello, taken.name)
        except Refusal as refusal:
            if refusal.code == "phrase_needed":
                return self._ask_phrase(hello, error)
            if refusal.code == "name_needed":
                return self._ask_name(hello, error)
            if refusal.code in codes.REFUSALS and hello.token is not None:
                return await self._attempt(replace(hello, token=None), refusal.message)
            raise Refusal(refusal.code, f"{error} {refusal.message}".strip()) from None
        bookmark, self._state.keeps_bookmark = self._state.bookmark(), True
        await self._state.attend(newcomer=hello.name not in (None, *self._sharers))
        arrival = await self._go_to_table(error, bookmark)
        if arrival == Done():
            arrival = await go_back(self._state, bookmark)
        is_own_code = hello.token and not codes.is_invitation(hello.token)
        if is_own_code and (await self._state.request(GetWayBack())).new_key:
            return self._offer_to_remember(arrival)
        return arrival

    async def _go_to_table(self, remark: str, bookmark: Bookmark | None) -> Outcome:
        if not self._table:
            return Done(remark)
        try:
            if bookmark and bookmark.watching and bookmark.table == codes.tidy(self._table):
                await self._state.request(Watch(self._table))
                return Done()
            return await go_to_unseen(self._state, self._table)
        except Refusal as refusal:
            return Done(refusal.message)

    # A browser's players.

    def _offer_link(self, hello: Hello, name: str, current: str | None) -> Show:
        choices = [Choice(f"Play as {name}", partial(self._attempt, hello))]
        if current not in (None, name):
            choices.append(Choice(f"Stay as {current}", partial(self._attempt, Hello())))
        advice = Text("To keep it, bookmark this page or add it to your home screen.", "quiet")
        return Show(f"{name}'s own link", (advice,), tuple(choices), stands=self._is_outside)

    def _ask_who(self, hello: Hello, names: tuple[str, ...]) -> Choose:
        choices = [
            Choice(f"Play as {name}", partial(self._attempt, replace(hello, name=name)))
            for name in names
        ]
        choices.append(Choice("Someone else", partial(self._attempt, hello)))
        return Choose("Who is playing?", tuple(choices), stands=self._is_outside)

    # What is typed.

    def _ask_phrase(self, hello: Hello, error: str) -> Ask:
        async def answer(text: str) -> Outcome:
            if (token := codes.token_in(text)) and codes.is_certain(token):
                return await self._take_code(hello, text)
            return await self._attempt(replace(hello, phrase=text, token=None))

        if hello.token and codes.is_invitation(hello.token):
            error = "That invitation is out of date. Ask for a new one."
        return Ask(
            _TITLE,
            "This server is private. What is the join phrase?",
            answer,
            about="" if error else "With an invitation, or your own link, you need none.",
            purpose="phrase",
            error=error,
            other=self._other_way(hello),
            stands=self._is_outside,
        )

    def _ask_name(self, hello: Hello, error: str = "", about: str = "") -> Ask:
        # A code that got this far without naming a player is an invitation.
        hello = replace(hello, name=None, token=None, invite=hello.token or hello.invite)

        async def answer(text: str) -> Outcome:
            return await self._take_name(hello, text.strip() or self._offered)

        return Ask(
            _TITLE,
            "What is your name?",
            answer,
            self._offered,
            about,
            "name",
            error,
            self._other_way(hello) if self._state.address else None,
            stands=self._is_outside,
        )

    def _other_way(self, hello: Hello) -> Choice:
        async def ask_code() -> Outcome:
            back = Choice("I have none", partial(self._attempt, hello))
            question = "Type your personal code, or paste your link or your invitation."
            answer = partial(self._take_code, hello)
            return Ask(
                _TITLE, question, answer, purpose="code", other=back, stands=self._is_outside
            )

        return Choice("I have a code or a link", ask_code)

    async def _take_code(self, hello: Hello, text: str) -> Outcome:
        """A wrong one is refused here, so that it stays in its box to be put right."""
        token, table = codes.token_in(text), codes.table_in(text)
        if table and codes.is_faultless(table):
            self._table = table
        elif not token:
            raise Refusal("bad_token", "That is not a code. One looks like NANA-7KQ4M9XD.")
        await self._state.request(Peek(token))
        return await self._attempt(replace(hello, token=token or hello.token))

    async def _take_name(self, hello: Hello, text: str) -> Outcome:
        """What is typed for a name may be a code, a mistyped one, or a pasted invitation."""
        if not text:
            raise Refusal("empty", "Type your name first.")
        as_name = replace(hello, name=text)
        if not self._state.address:
            return await self._attempt(as_name)
        token, table = codes.token_in(text), codes.table_in(text)
        if token and codes.is_certain(token):
            return await self._take_code(hello, text)
        if table and codes.is_faultless(table):
            self._table = table
            return self._ask_name(hello, about=f"{table} is a table's code. You go there next.")
        if token or codes.may_be_token(text):
            return self._ask_if_name(hello, as_name, text)
        return await self._attempt(as_name)

    def _ask_if_name(self, hello: Hello, as_name: Hello, text: str) -> Choose:
        async def use_as_name() -> Outcome:
            try:
                return await self._attempt(as_name)
            except Refusal as refusal:
                if refusal.code not in ("name_taken", "too_long", "secret"):
                    raise
                return self._ask_name(hello, refusal.message)

        again = partial(self._start_again, hello, "Check each letter of your personal code.")
        question = f"{quoted(text, 40)} looks like a personal code with a slip in it. Which is it?"
        choices = (
            Choice("My code: let me type it again", again),
            Choice("My name: I am new here", use_as_name),
        )
        return Choose(question, choices, stands=self._is_outside)

    async def _start_again(self, hello: Hello, about: str = "") -> Outcome:
        self._offered = ""
        return self._ask_name(hello, about=about)

    # A name that is taken.

    def _ask_if_them(self, hello: Hello, name: str) -> Choose:
        another = f"{name} is taken, so add an initial, or choose another name."
        choices = (
            Choice(f"Yes, I am {name}", partial(self._claim, hello, name)),
            Choice("No, I am new here", partial(self._start_again, hello, another)),
        )
        return Choose(f"Are you {name}?", choices, stands=self._is_outside)

    async def _claim(self, hello: Hello, name: str) -> Outcome:
        reply = await self._state.request(Claim(name, hello.phrase, hello.invite))
        if reply.asked:
            title, words = f"Asking {listed(reply.asked)}", _AS_SOON_AS
        elif reply.organisers:
            title = f"Ask {' or '.join(reply.organisers)} for your own link"
            words = "They find it under The family. If they open the game, ask again from here."
        else:
            title = "Ask the host for your own link"
            words = f"Whoever runs this server gets it with: bertha admin invite {name}"
        return self._waiting(hello, name, title, words)

    def _waiting(self, hello: Hello, name: str, title: str, words: str) -> Show:
        choices = (
            Choice("Ask again", partial(self._claim, hello, name)),
            self._other_way(replace(hello, name=None)),
            Choice("Use another name", partial(self._start_again, hello)),
        )
        return Show(title, (Text(words),), choices, stands=self._is_outside)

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
