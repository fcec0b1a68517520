"""Clients on a real hub, used as a front end would use them."""

import asyncio

from bertha_core.client.client import Client
from bertha_core.client.login import LoginTarget, log_in
from bertha_core.client.public_address import PublicAddress
from bertha_core.hub.players.visitor import Visitor
from bertha_core.protocol import requests as ask

ADDRESS = PublicAddress("cards.test", 2222, "SHA256:test")


def connect(club, key=None, front_end="screen"):
    session = club.hub.connect(Visitor("192.0.2.1", key))
    club.sessions.append(session)
    return Client(session, ADDRESS, front_end)


async def person(club, name, key=None, **target):
    client = connect(club, key)
    outcome = await log_in(client, LoginTarget(**target))
    if name:
        await outcome.answer(name)
    await client.catch_up()
    return client


async def act(client, id, picked=(), **more):
    outcome = await client.choose(id, picked, **more)
    await client.catch_up()
    return outcome


async def catch_up(*clients):
    return [await client.catch_up() for client in clients]


async def until(client, condition):
    async with asyncio.timeout(30):
        await client.catch_up()
        while not condition():
            await client.wait_for_events()
            await client.catch_up()


async def table(club, *names, start=True, **create):
    """Once started, the people come in the order of their first turns."""
    people = [await person(club, name, key=name) for name in names]
    code = (await people[0].request(ask.Create(**{"seats": 3, "pace": 0} | create))).table
    for other in people[1:]:
        await other.request(ask.Join(code))
    if start:
        await people[0].request(ask.Start())
    await catch_up(*people)
    first = people[0].view.play.turn % len(people) if start else 0
    return people[first:] + people[:first]


def offered(client, picked=()):
    return [action.id for action in client.actions(picked) if not action.why_not]
