"""All that a client needs of the hub."""

from typing import Protocol, TypeVar, overload

from bertha_core.engine.moves import Move
from bertha_core.protocol.events import Event
from bertha_core.protocol.replies import Reply
from bertha_core.protocol.requests import Asking

_R = TypeVar("_R", bound=Reply)


class Link(Protocol):
    """The hub's `Session` is one."""

    @overload
    async def request(self, request: Asking[_R]) -> _R: ...
    @overload
    async def request(self, request: Move) -> Reply: ...

    def has_news(self) -> bool: ...
    def take_news(self) -> list[Event]: ...
    async def wait_for_news(self) -> None: ...
    def touch(self) -> None: ...
