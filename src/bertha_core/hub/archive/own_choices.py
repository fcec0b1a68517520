"""Taking a stand-in's moves out of a review: a person answers only for their own."""

from collections.abc import Sequence
from statistics import fmean

from msgspec.structs import replace

from bertha_core.bots.review import DealReview, GameReview, SeatReview, game_review
from bertha_core.bots.review.grading import summary
from bertha_core.store.stand_ins import ByBot

# Where no choice was the player's, the accuracy is the bot's, and these words say so.
_NOT_YOURS = {"accuracy_words": "by a bot", "verdict": "It was not you: a bot played your cards."}


def of_deal(deal: DealReview, by_bot: ByBot) -> DealReview:
    flags = by_bot.get((deal.deal, deal.seat), [])
    if not any(flags):
        return deal
    own = tuple(each for each, flag in zip(deal.decisions, flags, strict=True) if not flag)
    if not own:
        return replace(deal, decisions=(), **_NOT_YOURS)
    return replace(deal, decisions=own, **summary(own, deal.luck, deals=1))


def of_game(names: Sequence[str], deals: Sequence[DealReview], by_bot: ByBot) -> GameReview:
    review = game_review(names, [of_deal(deal, by_bot) for deal in deals])
    played = {seat for _, seat in by_bot}
    seats = (
        _all_by_bot(each) if seat in played and not each.decisions else each
        for seat, each in enumerate(review.seats)
    )
    return replace(review, seats=tuple(seats))


def _all_by_bot(seat: SeatReview) -> SeatReview:
    accuracy = round(fmean(deal.accuracy for deal in seat.deals), 1)
    return replace(seat, accuracy=accuracy, **_NOT_YOURS)
