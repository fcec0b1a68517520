"""A table's rules as one value, the presets, and the rules in words."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import asdict, force_setattr, replace

from bertha_core.engine.cards import FACES, JOKER, Card, is_wild
from bertha_core.engine.contracts import (
    BIG_BERTHA,
    FRUSTRATION,
    MOST_CONTRACTS,
    Contract,
    Ladder,
    numbered,
)
from bertha_core.engine.phrasing import counted
from bertha_core.engine.refusal import Refusal, quoted

MIN_SEATS = 2
MAX_SEATS = 6
HAND_SIZES = range(7, 14)
MOST_POINTS = 100
# The most that anyone holds, having drawn.
MOST_CARDS = HAND_SIZES[-1] + 1

_JOKERS_A_DECK = 2
# Stands for `contracts` until the ladder is known. It is told from a list given by its identity.
_WHOLE_LADDER = (0,)

_numbered = lru_cache(maxsize=64)(numbered)


class Points(Struct, frozen=True, forbid_unknown_fields=True):
    """What a card left in the hand costs. `high` is 10 to king, and `low` is 3 to 9."""

    wild: int = 30
    ace: int = 25
    high: int = 10
    low: int = 5


class Rules(Struct, frozen=True, forbid_unknown_fields=True, cache_hash=True):
    """The defaults are Big Bertha. Rules that could not be played raise ValueError."""

    first_turn_out: bool = True
    adjacent_twos: bool = True
    swap_twos: bool = False
    add_to: Literal["any", "own"] = "any"
    ace_low: bool = True
    winner: Literal["first", "lowest", "out"] = "first"
    contracts: tuple[int, ...] = field(default_factory=lambda: _WHOLE_LADDER)
    ladder: Ladder = BIG_BERTHA
    hand_size: int = 13
    jokers: bool = False
    suited_runs: bool = True
    wild_limit: Literal["none", "half", "fewer"] = "none"
    extra_melds: bool = True
    points: Points = Points()

    def __post_init__(self) -> None:
        if self.contracts is _WHOLE_LADDER:
            force_setattr(self, "contracts", tuple(range(1, len(self.ladder) + 1)))
        if fault := self._fault():
            raise ValueError(fault)

    def _fault(self) -> str | None:
        length = len(self.ladder)
        if not 1 <= length <= MOST_CONTRACTS:
            return f"A ladder has 1 to {MOST_CONTRACTS} contracts, and this one has {length}."
        if self.hand_size not in HAND_SIZES:
            return f"hand_size must be from {HAND_SIZES[0]} to {HAND_SIZES[-1]}."
        for name, cost in asdict(self.points).items():
            if not 0 <= cost <= MOST_POINTS:
                return f"The points for {name} cards must be from 0 to {MOST_POINTS}."
        if not self.contracts or any(a >= b for a, b in pairwise((0, *self.contracts, length + 1))):
            return f"contracts must be a rising list of numbers from 1 to {length}."
        faults = (contract.fault(self.hand_size) for contract in self.all_contracts)
        return next(filter(None, faults), None)

    def contract(self, number: int) -> Contract:
        return _contracts_of(self)[number]

    @property
    def all_contracts(self) -> tuple[Contract, ...]:
        """The whole ladder, of which `contracts` picks those that are played."""
        return tuple(_numbered(self.ladder).values())

    def must_go_out(self, contract: int) -> bool:
        """Whether being down on this contract counts for nothing."""
        return self.winner == "out" and contract == self.contracts[-1]

    def decks(self, seats: int) -> int:
        return 3 if seats >= MAX_SEATS else 2

    def deck(self, seats: int) -> tuple[Card, ...]:
        """Every card at a table of this size, in the order that a shuffle starts from."""
        decks = self.decks(seats)
        return FACES * decks + (JOKER,) * (_JOKERS_A_DECK * decks * self.jokers)

    @property
    def faces(self) -> tuple[Card, ...]:
        """One of each card."""
        return (*FACES, JOKER) if self.jokers else FACES

    @property
    def wilds(self) -> tuple[Card, ...]:
        return tuple(filter(is_wild, self.faces))

    @property
    def wild_name(self) -> str:
        """What a sentence calls a wild card."""
        return "wild card" if self.jokers else "two"

    def most_wild(self, size: int) -> int:
        """How many cards of a meld of this size may be wild."""
        if self.wild_limit == "none":
            return size - 1
        return size // 2 if self.wild_limit == "half" else (size - 1) // 2

    def cost(self, card: Card) -> int:
        """The card's points if it is still in hand when the deal ends."""
        if is_wild(card):
            return self.points.wild
        if card[0] == "A":
            return self.points.ace
        return self.points.high if card[0] in "TJQK" else self.points.low

    def hand_cost(self, cards: Iterable[Card]) -> int:
        return sum(map(self.cost, cards))


@lru_cache(maxsize=64)
def _contracts_of(rules: Rules) -> dict[int, Contract]:
    """Keyed by the rules, which keep their hash, because the solver asks very often."""
    return _numbered(rules.ladder)


