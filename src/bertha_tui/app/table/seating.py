"""From a scene to what each player's panel shows."""

from typing import NamedTuple

from bertha_core.client.narration import clockwise, duration, seat_status, who
from bertha_core.client.results import Ladder, ladder
from bertha_core.client.tracker import Latest, Spot, Tracker
from bertha_core.client.tray import staged_places
from bertha_core.engine.arranging import sorted_hand
from bertha_core.engine.cards import Card
from bertha_core.engine.contracts import Contract
from bertha_core.engine.melds import Meld
from bertha_core.protocol.views import Chair
from bertha_tui.app.table.melds import DrawnMeld, Mark
from bertha_tui.app.table.scene import Scene, Sentence


class SeatPlace(NamedTuple):
    """One panel. `status` has wordings from long to short, and `alert` makes them stand out."""

    number: int
    name: str
    is_you: bool
    on_turn: bool
    ladder: Ladder
    contract: Contract
    down: bool
    cards: int
    score: int
    status: tuple[str, ...]
    alert: bool
    taken: tuple[Card, ...]
    open_hand: tuple[Card, ...]
    melds: tuple[DrawnMeld, ...]
    progress: Sentence | None


def seats(scene: Scene, seen: Tracker, recent: Latest) -> list[SeatPlace]:
    """Everyone in the order of play, ending with you."""
    view, play = scene.view, scene.play
    melds = play.melds if scene.staged is None else scene.staged
    panels = []
    for number in clockwise(view, scene.near_seat):
        player, chair, is_you = play.seats[number], view.chairs[number], number == view.you
        alerts = _alerts(chair, seat_status(view, number), scene.now)
        shown = scene.open_hands[number] if scene.open_hands else player.left or ()
        panels.append(
            SeatPlace(
                number=number,
                name=who(view, number),
                is_you=is_you,
                on_turn=play.in_play and play.turn == number,
                ladder=ladder(play, number),
                contract=play.rules.contract(player.contract),
                down=player.down,
                cards=player.cards,
                score=player.score,
                status=alerts or _status(chair, deals=play.dealer == number),
                alert=bool(alerts),
                taken=() if is_you else seen.taken[number],
                open_hand=sorted_hand(shown, "rank"),
                melds=tuple(
                    _shown(scene, recent, index, meld)
                    for index, meld in enumerate(melds)
                    if meld.owner == number
                ),
                progress=scene.progress if is_you else None,
            )
        )
    return panels


def _alerts(chair: Chair, special: str, now: float) -> tuple[str, ...]:
    """What is unusual about a seat. `special` is the client's few words, such as for a holiday."""
    wordings: tuple[str, ...] = ()
    away = "away"
    if chair.away_since is not None and now:
        away = f"away {duration(now - chair.away_since)}"
    if chair.stand_in:
        wordings = f"{away}, a bot plays", "bot plays", "bot"
    elif chair.away:
        wordings = away, "away"
    if special and wordings:
        return f"{special}, {wordings[0]}", special, *wordings
    return (special,) if special else wordings


def _status(chair: Chair, *, deals: bool) -> tuple[str, ...]:
    if not chair.level:
        return ("dealer",) if deals else ()
    bot = f"{chair.level} bot"
    return (f"{bot}, dealer", bot, "bot") if deals else (bot, "bot")


def _shown(scene: Scene, recent: Latest, index: int, meld: Meld) -> DrawnMeld:
    places, laid = range(len(meld.cards)), scene.play.melds
    staged = staged_places(meld, laid[index] if index < len(laid) else None)
    fresh = set() if staged else {n for n in places if Spot(index, n) in recent.added}
    mark: Mark = ""
    if scene.choices and scene.choices.meld == index:
        return DrawnMeld(index, meld, ("cursor",) * len(places), "chosen")
    if index in scene.fits:
        mark = "fits"
    elif staged:
        mark = "tray"
    elif fresh or index in recent.melds:
        mark = "new"
    papers = tuple("staged" if n in staged else "fresh" if n in fresh else None for n in places)
    return DrawnMeld(index, meld, papers, mark)
