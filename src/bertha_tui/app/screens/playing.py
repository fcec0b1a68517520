"""A table at which one holds cards: from keys and clicks to the client's actions."""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import partial
from typing import ClassVar

from msgspec.structs import replace
from textual.binding import Binding
from textual.dom import DOMNode

from bertha_core.client.action import ActionId
from bertha_core.client.outcomes import Choice, Choose, Confirm, Done, Outcome
from bertha_core.client.situation import Situation
from bertha_core.engine.cards import Card, label, rank_label
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol.views import HandMarks
from bertha_tui.app.gestures import Command
from bertha_tui.app.hand import HandCursor, hand_cards, progress_note
from bertha_tui.app.screens.base import Bindings
from bertha_tui.app.screens.prompts import prompt_for
from bertha_tui.app.screens.table_question import TableConfirmation, TableQuestion
from bertha_tui.app.screens.tabletop import Tabletop
from bertha_tui.app.spans import Target
from bertha_tui.app.state import AppState
from bertha_tui.app.table.scene import (
    CardTarget,
    DiscardTarget,
    MeldTarget,
    Scene,
    Sentence,
    StockTarget,
)

# J, Q, K and A are typed as they are printed, since q and a have other work.
_RANK_KEYS = {rank: rank for rank in "3456789"} | {"T": "0", "J": "J,j", "Q": "Q", "K": "K,k"}
_RANK_KEYS |= {"A": "A,1"}

TURN: Bindings = [
    Binding("d", "do('draw_stock')", "draw", tooltip="Draw from the stock"),
    Binding("t", "do('draw_discard')", "take", tooltip="Take the discard"),
    Binding("right", "move(1)", "move", key_display="←→", tooltip="Move along your cards"),
    Binding("left", "move(-1)", show=False),
    Binding("home", "point(0)", show=False),
    Binding("end", "point(-1)", show=False),
    Binding(
        "2", "rank('2')", show=False, key_display="2-9", tooltip="Jump to a rank; 0 J Q K A too"
    ),
    *(Binding(keys, f"rank({rank!r})", show=False) for rank, keys in _RANK_KEYS.items()),
    Binding("x", "do('discard')", "discard", tooltip="Discard"),
    Binding("m", "do('meld')", "meld", tooltip="Make a meld"),
    Binding("a", "do('add')", "add", tooltip="Add to a meld"),
    Binding("w", "do('swap')", "swap", tooltip="Swap for a wild card"),
    Binding("l", "do('lay_best')", "best lay", tooltip="Best lay"),
    Binding("enter", "do('lay')", "lay", tooltip="Lay the tray"),
    Binding("enter", "offer", show=False, tooltip="List what you can do"),
    Binding("escape", "close_tracker", show=False),
    Binding("escape", "unpick", show=False),
    Binding("u,escape", "do('take_back')", "take back", tooltip="Take back"),
    Binding("space", "pick", show=False, tooltip="Pick or unpick a card"),
    Binding("h", "do('hint')", "hint", tooltip="Hint, or review of a deal"),
]
TIDYING: Bindings = [
    Binding("o", "do('sort')", show=False, tooltip="Sort by suit or by rank"),
    Binding("g", "do('group')", show=False, tooltip="Group by the best plan"),
    Binding(
        "less_than_sign,shift+left",
        "shift(-1)",
        show=False,
        key_display="<",
        tooltip="Shift a card left",
    ),
    Binding(
        "greater_than_sign,shift+right",
        "shift(1)",
        show=False,
        key_display=">",
        tooltip="Shift a card right",
    ),
]
_WITH_CARDS = ("move", "point", "rank", "pick", "shift")
# The moves that are made with the picked cards, or else with the one under the cursor.
_CARD_MOVES = ("discard", "meld", "add", "swap")


