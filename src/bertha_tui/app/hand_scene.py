"""The cards in hand as the table is to show them, with the coach's and the lesson's marks."""

from itertools import accumulate

from bertha_core.client.client import Client
from bertha_core.client.hand import progress
from bertha_tui.app.hand_cursor import HandCursor
from bertha_tui.app.table.scene import HandCard, Note


def hand_cards(client: Client, hand: HandCursor) -> tuple[HandCard, ...]:
    play, outlook, groups = client.table.play, client.latest_outlook, client.groups
    assert play
    starts = accumulate((len(group.cards) for group in groups), initial=0)
    labels = dict(zip(starts, [*(group.label for group in groups), ""], strict=True))
    drawn = [index for index, card in enumerate(hand.cards) if card == play.drawn][-1:]
    lit = client.local.lit if client.local else frozenset()
    return tuple(
        HandCard(
            card,
            picked=index in hand.picked,
            new=index in drawn,
            layable=outlook is not None and card in outlook.layable,
            lit=card in lit,
            group=labels.get(index) if groups else None,
        )
        for index, card in enumerate(hand.cards)
    )


def progress_note(client: Client) -> Note | None:
    play, outlook = client.table.play, client.latest_outlook
    if not (play and outlook):
        return None
    words = progress(play, outlook)
    return Note(words.text, "good" if words.urgent else "strong")
