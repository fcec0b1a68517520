"""The SSH transport: login, channels, host keys and the limits on connections."""

import warnings

with warnings.catch_warnings():
    # Importing asyncssh makes `cryptography` warn about DSA, which no host can act on.
    warnings.simplefilter("ignore")
    import asyncssh  # noqa: F401