PRESETS = {
    "cutthroat": Rules(),
    "mother": Rules(first_turn_out=False),
    "cape-breton": Rules(adjacent_twos=False, swap_twos=True),
    "quick": Rules(contracts=(1, 2, 3)),
    "frustration": Rules(ladder=FRUSTRATION, jokers=True, wild_limit="half"),
}


def name_key(name: str) -> str:
    """A rulebook's name as it is compared: "Cape Breton" is "cape-breton"."""
    return "-".join(name.casefold().replace("_", " ").split())


def preset(name: str) -> Rules:
    """The preset of that name, however it is spelled."""
    rules = PRESETS.get(name_key(name))
    if rules is None:
        raise Refusal(
            "bad_rules", f"There is no preset {quoted(name)}. Choose from {', '.join(PRESETS)}."
        )
    return rules


def rulebook_name(rules: Rules, books: Mapping[str, Rules] = PRESETS) -> str | None:
    """The name of the rulebook that has these rules, or else has them but for their length."""
    for name, known in books.items():
        if known == rules:
            return name
    whole = whole_ladder(rules)
    return next((name for name, known in books.items() if known == whole), None)


def whole_ladder(rules: Rules) -> Rules:
    return replace(rules, contracts=tuple(range(1, len(rules.ladder) + 1)))


# Every table tells of these. It tells of the others only where they are not Big Bertha's.
HOUSE_RULES = (
    "contracts", "first_turn_out", "adjacent_twos", "swap_twos", "add_to", "ace_low", "winner",
)  # fmt: skip
_WINNERS = {
    "first": "First through the last contract wins.",
    "lowest": "Lowest score at the end wins.",
    "out": "First out on the last contract wins.",
}
_WILD_LIMITS = {
    "none": "A meld needs one card that is not wild.",
    "half": "At most half of a meld is wild.",
    "fewer": "Less than half of a meld is wild.",
}


@lru_cache(maxsize=64)
def is_big_bertha(rules: Rules) -> bool:
    """Whether they differ from it only in house rules."""
    return changed_rules(rules).keys() <= set(HOUSE_RULES)


def every_rule_in_words(rules: Rules) -> dict[str, str]:
    """Each rule as a sentence, by its key."""
    wild, points = rules.wild_name, rules.points
    return {
        "contracts": f"The game is {_contracts_played(rules)}.",
        "first_turn_out": "You may go out on your first turn."
        if rules.first_turn_out
        else "Nobody goes out on a first turn.",
        "adjacent_twos": f"{wild.capitalize()}s may sit side by side in a run."
        if rules.adjacent_twos
        else f"No {wild}s side by side in a run.",
        "swap_twos": f"You may swap for another's {wild}."
        if rules.swap_twos
        else f"A {wild} on the table stays there.",
        "add_to": "Add to anyone's melds."
        if rules.add_to == "any"
        else "Add only to your own melds.",
        "ace_low": "Aces are low or high." if rules.ace_low else "Aces are high only.",
        "winner": _WINNERS[rules.winner],
        "ladder": "The contracts are Big Bertha's."
        if rules.ladder == BIG_BERTHA
        else f"It has its own ladder of {counted(len(rules.ladder), 'contract')}.",
        "hand_size": f"Everyone is dealt {rules.hand_size} cards.",
        "jokers": "Jokers are wild, as well as twos." if rules.jokers else "There are no jokers.",
        "suited_runs": "A run is all one suit." if rules.suited_runs else "A run may mix suits.",
        "wild_limit": _WILD_LIMITS[rules.wild_limit],
        "extra_melds": "You may lay extra sets and runs."
        if rules.extra_melds
        else "No extra melds: once down, you only add.",
        "points": f"A {wild} costs {points.wild}, an ace {points.ace}, "
        f"a 10 to king {points.high}, and a 3 to 9 costs {points.low}.",
    }


def in_words(rules: Rules) -> dict[str, str]:
    """The sentences that a table shows: the house rules, and any other that is not Big Bertha's."""
    said = every_rule_in_words(rules)
    return {key: said[key] for key in HOUSE_RULES} | changed_rules(rules)


def differences(rules: Rules) -> list[str]:
    """How the rules differ from Big Bertha, a sentence each. A ladder of their own comes last."""
    changed, ladder = changed_rules(rules), []
    if "ladder" in changed:
        played = map(rules.contract, rules.contracts)
        ladder = [changed.pop("ladder"), *(f"Contract {each.number} is {each}." for each in played)]
    return [*changed.values(), *ladder]


def changed_rules(rules: Rules) -> dict[str, str]:
    """The sentence for each rule that is not Big Bertha's, by its key."""
    usual = asdict(Rules()) | {"contracts": whole_ladder(rules).contracts}
    said = every_rule_in_words(rules)
    return {key: text for key, text in said.items() if getattr(rules, key) != usual[key]}


def _contracts_played(rules: Rules) -> str:
    count, numbers = len(rules.contracts), ", ".join(map(str, rules.contracts))
    if count == 1:
        return f"contract {numbers}"
    if count < len(rules.ladder) or count == 2:
        return f"contracts {numbers}"
    return f"all {'ten' if count == 10 else count} contracts"
