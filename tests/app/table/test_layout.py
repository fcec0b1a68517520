"""At every size, whatever the game: nothing overlaps, and nothing is cut without saying so."""

import random
from itertools import combinations

import pytest
from msgspec.structs import replace
from textual.geometry import Region

from bertha_core.engine.cards import rank_label
from bertha_core.protocol.views import ChatLine
from bertha_tui.app.palette import palette
from bertha_tui.app.spans import width_of
from bertha_tui.app.table.layout import board
from bertha_tui.app.table.motion import Flight
from bertha_tui.app.table.scene import (
    CardTarget,
    Choices,
    ChoiceTarget,
    DiscardTarget,
    MeldTarget,
    Sentence,
    StockTarget,
)
from bertha_tui.app.table.sheet import score_sheet
from bertha_tui.terminal.look import Look
from tests.app.table.pictures import (
    SIZES,
    crowded,
    picture_of,
    scene_of,
    targets_of,
    text_of,
)
from tests.support.games import NAMES, played, table_view

AWKWARD = (
    "Great Uncle Hector J",
    "李小明李小明李小明李",
    "श्रीमती",
    "Zoe\u0308 Q\u0303",
    "[b]Rita[/]",
)
LOOKS = (Look("true"), Look("256"), Look("16"), Look("none", "ascii"))
WORDS = [f"word{n}" for n in range(100, 160)]


def any_size(rng):
    if rng.random() < 0.6:
        return rng.randint(40, 125), rng.randint(17, 36)
    return rng.randint(40, 260), rng.randint(17, 80)


def any_game(rng):
    states = played(rng.randint(3, 5))
    endings = [game for game in states if game.deal.is_over]
    return rng.choice([crowded(), rng.choice(endings), *rng.sample(states, 4)])


def any_scene(rng):
    game = any_game(rng)
    view = table_view(game, rng.choice([0, 1, 2, None]), rng.choice([NAMES, AWKWARD]))
    held_for = rng.choice([None, None, *AWKWARD])
    chairs = [
        replace(chair, away="idle", away_since=1.0, stand_in=rng.random() < 0.5)
        if rng.random() < 0.3
        else replace(chair, level=rng.choice([None, "expert"]), ready=True, held_for=held_for)
        for chair in view.chairs
    ]
    view = replace(view, chairs=tuple(chairs), coach=rng.random() < 0.7)
    words = " ".join(WORDS[: rng.randint(1, 60)])
    extras = {
        "notes": (Sentence(words, "alarm"),),
        "choices": Choices("Where?", tuple(WORDS[: rng.randint(2, 12)]), 1, 0),
        "chat": (ChatLine(view.names[1], words, 0),) * 3,
        "showing": rng.choice(["melds", "tracker"]),
        "open_hands": game.deal.hands,
        "progress": Sentence("★ You can go out!", "good"),
        "prompt": Sentence(words),
        "lit_pile": "discard",
    }
    chosen = {name: value for name, value in extras.items() if rng.random() < 0.25}
    return scene_of(game, view=view, look=rng.choice(LOOKS), now=4000, **chosen)


@pytest.mark.parametrize("seed", range(4))
def test_patches_fill_their_places_and_never_overlap(seed):
    rng = random.Random(seed)
    for _ in range(100):
        scene, size = any_scene(rng), any_size(rng)
        flight = Flight(1, None, thrown=False)
        picture = picture_of(scene, size, scroll=rng.randint(-9, 9), frame=2, flight=flight)
        for region, lines, *_ in picture.patches:
            assert 0 <= region.x <= region.right <= size[0]
            assert 0 <= region.y <= region.bottom <= size[1]
            assert [width_of(line) for line in lines] == [region.width] * region.height, size
        for first, second in combinations(picture.patches, 2):
            assert not first.region.intersection(second.region).area, size
        styles = palette(rng.choice(["dark", "light", "contrast"]), scene.look.colour, True)
        for row in picture.rows():
            assert width_of(row) == size[0]
            assert all(styles[span.role] is not None for span in row)


