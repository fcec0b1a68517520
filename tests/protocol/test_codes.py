"""Codes are found however people write them, and names are left alone."""

import pytest

from bertha_core.client.login import LoginTarget, login_target
from bertha_core.client.public_address import PublicAddress
from bertha_core.protocol import codes

FINGERPRINT = "SHA256:uNiVztk/CDFHJK+c0u9e8BujQXVUpKZIDTMczCvj3tD2s"
ADDRESSES = [
    PublicAddress("cards.example", 2222, FINGERPRINT),
    PublicAddress("x-7kq4m9xd.example", 22, "", relayed=True),
    PublicAddress("192.0.2.1", 22, FINGERPRINT, url="https://my-3kq4m9xd.example/cards"),
]
NAMES = ["MARY-MARGARET", "Mary Margaret", "Anne-Marie", "SOPHIE", "JEAN-FRANCOIS", "Christchurch"]


@pytest.mark.parametrize("typed", ["7TRH6J", "7TR-H6J", "7trh6j", " 7tr h6j.", "７TR–H6J"])
def test_a_table_code_is_found_as_typed(typed):
    assert codes.table_in(typed) == "7TRH6J"
    assert codes.tidy(login_target(typed).table) == login_target("play", typed).table == "7TRH6J"


@pytest.mark.parametrize("address", ADDRESSES)
@pytest.mark.parametrize("join", ["\n", "\r\n", " "])
@pytest.mark.parametrize("code", [None, "JOIN-7KQ4M9XD"])
def test_the_codes_are_found_in_a_whole_invitation(address, join, code):
    for way_in in filter(None, (address.link("7TRH6J", code), address.command("7TRH6J", code))):
        pasted = join.join(["Come and play Big Bertha!", way_in, FINGERPRINT])
        for text in (pasted, pasted.lower(), f"Hi Martha, from Dwight: {pasted}"):
            token = codes.token_in(text)
            assert (codes.table_in(text), token and token.upper()) == ("7TRH6J", code)


@pytest.mark.parametrize("user", ["dwhart", "DWHART", "mark76", "jsmith", "j.smith", "mhardt"])
def test_an_account_name_is_not_a_tables_code(user):
    target = login_target(user)
    assert (target.table, target.token, target.name.lower()) == (None, None, user.lower())


def test_one_user_name_carries_a_table_and_an_invitation():
    assert login_target("7TRH6J.JOIN-7KQ4M9XD") == LoginTarget("7TRH6J", "JOIN-7KQ4M9XD")


@pytest.mark.parametrize(
    "typed",
    ["NANA-7KQ4M9XD", "nana 7kq4 m9xd", "nana7kq4m9xd", "NANA-7KQ4-M9XD", "“NANA–7KQ4M9XD”."]
    + [address.command("NANA-7KQ4M9XD") for address in ADDRESSES],
)
def test_a_personal_code_is_found_as_typed(typed):
    assert codes.tidy(codes.token_in(typed)) == "NANA7KQ4M9XD"
    assert codes.table_in(typed) is None


def test_a_link_gives_its_table_and_its_code():
    link = ADDRESSES[2].link("7TRH6J", "INVITE-7KQ4M9XD")
    assert link == "https://my-3kq4m9xd.example/cards/t/7TRH6J#INVITE-7KQ4M9XD"
    assert login_target("play", link) == LoginTarget("7TRH6J", "INVITE-7KQ4M9XD")
    assert ADDRESSES[0].link("7TRH6J") is None


@pytest.mark.parametrize("name", NAMES)
def test_a_name_is_no_code(name):
    assert login_target(name) == LoginTarget(name=name)
    assert not codes.may_be_token(name) and codes.token_in(name) is None


def test_no_single_slip_makes_a_personal_code_pass_for_a_name():
    for name in ("Nana", "Mary Margaret", "明") * 20:
        token = codes.new_token(name)
        for at in range(len(token)):
            before, char, after = token[:at], token[at], token[at + 1 :]
            for slip in ("", "O", "5", " ", char * 2):
                typed = (before + slip + after).lower()
                assert codes.token_in(typed) or codes.may_be_token(typed), typed


def test_a_personal_code_that_was_cut_short_does_not_pass_for_a_name():
    assert all(codes.may_be_token("NANA-K7Q4M9XD"[:length]) for length in range(8, 13))
    assert not any(map(codes.may_be_token, ["Ann 2", "Rob 1974", "Bot-364", "Mary Jo", "Ann T"]))
