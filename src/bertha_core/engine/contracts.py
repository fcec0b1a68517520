"""The ten contracts, which players call hands."""

from collections.abc import Sequence

from msgspec import Struct

from bertha_core.engine.melds import Meld, MeldKind
from bertha_core.engine.refusal import Refusal


class Contract(Struct, frozen=True):
    number: int
    needs: tuple[tuple[MeldKind, int], ...]

    def __str__(self) -> str:
        (kind, size), *others = self.needs
        if others == [(kind, size)]:
            return f"two {kind}s of {size}"
        return " and ".join(f"a {kind} of {size}" for kind, size in self.needs)

    @property
    def brief(self) -> str:
        return " + ".join(f"{kind} {size}" for kind, size in self.needs)

    @property
    def is_dreaded(self) -> bool:
        """One long run: the hands that families call "God must hate me"."""
        return self.number in (3, 7, 10)

    def check(self, melds: Sequence[Meld]) -> None:
        """Refuse new melds that do not hold the whole contract."""
        spare = sorted(melds, key=lambda meld: len(meld.cards))
        for kind, size in self.needs:
            longest = next((meld for meld in reversed(spare) if meld.kind == kind), None)
            if longest is None:
                wanted_twice = self.needs.count((kind, size)) > 1
                has_one = wanted_twice and any(meld.kind == kind for meld in melds)
                fault = f"this lay has {'only one' if has_one else 'no'} {kind}"
            elif len(longest.cards) < size:
                fault = f"this {kind} has {len(longest.cards)}"
            else:
                spare.remove(longest)
                continue
            raise Refusal("contract_not_met", f"Hand {self.number} needs {self}; {fault}.")


CONTRACTS = {
    contract.number: contract
    for contract in (
        Contract(1, (("set", 3), ("set", 3))),
        Contract(2, (("set", 3), ("run", 4))),
        Contract(3, (("run", 7),)),
        Contract(4, (("set", 4), ("set", 4))),
        Contract(5, (("set", 3), ("run", 5))),
        Contract(6, (("set", 4), ("run", 5))),
        Contract(7, (("run", 8),)),
        Contract(8, (("set", 3), ("run", 6))),
        Contract(9, (("set", 5), ("run", 5))),
        Contract(10, (("run", 9),)),
    )
}
