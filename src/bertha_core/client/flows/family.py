"""Bringing others in: an invitation for anyone, and what an organiser does for one player."""

from collections.abc import Iterator
from functools import partial

from bertha_core.client.action import Action, sending
from bertha_core.client.flows.account import own_link_parts
from bertha_core.client.narration import table_terms, time_since
from bertha_core.client.outcomes import (
    Ask,
    Choice,
    Confirm,
    Copy,
    Done,
    Outcome,
    Part,
    Qr,
    Show,
    Text,
)
from bertha_core.client.state import ClientState
from bertha_core.protocol import requests as ask
from bertha_core.protocol.sanitize import unaccented
from bertha_core.protocol.views import Member, OpenClaim

_COME = "Come and play Big Bertha!"


def family_actions(state: ClientState) -> Iterator[Action]:
    if claim := state.claim:
        text = claim_text(claim)
        yes = sending(ask.Vouch(claim.number, True), f"{claim.name} is in.")
        no = sending(ask.Vouch(claim.number, False))
        yield Action("vote_yes", "Yes", flow=yes, about=text, basis=claim.number)
        yield Action("vote_no", "No", flow=no, about=text, basis=claim.number)
    if not state.address:
        return
    if state.view:
        text = "Link to follow this pad" if state.view.pad else "Invitation to this table"
        yield Action("invite", text, flow=_invitation)
    else:
        about = "A link for someone who has never played here."
        yield Action("invite", "Invitation", "you", flow=_invitation, about=about)
    if state.profile and state.profile.organiser:
        about = "Invite someone by name, or get them back in."
        yield Action("family", "The family", "you", flow=_list_members, about=about)


def claim_text(claim: OpenClaim) -> str:
    device = f" ({claim.agent})" if claim.agent else ""
    warning = ", who is connected already" if claim.is_connected else ""
    return f"A new device{device} asks to be {claim.name}{warning}. Is it really them?"


async def _invitation(state: ClientState) -> Outcome:
    assert state.address
    address, table = state.address, state.view.table if state.view else None
    invite = await state.request(ask.GetInviteCode())
    command = address.command(table, None if invite.once else invite.code)
    come = f"{_COME} {table_terms(state.view)}" if state.view else _COME
    if state.view and state.view.pad:
        come = "Follow the score of our game of Big Bertha."
    parts: list[Part] = [Copy(f"{come} In a terminal, type: {command}", "the invitation")]
    if link := address.link(table, invite.code):
        parts = [Copy(f"{come} {link}", "the invitation"), Qr(link, "the link")]
        parts += [Text("For someone who likes a terminal:"), Copy(command, "the command")]
    if invite.once and link and invite.code:
        parts.append(Text("The link lets one new browser in, within a day.", "quiet"))
    elif invite.once:
        parts.append(Text("Someone new needs a listed key, or a link from an organiser.", "quiet"))

    async def fingerprint() -> Outcome:
        words = Text("At a first connection ssh shows this. If it is the same, type yes.")
        return Show("Fingerprint", (words, Copy(address.fingerprint, "the fingerprint")))

    choices = (Choice("Show the fingerprint", fingerprint),) if address.fingerprint else ()
    return Show("Invitation", tuple(parts), choices)


async def _list_members(state: ClientState) -> Outcome:
    members = (await state.request(ask.GetMembers())).members
    is_current = True

    async def invite() -> Outcome:
        nonlocal is_current
        is_current = False  # The list is about to lack a name, so there is no coming back to it.
        return await _ask_name(state, members)

    choices = [Choice("Invite someone by name", invite)]
    for member in members:
        if member.name != state.name:
            choices.append(Choice(member.name, partial(_member, state, member), _about(member)))
    return Show("The family", (), tuple(choices), stands=lambda: is_current)


def _about(member: Member) -> str:
    seen = f"Last here {time_since(member.last_seen)}." if member.last_seen else "Not here yet."
    return f"An organiser. {seen}" if member.organiser else seen


async def _ask_name(state: ClientState, members: tuple[Member, ...]) -> Outcome:
    async def answer(name: str) -> Outcome:
        for member in members:
            if unaccented(member.name) == unaccented(name):
                question = f"{member.name} plays here already. Get their own link?"
                return Confirm(question, partial(_their_link, state, member.name))
        return await _their_link(state, name)

    return Ask("Invite someone", "What is their name?", answer, purpose="name")


async def _member(state: ClientState, member: Member) -> Outcome:
    name = member.name

    async def ask_to_replace() -> Outcome:
        question = f"Replace {name}'s link? Every device that came in by the old one is put out."
        return Confirm(question, partial(_their_link, state, name, replace=True))

    async def remove() -> Outcome:
        await state.request(ask.RemoveMember(name))
        return Done(f"{name} has been removed.")

    async def ask_to_remove() -> Outcome:
        result = "Bots take their seats, and their results are deleted."
        return Confirm(f"Remove {name} for good? {result}", remove)

    told = f"It lets you play as {name}, so they are told."
    choices = [
        Choice("Get their link", partial(_their_link, state, name), told),
        Choice("Replace their link", ask_to_replace, "If it has got out, or a phone is lost."),
    ]
    if not member.organiser:
        choices.append(Choice(f"Remove {name}", ask_to_remove))
    return Show(name, (Text(_about(member), "quiet"),), tuple(choices))


async def _their_link(state: ClientState, name: str, *, replace: bool = False) -> Outcome:
    way = await state.request(ask.Invite(name, replace))
    words = Text(f"Send this to {way.name}, and to nobody else. It always gets them in.")
    return Show(f"{way.name}'s own link", (words, *own_link_parts(state, way)))
