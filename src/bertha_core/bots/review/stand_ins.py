"""A person answers only for their own moves, and not for those of a bot that stood in."""

from collections.abc import Collection, Iterable, Sequence
from statistics import fmean

from msgspec.structs import replace

from bertha_core.bots.review.game import game_review
from bertha_core.bots.review.grading import summary
from bertha_core.bots.review.results import DealReview, GameReview, SeatReview
from bertha_core.engine.moves import NextDeal, Play, Step

# By deal and seat: for each of that seat's moves, in order, whether it was a stand-in's.
ByBot = dict[tuple[int, int], list[bool]]

# Where no choice was the player's, the accuracy is the bot's, and these words say so.
_ALL_A_BOTS = {"accuracy_words": "by a bot", "verdict": "A bot played these cards."}


def by_deal_and_seat(steps: Iterable[Step], stood_in: Collection[int]) -> ByBot:
    """`stood_in` has the places among the steps of a stand-in's moves."""
    deal, by_bot = 1, ByBot()
    for number, step in enumerate(steps):
        if isinstance(step, NextDeal):
            deal += 1
        elif isinstance(step, Play):
            by_bot.setdefault((deal, step.seat), []).append(number in stood_in)
    return by_bot


def own_part_of_deal(deal: DealReview, by_bot: ByBot) -> DealReview:
    flags = by_bot.get((deal.deal, deal.seat), [])
    if not any(flags):
        return deal
    own = tuple(each for each, flag in zip(deal.decisions, flags, strict=True) if not flag)
    if not own:
        return replace(deal, decisions=(), **_ALL_A_BOTS)
    return replace(deal, decisions=own, **summary(own, deal.luck, deals=1, won=deal.won))


def own_part_of_game(
    names: Sequence[str], deals: Sequence[DealReview], by_bot: ByBot
) -> GameReview:
    whole = game_review(names, [own_part_of_deal(deal, by_bot) for deal in deals])
    played = {seat for _, seat in by_bot}
    seats = (
        _all_by_bot(each) if seat in played and not each.decisions else each
        for seat, each in enumerate(whole.seats)
    )
    return replace(whole, seats=tuple(seats))


def _all_by_bot(seat: SeatReview) -> SeatReview:
    accuracy = round(fmean(deal.accuracy for deal in seat.deals), 1)
    return replace(seat, accuracy=accuracy, **_ALL_A_BOTS)
