"""What a front end holds: the state, what can be done in it, and doing it."""

from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bertha_core.client.action import Action, ActionId
from bertha_core.client.flows.account import account_actions
from bertha_core.client.flows.family import claim_text, family_actions
from bertha_core.client.flows.guide import Tutorial, guide_actions
from bertha_core.client.flows.history import game_review, history_actions
from bertha_core.client.flows.lobby import lobby_actions
from bertha_core.client.flows.pad import pad_actions
from bertha_core.client.flows.replay import Replay
from bertha_core.client.flows.review import Playback
from bertha_core.client.flows.rulebooks import rulebook_actions
from bertha_core.client.flows.slow_games import slow_actions
from bertha_core.client.flows.table import any_table_actions, game_actions
from bertha_core.client.flows.turn import hand_actions, turn_actions
from bertha_core.client.flows.votes import vote_actions
from bertha_core.client.flows.waiting import waiting_actions
from bertha_core.client.outcomes import Ask, Choice, Choose, Confirm, Dialog, Done, Outcome, Trail
from bertha_core.client.public_address import PublicAddress
from bertha_core.client.situation import Situation, situation
from bertha_core.client.state import ClientState, FrontEnd, Update
from bertha_core.client.status import next_game
from bertha_core.client.trail import traced
from bertha_core.engine.cards import Card
from bertha_core.engine.legal_moves import why_not_there
from bertha_core.engine.melds import End
from bertha_core.engine.moves import Lay
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol.events import ANALYSED
from bertha_core.protocol.requests import Link
from bertha_core.protocol.views import Bookmark, HandMarks

TABLE_CHANGED = "The table has changed since you chose that, so nothing was done."
CANNOT_NOW = "That cannot be done just now."
# Whether these are offered, or asked about, depends on what the coach sees.
_NEED_THE_COACH: set[ActionId] = {"discard", "lay_best"}
_MOST_CACHED = 50
_TRAY_STEPS_KEPT = 20


