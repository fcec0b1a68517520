"""Opening a table, or changing one that has not started."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

from msgspec.structs import asdict, replace

from bertha_core.bots.levels import LEVELS, Level
from bertha_core.engine.contracts import CONTRACTS
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import MAX_SEATS, MIN_SEATS, PRESETS, Rules, in_words, preset_name
from bertha_core.protocol.requests import AddBot, Configure, Create
from bertha_tui.app.menu import Item, Menu, cycled
from bertha_tui.app.visit import Visit
from bertha_tui.app.widgets.bars import Heading

_PACES = {0.0: "at once", 1.0: "brisk", 2.0: "steady", 4.0: "slow"}
_CLOCKS = (0, 30, 60, 120, 300)
# For each house rule: its label, and a word for each of its values.
_HOUSE_RULES: dict[str, tuple[str, dict[Any, str]]] = {
    "first_turn_out": ("Out on a first turn", {True: "yes", False: "no"}),
    "adjacent_twos": ("Twos side by side", {True: "yes", False: "no"}),
    "swap_twos": ("Swap for a two", {False: "no", True: "yes"}),
    "add_to": ("Add to", {"any": "any meld", "own": "your own"}),
    "ace_low": ("Aces", {True: "low or high", False: "high only"}),
    "winner": ("Winner", {"first": "first done", "lowest": "low score"}),
}


def pace_items(
    pace: float, clock: int, coach: bool, change: Callable[[Configure], Awaitable[None]]
) -> list[Item]:
    """The settings that a table can still change in the middle of a game."""
    return [
        Item(
            "Coach",
            value="on" if coach else "off",
            change=lambda _: change(Configure(coach=not coach)),
            about="Hints, the best lay and how far you are from your hand, for everyone.",
        ),
        Item(
            "Bots' pace",
            value=_PACES.get(pace, f"{pace:g}s"),
            change=lambda step: change(Configure(pace=cycled(list(_PACES), pace, step))),
            about="How long a bot takes over its turn.",
        ),
        Item(
            "Turn clock",
            value=f"{clock}s" if clock else "off",
            change=lambda step: change(Configure(clock=cycled(_CLOCKS, clock, step))),
            about="A bot stands in for a player who presses no key for this long.",
        ),
    ]


class TableForm(Menu):
    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        view, player = visit.view, visit.session.player
        self._opening = view is None
        self.rules = view.rules if view else (player and player.last_rules) or Rules()
        self._table = Create()
        if view:
            self._table = Create(
                len(view.chairs), None, view.private, view.pace, view.coach, view.clock
            )
        self._bots = 0
        self._level: Level = "normal"

    def heading(self) -> Heading:
        return Heading("Open a table" if self._opening else "Change the table")

    def items(self) -> list[Item]:
        table, words = self._table, in_words(self.rules)
        done = "Open the table" if self._opening else "Use these rules"
        items = [
            Item(done, self._done, about="Or go down the list and change things first."),
            Item("Seats", value=str(table.seats), change=self._seats, about="Three to five play."),
        ]
        if self._opening:
            bots = "Seats that are still empty at the start get bots too."
            items += [
                Item("Bots", value=str(self._bots), change=self._count_bots, about=bots),
                Item("Bots' skill", value=self._level, change=self._skill, about=bots),
            ]
        if self.visit.public_address:
            private = "A private table is not listed: it takes the code to join or watch."
            value = "yes" if table.private else "no"
            items.append(Item("Private", value=value, change=self._privacy, about=private))
        hands = "all ten" if len(self.rules.contracts) == 10 else _numbers(self.rules.contracts)
        return [
            *items,
            Item(
                "Preset",
                value=preset_name(self.rules) or "your own",
                change=self._preset,
                about="A preset sets the rules below. Quick is about half an hour.",
            ),
            Item("Hands", self._pick_hands, value=hands, about="Enter chooses which are played."),
            *(
                Item(
                    label,
                    value=values[getattr(self.rules, key)],
                    change=partial(self._rule, key),
                    about=words[key],
                )
                for key, (label, values) in _HOUSE_RULES.items()
            ),
            *pace_items(table.pace, table.clock, table.coach, self._change),
        ]

    async def _done(self) -> None:
        table = replace(self._table, rules=asdict(self.rules))
        if not self._opening:
            await self.visit.ask(Configure(**asdict(table)))
            await self.back()
            return
        await self.visit.ask(table)
        for _ in range(self._bots):
            await self.visit.ask(AddBot(self._level))

    async def _change(self, change: Configure) -> None:
        given = {key: value for key, value in asdict(change).items() if value is not None}
        self._table = replace(self._table, **given)

    async def _seats(self, step: int) -> None:
        seats = cycled(range(MIN_SEATS, MAX_SEATS + 1), self._table.seats, step)
        self._table, self._bots = replace(self._table, seats=seats), min(self._bots, seats - 1)

    async def _count_bots(self, step: int) -> None:
        self._bots = (self._bots + step) % self._table.seats

    async def _skill(self, step: int) -> None:
        self._level = cycled(LEVELS, self._level, step)

    async def _privacy(self, _: int) -> None:
        self._table = replace(self._table, private=not self._table.private)

    async def _preset(self, step: int) -> None:
        self.rules = cycled(list(PRESETS.values()), self.rules, step)

    async def _rule(self, key: str, step: int) -> None:
        value = cycled(list(_HOUSE_RULES[key][1]), getattr(self.rules, key), step)
        self.rules = replace(self.rules, **{key: value})

    async def _pick_hands(self) -> None:
        await self.navigator.open_page(_Hands(self))


class _Hands(Menu):
    HEADING = "Which hands?"

    def __init__(self, form: TableForm) -> None:
        super().__init__(form.visit)
        self._form = form

    def items(self) -> list[Item]:
        return [
            Item(
                f"{number:>2} {contract.brief}",
                value="play" if number in self._form.rules.contracts else "skip",
                change=partial(self._toggle, number),
                about="Each hand adds ten or fifteen minutes. Esc when you are done.",
            )
            for number, contract in CONTRACTS.items()
        ]

    async def _toggle(self, number: int, _: int) -> None:
        chosen = tuple(sorted({*self._form.rules.contracts} ^ {number}))
        if not chosen:
            raise Refusal("bad_rules", "A game needs at least one hand.")
        self._form.rules = replace(self._form.rules, contracts=chosen)


def _numbers(contracts: Sequence[int]) -> str:
    return " ".join(map(str, contracts))
