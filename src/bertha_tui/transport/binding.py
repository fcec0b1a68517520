"""Why a port could not be listened on, in words that say what to do."""

import errno
import os
import socket

from bertha_core.engine.refusal import Refusal


def listen_refusal(error: OSError, host: str, port: int, flag: str = "--port") -> Refusal:
    if isinstance(error, socket.gaierror):
        why = f"Cannot listen on {host}: there is no such address. Correct --host, or leave it out."
    elif error.errno == errno.EADDRINUSE:
        why = f"Port {port} is in use. Stop what is using it, or choose another with {flag}."
    elif error.errno == errno.EACCES:
        why = f"Port {port} needs privileges. Use one above 1023, or see `bertha service`."
    elif error.errno in (None, errno.EADDRNOTAVAIL):
        why = f"Cannot listen on {host}: it is not this machine. Did you mean --public-address?"
    else:
        why = f"Cannot listen on {host or 'any address'}: {os.strerror(error.errno or 0)}."
    return Refusal("cannot_listen", why)
