"""Keeping the score of a game with real cards."""

import re

from msgspec import to_builtins

from bertha_core.client.flows import table_forms
from bertha_core.client.flows.pad import open_pad
from bertha_core.client.outcomes import Outcome
from bertha_tui.text.commands.command import HelpTopic, act
from bertha_tui.text.dialogue import Dialogue

TOPIC = HelpTopic("pad")

_AT_A_PAD = "That is for those who keep the score on a pad."


@TOPIC.command(
    "pad Ann, Bob, Cy", "keep score for these, in seat order; pad alone has more choices."
)
async def pad(talk: Dialogue, rest: str) -> Outcome:
    client = talk.client
    if not (rest and client.legal("keep_score")):
        return await act(talk, "", "keep_score", "That is for the lobby.")
    names = re.split(r"[,;]| and " if re.search(r"[,;]| and ", rest) else r"\s", rest)
    rules = table_forms.next_rules(client, await table_forms.rulebooks(client))
    return await open_pad(client, names, to_builtins(rules))


TOPIC.action(
    "enter_deal", "enter", "score the deal: then Ann out, Bob 80, Cy down K 5 A, and done.",
    otherwise=_AT_A_PAD,
)  # fmt: skip
TOPIC.action("correct_deal", "correct", "change a deal that is on the pad.", otherwise=_AT_A_PAD)
TOPIC.action("pad_sheet", "copy", "the whole sheet, and who changed what.", otherwise=_AT_A_PAD)
