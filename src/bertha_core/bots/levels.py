"""The built-in bots, by name."""

from collections.abc import Callable
from typing import Literal

from bertha_core.bots import easy, expert, normal
from bertha_core.engine.moves import Move
from bertha_core.engine.view import View

Level = Literal["easy", "normal", "expert"]
Bot = Callable[[View, int], Move]

BOTS: dict[Level, Bot] = {"easy": easy.choose, "normal": normal.choose, "expert": expert.choose}
LEVELS: tuple[Level, ...] = tuple(BOTS)


def choose(level: Level, view: View, seed: int) -> Move:
    """The next move of a turn, which must be this seat's. Equal arguments give equal moves."""
    return BOTS[level](view, seed)
