"""What the hub needs of a route by which notices leave. The server provides the routes."""

from typing import Protocol

from msgspec import Struct


class Notice(Struct, frozen=True):
    """A notice, ready to send. `title` holds no text of any player's.

    `table` is the one that its link should open. A confirmation goes to somebody who may never
    have heard of the game, so it gives no way in.
    """

    title: str
    text: str
    table: str | None = None
    is_confirmation: bool = False


class SendError(Exception):
    """Its message is for the host's log, so it holds no address, topic or password.

    By itself it means that the route is down for everyone. `wait` is the least pause, in seconds,
    that the other server asked for.
    """

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


class RecipientBusyError(SendError):
    """Only this recipient's notice must wait."""


class RejectedError(SendError):
    """This notice will never be accepted."""


class UnansweredError(SendError):
    """It went, and no answer came. It has most likely arrived, so it is not sent again."""


class Sender(Protocol):
    async def send(self, recipient: str, notice: Notice) -> None:
        """Deliver it to a topic or a mail address, or raise a SendError."""

    def subscription_url(self, recipient: str) -> str | None:
        """Where a player goes to receive these, if they must go anywhere."""
