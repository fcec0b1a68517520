from bertha_core.client.narration import clockwise
from bertha_core.client.notes import notes
from bertha_core.client.outcomes import Chart, Show
from bertha_core.engine.moves import Discard, Draw
from bertha_core.protocol.requests import StandIn, Start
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


async def open_the_replay(client):
    await (await act(client, "review_game")).choices[-1].run()


async def test_the_results_lead_to_the_report_and_to_a_slip_only_if_there_was_one(club):
    ann = await played_badly(club)
    await until(ann, lambda: ann.has_slip)
    report = await act(ann, "review_game")
    assert not ann.local and any(isinstance(part, Chart) for part in report.parts)
    assert [each.label for each in report.choices] == ["My costliest choice", "Replay the game"]
    await act(ann, "costliest")
    assert "Better to" in ann.local.note

    (bob,) = await table(club, "Bob", seats=2, rules={"contracts": [1]})
    await bob.request(StandIn(bob.view.you))
    await until(bob, lambda: bob.has_slip)
    assert "costliest" not in offered(bob)
    assert [each.label for each in (await act(bob, "review_game")).choices] == ["Replay the game"]


async def test_a_replay_steps_from_mistake_to_mistake_once_the_review_has_come(club):
    ann = await played_badly(club)
    await open_the_replay(ann)
    await until(ann, lambda: "report" in offered(ann))
    remarks = [ann.local.note] if "Better to" in ann.local.note else []
    while "next_mistake" in offered(ann):
        await act(ann, "next_mistake")
        assert ann.view.play.turn == 0 and ann.local.chart.cursor in ann.local.chart.marks
        remarks.append(ann.local.note)
    assert remarks and all("Better to" in remark for remark in remarks)
    assert any(isinstance(part, Chart) for part in (await act(ann, "report")).parts)


async def test_the_player_who_is_judged_sits_nearest(club):
    ann = await played_badly(club)
    await open_the_replay(ann)
    await until(ann, lambda: "report" in offered(ann))
    assert clockwise(ann.view, ann.local.near_seat)[-1] == 0
    await (await act(ann, "follow_seat")).choices[1].run()
    assert clockwise(ann.view, ann.local.near_seat)[-1] == 1


async def test_whoever_is_in_a_replay_hears_of_a_rematch_until_it_starts(club):
    ann, bob = people = await table(club, "Ann", "Bob", rules={"contracts": [1]})
    while ann.view.phase != "over":
        await until(ann, lambda: ann.view.phase == "over" or ann.view.play.turn in (0, 1))
        if ann.view.play.in_play:
            mover = people[ann.view.play.turn]
            await mover.request(Draw("stock"))
            await mover.catch_up()
            await mover.request(Discard(mover.hand[-1]))
            await ann.catch_up()
    await open_the_replay(ann)
    assert not any("rematch" in note.text for note in notes(ann))
    await bob.catch_up()
    await act(bob, "rematch")
    await until(ann, lambda: any("A rematch is open" in note.text for note in notes(ann)))

    await bob.catch_up()
    await bob.request(Start())
    await until(ann, lambda: not any("rematch" in note.text for note in notes(ann)))
    await act(ann, "close")
    assert ann.situation().sentence == "The game is over. The rematch has already started."
    assert not {"rematch", "decline"} & set(offered(ann))
