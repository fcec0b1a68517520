"""The options of a table, of its rules and of a player, as data that any front end can show."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from bertha_core.engine.phrasing import counted, roughly, span
from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.engine.rules import HAND_SIZES, MAX_SEATS, MIN_SEATS, Rules, every_rule_in_words
from bertha_core.protocol.requests import DEFAULT_PACE, SHORTEST_SLOW_CLOCK
from bertha_core.protocol.sanitize import folded

_ON_OFF = {True: "on", False: "off"}
_YES_NO = {True: "yes", False: "no"}
# Four people at 20 seconds a turn take a little over two hours for all ten hands.
_MINUTES_A_HAND = 13


@dataclass(frozen=True)
class Option:
    """One setting. `values` has a word for each choice; with `many`, several can be chosen."""

    key: str
    label: str
    values: Mapping[Any, str]
    about: str | Callable[[Any], str]
    many: bool = False
    # The word for a value that is not among `values`, such as one that a program has set.
    other: Callable[[Any], str] = str
    # Set for one whose value is typed text, and not chosen.
    typed: Literal["", "name", "number", "lines", "hand"] = ""
    # What is wrong with some typed lines.
    faults: Callable[[str], list[str]] = lambda _: []

    def word(self, value: Any) -> str:
        if self.typed:
            return counted(len(value.splitlines()), "line") if self.typed == "lines" else value
        if self.many:
            return "all" if len(value) == len(self.values) else " ".join(map(str, value))
        return self.values[value] if value in self.values else self.other(value)

    def sentence(self, value: Any) -> str:
        return self.about if isinstance(self.about, str) else self.about(value)

    def stepped(self, value: Any, by: int) -> Any:
        """The value `by` places further on in the list, wrapping round at its ends."""
        values = list(self.values)
        return values[(values.index(value) + by) % len(values)] if value in values else values[0]

    def toggled(self, value: tuple[Any, ...], one: Any) -> tuple[Any, ...]:
        if not (chosen := {*value} ^ {one}):
            raise Refusal("empty", f"{self.label}: keep at least one.")
        return tuple(sorted(chosen))

    def parse(self, typed: str) -> Any:
        """The one value that a person means by this word."""
        if self.typed:
            return typed
        wanted = folded(typed)
        for value, word in self.values.items():
            words = [word, str(value)]
            if isinstance(value, bool) and word in (_ON_OFF[value], _YES_NO[value]):
                words += [_ON_OFF[value], _YES_NO[value]]
            if wanted in map(folded, words):
                return value
        known = ", ".join(self.values.values())
        raise Refusal("usage", f"{quoted(typed)} is not a choice for {self.label}. Try: {known}.")


def _by_key(*options: Option) -> dict[str, Option]:
    return {option.key: option for option in options}


def _live_length(contracts: tuple[int, ...]) -> str:
    """How long a game of these hands takes when everyone is at the table."""
    return roughly(300 * round(_MINUTES_A_HAND * len(contracts) / 5))  # To five minutes.


def _slow_length(contracts: tuple[int, ...]) -> str:
    """How long the same game takes at one turn each a day.

    The line is fitted to four `normal` bots: 15 turns each for three hands, and 95 for all ten.
    """
    return roughly(86_400 * sum(3 + 1.2 * contract for contract in contracts))


def _when_option(contracts: tuple[int, ...]) -> Option:
    """The choice between a live game and one over days, with how long each would take."""
    return Option(
        "slow",
        "Now, or over days?",
        {False: "now", True: "over days"},
        f"Now takes {_live_length(contracts)}. Over days, each plays when they can: "
        f"{_slow_length(contracts)} at one turn each a day.",
    )


def _clock_word(seconds: int) -> str:
    return span(seconds) if seconds >= SHORTEST_SLOW_CLOCK else f"{seconds}s"


def rule_options(rules: Rules) -> dict[str, Option]:
    """An option for each rule that is chosen from a list, worded for these rules."""
    said, wild = every_rule_in_words(rules), rules.wild_name
    contracts = {each.number: each.brief for each in rules.all_contracts}
    choices: dict[str, tuple[str, Mapping[Any, str]]] = {
        "contracts": ("Contracts", contracts),
        "first_turn_out": ("Out on a first turn", _YES_NO),
        "adjacent_twos": (f"{wild.capitalize()}s side by side", _YES_NO),
        "swap_twos": (f"Swap for a {wild}", _YES_NO),
        "add_to": ("Add to", {"any": "any meld", "own": "your own"}),
        "ace_low": ("Aces", {True: "low or high", False: "high only"}),
        "winner": ("Winner", {"first": "first done", "lowest": "low score", "out": "first out"}),
        "hand_size": ("Cards dealt", {size: str(size) for size in HAND_SIZES}),
        "jokers": ("Jokers", _YES_NO),
        "suited_runs": ("Runs", {True: "one suit", False: "any suits"}),
        "wild_limit": ("Wild in a meld", {"none": "any", "half": "half", "fewer": "under half"}),
        "extra_melds": ("Extra melds", _YES_NO),
    }
    return {
        key: Option(key, label, values, said[key], many=key == "contracts")
        for key, (label, values) in choices.items()
    }


def length_option(rules: Rules) -> Option:
    whole = len(rules.ladder)
    words = {tuple(range(1, n + 1)): counted(n, "contract") for n in (1, 3, 5) if n < whole}
    return Option(
        "length",
        "Length",
        words | {tuple(range(1, whole + 1)): f"all {whole}"},
        lambda chosen: f"With four people this takes {_live_length(chosen)}; bots are quicker.",
        other=lambda chosen: "contracts " + " ".join(map(str, chosen)),
    )


_SKILLS = {
    "easy": "Makes a beginner's mistakes.",
    "normal": "Plays a sound, simple game.",
    "expert": "Counts cards, and watches what you take.",
}
LEVEL = Option("level", "Bots' skill", {level: level for level in _SKILLS}, _SKILLS.__getitem__)

TABLE_OPTIONS = _by_key(
    _when_option(Rules().contracts),
    Option(
        "seats",
        "Players",
        {seats: str(seats) for seats in range(MIN_SEATS, MAX_SEATS + 1)},
        "You count as one. Bots take the seats that stay empty.",
    ),
    LEVEL,
    Option(
        "private",
        "Private",
        _YES_NO,
        "A private table is not listed: it takes the code to join or watch.",
    ),
    Option(
        "coach",
        "Coach",
        _ON_OFF,
        "Hints, the best lay and how far you are from going down, for everyone.",
    ),
    Option(
        "pace",
        "Bots' pace",
        {0.0: "at once", 1.0: "brisk", DEFAULT_PACE: "steady", 4.0: "slow"},
        "How long a bot takes over its turn.",
        other=lambda seconds: f"{seconds:g}s",
    ),
    Option(
        "clock",
        "Turn clock",
        {0: "off", 30: "30s", 60: "60s", 120: "120s", 300: "300s"},
        "A bot stands in for a player who does nothing for this long.",
        other=_clock_word,
    ),
)

SLOW_CLOCK = Option(
    "clock",
    "Turn clock",
    {0: "off"} | {3600 * hours: span(3600 * hours) for hours in (1, 4, 12, 24, 48, 72, 168, 336)},
    lambda seconds: (
        "When this time has passed, a bot plays that one turn."
        if seconds
        else "With no clock, the others can call in a bot after seven days of silence."
    ),
    other=_clock_word,
)


def table_options(*, slow: bool, contracts: tuple[int, ...]) -> dict[str, Option]:
    """The options that apply to such a table. Over days, bots always move at once."""
    options = TABLE_OPTIONS | _by_key(_when_option(contracts))
    if slow:
        del options["pace"]
        options["clock"] = SLOW_CLOCK
    return options


PLAYER_OPTIONS = _by_key(
    Option(
        "theme",
        "Theme",
        {"dark": "dark", "light": "light", "contrast": "high contrast"},
        "The colours of the table.",
    ),
    Option("four_colour", "Four-colour deck", _ON_OFF, "Green clubs and blue diamonds."),
    Option(
        "colour",
        "Colours",
        {"auto": "automatic", "true": "all", "256": "256", "16": "16", "none": "none"},
        "Choose fewer if the colours look wrong.",
    ),
    Option(
        "symbols",
        "Symbols",
        {
            "auto": "automatic",
            "unicode": "suit signs",
            "letters": "suit letters",
            "ascii": "plain ASCII",
        },
        "Choose letters or ASCII if the cards look wrong.",
    ),
    Option("words", "Cards in words", _ON_OFF, "For a screen reader: ten of hearts."),
    Option(
        "confirm",
        "Ask before discard",
        {"risky": "when risky", "always": "always", "never": "never"},
        "Risky is throwing a wild card or one that a meld needs, or keeping cards that could go.",
    ),
    Option(
        "sort", "Sort cards", {"rank": "by rank", "suit": "by suit"}, "The order of your cards."
    ),
    Option("bell", "Bell", _ON_OFF, "It rings when the table waits for you."),
    Option("motion", "Motion", _ON_OFF, "Cards that move, and a sparkle when someone goes out."),
    Option("mouse", "Mouse", _ON_OFF, "Turn it off to select and copy text anywhere."),
    Option("muted", "Chat", {False: "shown", True: "muted"}, "Muting hides what others say."),
)

# The preferences that mean nothing in each kind of front end.
UNUSED_PREFS = {
    "screen": {"words"},
    "text": {"sort", "theme", "four_colour", "colour", "motion", "mouse"},
    "page": {"colour", "symbols", "words", "mouse"},
}
