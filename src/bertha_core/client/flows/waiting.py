"""What can be done at a table before its game starts."""

from collections.abc import Iterator

from bertha_core.client.action import Action, ActionId, sending
from bertha_core.client.flows import table_forms
from bertha_core.client.options import LEVEL
from bertha_core.client.outcomes import Ask, Done, Outcome
from bertha_core.client.situation import has_free_seat, held_for
from bertha_core.client.state import ClientState
from bertha_core.engine.phrasing import listed
from bertha_core.protocol import requests as ask
from bertha_core.protocol.views import TableView

_FULL = "Every seat at this table is taken."
_FOR_THE_HOST: dict[ActionId, str] = {
    "start": "Start the game",
    "add_bot": "Add a bot",
    "remove": "Remove from the table",
    "change_table": "Change the table and its rules",
}


def waiting_actions(view: TableView) -> Iterator[Action]:
    if view.you is None:
        why_not = None if has_free_seat(view) or view.held is not None else _FULL
        yield Action("sit", "Take a seat", flow=sending(ask.Join(view.table)), why_not=why_not)
        return
    if view.you == view.host:
        yield from _hosting(view)
    else:
        why_not = f"Only {view.names[view.host or 0]}, who runs this table, can do that."
        yield from (Action(id, text, why_not=why_not) for id, text in _FOR_THE_HOST.items())
    yield Action("cut", "Cut the deck", flow=_cut, about="Mix your own words into the shuffle.")


def _hosting(view: TableView) -> Iterator[Action]:
    confirm = None
    if held := listed(held_for(view)):
        confirm = f"Start without {held}? Bots take the seats that are held for them."
    yield Action(
        "start",
        _FOR_THE_HOST["start"],
        request=ask.Start(),
        confirm=confirm,
        basis=(view.game, held),
    )
    if has_free_seat(view):
        for level in LEVEL.values:
            text, about = f"Add a bot: {level}", LEVEL.sentence(level)
            yield Action(
                "add_bot", text, request=ask.AddBot(level), about=about, which="Which bot?"
            )
    else:
        yield Action("add_bot", _FOR_THE_HOST["add_bot"], why_not=_FULL)
    names = [chair.name or chair.held_for for chair in view.chairs]
    others = [seat for seat, name in enumerate(names) if name and seat != view.you]
    for seat in others:
        yield Action(
            "remove",
            f"Remove {names[seat]}",
            request=ask.Remove(seat, names[seat]),
            confirm=None if view.chairs[seat].bot else f"Remove {names[seat]} from the table?",
            seat=seat,
            which="Remove whom?",
        )
    if not others:
        yield Action("remove", _FOR_THE_HOST["remove"], why_not="Nobody else is seated.")
    yield Action("change_table", _FOR_THE_HOST["change_table"], flow=table_forms.change_table)


async def _cut(state: ClientState) -> Outcome:
    async def cut(text: str) -> Outcome:
        await state.request(ask.Cut(text))
        return Done("You have cut the deck.")

    return Ask(
        "Cut the deck",
        "Type anything at all. It is mixed into every shuffle, so that nobody can have chosen the "
        "cards beforehand. The game's record will show it.",
        cut,
        about=f"The shuffle's seal, which the record must match: {state.table.commitment}",
    )
