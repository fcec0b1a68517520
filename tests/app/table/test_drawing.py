"""What the table says, and that it never says it by colour alone."""

import pytest
from msgspec.structs import replace
from rich.color import Color

from bertha_core.client.outcomes import Chart
from bertha_core.engine.cards import FACES, SUIT_SIGNS, parse_cards
from bertha_core.engine.melds import extended
from bertha_core.protocol.events import Said
from bertha_tui.app.palette import palette
from bertha_tui.app.spans import width_of
from bertha_tui.app.table.cards import GRAND, LARGE, MEDIUM, SMALL, face
from bertha_tui.app.table.chart import chart_lines
from bertha_tui.app.table.scene import CardTarget, HandCard, MeldTarget, Sentence
from bertha_tui.app.table.talk import chat_lines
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

every_size = pytest.mark.parametrize("size", SIZES)


def spans_of(scene, size):
    return [span for row in picture_of(scene, size).rows() for span in row]


@every_size
def test_whose_turn_it_is_has_an_arrow_and_a_heavy_border(size):
    for game in played(4)[:8:2]:
        text = text_of(scene_of(game, None), size)
        assert text.count("▶") == 1
        assert f"▶ {NAMES[game.deal.turn]}" in text
        assert "┃" in text


@every_size
def test_a_meld_that_the_card_fits_and_one_in_the_tray_are_marked_in_words(size):
    scene = scene_of(crowded())
    first, *rest = scene.play.melds
    longer = extended(first, "Th", None, scene.play.rules)
    marked = targets_of(replace(scene, staged=(longer, *rest), fits=frozenset({1})), size)
    assert marked[MeldTarget(0)].removeprefix("meld ").startswith(("1?", "1 tray"))
    assert marked[MeldTarget(1)].removeprefix("meld ").startswith(("2+", "2 fits"))
    assert (
        not marked[MeldTarget(2)].removeprefix("meld ").startswith(("3+", "3?", "3 fits", "3 tray"))
    )
    assert marked[MeldTarget(19)].removeprefix("meld ").startswith(("20*", "20 new"))


@every_size
def test_each_mark_on_a_card_shows_with_no_colour(size):
    kinds = [{}, {"picked": True}, {"new": True}, {"layable": True}, {"lit": True}, {}]
    hand = tuple(HandCard("7h", **kind) for kind in kinds)
    targets = targets_of(scene_of(played(3)[0], hand=hand, cursor=5, look=Look("none")), size)
    assert len({targets[CardTarget(n)] for n in range(len(hand))}) == len(hand)


@pytest.mark.parametrize("look", [Look("true"), Look("16")])
def test_cards_never_run_together_at_any_width(look):
    cards = parse_cards("Tc Tc Td Td Th Th Ts Ts Jc Qc Kc Ac 9c 2c")
    hand = tuple(HandCard(card, group=None if n % 3 else "") for n, card in enumerate(cards))
    scene = scene_of(played(3)[0], hand=hand, look=look)
    for width in range(40, 170):
        patches = picture_of(scene, (width, 46)).patches
        held = [each for each in patches if isinstance(each.target, CardTarget)]
        assert len(held) == len(cards)
        for _, lines, *_ in held:
            first, *_, last = lines[2]
            assert first.text in "▐▏" or last.role.endswith(("felt", "room")), width


@every_size
def test_away_stand_in_and_other_states_of_a_seat_say_so(size):
    view = table_view(played(3)[0])
    away = replace(view.chairs[1], away="idle", away_since=100.0)
    chairs = (replace(view.chairs[0], declined=True), away, replace(away, stand_in=True))
    text = text_of(scene_of(None, view=replace(view, chairs=chairs), now=142), size)
    assert "away 42s" in text
    assert "bot plays" in text
    assert "no rematch" in text


def test_a_name_keeps_all_its_letters_or_ends_in_an_ellipsis():
    view = table_view(played(3)[0], 0, ("Nana", "श्रीमती", "Great Uncle Hector J"))
    text = text_of(scene_of(None, view=view), (40, 18))
    assert "श्रीमती" in text
    assert "Great Un…" in text or "Great …" in text


