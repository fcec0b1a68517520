"""From a player's keys to their moves."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from bertha_core.client.tray import Tray
from bertha_core.engine.cards import is_two, label
from bertha_core.engine.laying import Position
from bertha_core.engine.melds import meld_text
from bertha_core.engine.moves import Add, Discard, Draw, Lay, Swap
from bertha_core.engine.options import adds_for, melds_from, swaps_for
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.view import View
from bertha_core.protocol.requests import Arrange, Request
from bertha_core.protocol.views import TableView
from bertha_tui.app.adviser import Adviser
from bertha_tui.app.holding import Holding, Slot
from bertha_tui.app.visit import Visit

_CARRY = {"<": -1, ",": -1, "shift+left": -1, ">": 1, ".": 1, "shift+right": 1}
_STEP = {"left": -1, "up": -1, "right": 1, "down": 1}


class Option(NamedTuple):
    label: str
    lay: Lay
    meld: int | None = None


class Choice(NamedTuple):
    """Cards that fit in more than one way. The player chooses, never the game."""

    question: str
    slots: list[Slot]
    options: list[Option]
    chosen: int = 0


class PendingDiscard(NamedTuple):
    """A discard that is waiting for a yes."""

    question: str
    slot: Slot


class Turn:
    def __init__(
        self,
        visit: Visit,
        view: TableView,
        send: Callable[[Request], Awaitable[object]],
        adviser: Adviser,
    ) -> None:
        assert view.play
        self.play: View = view.play
        self.holding, self.tray, self.adviser = Holding(view.order), Tray(), adviser
        self.choice: Choice | None = None
        self.doubt: PendingDiscard | None = None
        self._visit, self._send, self._coach = visit, send, view.coach

    @property
    def position(self) -> Position:
        """As it would be with the tray's cards in their places."""
        return self.tray.applied(self.play.position)

    def follow(self, view: TableView) -> None:
        assert view.play
        before, self.play, self._coach = self.play, view.play, view.coach
        if before.deal != self.play.deal:
            self.holding = Holding()
        if (before.deal, len(before.log)) != (self.play.deal, len(self.play.log)):
            self.tray.clear()
            self.choice = self.doubt = None
        self.adviser.consider(self.play.position if view.coach and self.play.in_play else None)
        self._show()

    async def press(self, key: str) -> bool:
        """False if the key is not one of a turn's."""
        if self.doubt:
            slot, self.doubt = self.doubt.slot, None
            if key == "y":
                await self._discard(slot)
            return True
        if self.choice:
            self._choose(self.choice, key)
            return True
        return await self._arrange(key) or await self._move(key)

    async def _arrange(self, key: str) -> bool:
        """What can be done at any time, also while waiting."""
        holding = self.holding
        if key in ("left", "right"):
            holding.step(_STEP[key])
        elif key in ("home", "end"):
            holding.cursor = 0 if key == "home" else len(holding.shown) - 1
        elif key == " " or key.startswith("card:"):
            holding.cursor = int(key.partition(":")[2] or holding.cursor)
            holding.current.picked ^= True
        elif key == "escape" and holding.picked:
            holding.unpick()
        elif key in _CARRY or key in ("o", "g"):
            await self._reorder(key)
        else:
            return False
        return True

    async def _reorder(self, key: str) -> None:
        holding, visit = self.holding, self._visit
        if key == "g":
            holding.group((await self.adviser.outlook()).groups)
        elif key == "o":
            if not holding.by_hand:
                await visit.prefer(sort="suit" if visit.prefs.sort == "rank" else "rank")
            holding.sort()
        else:
            holding.carry(_CARRY[key])
        self._show()
        await self._send(Arrange(holding.order if holding.by_hand else ()))

    async def _move(self, key: str) -> bool:
        if key == "pile":
            key = "t" if self.play.phase == "draw" else "x"
        if key in ("d", "t"):
            await self._send(Draw("stock" if key == "d" else "discard"))
        elif key in ("u", "backspace", "escape") and self.tray:
            self.tray.take_back()
            self._show()
        elif key == "enter" and self.tray:
            await self._send(self.tray.lay)
        elif key in ("m", "a", "w", "l", "x") or key.startswith("meld:"):
            self._check_drawn()
            if key == "m":
                self._meld()
            elif key == "l":
                await self._best_lay()
            elif key == "x":
                await self._ask_to_discard()
            else:
                self._place(key)
        else:
            return False
        return True

    def _check_drawn(self) -> None:
        if not self.play.your_turn:
            raise Refusal("not_your_turn", "It is not your turn yet.")
        if self.play.phase == "draw":
            raise Refusal("draw_first", "Draw first: d for the stock, or t to take the discard.")

    def _meld(self) -> None:
        slots = self.holding.picked
        if len(slots) < 3:
            raise Refusal("too_few", "Pick three or more cards with space, then press m.")
        melds = melds_from([slot.card for slot in slots], self.play.rules)
        options = [Option(f"{meld.kind} {meld_text(meld)}", Lay(melds=(meld,))) for meld in melds]
        self._offer("Which meld do you mean?", slots, options)

    def _place(self, key: str) -> None:
        """Add a card to a meld, or swap it for a two. A click on a meld means that meld."""
        only = int(key.partition(":")[2]) if key.startswith("meld:") else None
        if key == "w" and not self.play.rules.swap_twos:
            raise Refusal("bad_swap", "At this table a two stays where it was laid.")
        if key == "a" and not (self.position.down or self.tray.lay.melds):
            raise Refusal("not_down", "You can add to melds once you are down. Meld first, with m.")
        slots = self.holding.picked or [self.holding.current]
        for slot in slots:
            adds = adds_for(self.position, slot.card) if key != "w" else []
            swaps = swaps_for(self.position, slot.card) if key != "a" else []
            places: list[Add | Swap] = [*adds, *swaps]
            if options := [self._option(each) for each in places if only in (None, each.meld)]:
                self._offer(f"Where does {label(slot.card)} go?", [slot], options)
                if self.holding.picked and not self.choice and key != "w":
                    self._place_the_rest(key)
                return
        fault = (
            "stands for no other player's two" if key == "w" else "fits no meld that you may add to"
        )
        if only is not None:
            fault = f"does not fit meld {only + 1}"
        raise Refusal("no_fit", f"{label(slots[0].card)} {fault}.")

    def _place_the_rest(self, key: str) -> None:
        if any(adds_for(self.position, slot.card) for slot in self.holding.picked):
            self._place(key)

    def _option(self, place: Add | Swap) -> Option:
        meld = f"{place.meld + 1}: {meld_text(self.position.melds[place.meld])}"
        if isinstance(place, Swap):
            return Option(f"swap for the two in {meld}", Lay(swaps=(place,)), place.meld)
        where = f"{place.end} end of run" if place.end else "set"
        return Option(f"{where} {meld}", Lay(adds=(place,)), place.meld)

    def _offer(self, question: str, slots: list[Slot], options: list[Option]) -> None:
        if len(options) == 1:
            self._stage(slots, options[0].lay)
        else:
            self.choice = Choice(question, slots, options)

    def _choose(self, choice: Choice, key: str) -> None:
        clicked = [n for n, each in enumerate(choice.options) if key == f"meld:{each.meld}"]
        if key.startswith("option:"):
            clicked = [int(key.partition(":")[2])]
        if key in _STEP:
            self.choice = choice._replace(chosen=(choice.chosen + _STEP[key]) % len(choice.options))
        elif key in ("enter", " ") or len(clicked) == 1:
            self.choice = None
            self._stage(choice.slots, choice.options[(clicked or [choice.chosen])[0]].lay)
        elif key in ("escape", "u", "n"):
            self.choice = None

    def _stage(self, slots: list[Slot], lay: Lay) -> None:
        if len(lay.cards) >= len(self.holding.shown):
            raise Refusal("nothing_to_discard", "Every turn ends with a discard, so keep one card.")
        self.tray.put(self.play.position, lay)
        self.holding.let_go(slots)
        self._show()

    async def _best_lay(self) -> None:
        outlook = await self.adviser.outlook()
        if not outlook.lay:
            why = "Nothing can be laid." if self.position.down else "You cannot go down yet."
            raise Refusal("no_lay", why + " Choose a card and press x to discard it.")
        self.tray.clear()
        self.tray.put(self.play.position, outlook.lay)
        self.holding.unpick()
        self._show()

    async def _ask_to_discard(self) -> None:
        if self.tray:
            raise Refusal("tray", "First press Enter to lay the tray, or u to take it back.")
        picked, confirm = self.holding.picked, self._visit.prefs.confirm
        slot = picked[0] if len(picked) == 1 else self.holding.current
        risk = ""
        if len(self.holding.shown) > 1 and confirm != "never":
            if is_two(slot.card):
                risk = "It is wild. "
            elif self._coach and slot.card in (await self.adviser.outlook()).layable:
                risk = "It could be laid. "
        if risk or confirm == "always":
            self.doubt = PendingDiscard(f"Discard {label(slot.card)}? {risk}y yes, n no.", slot)
        else:
            await self._discard(slot)

    async def _discard(self, slot: Slot) -> None:
        await self._send(Discard(slot.card))
        self.holding.let_go([slot])
        self.holding.unpick()

    def _show(self) -> None:
        self.holding.hold(self.play.hand, self.play.drawn, self._visit.prefs.sort)
        self.holding.show(self.position.hand)
