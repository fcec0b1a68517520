"""Following an action's outcome, through any questions, until it is done."""

from collections.abc import Callable
from functools import partial
from time import monotonic

from bertha_core.client.outcomes import Ask, Choose, Confirm, Dialog, Done, Form, Outcome, Show
from bertha_core.client.trail import dialogs_on_the_way
from bertha_core.engine.refusal import Refusal
from bertha_tui.text import typed
from bertha_tui.text.console import Signal
from bertha_tui.text.dialogue import Dialogue, Goodbye, QuestionLapsed
from bertha_tui.text.forms import FillingIn, ScoringADeal
from bertha_tui.text.questions import OpenQuestion, Question, Reading, WhichOne, YesOrNo

# A line that is begun this soon after a question has passed may still be meant for it.
_REACTION_SECONDS = 2.0


async def follow(talk: Dialogue, outcome: Outcome, first_answer: str = "") -> Done:
    """Put each question that comes of an action, until it is done. Refused if one is withdrawn.

    `first_answer` is what was typed after the command.
    """
    previous: Form | None = None
    while not isinstance(outcome, Done):
        question = _question(talk, outcome, previous)
        previous = outcome if isinstance(outcome, Form) else previous
        if first_answer and (answer := question.answer(first_answer)):
            outcome = await answer()
        else:
            await talk.catch_up(prompting=False)
            question.put()
            outcome = await _kept_open(talk, question, outcome) if question.how else Done()
        first_answer = ""
    return outcome


def _question(talk: Dialogue, dialog: Dialog, previous: Form | None) -> Question:
    match dialog:
        case Confirm():
            return YesOrNo(talk, dialog)
        case Choose():
            return WhichOne(talk, dialog)
        case Ask():
            return OpenQuestion(talk, dialog)
        case Show():
            return Reading(talk, dialog)
        case Form(title, fields):
            kind = ScoringADeal if fields[-1].option.typed == "hand" else FillingIn
            return kind(talk, dialog, previous if previous and previous.title == title else None)


async def _kept_open(talk: Dialogue, question: Question, dialog: Dialog) -> Outcome:
    """Wait for the answer, so that it can be come back to if the line drops meanwhile."""
    client, console = talk.client, talk.console
    half_typed = dialog.typed if isinstance(dialog, Ask) else ""
    console.resume(half_typed)
    console.on_edit = partial(client.note_dialog, dialog)
    client.note_dialog(dialog, half_typed)
    try:
        return await _answered(talk, question, dialog)
    finally:
        console.on_edit = lambda _: None


async def _answered(talk: Dialogue, question: Question, dialog: Dialog) -> Outcome:
    """Read lines until one answers. Any other command withdraws the question, and runs next."""
    stands = dialog.stands
    forms = [each for each in dialogs_on_the_way(dialog) if isinstance(each, Form) and each.submit]
    is_filling_in = bool(forms) or (isinstance(dialog, Form) and question.insists)
    was_outside = not talk.client.is_attending  # Then the question lapses when they are let in.
    while True:
        try:
            line = await _read(talk, question, stands)
            if is_filling_in and typed.bare(line or "") in ("help", "?"):
                raise Refusal("usage", question.how)
            if line is not None and (answer := question.answer(line)):
                talk.start_answer()
                return await answer()
        except QuestionLapsed:
            talk.is_late_answer = _late_answers(talk, question)
            if not question.insists or was_outside:
                return Done()
            raise Refusal("changed", "The table has moved on, so that question is gone.") from None
        except Refusal as refusal:
            talk.say(refusal.message)
            if not stands():
                talk.repeat_prompt()
                raise Refusal("changed", "") from None
            if refusal.code != "usage":
                talk.say(question.how)
            continue
        if line is not None and _is_another_command(talk, question, line):
            talk.unread = line
            break
        if line is None or question.is_cancelled_by(line):
            if forms and not isinstance(dialog, Form):
                return forms[-1]
            talk.repeat_prompt()
            break
        if typed.bare(line) in typed.REPEAT:
            question.put()
        else:
            talk.say(question.how)
    if question.insists:
        raise Refusal("cancelled", "Nothing was done.")
    return Done()


def _is_another_command(talk: Dialogue, question: Question, line: str) -> bool:
    word = typed.bare(line)
    if word in typed.YES + typed.NO and word != "cancel":
        # It is a vote only if the vote has been put since this question.
        return not question.insists and talk.client.situation().kind == "vote"
    if question.is_cancelled_by(line) or word in typed.REPEAT or typed.number(word) is not None:
        return False
    return talk.is_command(talk.client, line)


async def _read(talk: Dialogue, question: Question, stands: Callable[[], bool]) -> str | None:
    """The next line, or None for Ctrl+C."""
    if not stands():
        raise QuestionLapsed
    line = await talk.telling_news_during(
        talk.console.read(), prompting=not question.insists, stands=stands
    )
    if line is Signal.END:
        raise Goodbye
    if talk.client.is_attending:
        return None if isinstance(line, Signal) else line
    if isinstance(line, Signal) or typed.bare(line) in ("quit", "exit"):
        raise Goodbye
    if typed.bare(line) in ("help", "?"):
        raise Refusal("not_now", "The commands come after this question. Type quit to go.")
    return line


def _late_answers(talk: Dialogue, question: Question) -> Callable[[str], bool]:
    """A test of whether the next line was meant for this question, which has just lapsed.

    Without a pty a line comes all at once, and nothing tells when it was begun.
    """
    console, passed = talk.console, monotonic()

    def is_late_answer(line: str) -> bool:
        if console.has_pty and console.line_began > passed + _REACTION_SECONDS:
            return False
        return bool(line) and (question.answer(line) is not None or question.is_cancelled_by(line))

    return is_late_answer