def test_suits_are_coloured_in_the_log():
    spans = spans_of(scene_of(crowded(), None), (160, 46))
    assert {span.role for span in spans if span.text == "A♥"} >= {"hearts_text on panel"}
    assert {span.role for span in spans if span.text == "A♠"} >= {"spades_text on panel"}


@every_size
def test_the_tracker_shows_what_is_unseen_only_with_the_coach(size):
    for coach in (True, False):
        view = table_view(crowded(), coach=coach)
        text = text_of(scene_of(None, view=view, showing="tracker"), size)
        assert "The pile" in text
        assert ("Unseen" in text) == coach


@pytest.mark.parametrize("size", [(40, 17), *SIZES])
def test_your_own_result_comes_first(size):
    for game in (game for game in played(5) if game.deal.is_over):
        rows = text_of(scene_of(game, 3), size).splitlines()
        yours = next(y for y, row in enumerate(rows) if "You " in row)
        sentence = "You came" if game.winners else f"contract {game.sheet[-1][3].contract} and take"
        assert sentence in "".join(rows[yours : yours + 3])
        assert not any("+" in row or "race" in row for row in rows[:yours])


@pytest.mark.parametrize("size", [SMALL, MEDIUM, LARGE, GRAND])
@pytest.mark.parametrize("fine", [True, False])
def test_every_face_fills_its_card_and_has_as_many_pips_as_its_rank(size, fine):
    for card in FACES:
        lines = face(card, size, "paper", fine)
        assert [width_of(line) for line in lines] == [size.width] * size.height
        middle = "".join(span.text for line in lines[1:-1] for span in line)
        if size != SMALL and card[0] in "3456789T":
            assert middle.count(SUIT_SIGNS[card[1]]) == "..3456789T".index(card[0]) + 1


def _luminance(colour: Color):
    parts = (value / 255 for value in colour.get_truecolor())
    linear = [v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in parts]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("theme", ["dark", "light", "contrast"])
@pytest.mark.parametrize("colour", ["true", "256"])
def test_words_stand_out_from_their_ground_in_every_theme(theme, colour):
    styles, faint = palette(theme, colour, True), set()
    for game in (played(5)[0], crowded(), played(5)[-1]):
        for size in SIZES:
            for span in spans_of(scene_of(game, fits=frozenset({0})), size):
                style = styles[span.role]
                dark, light = sorted(map(_luminance, (style.color, style.bgcolor)))
                if any(map(str.isalnum, span.text)) and (light + 0.05) / (dark + 0.05) < 3.5:
                    faint.add(span.role)
    assert not faint


@pytest.mark.parametrize("count", [1, 7, 35, 400])
def test_a_chart_marks_its_mistakes_and_its_cursor_however_many_values_it_has(count):
    values = tuple(n / count for n in range(1, count + 1))
    chart = Chart("Chances", values, "", starts=(count // 2,), marks=(0,), cursor=count - 1)
    lines = chart_lines(chart, 40, 6)
    rows = ["".join(span.text for span in line) for line in lines]
    assert len(rows) == 6
    assert max(map(width_of, lines)) <= 40
    assert rows[1].endswith("█")
    assert rows[-1].count("▲") == 1
    assert ("!" in rows[-1]) == (count > 1)
    assert "Chances" in text_of(scene_of(played(3)[0], None, chart=chart), (40, 18))


def test_a_short_note_leaves_the_log_in_sight():
    text = text_of(scene_of(crowded(), notes=(Sentence("Tray: 6♥ 6♠ 2♠", "good"),)), (80, 22))
    assert "Tray: 6♥" in text
    assert "Rita drew" in text


@every_size
def test_an_address_in_a_note_stays_on_one_line(size):
    address = "GRAN-FQRVFMFF@cards.example.net"
    assert address in text_of(scene_of(crowded(), notes=(Sentence(f"ssh {address}"),)), size)


@pytest.mark.parametrize("said", ["漢字" * 20, "https://example.org/" + "x" * 40])
def test_a_long_remark_with_no_spaces_starts_beside_its_name(said):
    (line,) = chat_lines([Said("Ann", said)], ["Ann"], 30, 1)
    assert "".join(span.text for span in line).startswith(f"Ann: {said[:10]}")
    assert width_of(line) <= 30
