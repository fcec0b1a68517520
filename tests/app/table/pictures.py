"""Scenes from seeded games, and their pictures as text."""

from msgspec.structs import replace

from bertha_core.bots.outlook import outlook
from bertha_core.engine.cards import parse_cards
from bertha_core.engine.deal import dealt
from bertha_core.engine.game import replayed
from bertha_core.engine.laying import without
from bertha_core.engine.notation import read_step
from bertha_tui.app.table.drawing import Memos, Moment, draw
from bertha_tui.app.table.scene import HandCard, Scene, Sentence
from bertha_tui.terminal.look import Look
from tests.engine.playing import DECK
from tests.support.games import played, table_view

# The table's own part of a phone, of 80×24 and of two large windows.
SIZES = [(40, 18), (80, 22), (120, 33), (160, 46)]
PROMPT = Sentence("Your turn. Discard one card.", "turn")

# Five players with four melds each, and all eight twos in runs: no legal board has more.
_CROWD = (
    "set Tc Tc Td; set Kc Kc Kd; run Th 2c Qh; run 2c 9s Ts",
    "set Jc Jc Jd; set Qc Qc Qd; run 8h 9h 2d; run Ts 2d Qs",
    "set 3c 3c 3d; set 4c 4c 4d; run 2h Jh Qh; run 9d Td 2h",
    "set 5c 5c 5d; set 6c 6c 6d; run 8s 9s 2s; run 9h Th 2s",
    "set 7c 7c 7d; set 8c 8c 8d; run 3s 4s 5s; set Ac Ac Ad",
)


def crowded():
    hands = [
        parse_cards(f"{melds} {spare}".replace("set", "").replace("run", ""))
        for melds, spare in zip(_CROWD, ("Kh", "3h", "4h", "5h", "6h"), strict=True)
    ]
    stock = parse_cards("7h As Ah Ks Js 6s 7s")
    known = [card for cards in (*hands, stock) for card in cards]
    game = replace(played(5)[0], deal=dealt([*known, *without(DECK, *known)], 1, 4, (1,) * 5))
    steps = [
        step
        for seat, (melds, card) in enumerate(zip(_CROWD, stock[1:], strict=False), 1)
        for step in (f"{seat} draw", f"{seat} lay {melds}", f"{seat} discard {card}")
    ]
    return replayed(game, map(read_step, steps))


def scene_of(game, you=0, view=None, **changes):
    """The scene of a player who has grouped their cards, with the coach on."""
    view = view or table_view(game, you)
    hand = []
    if view.you is not None and view.play.in_play:
        coach = outlook(view.play.position)
        for group in coach.groups:
            hand += [
                HandCard(card, layable=card in coach.layable, group=None if n else "group")
                for n, card in enumerate(group)
            ]
    fields = {"prompt": PROMPT, "hand": tuple(hand), "cursor": 0, "look": Look("true")}
    return Scene(view, **fields | changes)


def picture_of(scene, size, **moment):
    return draw(scene, *size, Moment(**moment), Memos())


def text_of(scene, size, **moment):
    rows = picture_of(scene, size, **moment).rows()
    return "\n".join("".join(span.text for span in row) for row in rows)


def targets_of(scene, size):
    """The text that each target is drawn with, from top to bottom."""
    found = {}
    for each in sorted(picture_of(scene, size).patches, key=lambda each: each.region.y):
        for span in (span for line in each.lines for span in line):
            if (target := each.target or span.target) is not None:
                found[target] = found.get(target, "") + span.text
    return found
