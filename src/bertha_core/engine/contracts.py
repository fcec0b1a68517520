"""Contracts, which players call hands, and the ladders that they make."""

from collections.abc import Iterable
from functools import cache
from itertools import groupby
from typing import Literal

from msgspec import Struct

from bertha_core.engine.phrasing import listed

MeldKind = Literal["set", "run"]
Needs = tuple[tuple[MeldKind, int], ...]

MOST_CONTRACTS = 20
MOST_MELDS = 4
SHORTEST: dict[MeldKind, int] = {"set": 2, "run": 3}

_DREADED_RUN = 7
_COUNTS = {2: "two", 3: "three", 4: "four"}


class Need(Struct, frozen=True, forbid_unknown_fields=True):
    """One meld of a contract, in the form that is stored and sent."""

    kind: MeldKind
    size: int


Ladder = tuple[tuple[Need, ...], ...]


class Contract(Struct, frozen=True):
    """`number` is its place in the ladder, from 1."""

    number: int
    needs: Needs

    def __str__(self) -> str:
        parts = []
        for (kind, size), alike in groupby(self.needs):
            count = len(list(alike))
            melds = f"a {kind}" if count == 1 else f"{_COUNTS.get(count, count)} {kind}s"
            parts.append(f"{melds} of {size}")
        return listed(parts)

    @property
    def brief(self) -> str:
        return " + ".join(f"{kind} {size}" for kind, size in self.needs)

    @property
    def cards(self) -> int:
        return sum(size for _, size in self.needs)

    @property
    def is_dreaded(self) -> bool:
        """One long run: the hands that families call "God must hate me"."""
        return self.sizes("run") == (self.cards,) and self.cards >= _DREADED_RUN

    def sizes(self, kind: MeldKind) -> tuple[int, ...]:
        """The sizes of its melds of this kind, longest first."""
        return _sizes(self.needs, kind)

    def fault(self, hand_size: int) -> str | None:
        """Why nobody could play it with hands of this size, if that is so."""
        name = f"Contract {self.number}"
        if not 1 <= len(self.needs) <= MOST_MELDS:
            return f"{name} has {len(self.needs)} melds, and a contract has 1 to {MOST_MELDS}."
        for kind, size in self.needs:
            if size < SHORTEST[kind]:
                return f"{name} has a {kind} of {size}, and a {kind} has {SHORTEST[kind]} or more."
        if self.cards > hand_size:
            return f"{name} needs {self.cards} cards, and a hand has {hand_size}."
        return None


@cache
def _sizes(needs: Needs, kind: MeldKind) -> tuple[int, ...]:
    return tuple(sorted((size for each, size in needs if each == kind), reverse=True))


def as_ladder(contracts: Iterable[Needs]) -> Ladder:
    return tuple(tuple(Need(kind, size) for kind, size in needs) for needs in contracts)


def _sets(*sizes: int) -> tuple[Need, ...]:
    return tuple(Need("set", size) for size in sizes)


def _runs(*sizes: int) -> tuple[Need, ...]:
    return tuple(Need("run", size) for size in sizes)


BIG_BERTHA: Ladder = (
    _sets(3, 3),
    _sets(3) + _runs(4),
    _runs(7),
    _sets(4, 4),
    _sets(3) + _runs(5),
    _sets(4) + _runs(5),
    _runs(8),
    _sets(3) + _runs(6),
    _sets(5) + _runs(5),
    _runs(9),
)
FRUSTRATION: Ladder = (
    _sets(3, 3, 3),
    _sets(3) + _runs(4),
    _sets(3, 3) + _runs(4),
    _sets(4, 4),
    _runs(4, 4),
    _sets(3, 3, 3, 3),
    _sets(3) + _runs(7),
    _sets(4, 4, 4),
    _runs(4, 4, 4),
    _sets(5, 5),
    _runs(5, 5),
    _sets(4, 4) + _runs(4),
    _runs(4, 4) + _sets(4),
    _sets(3) + _runs(9),
)


def numbered(ladder: Ladder) -> dict[int, Contract]:
    return {
        number: Contract(number, tuple((need.kind, need.size) for need in needs))
        for number, needs in enumerate(ladder, 1)
    }
