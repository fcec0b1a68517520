from bertha_core.client.outcomes import Chart, Show
from bertha_core.engine.moves import Discard, Draw
from tests.client.people import act, offered, table, until


async def played_badly(club):
    """Ann takes every discard and throws her twos, until a bot wins."""
    (ann,) = await table(club, "Ann", rules={"contracts": [1]})
    while True:
        await until(ann, lambda: ann.view.phase == "over" or ann.view.play.your_turn)
        if ann.view.phase == "over":
            return ann
        await ann.request(Draw("discard"))
        await ann.catch_up()
        await ann.request(Discard(ann.hand[-1]))


async def test_the_costliest_choices_are_shown_on_the_table_as_it_was(club):
    ann = await played_badly(club)
    await act(ann, "review")
    assert ann.view.play.your_turn and len(ann.hand) in (13, 14)
    assert ann.local.note.count("Better") == 1
    assert not {"discard", "draw_stock"} & set(offered(ann))
    assert isinstance(await act(ann, "report"), Show)
    await act(ann, "close")
    assert ann.view.phase == "over"


async def test_a_replay_steps_from_mistake_to_mistake_once_the_review_has_come(club):
    ann = await played_badly(club)
    await act(ann, "review_game")
    await until(ann, lambda: "report" in offered(ann))
    notes = [ann.local.note] if "Better to" in ann.local.note else []
    while "next_mistake" in offered(ann):
        await act(ann, "next_mistake")
        assert ann.view.play.turn == 0 and ann.local.chart.cursor in ann.local.chart.marks
        notes.append(ann.local.note)
    assert notes and all("Better to" in note for note in notes)
    assert any(isinstance(part, Chart) for part in (await act(ann, "report")).parts)
