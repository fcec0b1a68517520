"""House rules and their presets."""

from itertools import pairwise
from typing import Literal

from msgspec import Struct

from bertha_core.engine.refusal import Refusal, quoted

MIN_SEATS = 3
MAX_SEATS = 5


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    first_turn_out: bool = True
    adjacent_twos: bool = True
    swap_twos: bool = False
    add_to: Literal["any", "own"] = "any"
    ace_low: bool = True
    winner: Literal["first", "lowest"] = "first"
    contracts: tuple[int, ...] = tuple(range(1, 11))

    def __post_init__(self) -> None:
        if not self.contracts or any(a >= b for a, b in pairwise((0, *self.contracts, 11))):
            raise ValueError("contracts must be a rising list of numbers from 1 to 10")


PRESETS = {
    "cutthroat": Rules(),
    "mother": Rules(first_turn_out=False),
    "cape-breton": Rules(adjacent_twos=False, swap_twos=True),
    "quick": Rules(contracts=(1, 2, 3)),
}


def preset(name: str) -> Rules:
    """The preset of that name, however it is spelled: "Cape Breton" will do."""
    rules = PRESETS.get("-".join(name.lower().replace("_", " ").split()))
    if rules is None:
        raise Refusal(
            "bad_rules", f"There is no preset {quoted(name)}. Choose from {', '.join(PRESETS)}."
        )
    return rules


def preset_name(rules: Rules) -> str | None:
    return next((name for name, known in PRESETS.items() if known == rules), None)


def in_words(rules: Rules) -> dict[str, str]:
    """Each house rule as a sentence, by its key."""
    hands = "all ten hands"
    if len(rules.contracts) < 10:
        numbers = ", ".join(map(str, rules.contracts))
        hands = f"hands {numbers}" if len(rules.contracts) > 1 else f"hand {numbers}"
    return {
        "contracts": f"The game is {hands}.",
        "first_turn_out": "You may go out on your first turn."
        if rules.first_turn_out
        else "Nobody goes out on a first turn.",
        "adjacent_twos": "Twos may sit side by side in a run."
        if rules.adjacent_twos
        else "No twos side by side in a run.",
        "swap_twos": "You may swap for another's two."
        if rules.swap_twos
        else "A two on the table stays there.",
        "add_to": "Add to anyone's melds."
        if rules.add_to == "any"
        else "Add only to your own melds.",
        "ace_low": "Aces are low or high." if rules.ace_low else "Aces are high only.",
        "winner": "First through the last hand wins."
        if rules.winner == "first"
        else "Lowest score at the end wins.",
    }