@pytest.mark.parametrize("seed", range(4))
def test_every_seat_meld_pile_and_card_is_in_view(seed):
    rng = random.Random(seed)
    for _ in range(100):
        game, size = any_game(rng), any_size(rng)
        if game.deal.is_over:
            continue
        scene = scene_of(game, rng.choice([0, None]), look=rng.choice(LOOKS))
        text, targets = text_of(scene, size), targets_of(scene, size)
        for name in NAMES[1 : game.deal.seats]:
            assert name in text, text
        for index in range(len(game.deal.melds)):
            assert (
                targets.get(MeldTarget(index), "").removeprefix("meld ").startswith(str(index + 1))
            ), text
        for index, held in enumerate(scene.hand):
            assert rank_label(held.card[0]) in targets[CardTarget(index)], text
        assert "stock" in targets[StockTarget()], text
        assert "discard" in targets[DiscardTarget()], text


@pytest.mark.parametrize("size", [(40, 17), *SIZES])
def test_the_most_crowded_board_shows_all_twenty_melds(size):
    targets = targets_of(scene_of(crowded()), size)
    assert sum(isinstance(target, MeldTarget) for target in targets) == 20


@pytest.mark.parametrize("size", [(40, 17), *SIZES])
def test_a_long_note_can_be_read_to_its_end(size):
    scene = scene_of(crowded(), notes=(Sentence(" ".join(WORDS * 2) + " finis", "strong"),))
    reach = max(patch.hidden for patch in picture_of(scene, size).patches)
    pages = [text_of(scene, size, scroll=scroll) for scroll in range(reach + 1)]
    assert "finis" in pages[0] or "more" in pages[0]
    assert all(word in "".join(pages) for word in (*WORDS, "finis"))
    assert all(name in pages[0] for name in NAMES[1:])


@pytest.mark.parametrize("size", [(40, 17), *SIZES])
def test_the_chosen_choice_is_always_in_sight(size):
    for chosen in range(20):
        scene = scene_of(crowded(), choices=Choices("Where?", tuple(WORDS[:20]), chosen))
        assert targets_of(scene, size)[ChoiceTarget(chosen)].startswith("▶")


@pytest.mark.parametrize("width", [38, 39, 58, 60, 76, 120])
@pytest.mark.parametrize("seats", [3, 5])
def test_the_score_sheet_has_every_total_at_every_width(width, seats):
    game = played(seats)[-1]
    lines = score_sheet(table_view(game, 0, AWKWARD), width)
    assert max(map(width_of, lines)) <= width
    rows = ["".join(span.text for span in line).split("│") for line in lines]
    written = {row[0].strip(): row[1:] for row in rows}
    for deal, tallies in enumerate(game.sheet, 1):
        for cell, tally in zip(written[str(deal)], tallies, strict=True):
            assert cell.rstrip().endswith(str(tally.score))
            assert ("✓" in cell or "★" in cell) == tally.down


@pytest.mark.parametrize("size", [(40, 17), *SIZES])
@pytest.mark.parametrize("count", [2, 6, 9])
def test_up_to_nine_choices_are_all_in_sight(size, count):
    choices = Choices("Which meld?", ("run 4♥ 5♥ 6♥ 7♥ 8♥ 9♥ 10♥",) * count)
    targets = targets_of(scene_of(crowded(), choices=choices), size)
    assert all(ChoiceTarget(index) in targets for index in range(count))


@pytest.mark.parametrize("size", [(40, 17), *SIZES])
def test_a_replay_shows_every_meld_and_every_card_held(size):
    for game in played(5)[::40]:
        scene = scene_of(game, None, open_hands=game.deal.hands, showing="melds")
        spans = [span for row in picture_of(scene, size).rows() for span in row]
        assert not any(span.text == "… " for span in spans), text_of(scene, size)
        assert all(MeldTarget(n) in targets_of(scene, size) for n in range(len(game.deal.melds)))


def test_when_rows_are_short_the_nearest_seat_keeps_its_cards():
    seats = board(Region(0, 0, 40, 8), "list", [1] * 5).seats
    assert [seat.height for seat in seats] == [2, 1, 1, 1, 2]
    seats = board(Region(0, 0, 40, 12), "list", [2] * 5).seats
    assert [seat.height for seat in seats] == [2, 2, 2, 2, 3]
