"""Advice for a person, from that person's view alone."""

from collections.abc import Sequence

from bertha_core.bots.hints import Hint, hint
from bertha_core.bots.outlook import Outlook, outlook
from bertha_core.bots.review import review_deal, sentences
from bertha_core.engine.view import View

__all__ = ["Hint", "Outlook", "hint", "outlook", "review"]


def review(view: View, names: Sequence[str]) -> tuple[str, ...]:
    """After a deal, a line for each doubtful choice and mistake, in the order of play."""
    if view.you is None or view.in_play:
        return ()
    return sentences(review_deal(view, names))