class Client(ClientState):
    """One person's game. An action is done only while it is still offered as they saw it."""

    def __init__(self, link: Link, address: PublicAddress | None, front_end: FrontEnd) -> None:
        super().__init__(link, address, front_end)
        # Whether this is a person, whose place is kept. A program comes back as it sees fit.
        self.keeps_bookmark = False
        # As the screen has them now, and as they were when the line dropped.
        self.hand_marks = self.old_hand_marks = HandMarks()
        self._dialog: Dialog | None = None
        self._typed: dict[str, str] = {}
        self._review_asked_for = ""
        self._cached_for: tuple[object, ...] = ()
        self._cached: dict[tuple[tuple[Card, ...], Lay], list[Action]] = {}

    async def catch_up(self) -> Update:
        update = await super().catch_up()
        with suppress(Refusal):  # Such as a server that is stopping.
            await self._fetch_reviews(update)
        if self.keeps_bookmark:
            self._link.keep_bookmark(self._here())
        return update

    async def _fetch_reviews(self, update: Update) -> None:
        """A person's game is reviewed as it ends. Only one who waits for that is told of it."""
        view, is_made = self._view, ANALYSED in update.events
        if is_made and isinstance(self.local, Replay):
            await self.local.fetch_review(self)
        if self.keeps_bookmark and not (self.local or self._dialog):
            update.messages = [each for each in update.messages if each != ANALYSED]
        is_over = self.keeps_bookmark and view and view.phase == "over" and view.you is not None
        if view and is_over and (is_made or self._review_asked_for != view.game):
            self._review_asked_for = view.game
            await game_review(self, view)

    def note_dialog(self, dialog: Dialog | None, typed: str = "") -> None:
        """The dialog that the front end has on show, and any half-typed answer, to come back to."""
        self._dialog = dialog
        self._typed = {dialog.question: typed} if typed and isinstance(dialog, Ask) else {}
        if self.keeps_bookmark or (dialog and not self.is_attending):
            self._link.keep_bookmark(self._here())

    def traced(self, action: str, outcome: Outcome) -> Outcome:
        """Start the trail by which this dialog, and those that come of it, are come back to."""
        return traced(outcome, Trail(action, lambda: self.changes_made))

    def quit(self) -> None:
        """The person has chosen to go, so their next visit starts afresh."""
        self._link.keep_bookmark(None)

    def _here(self) -> Bookmark:
        view = self._view
        trail = self._dialog.trail if self._dialog and self._dialog.stands() else None
        return Bookmark(
            self.front_end,
            table=view.table if view else None,
            deal=view.deal if view else 0,
            watching=view is not None and view.you is None,
            local=self.local.mark() if self.local else None,
            dialog=trail.action if trail else None,
            steps=trail.steps if trail else (),
            typed=self._typed,
            chat_draft=self.chat_draft,
            hand=self.hand_marks,
        )

    def situation(self, picked: Sequence[Card] = (), tray: Lay | None = None) -> Situation:
        """What the table waits for, and the sentence that says so."""
        if isinstance(self.local, Playback | Tutorial):
            return self.local.situation()
        if self.claim:
            return Situation("vote", claim_text(self.claim), ("vote_yes", "vote_no"), yours=True)
        view, tray = self.view, self.tray if tray is None else tray
        return situation(view, tray, tuple(picked), self.outlook, next_game(self.tables, view))

    def actions(self, picked: Sequence[Card] = (), tray: Lay | None = None) -> list[Action]:
        """Every action, with these cards picked. One that cannot be done has a `why_not`."""
        coach = self.local and self.local.chart, self.has_slip
        state = self.view, self.local, coach, self.outlook, self.prefs, self.tables, self.profile
        if state != self._cached_for or len(self._cached) > _MOST_CACHED:
            self._cached_for, self._cached = state, {}
        key = tuple(picked), self.tray if tray is None else tray
        if key not in self._cached:
            self._cached[key] = all_actions(self, *key)
        return self._cached[key]

    def legal(self, *ids: ActionId, picked: Sequence[Card] = ()) -> list[Action]:
        """The actions with these ids that can be done just now."""
        return [each for each in self.actions(picked) if each.id in ids and not each.why_not]

    def still_offered(self, action: Action) -> Action | None:
        """This action as it is offered now, or None if the table has moved on."""
        try:
            return next((each for each in self.actions(action.picked) if each == action), None)
        except Refusal:  # Its picked cards have left the hand.
            return None

    async def choose(
        self,
        id: ActionId | tuple[ActionId, ...],
        picked: Sequence[Card] = (),
        *,
        meld: int | None = None,
        end: End | None = None,
        seat: int | None = None,
    ) -> Outcome:
        """Do the one action that fits, or ask which if several do, or say why none does."""
        ids = (id,) if isinstance(id, str) else id
        if _NEED_THE_COACH.intersection(ids):
            await self.await_outlook()

        def fits(action: Action) -> bool:
            at_end = end is None or action.end in (None, end)
            return meld in (None, action.meld) and seat in (None, action.seat) and at_end

        async def run(action: Action) -> Outcome:
            outcome = await self.do(action)
            rest = tuple((Counter(picked) - Counter(action.cards)).elements())
            if action.meld is not None and rest and any(map(fits, self.legal(*ids, picked=rest))):
                return await self.choose(ids, rest, meld=meld, end=end, seat=seat)
            return outcome

        named = [action for action in self.actions(picked) if action.id in ids]
        fitting = list(filter(fits, named))
        if not (legal := [action for action in fitting if not action.why_not]):
            if named and named[0].id == "add" and not fitting and meld is not None and picked:
                self._refuse_add(picked[0], meld, end)
            reasons = (action.why_not for action in (*fitting, *named) if action.why_not)
            raise Refusal("not_now", next(reasons, CANNOT_NOW))
        if legal[0].meld is not None:  # Picked cards go to the table's melds one at a time.
            legal = [action for action in legal if action.cards == legal[0].cards]
        return await run(legal[0]) if len(legal) == 1 else self.ask_which(legal, run)

    def ask_which(
        self, among: list[Action], run: Callable[[Action], Awaitable[Outcome]] | None = None
    ) -> Choose:
        """The question that chooses one of these actions, and then does it or gives it to `run`."""
        run = run or self.do
        return Choose(
            among[0].which,
            tuple(Choice(each.label, partial(run, each), each.about, each.meld) for each in among),
            at_table=among[0].section == "turn",
            stands=lambda: any(map(self.still_offered, among)),
        )

    async def do(self, action: Action, *, confirmed: bool = False) -> Outcome:
        """Carry out an action. Refused if it has lapsed, as when a list moved under the cursor."""
        if action.why_not:
            raise Refusal("not_now", action.why_not)
        if action.id in _NEED_THE_COACH:
            await self.await_outlook()
        if not (current := self.still_offered(action)):
            raise Refusal("changed", TABLE_CHANGED)
        if current.confirm and not confirmed:
            yes = partial(self.do, current, confirmed=True)
            return Confirm(current.confirm, yes, stands=lambda: bool(self.still_offered(current)))
        if current.tray is not None:
            await self.keep_tray((*self.table.tray[-_TRAY_STEPS_KEPT:], current.tray))
        elif current.flow:
            outcome = self._only_here(await current.flow(self))
            return outcome if confirmed else self.traced(current.id, outcome)
        elif current.request:
            await self.request(current.request)
        return Done()

    def _only_here(self, outcome: Outcome) -> Outcome:
        """Make a dialog close when the person leaves the place where it was opened."""
        if isinstance(outcome, Done):
            return outcome
        place, stands = self.place, outcome.stands
        return replace(outcome, stands=lambda: self.place == place and stands())

    def _refuse_add(self, card: Card, meld: int, end: End | None) -> None:
        """If this player may add cards now, refuse with why this one does not fit there."""
        position, play = self.position, self.table.play
        if position and play and play.drawn and (position.down or self.tray.melds):
            raise Refusal("not_now", why_not_there(position, card, meld, end))


def all_actions(state: ClientState, picked: tuple[Card, ...], tray: Lay) -> list[Action]:
    """List every action for this state, with the likeliest first."""
    view, local, online = state.view, state.local, state.address is not None
    cards: list[Action] = []
    if view and view.play:
        cards = turn_actions(view, tray, picked, state.outlook, state.prefs)
        cards += hand_actions(view)
    if isinstance(local, Tutorial | Playback):
        own = local.actions(cards) if isinstance(local, Tutorial) else local.actions()
        close = Action("close", f"Close the {local.title.lower()}", flow=_close_local)
        return [*own, *guide_actions(view), close]
    if view and view.pad:
        own = [*pad_actions(view, view.pad), *guide_actions(view)]
        return [*own, *account_actions(state), *family_actions(state)]
    if view is None:
        found = list(lobby_actions(state.tables, online=online))
    elif view.play:
        found = [*cards, *vote_actions(view), *game_actions(view, view.play)]
    else:
        found = [*vote_actions(view), *waiting_actions(view)]
    found += slow_actions(view, state.tables)
    found += [*history_actions(state), *guide_actions(view)]
    found += [*rulebook_actions(view), *account_actions(state), *family_actions(state)]
    if view:
        found += any_table_actions(view)
    return found


async def _close_local(state: ClientState) -> Outcome:
    state.show_local(None)
    return Done()
