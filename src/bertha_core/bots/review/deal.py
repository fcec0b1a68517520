"""Judges one seat's finished deal, from that seat's view alone."""

from collections.abc import Sequence

from bertha_core.bots import expert
from bertha_core.bots.evaluator import Evaluator
from bertha_core.bots.expert import JudgedMove
from bertha_core.bots.review.grading import NEAR_TIE, grade, summary
from bertha_core.bots.review.luck import as_dealt, luck_of_the_draw, luck_of_the_hand
from bertha_core.bots.review.reasons import why_better, why_sound
from bertha_core.bots.review.results import DealReview, Decision
from bertha_core.bots.review.rewind import plays_seen
from bertha_core.engine.log import Discarded
from bertha_core.engine.moves import Discard, Draw
from bertha_core.engine.view import View
from bertha_core.solver import best_lay


def review_deal(view: View, names: Sequence[str]) -> DealReview:
    """Each of the seat's moves against the expert's, and the luck of its hand and its draws."""
    if view.you is None or view.in_play:
        raise ValueError("only a seat's view of a finished deal can be reviewed")
    seen = list(plays_seen(view))
    first, _ = seen[0]
    luck, chances = luck_of_the_hand(first), [as_dealt(first).chance]
    decisions = []
    for moment, play in seen:
        if play.seat != view.you:
            continue
        move, evaluator = play.move, Evaluator(moment)
        best = expert.best_choice(evaluator)
        played = best if move == best.move else expert.judged(evaluator, move)
        if move == Draw("stock"):
            luck += luck_of_the_draw(evaluator, view.draws[len(moment.draws)])
        decisions.append(_decision(moment, played, best, names))
        if isinstance(move, Discard):
            chances.append(played.estimate.chance)
    chances.append(float(view.seats[view.you].down))
    out, won_game = not view.hand, view.you in view.winners
    return DealReview(
        **summary(decisions, luck, deals=1, won=out or won_game),
        out=out,
        won_game=won_game,
        deal=view.deal,
        seat=view.you,
        decisions=tuple(decisions),
        chances=tuple(round(chance, 3) for chance in chances),
    )


def _decision(view: View, played: JudgedMove, best: JudgedMove, names: Sequence[str]) -> Decision:
    loss = round(best.estimate.worth - played.estimate.worth, 4)
    forced = view.phase == "play" and len(set(view.hand)) == 1 and not best_lay(view.position)
    if loss < NEAR_TIE or played.goes_out:
        loss, better, why = 0.0, None, why_sound(view, played, best, forced=forced)
    else:
        better, why = best.move, why_better(view, played, best, names)
    return Decision(
        deal=view.deal,
        turn=1 + sum(isinstance(each, Discarded) and each.seat == view.you for each in view.log),
        at=len(view.log),
        played=played.move,
        better=better,
        loss=loss,
        grade=grade(loss),
        why=why,
        chance=round(played.estimate.chance, 3),
        forced=forced,
    )
