import json
from contextlib import suppress
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bertha_core.engine.melds import Meld
from bertha_core.engine.moves import Add, Discard, Draw, Lay
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol import requests as ask
from bertha_tui.jsonl.decode import read_object, to_request
from bertha_tui.jsonl.encode import line

KINDS = get_args(ask.Request)
LAY = (
    b'{"do": "lay", "id": [1.5, "\\u00e9"], "swaps": [{"meld": 0, "card": "5h"}], '
    b'"melds": [{"kind": "run", "cards": ["4s", "2c", "6s"]}], '
    b'"adds": [{"meld": 1, "card": "7s", "end": "high"}]}'
)

NAMES = {name for kind in KINDS for name in kind.__struct_encode_fields__}
fields = st.sampled_from(sorted(NAMES | {"id", "meld", "kind", "end", "preset", "contracts"}))
values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text()
    | st.sampled_from(["4h", "run", "stock", "low", "\x1b[2J", "\ud800", 10**400]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(fields | st.text(), inner),
    max_leaves=8,
)


def decoded(raw):
    return to_request(read_object(raw, 16))


def check(raw):
    """A request, or a sentence that is safe to print. Any other exception fails the test."""
    with suppress(Refusal):
        found = read_object(raw, 16)
        assert json.loads(line({"id": found.get("id")})) == {"id": found.get("id")}
    try:
        assert isinstance(decoded(raw), KINDS)
    except Refusal as refusal:
        assert refusal.message.isprintable()
        assert refusal.message.endswith(".")
        assert len(refusal.message) < 500


@given(st.binary())
def test_any_bytes(raw):
    check(raw)


@settings(max_examples=400)
@given(st.data(), st.sampled_from(KINDS))
def test_any_values_in_a_known_request(data, kind):
    own = st.sampled_from([*kind.__struct_encode_fields__, "id"])
    given_fields = data.draw(st.dictionaries(own, values, max_size=3))
    check(json.dumps({"do": kind.__struct_config__.tag, **given_fields}).encode())


@settings(max_examples=400)
@given(st.integers(0, len(LAY)), st.integers(0, 8), st.binary(max_size=3))
def test_any_damage_to_a_good_line(at, lost, gained):
    check(LAY[:at] + gained + LAY[at + lost :])


@pytest.mark.parametrize(
    ("raw", "code"),
    [
        (b"draw", "bad_json"),
        (b'{"do": "view"} {"do": "view"}', "bad_json"),
        (b'{"do": "chat", "text": "caf\xe9"}', "bad_json"),
        (b'{"do": "create", "pace": NaN}', "bad_json"),
        (b'{"id": ' + b"9" * 9000 + b"}", "bad_json"),
        (b"[]", "bad_request"),
        (b'{"do": 7}', "bad_request"),
        (b'{"do": "draw"}', "bad_request"),
        (b'{"do": "draw", "from": "sleeve"}', "bad_request"),
        (b'{"do": "create", "pace": -1}', "bad_request"),
        (b'{"do": "create", "pace": 1' + b"0" * 400 + b"}", "bad_request"),
        (b'{"do": "fly"}', "unknown_request"),
        (b'{"do": "discard", "card": "1h"}', "bad_card"),
        (b"[" * 5000, "too_deep"),
    ],
    ids=lambda value: value[:30],
)
def test_each_fault_has_its_code(raw, code):
    with pytest.raises(Refusal) as caught:
        decoded(raw)
    assert caught.value.code == code


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ('\ufeff{"do": " Draw", "from": "STOCK", "extra": 1}', Draw("stock")),
        ('{"do": "discard", "card": "10♥\ufe0f"}', Discard("Th")),
        (
            '{"do": "lay", "swaps": null, "melds": [{"kind": "Run", "cards": "9h, 10H jh"}], '
            '"adds": [{"meld": 0, "card": "QH", "end": "High"}]}',
            Lay(melds=(Meld("run", ("9h", "Th", "Jh")),), adds=(Add(0, "Qh", "high"),)),
        ),
        ('{"do": "chat", "text": "\\"' + "[" * 40 + ' 10H"}', ask.Chat('"' + "[" * 40 + " 10H")),
    ],
)
def test_input_as_people_type_it(text, wanted):
    assert decoded(text.encode()) == wanted
