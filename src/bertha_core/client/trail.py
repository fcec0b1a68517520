"""The way to a dialog, noted step by step, so that it can be gone again after a dropped line.

A step that changed anything on the server is never taken again, nor is a `Confirm` put again.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from bertha_core.client.outcomes import Ask, Choice, Confirm, Dialog, Done, Form, Outcome, Trail
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol import requests as ask
from bertha_core.protocol.views import Bookmark, DialogStep

_MOST_STEPS = 200
_LOOKING = (
    ask.Peek | ask.GetWayBack | ask.GetMembers | ask.GetDevices | ask.GetRulebooks | ask.GetView
    | ask.ArchiveRequest
)  # fmt: skip


def is_change(request: object) -> bool:
    return not (isinstance(request, _LOOKING) or request == ask.Notify())


def traced(outcome: Outcome, trail: Trail) -> Outcome:
    """Give a dialog this trail, and each dialog that comes of it a longer one."""
    if isinstance(outcome, Done) or outcome.trail:
        return outcome

    async def take(step: DialogStep, run: Callable[[], Awaitable[Outcome]]) -> Outcome:
        changes = trail.changes_made()
        result = await run()
        is_safe = changes == trail.changes_made() and not isinstance(result, Confirm)
        return traced(result, _after(dialog, step if is_safe else None))

    def choice(each: Choice) -> Choice:
        return replace(each, run=partial(take, DialogStep("choice", each.label), each.run))

    async def answer(text: str) -> Outcome:
        assert isinstance(outcome, Ask)
        return await take(DialogStep("answer", text), partial(outcome.answer, text))

    async def change(key: str, value: Any) -> Any:
        assert isinstance(outcome, Form)
        form = replace(await outcome.change(key, value), stands=outcome.stands)
        if not outcome.submit:  # The change has taken effect.
            return traced(form, trail)
        longer = _after(dialog, DialogStep("change", key, value))
        return traced(form, replace(longer, before=trail.before))

    parts: dict[str, Any]
    match outcome:
        case Confirm(yes=yes):
            parts = {"yes": partial(take, DialogStep("choice"), yes)}
        case Ask(other=other):
            parts = {"answer": answer, "other": other and choice(other)}
        case _:
            parts = {"choices": tuple(map(choice, outcome.choices))}
    if isinstance(outcome, Form):
        parts |= {"change": change, "submit": outcome.submit and choice(outcome.submit)}
    dialog: Dialog = replace(outcome, trail=trail, **parts)
    return dialog


def ask_for(form: Form, key: str) -> Outcome:
    """The question for a typed field, where a form has no box for one. It leads back there."""
    question = form.ask_for(next(each for each in form.fields if each.option.key == key))
    return traced(question, _after(form, DialogStep("field", key))) if form.trail else question


def _after(dialog: Dialog, step: DialogStep | None) -> Trail:
    """The trail of what comes of a dialog. With no step, it ends at the last page that was read."""
    trail = dialog.trail
    assert trail
    steps = trail.steps
    if trail.is_cut or len(steps) > _MOST_STEPS:
        return replace(trail, is_cut=True)
    if step is None:
        kept = steps[:-1] if isinstance(dialog, Ask) else steps
        return replace(trail, steps=kept, before=dialog, is_cut=True)
    if steps and step.kind == "change" and steps[-1][:2] == step[:2]:  # As when it is typed.
        steps = steps[:-1]
    return replace(trail, steps=(*steps, step), before=dialog)


async def retraced(outcome: Outcome, bookmark: Bookmark) -> Outcome:
    """Go from a first dialog as far along the bookmark's steps as they still lead."""
    with suppress(Refusal, StopIteration):
        for kind, text, value in bookmark.steps:
            match kind, outcome:
                case "change", Form(change=change):
                    outcome = await change(text, tuple(value) if isinstance(value, list) else value)
                case "field", Form() as form:
                    outcome = ask_for(form, text)
                case "answer", Ask(answer=answer):
                    outcome = await answer(text)
                case _:
                    outcome = await next(c for c in _choices(outcome) if c.label == text).run()
    if isinstance(outcome, Ask) and (typed := bookmark.typed.get(outcome.question)):
        return replace(outcome, typed=typed, error="")  # Typing had cleared any error.
    return outcome


def _choices(outcome: Outcome) -> list[Choice]:
    match outcome:
        case Done() | Confirm():
            return []
        case Ask(other=other):
            return [other] if other else []
        case Form(submit=Choice() as submit):
            return [submit, *outcome.choices]
    return list(outcome.choices)


def dialogs_on_the_way(dialog: Dialog) -> list[Dialog]:
    """Those that led to this one, from the first."""
    before = dialog.trail and dialog.trail.before
    return [*dialogs_on_the_way(before), before] if before else []
