"""All that the server uses of asyncssh beyond its documented interface, each with its reason.

Because of this file, pyproject.toml allows one minor release of asyncssh. To move to the next, see
whether it has a public way to do any of these, and run tests/transport. A method that has changed
is refused when the server starts, and an attribute that has gone fails mypy.
"""

import asyncio
import inspect
import re
from collections.abc import Callable, Sequence
from typing import cast

import asyncssh
from asyncssh import SSHServerConnection
from asyncssh.packet import Boolean, SSHPacket, String

from bertha_core.engine.refusal import Refusal

_WRAPPED_METHODS = {
    "validate_public_key": ["self", "username", "alg", "key_data", "msg", "signature"],
    "send_userauth_failure": ["self", "partial_success"],
    "_finish_userauth": ["self", "begin_auth", "method", "packet"],
    "_send_kexinit": ["self"],
    "choose_server_host_key": ["self", "peer_host_key_algs"],
}
_ED25519 = b"ssh-ed25519"
_PREFERS_ED25519 = re.compile(r"OpenSSH_(for_Windows_)?(9|\d\d)\.|PuTTY|dropbear")
# A few clients wait for the server to list its algorithms first.
_SECONDS_FOR_CLIENTS_LIST = 1


def check_asyncssh() -> None:
    """Refuse to start with an asyncssh whose methods would not fit the wrappers below."""
    for name, parameters in _WRAPPED_METHODS.items():
        method = getattr(SSHServerConnection, name, None)
        if method is None or list(inspect.signature(method).parameters) != parameters:
            raise Refusal(
                "asyncssh",
                f"asyncssh {asyncssh.__version__} will not do: its {name} has changed. "
                "Install Big Bertha again, which brings the asyncssh that it needs.",
            )


# The host key.


def prefer_ed25519(conn: SSHServerConnection) -> None:
    """Keep the ECDSA host key from any client that can use the Ed25519 one.

    The client picks among the keys on offer. libssh2, which many phone apps use, would pick ECDSA,
    and warn that it is not the key that it knows. So the server waits to see the client's list of
    algorithms before it sends its own, which costs a round trip, unless it knows the client.
    """
    send_list, choose = conn._send_kexinit, conn.choose_server_host_key
    every_algorithm = conn._server_host_key_algs or ()
    is_waiting = False

    def send_or_wait() -> None:
        nonlocal is_waiting
        del vars(conn)["_send_kexinit"]  # A later key exchange repeats the same list.
        if _PREFERS_ED25519.search(conn.get_extra_info("client_version")):
            send_list()
        else:
            is_waiting = True
            asyncio.get_running_loop().call_later(_SECONDS_FOR_CLIENTS_LIST, offer, [_ED25519])

    def offer(algorithms: Sequence[bytes]) -> None:
        nonlocal is_waiting
        if is_waiting and not conn.is_closed():
            is_waiting = False
            conn._server_host_key_algs = algorithms
            send_list()

    def offer_and_choose(wanted: Sequence[bytes]) -> bool:
        offer([_ED25519] if _ED25519 in wanted else every_algorithm)
        return choose([each for each in wanted if each in (conn._server_host_key_algs or ())])

    vars(conn).update(_send_kexinit=send_or_wait, choose_server_host_key=offer_and_choose)


# Logging in.


def ask_for_another_key(conn: SSHServerConnection) -> None:
    """Answer with a "partial success", which an SSHServer has no way to return."""
    conn.send_userauth_failure(partial_success=True)


def on_valid_signature(conn: SSHServerConnection, may_finish: Callable[[], bool]) -> None:
    """Call `may_finish` when the client has signed with a key, which ends the login if it agrees.

    An SSHServer hears of each key that is offered, but not whether the client has proved it.
    """
    validate = conn.validate_public_key

    async def validate_and_tell(
        username: str, alg: bytes, key_data: bytes, msg: bytes, signature: bytes
    ) -> bool:
        is_valid = await validate(username, alg, key_data, msg, signature)
        return may_finish() if is_valid and msg else is_valid

    vars(conn).update(validate_public_key=validate_and_tell)


def allow_repeated_service_requests(conn: SSHServerConnection) -> None:
    """paramiko asks for the login service before each key that it tries, and asyncssh hangs up."""
    send_failure = conn.send_userauth_failure

    def send_failure_and_listen(partial_success: bool) -> None:
        conn._next_service = b"ssh-userauth"
        send_failure(partial_success)

    vars(conn).update(send_userauth_failure=send_failure_and_listen)


def discard_passwords(conn: SSHServerConnection) -> None:
    """Any password should do, but asyncssh hangs up at one with an emoji or an arrow key in it."""
    finish = conn._finish_userauth

    async def finish_without_password(begin_auth: bool, method: bytes, packet: SSHPacket) -> None:
        if method == b"password":
            packet = SSHPacket(Boolean(False) + String(""))
        await finish(begin_auth, method, packet)

    vars(conn).update(_finish_userauth=finish_without_password)


# Throttling. asyncssh answers every packet at once, and never limits what waits to be sent.


def transport_of(conn: SSHServerConnection) -> asyncio.Transport:
    return cast(asyncio.Transport, conn._transport)


def packets_received(conn: SSHServerConnection) -> int:
    """The count may start again from zero at a key exchange."""
    return conn._recv_seq


def held_packet_sizes(conn: SSHServerConnection) -> list[int]:
    """The bytes in each packet that cannot be sent until a key exchange has finished."""
    return [sum(map(len, parts)) for _, parts in conn._deferred_packets]
