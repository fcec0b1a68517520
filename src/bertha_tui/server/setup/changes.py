"""One change to this machine, in words and as the work that makes it."""

import shlex
import shutil
import subprocess
from collections.abc import Callable
from typing import NamedTuple

from bertha_core.engine.refusal import Refusal


class Change(NamedTuple):
    words: str
    make: Callable[[], object]


def need(program: str, how_to_get_it: str) -> None:
    if not shutil.which(program):
        raise Refusal("setup", f"This needs {program}, which is not installed. {how_to_get_it}")


def run(*command: object, advice: str = "", is_shown: bool = False) -> str:
    """Gives its output. With `is_shown` the host sees that instead, as it may ask for something."""
    words = list(map(str, command))
    done = subprocess.run(words, capture_output=not is_shown, text=True, check=False)
    if done.returncode:
        said = " ".join((done.stderr or "").strip().splitlines()[-1:])
        raise Refusal("setup", f"{shlex.join(words)} failed. {said}\n{advice}".strip())
    return done.stdout or ""
