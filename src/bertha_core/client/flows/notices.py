"""Choosing how to be told when a game needs you: by ntfy, by mail, or not at all."""

from dataclasses import replace
from functools import partial

from bertha_core.client.outcomes import Ask, Choice, Copy, Done, Outcome, Part, Qr, Show, Text
from bertha_core.client.state import ClientState
from bertha_core.protocol.replies import NotifyReply
from bertha_core.protocol.requests import Notify

_TITLE = "Notices"
_OFF = "Your notices are off."
_WHEN = (
    "When you are elsewhere, a notice tells you of your turn, a near deadline, a vote, "
    "and the start and end of your games. None shows a card."
)


async def notices(state: ClientState) -> Outcome:
    now = await state.request(Notify())
    choices = []
    if now.unconfirmed and "mail" in now.routes:
        type_code = partial(_ask_code, state, now.unconfirmed)
        choices.append(Choice("Type the code from the mail", type_code, now.unconfirmed))
    if "ntfy" in now.routes:
        label = "Show my topic" if now.topic else "By ntfy"
        show = partial(_by_ntfy, state, test=not now.topic)
        choices.append(Choice(label, show, "A free app for your phone."))
    if "mail" in now.routes:
        label = "Change or test the address" if now.address else "By mail"
        choices.append(Choice(label, partial(_by_mail, state, now), "Surer on an iPhone."))
    if now.by != "none":
        choices.append(Choice("Turn them off", partial(_turn_off, state)))
    is_chosen = False

    async def choose(choice: Choice) -> Outcome:
        nonlocal is_chosen
        outcome = await choice.run()
        is_chosen = True
        return outcome

    parts = Text(_summary(now)), Text(_WHEN, "quiet")
    offered = tuple(replace(each, run=partial(choose, each)) for each in choices)
    # A choice may change what the page says, so there is no coming back to it.
    return Show(_TITLE, parts, offered, stands=lambda: not is_chosen)


def _summary(now: NotifyReply) -> str:
    if not now.routes:
        return "This server sends no notices. Its host can set them up, by ntfy or by mail."
    if now.by == "none":
        return _OFF
    if now.by not in now.routes:
        return f"You chose notices by {now.by}, which this server has stopped sending."
    if now.failing:
        return "Your last notice could not be sent. Send a test, and if none comes, tell the host."
    return f"Your notices go to {now.address}." if now.address else "Your notices go by ntfy."


async def _by_ntfy(state: ClientState, *, test: bool) -> Outcome:
    now = await state.request(Notify("ntfy" if test else None))
    assert now.topic and now.url
    server = now.url.removesuffix(f"/{now.topic}")
    parts: list[Part] = [
        Text(f"In the ntfy app, tap + and paste this topic. The server is {server}."),
        Copy(now.topic, "the topic"),
        Qr(_app_link(now.url), "the topic"),
        Text("On Android, scanning this subscribes in the app."),
        Text("Keep the topic secret: whoever has it can read your notices."),
    ]
    if test:
        parts.insert(0, Text("A test is on its way."))
    again = Choice("Send a test", partial(_by_ntfy, state, test=True))
    return Show("Notices by ntfy", tuple(parts), (again,))


def _app_link(url: str) -> str:
    """An https link would open ntfy's web page, and never its app."""
    scheme, _, rest = url.partition("://")
    return f"ntfy://{rest}" if scheme == "https" else f"ntfy://{rest}?secure=false"


async def _by_mail(state: ClientState, before: NotifyReply) -> Outcome:
    async def answer(text: str) -> Outcome:
        now = await state.request(Notify("mail", text.strip() or offered))
        return await _ask_code(state, now.unconfirmed) if now.unconfirmed else _mail_is_on(now)

    offered = before.address or ""
    about = "It is mailed a code first. No other player sees it."
    return Ask(_TITLE, "What is your mail address?", answer, offered, about, purpose="mail")


async def _ask_code(state: ClientState, address: str) -> Outcome:
    async def answer(code: str) -> Outcome:
        return _mail_is_on(await state.request(Notify("mail", address, code)))

    question = f"A code is on its way to {address}. What is it?"
    about = "Look in the junk folder too. You can come back here within the hour."
    return Ask(_TITLE, question, answer, about=about, purpose="code")


def _mail_is_on(now: NotifyReply) -> Done:
    return Done(f"Your notices go to {now.address}. A test is on its way.")


async def _turn_off(state: ClientState) -> Outcome:
    await state.request(Notify("none"))
    return Done(_OFF)