class PlayingScreen(Tabletop):
    FIRST_KEYS = ("d", "t", "right", "x", "l", "enter", "h", "q")
    HARMLESS = frozenset({"scroll", "move", "point", "rank", "unpick"})
    NOT_IN_MENU: ClassVar[frozenset[str]] = frozenset({"scroll", "move", "rank", "offer"})
    MENU_SECTIONS: ClassVar[dict[str, str]] = {"leave": "you", "pick": "cards", "shift": "cards"}

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.hand, self.client.old_hand_marks = HandCursor(self.client.old_hand_marks), HandMarks()
        self.question: TableQuestion | None = None
        self._mounted_question: TableQuestion | None = None
        self._known: tuple[object, ...] = ()
        self._deal = self.play.deal
        self._fits: dict[Card, frozenset[int]] = {}
        self._legal: set[str] = set()

    @property
    def keyboard_owner(self) -> DOMNode:
        return self.question or super().keyboard_owner

    async def follow(self) -> None:
        await super().follow()
        self._follow_client()
        self.client.hand_marks = HandMarks(self.hand.cards, self.hand.index, self.hand.picked)
        if self._mounted_question is not self.question:
            if self._mounted_question:
                self.set_focus(None)
                await self._mounted_question.remove()
            if self.question:
                await self.mount(self.question)
                self.set_focus(self.question, scroll_visible=False)
            self._mounted_question = self.question

    def _follow_client(self) -> None:
        """Most keys change nothing in the client, so its answers are kept until something does."""
        client = self.client
        known = client.view, client.outlook, client.prefs, client.profile, client.has_slip
        if known == self._known:
            return
        if self.play.deal != self._deal:
            self._deal, self.hand = self.play.deal, HandCursor()
        self._known, self._fits = known, {}
        self.hand.follow(client.hand if self.play.in_play else ())
        self._legal = {each.id for each in client.actions(self.hand.cards) if not each.why_not}
        if self.play.drawn:  # The whole hand is seldom a meld, but some of it may be.
            self._legal.add("meld")
        if self.question and not self.question.dialog.stands():
            self.question = None
            self.state.tell("The table has moved on, so that question has gone.")

    def situation(self) -> Situation:
        return self.client.situation(self.hand.picked_cards)

    def prompt(self) -> Sentence:
        if self.question:
            return self.question.prompt()
        return prompt_for(self, self.situation())

    def scene(self) -> Scene:
        client, hand = self.client, self.hand
        scene = replace(super().scene(), prompt=self.prompt())
        if self.question:
            scene = replace(scene, choices=self.question.choices())
        if not (hand.cards and client.position):
            return scene
        return replace(
            scene,
            hand=hand_cards(client, hand),
            cursor=hand.index,
            staged=client.position.melds if client.table.tray else None,
            fits=self.fits(),
            progress=progress_note(client),
        )

    def fits(self) -> frozenset[int]:
        """The melds that the card under the cursor fits."""
        if (card := self.hand.card) not in self._fits:
            self._fits[card] = self.client.fits(card)
        return self._fits[card]

    def can(self, id: ActionId) -> bool:
        """Whether it can be done with any card, so that the footer is still as the cursor moves."""
        return id in self._legal

    def cards_for(self, id: ActionId) -> Sequence[Card]:
        hand = self.hand
        if id not in _CARD_MOVES or not hand.cards:
            return ()
        if not hand.picked or (id == "discard" and len(hand.picked) > 1):
            return (hand.card,)
        return hand.picked_cards

    def allows(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in _WITH_CARDS:
            return bool(self.hand.cards)
        if action == "unpick":
            return bool(self.hand.picked)
        if action == "offer":
            now = self.situation()
            return now.yours or any(self.can(id) for id in now.suggested)
        return super().allows(action, parameters)

    def is_harmless(self, command: Command) -> bool:
        only_shows = command.args in (("hint",), ("review",), ("review_game",))
        return only_shows or super().is_harmless(command)

    def subject(self, action: str) -> Hashable:
        if self.question:
            return self.question.dialog.question
        return self.situation().kind == "vote" if action == "offer" else super().subject(action)

    def action_for(self, target: Target) -> str | None:
        if self.question:
            return self.question.action_for(target)
        if self.line:
            return None
        match target:
            case CardTarget(index):
                return f"pick({index})"
            case StockTarget():
                return "do('draw_stock')"
            case DiscardTarget():
                return "do('discard')" if self.play.drawn else "do('draw_discard')"
            case MeldTarget(index):
                return f"add_to({index})"
        return super().action_for(target)

    def before_command(self, command: Command) -> None:
        """A hint stays while the cursor is taken to the card that it names."""
        message = self.state.message
        if command.name not in _WITH_CARDS or (message and message.is_refusal):
            self.state.message = None

    async def present(self, outcome: Outcome | None) -> None:
        self.question = None
        if isinstance(outcome, Choose) and outcome.at_table:
            self.question = TableQuestion(outcome, self.present)
        elif isinstance(outcome, Confirm):
            self.question = TableConfirmation(outcome, self.present)
        elif outcome:
            if isinstance(outcome, Done) and outcome.card:
                self.hand.point_at(outcome.card)
                self.hand.picked = frozenset()
            await super().present(outcome)

    def action_move(self, by: int) -> None:
        self.hand.step(by)

    def action_point(self, index: int) -> None:
        self.hand.index = index % len(self.hand.cards)

    def action_rank(self, rank: str) -> None:
        if not self.hand.next_of_rank(rank):
            raise Refusal("no_card", f"You hold no {rank_label(rank)}.")

    def action_pick(self, index: int | None = None) -> None:
        if index is not None:
            self.hand.index = index
        self.hand.toggle_pick()

    def action_unpick(self) -> None:
        self.hand.picked = frozenset()

    async def action_shift(self, by: int) -> None:
        self.hand.shift(by)
        held = Counter(self.play.hand)
        in_tray = held - Counter(self.hand.cards)
        shown = [card for card in self.hand.cards if card in held]
        await self.client.arrange([*shown, *in_tray.elements()])

    async def action_add_to(self, meld: int) -> None:
        cards = self.cards_for("add")
        await self.present(await self.client.choose(("add", "swap"), cards, meld=meld))

    async def action_offer(self) -> None:
        """All that Enter and the arrows need, for a keyboard that has none of our letters."""
        await self.client.await_outlook()
        ids = self.situation().suggested
        actions = self.client.actions(self.cards_for("meld"))
        if self.situation().kind != "vote":
            ids += tuple(action.id for action in actions if action.section == "turn")
        choices = [choice for id in dict.fromkeys(ids) if (choice := self._choice(id))]
        if self.can("meld"):
            verb = "Unpick" if self.hand.index in self.hand.picked else "Pick"
            choices.append(Choice(f"{verb} {label(self.hand.card)}", self._pick))
        choices.append(Choice("Something else", self._open_menu))
        view = self.client.view
        choose = Choose("What now?", tuple(choices), True, stands=lambda: self.client.view == view)
        await self.present(choose)

    def _choice(self, id: ActionId) -> Choice | None:
        cards = self.cards_for(id)
        legal = [each for each in self.client.actions(cards) if each.id == id and not each.why_not]
        if not legal:
            return None
        binding = self.binding_for(id)
        is_exact = len(legal) == 1 and id not in ("add", "meld")
        text = legal[0].label if is_exact or not binding else binding.tooltip
        return Choice(text, partial(self.client.choose, id, cards))

    async def _pick(self) -> Outcome:
        self.hand.toggle_pick()
        return Done()

    async def _open_menu(self) -> Outcome:
        await self.action_menu()
        return Done()
