"""A score pad: opening one, and all that can be done at one but entering a deal."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from msgspec import to_builtins

from bertha_core.client.action import Action, sending
from bertha_core.client.flows import table_forms
from bertha_core.client.flows.pad_entry import correct_deal, enter_deal
from bertha_core.client.flows.table_forms import FormValues
from bertha_core.client.options import Option, length_option, rule_options
from bertha_core.client.outcomes import Copy, Done, Outcome, Part, Show, Text
from bertha_core.client.pad import sheet_text
from bertha_core.client.state import ClientState
from bertha_core.engine.pad import PAD_SEATS
from bertha_core.protocol import requests as ask
from bertha_core.protocol.views import PadView, TableView

_FIRST_NAMES = 4
_KEYS = [f"name{seat + 1}" for seat in range(PAD_SEATS[-1])]
_ABOUT_NAMES = {
    0: "In the order that you sit, starting with who deals first.",
    1: "Any name will do. One that plays here gets the game in their history.",
}


async def keep_score(state: ClientState) -> Outcome:
    def layout(values: FormValues) -> tuple[list[Option], list[Option]]:
        """There is always room for one more name."""
        filled = max((seat + 1 for seat, key in enumerate(_KEYS) if values[key]), default=0)
        names = [
            Option(key, f"Player {seat + 1}", {}, _ABOUT_NAMES.get(seat, ""), typed="name")
            for seat, key in enumerate(_KEYS[: max(_FIRST_NAMES, filled + 1)])
        ]
        rules = values["rules"]
        folded = [length_option(rules), rule_options(rules)["winner"]]
        return [*names, table_forms.book_option(rules, books)], folded

    async def submit(values: FormValues) -> Outcome:
        return await open_pad(state, [values[key] for key in _KEYS], to_builtins(values["rules"]))

    books = await table_forms.rulebooks(state)
    values = dict.fromkeys(_KEYS, "") | {_KEYS[0]: state.name}
    rules = {"rules": table_forms.next_rules(state, books)}
    return table_forms.form("Keep score", "Open the pad", layout, books, values | rules, submit)


async def open_pad(state: ClientState, typed: Sequence[str], rules: dict[str, Any]) -> Outcome:
    """Each text may have several names, with commas between them."""
    names = (name.strip() for text in typed for name in text.split(","))
    await state.request(ask.Create(rules=rules, pad=tuple(filter(None, names))))
    return Done()


def pad_actions(view: TableView, pad: PadView) -> Iterator[Action]:
    if pad.can_score:
        yield from _scoring(pad)
    about = "Every deal, as text for the family's chat."
    yield Action("pad_sheet", "Share the sheet", flow=partial(_sheet, view, pad), about=about)
    yield Action("step_out", "Go to the lobby", flow=sending(ask.StepOut()), about="The pad waits.")
    if view.you is not None:
        yield Action(
            "not_me",
            "I did not play in this",
            flow=sending(ask.ChangePad("not_me"), "This game is no longer yours."),
            about="The name stays on the pad, but the game is not in your history.",
            confirm="Take yourself off this pad? It will never be in your history.",
        )
    if pad.is_opener and not pad.scores.winners:
        deleting = sending(ask.ChangePad("delete"))
        yield Action("delete_pad", "Delete this pad", flow=deleting, confirm="Delete it for good?")


def _scoring(pad: PadView) -> Iterator[Action]:
    last, is_over = len(pad.scores.sheet) + pad.uncounted, bool(pad.scores.winners)
    none_yet = None if last else "No deal has been entered yet."
    yield Action(
        "enter_deal",
        "Score a deal" if is_over else f"Score deal {pad.deal}",
        flow=enter_deal,
        why_not="The game is over. A deal can still be corrected." if is_over else None,
    )
    yield Action("correct_deal", "Correct a deal", flow=correct_deal, why_not=none_yet)
    if last:
        yield Action(
            "erase_deal",
            f"Erase deal {last}",
            flow=sending(ask.ChangePad("erase", last)),
            about="If it was entered by mistake.",
            confirm=f"Erase deal {last} from the pad?",
        )
    if pad.cut_short:
        yield Action("resume", "Play on", flow=sending(ask.ChangePad("reopen", last)))
    elif last and not is_over:
        yield Action(
            "finish",
            "End the game here",
            flow=sending(ask.ChangePad("end", last)),
            about="Whoever is ahead wins.",
            confirm=f"End the game after deal {last}? Whoever is ahead wins.",
        )


async def _sheet(view: TableView, pad: PadView, state: ClientState) -> Outcome:
    parts: list[Part] = [Copy(sheet_text(view, pad), "the sheet")]
    if pad.changes:
        parts += [Text("Changes", "heading"), *map(Text, pad.changes)]
    return Show("The score sheet", tuple(parts))
