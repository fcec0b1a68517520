"""The hub takes its luck from the system. Tests fix it, so that no result hangs on a deal.

Run as a program, this is `bertha` with fixed luck. BERTHA_LUCK chooses other luck.
"""

import os
import secrets
from random import Random
from types import SimpleNamespace

LUCK = int(os.environ.get("BERTHA_LUCK", "1"))


def seed_the_hub(monkeypatch, seed):
    """Make the decks, the codes and the bots' choices repeat, in this process."""
    luck = Random(seed)
    monkeypatch.setattr(secrets, "token_bytes", luck.randbytes)
    monkeypatch.setattr(secrets, "choice", luck.choice)
    monkeypatch.setattr(secrets, "randbelow", luck.randrange)
    monkeypatch.setattr(secrets, "randbits", Random(seed).getrandbits)


if __name__ == "__main__":
    from bertha_core.hub.tables import directory, runner
    from bertha_tui.cli import main

    # Codes and ids stay random: a server that is started again must not repeat them.
    directory.secrets = SimpleNamespace(token_bytes=Random(LUCK).randbytes)
    runner.secrets = SimpleNamespace(randbits=Random(LUCK).getrandbits)
    main(prog_name="bertha")
