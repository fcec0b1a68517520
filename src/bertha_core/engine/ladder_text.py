"""Reads a ladder as a family wrote it down, one contract on each line.

A line is reduced to a few standard words, and then read in every way that the forms allow. The
readings that need the fewest guesses are kept. If there are several, the writer must be asked.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from msgspec import Struct

from bertha_core.engine.contracts import MOST_CONTRACTS, MOST_MELDS, Contract, MeldKind, Needs
from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.engine.rules import HAND_SIZES

_LONGEST_TEXT = 8000
_LONGEST_LINE = 160
_MOST_WORDS = 40

_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_NUMBER_WORDS += " fifteen sixteen seventeen eighteen nineteen twenty"
_NUMBERS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS.split(), 1)}
_ORDINAL = "(?:first|second|third|fifth|eighth|ninth|twelfth|twentieth|[a-z]+th|last|final)"
_LABEL = r"(?:hand|round|level|contract|phase|deal|step|game|no\.?|number|#)"

# Numbering that can be nothing else: "3.", "3)", "#3", "Hand 3", "3rd round:".
_NUMBERING = re.compile(
    rf"(?:{_LABEL}\s*#?\s*\d+(?!\d)|\d+(?:st|nd|rd|th)\b(?:\s+{_LABEL})?"
    rf"|{_ORDINAL}\s+{_LABEL}|{_ORDINAL}\s*[.:]|[(\[]?\d+\s*[.):\]]|\(?[a-t][.)]\s)[\s.):=|,-]*"
)
_BARE_NUMBER = re.compile(r"(\d+)(\s[\s|,=-]*)")
_HEADING = re.compile(
    r":\s*$|\b(?:frustration|bertha|rummy|hands|contracts|rounds|levels|phases|ladder|rules)\b"
)
# In order. Each leaves only numbers, "set", "run", their plurals, "of", "card", "x" and "+".
_STANDARD_WORDS = {
    r"(\d)(?=[a-z])": r"\1 ",
    r"([a-z])(?=\d)": r"\1 ",
    r"(?<=[a-z])/(?=\d+\s*(?:$|[+&,]))": " of ",
    r"[+&,;/]|\b(?:and|plus|with|then|n)\b": " + ",
    r"(?<=\d)\s*\*\s*(?=\d)|\btimes\b": " x ",
    r"[^\w+]|_": " ",
    r"\b(?:(?:of|in|all) )*(?:the )?(?:same|1|a|one) (?:suit|rank)\b|\bin suit\b|\bsuited\b": " ",
    r"\bcards\b": "card",
    r"\b(\d+) (?:card )?(?:of (?:a|1) kind|oak)s?\b": r"\1 card set",
    r"\b(\d+) (?:card )?in (?:a|1) row\b": r"\1 card run",
    r"\b(?:book|group|trio|bunch)(?:e?(s))?\b": r"set\1",
    r"\b(?:straight flush|straight|sequence|seq)(?:e?(s))?\b": r"run\1",
    r"\b(sets?|runs?) of (\d+) card (?:set|run)(?! of| \d)\b": r"\1 of \2",
    r"\bpair(s?)\b": r"2 card set\1",
    r"\b(?:triplet|triple|trip)(s?)\b": r"3 card set\1",
    r"\bquad(s?)\b": r"4 card set\1",
    r"\b(of \d+) s\b": r"\1",
    r"\b(\d+) s\b": r"x \1",
    r"\b(?:an?|a single|single)\b": "1",
    r"\b(?:each|the|total|in all)\b": " ",
}
_KINDS: dict[str, MeldKind] = {"set": "set", "sets": "set", "run": "run", "runs": "run"}
_USUAL_SIZES: dict[MeldKind, tuple[int, ...]] = {"set": (3,), "run": (3, 4)}
# The forms of one part of a contract. C is a count, K a kind of meld and S a size.
_FORMS = [
    [*count.split(), *meld.split()]
    for count in ("", "C", "C x")
    for meld in ("K of S", "K of S card", "K S", "K S card", "S card K", "S K", "K")
] + [form.split() for form in ("C x S", "K of S x C", "K S x C", "S card K x C")]


class LadderLine(Struct, frozen=True):
    """What was understood of one line. `number` is its contract's place in the ladder.

    With one reading it is understood, with several the writer must choose, and with none
    `fault` says why. `str(reading)` is a line that reads as just that.
    """

    number: int
    text: str
    readings: tuple[Contract, ...]
    fault: str | None = None

    def contract(self) -> Contract:
        """Its one reading, or a refusal that gives the line and the cause."""
        if self.fault:
            raise Refusal("bad_rules", self.fault)
        if len(self.readings) > 1:
            choices = ", or ".join(map(str, self.readings))
            raise Refusal(
                "bad_rules",
                f"Contract {self.number}, {quoted(self.text, 40)}, could mean {choices}. "
                "Write the one that you mean.",
            )
        return self.readings[0]


def read_ladder(text: str, hand_size: int = HAND_SIZES[-1]) -> tuple[LadderLine, ...]:
    """Each contract of the text. Blank lines, ruled lines and a title are passed over."""
    lines = [line.strip() for line in text[:_LONGEST_TEXT].replace("\ufeff", "").splitlines()]
    lines = [line for line in lines if any(char.isalnum() for char in line)]
    while len(lines) > 1 and _is_heading(lines[0]):
        del lines[0]
    if len(text) > _LONGEST_TEXT or len(lines) > MOST_CONTRACTS:
        raise Refusal("bad_rules", f"A ladder has at most {MOST_CONTRACTS} contracts.")
    return tuple(read_contract(line, number, hand_size) for number, line in enumerate(lines, 1))


def read_contract(text: str, number: int, hand_size: int = HAND_SIZES[-1]) -> LadderLine:
    found = _likeliest(text, number) if len(text) <= _LONGEST_LINE else []
    readings = [Contract(number, needs) for needs in found]
    if playable := tuple(each for each in readings if not each.fault(hand_size)):
        return LadderLine(number, text, playable)
    if readings:
        return LadderLine(number, text, (), readings[0].fault(hand_size))
    fault = (
        f"Contract {number}, {quoted(text, 40)}, is not understood. "
        'Write it like "2 sets of 3" or "a run of 5", or take it out.'
    )
    return LadderLine(number, text, (), fault)


def _is_heading(line: str) -> bool:
    names_a_meld = any(word in _KINDS or word == "x" for word in _words(_tidied(line)))
    return not names_a_meld and _HEADING.search(line.lower()) is not None


def _tidied(text: str) -> str:
    """In lower case, with digits for numbers, and without a bullet."""
    text = unicodedata.normalize("NFKC", text[:_LONGEST_LINE]).lower().replace("×", " x ")
    text = re.sub(r"[\u2010-\u2015\u2212]", "-", text)
    text = re.sub(r"^[^\w#(\[]*(?:\[[ x]?\]\s*)?|['’\ufeff]", "", text)
    text = re.sub(r"\b([a-z]+)e?s\b", _plural_number, text)
    return re.sub(r"[a-z]+", lambda word: _NUMBERS.get(word[0], word[0]), text)


def _plural_number(word: re.Match[str]) -> str:
    """A plural such as "threes" in digits: 3s."""
    number = _NUMBERS.get(word[1]) or _NUMBERS.get(word[1].removesuffix("e"))
    return f"{number}s" if number else word[0]


def _words(text: str) -> list[str]:
    for pattern, standard in _STANDARD_WORDS.items():
        text = " ".join(re.sub(pattern, standard, text).split())
    return text.split()


def _likeliest(text: str, number: int) -> list[Needs]:
    """The readings of a line, which may or may not begin with its own number."""
    text = _tidied(text)
    if numbering := _NUMBERING.match(text):
        return _fewest_guesses(text[numbering.end() :]) or _fewest_guesses(text)
    whole = _fewest_guesses(text)
    bare = _BARE_NUMBER.match(text)
    if bare and (int(bare[1]) == number or not whole or bare[2] != " "):
        return list(dict.fromkeys(whole + _fewest_guesses(text[bare.end() :])))
    return whole


def _fewest_guesses(text: str) -> list[Needs]:
    words = _words(text)
    found = list(_readings(words, (), 0)) if len(words) <= _MOST_WORDS else []
    fewest = min((guesses for _, guesses in found), default=0)
    return list(dict.fromkeys(needs for needs, guesses in found if guesses == fewest))


def _readings(words: Sequence[str], needs: Needs, guesses: int) -> Iterator[tuple[Needs, int]]:
    """Each way to read the words after these needs, with the number of guesses that it takes."""
    while words and words[0] == "+":
        words = words[1:]
    if needs and not words:
        yield needs, guesses
    elif needs and list(words) == [str(sum(size for _, size in needs)), "card"]:
        # A total that adds up bears the reading out.
        yield needs, guesses - 1
    elif len(needs) <= MOST_MELDS:
        for form in _FORMS:
            for melds, more in _parts(form, words):
                yield from _readings(words[len(form) :], needs + melds, guesses + more)


def _parts(form: list[str], words: Sequence[str]) -> Iterator[tuple[Needs, int]]:
    """The melds that the first words stand for in this form, and the guesses that it takes."""
    if len(words) < len(form) or not all(map(_fits, form, words)):
        return
    given = dict(zip(form, words, strict=False))
    count, noun = int(given.get("C", 1)), given.get("K", "")
    if not noun:
        # "2x3" is two sets, but on some cards "1x4" is a run.
        size = int(given["S"])
        kinds: tuple[MeldKind, ...] = ("set", "run") if size > 3 else ("set",)
        yield from ((((kind, size),) * count, 1) for kind in kinds)
        return
    kind, is_plural = _KINDS[noun], noun.endswith("s")
    if is_plural and "C" not in given:
        return
    guesses = int(count > 1 and not is_plural and "x" not in given)
    if "S" not in given:
        yield from ((((kind, size),) * count, guesses + 1) for size in _USUAL_SIZES[kind])
        return
    size = int(given["S"])
    # Without "of" or "card", a small number is likelier to be a count: "2 sets 1 run".
    if size > 2 or "of" in given or "card" in given:
        yield ((kind, size),) * count, guesses
    elif size == 2 and kind == "set":
        yield ((kind, size),) * count, guesses + 2


def _fits(slot: str, word: str) -> bool:
    if slot in ("C", "S"):
        return re.fullmatch("[1-9][0-9]?", word) is not None
    return word in _KINDS if slot == "K" else word == slot
