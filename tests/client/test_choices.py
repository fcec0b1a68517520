"""What a player chose is what happens, or they are told."""

import pytest

from bertha_core.client.outcomes import Choose, Confirm, Show
from bertha_core.engine.cards import parse_cards
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol import requests as ask
from tests.client.people import act, catch_up, person, table, until
from tests.support.screen import stacked_table


async def filled(form, **changes):
    for key, value in changes.items():
        form = await form.change(key, value)
    return form


async def test_three_choices_show_and_none_undoes_another(club):
    ann = await person(club, "Ann")
    form = await act(ann, "open_table")
    assert [each.option.key for each in form.fields[: -form.folded]] == ["seats", "preset", "slow"]
    await (await filled(form, length=(1,), level="expert", preset="mother")).submit.run()
    await ann.catch_up()
    await act(ann, "start")
    assert (ann.view.rulebook, ann.view.rules.contracts) == ("mother", (1,))
    assert [chair.level for chair in ann.view.chairs] == [None, "expert", "expert", "expert"]

    await act(ann, "step_out")
    await (await act(ann, "open_table")).submit.run()
    await ann.catch_up()
    assert (ann.view.rulebook, len(ann.view.rules.contracts)) == ("mother", 10)


async def test_a_guest_whose_seat_would_start_a_slow_game_hears_its_terms_first(club):
    ann, _ = await table(club, "Ann", "Bob", start=False, slow=True, clock=86_400)
    cy = await person(club, "Cy", table=ann.view.table)
    assert cy.view.you is None
    assert "10 contracts, over days, 1 day a turn" in cy.situation().sentence
    await act(cy, "sit")
    assert cy.view.play


async def test_one_step_away_and_one_leave(club):
    ann, _ = await table(club, "Ann", "Bob")
    ways = ("step_away", "away", "stand_in_for_me", "step_out", "adjourn", "leave")
    shown = [each.label for each in ann.actions() if each.id in ways and not each.folded]
    assert shown == ["Step away", "Leave the game"]
    assert len((await act(ann, "step_away")).choices) == 4


async def test_a_card_of_the_only_set_is_asked_about_but_not_a_fourth_or_a_loose_one(club):
    hands = ("9c 9d 9s Kc Kd 3h 5s 7d Jh Ac 4c 6h Qs", "", "")
    await stacked_table(club.hub, hands, "8c 9h", rules={"contracts": [1]})
    nana = await person(club, None, key="Nana")
    await act(nana, "draw_discard")
    assert isinstance(await nana.choose("discard", parse_cards("9c")), Confirm)
    assert not isinstance(await nana.choose("discard", parse_cards("8c")), Confirm)


async def test_a_stayer_and_a_returner_hear_the_same_of_a_stand_ins_moves(club):
    ann, bob = await table(club, "Ann", "Bob", slow=True)
    await ann.request(ask.StandIn(ann.view.you))
    await until(ann, lambda: ann.view.play.turn == bob.view.you)
    assert any(line.startswith("Your stand-in ") for line in ann.missed)
    assert not any(line.startswith(("You took", "You drew")) for line in ann.missed)
    stayed = ann.missed
    assert (await person(club, None, key=ann.name)).missed == stayed


async def test_the_lobbys_title_knows_of_a_turn(club):
    ann, bob = await table(club, "Ann", "Bob", start=False, seats=2, slow=True)
    turn = ann.view.play.turn
    for each in (ann, bob):
        await act(each, "step_out")
    assert [each.is_awaited for each in (ann, bob)] == [turn == 0, turn == 1]


@pytest.mark.parametrize("text", ["❤️", "👨‍👩‍👧", "🏴󠁧󠁢󠁳󠁣󠁴󠁿 1️⃣ 👍🏽"])
async def test_an_emoji_arrives_whole(club, text):
    ann, bob = await table(club, "Ann", "Bob")
    await ann.request(ask.Chat(f"{text}\u200b\u202e"))
    await bob.catch_up()
    assert bob.chat[-1].text == text


LADDER = "Our hands\r\n1. 2 sets of 3\r\n\r\n2. one set of four + a run of five\r\n3) 1x4"


async def test_a_family_writes_its_rules_and_the_next_table_offers_them_first(club):
    ann, bob = await person(club, "Ann"), await person(club, "Bob")
    form = await filled(await act(ann, "rulebooks"), preset="frustration", ladder=LADDER, wild="50")
    with pytest.raises(Refusal, match="name first"):
        await form.submit.run()
    form = await filled(form, name="Gran's")
    with pytest.raises(Refusal, match="Contract 2 needs 9 cards, and a hand has 8"):
        await (await filled(form, hand_size=8)).submit.run()
    question = await form.submit.run()
    assert isinstance(question, Choose) and "Contract 3" in question.question
    understood = await question.choices[1].run()
    assert isinstance(understood, Show) and understood.parts[2].text == "3. a run of 4"
    await understood.choices[0].run()

    await (await act(bob, "open_table")).submit.run()
    await catch_up(bob)
    await act(bob, "start")
    begun = bob.view.rules
    assert (bob.view.rulebook, begun.points.wild, begun.jokers) == ("Gran's", 50, True)
    await ann.request(ask.SaveRules("GRAN'S", {"preset": "gran's", "jokers": False}))
    await club.open()
    bob = await person(club, "Cy")
    saved, *presets = (await bob.request(ask.GetRulebooks())).rulebooks
    assert (saved.name, saved.rules.jokers, len(presets)) == ("GRAN'S", False, 5)
    assert [each.rules for each in await club.hub.journal.open_tables()] == [begun]


async def test_nobody_writes_over_anothers_rules_or_their_own_typing_unawares(club):
    ann, bob = await person(club, "Ann"), await person(club, "Bob")
    await ann.request(ask.SaveRules("Gran's", {"jokers": True}))
    form = await act(bob, "rulebooks")
    assert [each.label for each in form.choices] == ["Mend the ladder"]
    assert [field.value for field in form.fields[:2]] == ["cutthroat", ""]

    form = await filled(form, ladder="run of 7", wild="0", preset="Gran's")
    values = {field.option.key: field.value for field in form.fields}
    assert (values["ladder"], values["wild"], values["jokers"]) == ("run of 7", "0", True)
    assert values["name"] == "" and not any("Delete" in each.label for each in form.choices)
    with pytest.raises(Refusal, match="its author or an organiser"):
        await (await filled(form, name="gran's")).submit.run()
    own = await filled(await act(ann, "rulebooks"), preset="Gran's")
    assert (await own.submit.run()).choices[0].label == "Replace Gran's"


async def test_only_its_author_or_an_organiser_changes_a_rulebook(club):
    await (await person(club, "Ann", key="Ann")).request(ask.SaveRules("Gran's", {}))
    await club.open()
    ann, bob = await person(club, None, key="Ann"), await person(club, "Bob")
    for request in (ask.SaveRules("GRAN'S", {}), ask.DeleteRules("Gran's")):
        with pytest.raises(Refusal, match="its author or an organiser"):
            await bob.request(request)
    await club.hub.roster.update(club.hub.roster.by_name("Bob").id, organiser=True)
    await bob.request(ask.SaveRules("Gran's", {"jokers": True}))
    assert not (await ann.request(ask.DeleteRules("Gran's"))).rulebooks[0].saved
